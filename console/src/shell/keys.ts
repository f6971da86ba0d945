// The keys and the gamepad button that work on every page, and what counts as a hotkey.

import { useEffect } from "preact/hooks";
import { emergencyStop } from "../link/emergency";
import { followGamepad, STOP_BUTTON } from "../wizard/gamepad";
import { openDialog } from "./Dialog";

const UNTYPED_INPUTS = ["range", "checkbox", "radio", "button", "file"];

export function isTyping({ target }: KeyboardEvent): boolean {
  if (target instanceof HTMLInputElement) return !UNTYPED_INPUTS.includes(target.type);
  return target instanceof HTMLTextAreaElement || target instanceof HTMLSelectElement;
}

/** Shift counts as a modifier only where it makes a capital, since some keyboards need it for digits. */
export function isHotkey(event: KeyboardEvent): boolean {
  const isShifted = event.shiftKey && event.key !== event.key.toLowerCase();
  const isModified = event.ctrlKey || event.metaKey || event.altKey || isShifted;
  return !isModified && !event.repeat && !event.defaultPrevented && !isTyping(event);
}

export function useShellKeys(): void {
  useEffect(() => {
    // Captured at the window, so that nothing on a page can swallow the stop.
    addEventListener("keydown", onKey, true);
    const unfollow = followGamepad(({ pressed }) => pressed.includes(STOP_BUTTON) && void emergencyStop());
    return () => {
      removeEventListener("keydown", onKey, true);
      unfollow();
    };
  }, []);
}

function onKey(event: KeyboardEvent): void {
  if (event.key === "Escape") {
    event.preventDefault();
    if (!event.repeat) void emergencyStop();
    openDialog.value = null;
  } else if (event.key === "?" && isHotkey(event)) {
    event.preventDefault();
    openDialog.value = openDialog.value === "help" ? null : "help";
  }
}
