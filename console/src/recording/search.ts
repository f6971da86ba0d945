// Finds a moment in a list that is in order of time.

/** How many items lie at or before `t`. */
export function countUntil<T>(items: readonly T[], t: number, timeOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (timeOf(items[middle] as T) <= t) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The values that something took, each with the time from which it held. */
export type Changes<T> = { t: number; value: T }[];

export function valueAt<T>(changes: Changes<T>, t: number): T | undefined {
  return changes[countUntil(changes, t, (change) => change.t) - 1]?.value;
}
