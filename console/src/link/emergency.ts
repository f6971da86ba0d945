// The emergency stop. It goes by two ways at once, and has no id or expiry for which it could be ignored.

import { effect, signal } from "@preact/signals";
import { fetchRoute } from "../api/http";
import { isConnected, isStopped, right } from "./robot";
import { wire } from "./wire";

const PATIENCE_MS = 1000;

/** Goes up with each press, for what must stop in this browser without waiting for the robot. */
export const stopsAsked = signal(0);
/** A stop was asked for, and the robot has not said that it has it. */
export const isStopUnconfirmed = signal(false);

let patience: number | undefined;

effect(() => {
  if (isStopped.value && isConnected.value) confirm();
});

export async function emergencyStop(): Promise<null> {
  if (right.peek() === "watch") return null;
  wire.write({ kind: "frame", ref: 0, frame: { type: "EmergencyStopHIF" } });
  const posted = fetchRoute("POST", "stop");
  stopsAsked.value++;
  if (!(isStopped.peek() && isConnected.peek())) {
    patience ??= setTimeout(() => (isStopUnconfirmed.value = true), PATIENCE_MS);
  }
  // A failure needs no message of its own: the stop is then left unconfirmed.
  await posted.then(confirm, () => undefined);
  return null;
}

function confirm(): void {
  clearTimeout(patience);
  patience = undefined;
  isStopUnconfirmed.value = false;
}
