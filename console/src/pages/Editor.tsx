// The Editor page.

import type { JSX } from "preact";

export function Editor(): JSX.Element {
  return <section aria-label="Editor" />;
}
