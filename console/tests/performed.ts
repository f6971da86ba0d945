// Performs frames offline, for the tests that need a trace whose every time is known.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { InputFrame } from "../src/api/types";
import { BINARY } from "./fixtures";

/** Returns the trace's path. */
export function performedTrace(folder: string, body: string, frames: InputFrame[]): string {
  const [script, trace] = [join(folder, "frames.json"), join(folder, "performed.mcap")];
  mkdirSync(folder, { recursive: true });
  writeFileSync(script, JSON.stringify(frames));
  const env = { ...process.env, COMITY_HOME: join(folder, "home") };
  execFileSync(BINARY, ["perform", script, "--body", body, "--trace", trace], { env });
  return trace;
}
