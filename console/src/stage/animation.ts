// One loop for everything that is drawn, so that views side by side show the same moment.

import { isDrawing } from "./renderer";

/** It is given the seconds since its last call. */
type Step = (elapsed: number) => void;

/** Milliseconds. A slower picture is followed by a rest, so that a slow machine still answers its buttons. */
const BUDGET = 45;
const LONGEST_REST = 1000;

const steps = new Set<Step>();
let request: number | null = null;
let lastRun = 0;
/** Null while the last picture is not known to be finished. */
let restUntil: number | null = 0;

/** Calls `step` for each picture while the page can be seen. Answers the function that stops it. */
export function animate(step: Step): () => void {
  steps.add(step);
  request ??= requestAnimationFrame(run);
  return () => steps.delete(step);
}

function run(): void {
  request = steps.size > 0 ? requestAnimationFrame(run) : null;
  const now = performance.now();
  const taken = now - lastRun;
  if (restUntil === null) {
    // A graphics card may run a picture or two behind, which is no sign that it is slow.
    if (taken > BUDGET && taken < 5 * LONGEST_REST && isDrawing()) return;
    restUntil = taken > BUDGET ? now + Math.min(LONGEST_REST, taken) : 0;
  }
  if (now < restUntil) return;
  lastRun = now;
  for (const step of steps) step(Math.min(2, taken / 1000));
  restUntil = isDrawing() ? null : 0;
}
