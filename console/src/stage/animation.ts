// One loop for everything that is drawn, so that views side by side show the same moment.

/** It is given the seconds since its last call. */
type Step = (elapsed: number) => void;

/** Milliseconds. Drawing that takes longer is followed by a rest, so that a slow machine still answers its buttons. */
const BUDGET = 12;
const LONGEST_REST = 250;

const steps = new Set<Step>();
let request: number | null = null;
let lastRun = 0;
let restUntil = 0;

/** Calls `step` for each picture while the page can be seen. Answers the function that stops it. */
export function animate(step: Step): () => void {
  steps.add(step);
  request ??= requestAnimationFrame(run);
  return () => steps.delete(step);
}

function run(): void {
  request = steps.size > 0 ? requestAnimationFrame(run) : null;
  const start = performance.now();
  if (start < restUntil) return;
  const elapsed = Math.min(1, (start - lastRun) / 1000);
  lastRun = start;
  for (const step of steps) step(elapsed);
  const end = performance.now();
  restUntil = end - start > BUDGET ? end + Math.min(LONGEST_REST, end - start) : 0;
}
