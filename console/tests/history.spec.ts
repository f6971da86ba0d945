// What the console keeps of a long run. This needs no browser.

import { inputs, recordInput } from "../src/link/history";
import { expect, test } from "./fixtures";

test("a talkative sense pushes out its own old reports, and no request, stop or release", async () => {
  const kept = ["StyledSpeechHIF", "EmergencyStopHIF", "EmergencyReleaseHIF"];
  const types = [...kept, ...Array<string>(10_000).fill("PersonStateHIF")];
  for (const [t, type] of types.entries()) recordInput({ t, frame: { type } });

  await expect.poll(() => inputs.value.at(-1)?.t).toBe(types.length - 1);
  expect(inputs.value.length).toBeLessThanOrEqual(3000);
  expect(inputs.value.slice(0, 3).map(({ frame }) => frame.type)).toEqual(kept);
});
