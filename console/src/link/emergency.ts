// The emergency stop. It goes by two ways at once, has no id or expiry, and is sent until the robot has it.

import { effect, signal } from "@preact/signals";
import { fetchRoute, Refused } from "../api/http";
import { isConnected, isStopped, right, status } from "./robot";
import { wire } from "./wire";

/** No other frame has this `ref`. */
export const STOP_REF = 0;

const PATIENCE_MS = 1000;
const RETRY_MS = 300;

/** Goes up with each press, for what must stop in this browser without waiting for the robot. */
export const stopsAsked = signal(0);
/** A stop was asked for, and the robot has not said that it has it. */
export const isStopUnconfirmed = signal(false);

/** Set for as long as a stop is owed. */
let patience: number | undefined;
let retry: number | undefined;

effect(() => {
  // A token fails only when the run that was to be stopped is over.
  if (status.value === "signed-out" || (isConnected.value && isStopped.value)) settleStop();
  else if (isConnected.value && patience !== undefined) deliver();
});

export function emergencyStop(): void {
  if (right.peek() === "watch") return;
  deliver();
  // Even if the page shows a stop: a release may have applied since it last heard.
  patience ??= setTimeout(() => (isStopUnconfirmed.value = true), PATIENCE_MS);
  stopsAsked.value++;
}

export function settleStop(): void {
  clearTimeout(patience);
  clearTimeout(retry);
  patience = undefined;
  isStopUnconfirmed.value = false;
}

function deliver(): void {
  wire.write({ kind: "frame", ref: STOP_REF, frame: { type: "EmergencyStopHIF" } });
  // A failure needs no message of its own: the stop is then left unconfirmed.
  fetchRoute("POST", "emergency-stop").then(settleStop, (error: unknown) => {
    if (patience === undefined || error instanceof Refused) return;
    clearTimeout(retry);
    retry = setTimeout(deliver, RETRY_MS);
  });
}
