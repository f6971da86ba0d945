// Plays the app's welcome when the console first opens on a run, and once more aloud if nobody could hear it.

import { computed, useSignalEffect } from "@preact/signals";
import { isRequest, isRequestOrStop } from "../link/frames";
import { inputs } from "../link/history";
import { app, canOperate, isConnected, isStopped, state } from "../link/robot";
import { send } from "../link/sending";
import { control } from "./operator";

/** Time for the history to arrive, and for a click that turned the sound on to do its own work. */
const PAUSE_MS = 600;
/** Seconds. Drawing the first picture can freeze a slow machine for longer than a click may take. */
const LIFETIME = 15;

/** The ids are the same in every console, so that two cannot double it. */
const [SILENT, ALOUD] = ["welcome-silent-", "welcome-aloud-"];

/** The start of the ids of the welcome that is due, if one is. */
const due = computed(() => {
  if (!app.value?.welcome.length || !canOperate.value || !isConnected.value || isStopped.value) return null;
  const asked = inputs.value.filter(({ frame }) => isRequestOrStop(frame));
  if (asked.some(({ frame }) => !frame.id?.startsWith(SILENT))) return null;
  if (state.value?.sound) return ALOUD;
  return asked.length === 0 ? SILENT : null;
});

export function useWelcome(): void {
  useSignalEffect(() => {
    const prefix = due.value;
    if (prefix === null) return;
    const timer = setTimeout(() => welcome(prefix), PAUSE_MS);
    return () => clearTimeout(timer);
  });
}

function welcome(prefix: string): void {
  const silent = state.value?.requests.filter(({ id }) => id.startsWith(SILENT)) ?? [];
  if (prefix === ALOUD) for (const { id } of silent.reverse()) control("cancel", id);
  app.value?.welcome.forEach((frame, index) => {
    // A welcome that the wizard has cut into is not taken up again.
    const properties = isRequest(frame) ? { on_preempt: "end", ...frame.properties } : frame.properties;
    void send({ ...frame, id: prefix + index, properties }, "The welcome", LIFETIME);
  });
}
