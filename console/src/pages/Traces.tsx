// The Traces page.

import type { JSX } from "preact";

export function Traces(): JSX.Element {
  return <section aria-label="Traces" />;
}
