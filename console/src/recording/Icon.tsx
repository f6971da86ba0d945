// The small pictures on the controls of recordings, the timeline and the editor.

import type { JSX } from "preact";
import "./Icon.css";

const PATHS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5 3v10M11 3v10",
  previous: "M4 3v10M13 3L7 8l6 5z",
  next: "M12 3v10M3 3l6 5-6 5z",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H9",
  download: "M8 2v8M5 7l3 3 3-3M3 13h10",
  succeeded: "M3 8.5l3.5 3.5L13 4.5",
  failed: "M4 4l8 8M12 4l-8 8",
  interrupted: "M9 2L4 9h4l-1 5 5-7H8z",
  timeout: "M4 2h8L4 14h8z",
  cancelled: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11M4.2 11.8l7.6-7.6",
};

export function Icon({ name }: { name: keyof typeof PATHS }): JSX.Element {
  return (
    <svg class="line-icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
