// The live timeline, with its explanation pane.

import type { JSX } from "preact";

export function LiveTimeline(): JSX.Element {
  return <section aria-label="Timeline" />;
}
