// Changes the words of a request that still waits. The new request takes the old one's place in line.

import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { call } from "../api/http";
import type { InputFrame } from "../api/types";
import { lineOf } from "../link/frames";
import { send } from "../link/sending";
import { toast, toastError } from "../shell/toasts";
import { askedBy } from "./endings";
import { rememberLine } from "./SpeakBar";

const FIELD = "edited-line";

interface Edit {
  request: string;
  frame: InputFrame;
  text: Signal<string>;
}

/** Kept outside the component, so that a visit to another page does not lose it. */
export const editing = signal<Edit | null>(null);

export async function beginEdit(request: string): Promise<void> {
  if (editing.value?.request === request) return document.getElementById(FIELD)?.focus();
  try {
    // With no wait where it can be helped: what is typed before the field opens falls on the hotkeys.
    const frame =
      askedBy(request) ??
      (await call<{ request: InputFrame }>("GET", `requests/${encodeURIComponent(request)}`)).request;
    const line = lineOf(frame);
    if (line === null) return toast("info", "There is nothing to edit", "That request has no line of its own.");
    rememberEdit();
    editing.value = { request, frame, text: signal(line) };
  } catch (error) {
    toastError("The line could not be fetched", error);
  }
}

/** Among the speak bar's earlier lines, in case the change comes too late or is left for another. */
function rememberEdit(): void {
  const line = editing.value?.text.value.trim();
  if (editing.value && line && line !== lineOf(editing.value.frame)) rememberLine(line);
}

/** It stays open when the line starts meanwhile, or the rest of the typing would fall on the hotkeys. */
export function LineEditor({ edit, isOpen }: { edit: Edit; isOpen: boolean }): JSX.Element {
  const text = edit.text.value;
  const close = (): void => void (editing.value === edit && (editing.value = null));
  const field = useRef<HTMLInputElement>(null);
  const isSaving = useRef(false);
  useLayoutEffect(() => field.current?.focus(), []);

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    if (isSaving.current) return;
    isSaving.current = true;
    rememberEdit();
    if (await send(reworded(edit.frame, text.trim(), isOpen ? edit.request : undefined))) close();
    isSaving.current = false;
  }

  return (
    <form class="queue-editor" onSubmit={(event) => (isOpen ? save(event) : event.preventDefault())}>
      <input
        ref={field}
        id={FIELD}
        aria-label="Edited line"
        value={text}
        onInput={(event) => (edit.text.value = event.currentTarget.value)}
      />
      <button
        class="primary"
        type={isOpen ? "submit" : "button"}
        disabled={text.trim() === ""}
        onClick={isOpen ? undefined : save}
      >
        {isOpen ? "Save" : "Say it too"}
      </button>
      <button type="button" onClick={close}>
        Cancel
      </button>
      {!isOpen && !isSaving.current && <p role="alert">Too late to change it: that line is no longer waiting.</p>}
    </form>
  );
}

function reworded({ type, properties = {} }: InputFrame, text: string, replaces: string | undefined): InputFrame {
  if (type !== "StyledBehaviorHIF") return { type, properties: { ...properties, text, replaces } };
  const gesture = properties.gesture as { peak_on?: unknown } | undefined;
  const words = text.toLowerCase().split(/[^\p{L}\p{N}']+/u);
  // A peak on a word that has gone would fail the whole request.
  const hasLostPeak = typeof gesture?.peak_on === "string" && !words.includes(gesture.peak_on.toLowerCase());
  const speech = { ...(properties.speech as object), text };
  return {
    type,
    properties: {
      ...properties,
      speech,
      gesture: hasLostPeak ? { ...gesture, peak_on: undefined } : gesture,
      replaces,
    },
  };
}
