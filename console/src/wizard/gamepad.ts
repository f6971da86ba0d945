// Reads the first gamepad, in the browser's standard layout.

import { signal } from "@preact/signals";

/** Right and down are positive. Both are 0 near the middle. */
export type Stick = [x: number, y: number];

export interface Reading {
  /** The buttons that went down since the last reading. */
  pressed: number[];
  left: Stick;
  right: Stick;
  /** Since the last reading. */
  seconds: number;
}

/** Back, Select or Share. An app cannot give it to a button. */
export const STOP_BUTTON = 8;

const NAMES = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "L3", "R3", "↑", "↓", "←", "→"];
const DEAD_ZONE = 0.2;
const READ_MS = 20;
const SEARCH_MS = 250;

export const hasGamepad = signal(false);
/** Another window has the keyboard. Only the stop counts then. */
export const isGamepadAway = signal(false);

const followers = new Set<(reading: Reading) => void>();
let timer: number | undefined;
let readAt = 0;
let wasDown: boolean[] | undefined;
let hasCentred = false;

export function buttonName(index: number): string {
  return NAMES[index] ?? String(index);
}

/** Returns the way to stop following. */
export function followGamepad(follower: (reading: Reading) => void): () => void {
  followers.add(follower);
  timer ??= setTimeout(read);
  return () => followers.delete(follower);
}

function read(): void {
  // A hidden page is given the last reading for ever, which would drive on.
  const pad = document.hidden ? undefined : navigator.getGamepads?.().find((found) => found?.connected);
  timer = followers.size > 0 ? setTimeout(read, pad ? READ_MS : SEARCH_MS) : undefined;
  if (!pad && !hasGamepad.value) return;
  hasGamepad.value = Boolean(pad);
  // Two consoles side by side would each send every press, and a browser may freeze the sticks of one that is behind.
  const isAway = (isGamepadAway.value = !document.hasFocus());
  const isDown = pad?.buttons.map((button) => button.pressed);
  // The press with which a browser wakes a gamepad is no command, unless it is the stop.
  const pressed = (isDown ?? []).flatMap((down, index) =>
    down && !wasDown?.[index] && (index === STOP_BUTTON || (wasDown && !isAway)) ? [index] : [],
  );
  // Nor is an axis that has never been seen at rest: on an odd pad it may be a trigger.
  const axes = [0, 1, 2, 3].map((index) => beyondDeadZone(pad?.axes[index] ?? 0));
  hasCentred = Boolean(pad) && !isAway && (hasCentred || axes.every((axis) => axis === 0));
  const stick = (first: number): Stick => (hasCentred ? [axes[first] ?? 0, axes[first + 1] ?? 0] : [0, 0]);
  const seconds = Math.min(performance.now() - readAt, SEARCH_MS) / 1000;
  wasDown = isDown;
  readAt = performance.now();
  for (const follower of followers) follower({ pressed, left: stick(0), right: stick(2), seconds });
}

function beyondDeadZone(axis: number): number {
  return Math.abs(axis) < DEAD_ZONE ? 0 : (axis - Math.sign(axis) * DEAD_ZONE) / (1 - DEAD_ZONE);
}
