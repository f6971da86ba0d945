// Decides when this browser is the robot's speaker: when it is wanted, and the browser really lets it play.

import { computed, effect, signal } from "@preact/signals";
import { stopsAsked } from "../link/emergency";
import { canOperate, isConnected, state, status } from "../link/robot";
import { toast } from "../shell/toasts";
import { AudioDriver } from "./driver";

const CHOICE_KEY = "comity-sound";
const REATTACH_MS = 1000;

/** What the user chose in this tab. With no choice, it plays only for a robot that would otherwise be mute. */
const choice = signal(sessionStorage.getItem(CHOICE_KEY));
const isWanted = signal(false);
const runningContext = signal<AudioContext | null>(null);
const attempt = signal(0);
const isLinked = computed(() => status.value === "live" || status.value === "stalled");

export const isSpeaker = signal(false);
/** The next click or key press will turn the sound on. */
export const awaitsGesture = computed(() => {
  const isOffered = choice.value === null ? isWanted.value || state.value?.sound === null : choice.value === "on";
  return isOffered && canOperate.value && isConnected.value && !(isWanted.value && runningContext.value);
});

let context: AudioContext | undefined;
let driver: AudioDriver | undefined;

/** Must be called from a click or a key press, or the browser will not play. */
export function chooseSound(isOn: boolean): void {
  choice.value = isOn ? "on" : "off";
  sessionStorage.setItem(CHOICE_KEY, choice.value);
  if (isOn) wake();
  else isWanted.value = false;
}

export function startSpeaker(): void {
  // Browsers differ in which of these lets a page play.
  for (const gesture of ["pointerdown", "pointerup", "keydown"]) addEventListener(gesture, wakeOnGesture, true);
  stopsAsked.subscribe(() => driver?.silence());
  effect(() => {
    const running = runningContext.value;
    void attempt.value;
    if (!running || !isWanted.value || !isLinked.value || !canOperate.value) return;
    const attached = (driver = attach(running));
    return () => {
      attached.close();
      isSpeaker.value = false;
    };
  });
}

function wakeOnGesture({ target }: Event): void {
  const isOnSwitch = target instanceof Element && target.closest(".sound-switch") !== null;
  if (awaitsGesture.value && !isOnSwitch) wake();
}

function wake(): void {
  isWanted.value = true;
  const woken = (context ??= new AudioContext());
  const publish = (): void => void (runningContext.value = woken.state === "running" ? woken : null);
  woken.onstatechange = publish;
  woken.resume().then(publish, publish);
}

function attach(running: AudioContext): AudioDriver {
  return new AudioDriver(running, {
    onAttached: () => (isSpeaker.value = true),
    onRefused(message) {
      if (choice.value === "on") toast("error", "This browser cannot play the robot's sound", message);
      chooseSound(false);
    },
    onClosed() {
      isSpeaker.value = false;
      setTimeout(() => isSpeaker.value || attempt.value++, REATTACH_MS);
    },
  });
}
