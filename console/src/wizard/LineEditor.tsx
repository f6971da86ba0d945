// Changes the words of a request that still waits. The new request takes the old one's place in line.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/http";
import type { InputFrame } from "../api/types";
import { lineOf } from "../link/frames";
import { send } from "../link/sending";
import { toast, toastError } from "../shell/toasts";

export interface Edit {
  request: string;
  frame: InputFrame;
}

export async function beginEdit(request: string): Promise<Edit | null> {
  try {
    const { request: frame } = await call<{ request: InputFrame }>("GET", `requests/${encodeURIComponent(request)}`);
    if (lineOf(frame) !== null) return { request, frame };
    toast("info", "There is nothing to edit", "That request has no line of its own.");
  } catch (error) {
    toastError("The line could not be fetched", error);
  }
  return null;
}

/** It stays open when the line starts meanwhile, or the rest of the typing would fall on the hotkeys. */
export function LineEditor({ edit, isOpen, onDone }: { edit: Edit; isOpen: boolean; onDone: () => void }): JSX.Element {
  const [text, setText] = useState(lineOf(edit.frame) ?? "");
  const field = useRef<HTMLInputElement>(null);
  const isSaving = useRef(false);
  useLayoutEffect(() => field.current?.focus(), []);

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    if (isSaving.current) return;
    isSaving.current = true;
    if (await send(reworded(edit.frame, text.trim(), isOpen ? edit.request : undefined))) onDone();
    isSaving.current = false;
  }

  return (
    <form class="queue-editor" onSubmit={(event) => (isOpen ? save(event) : event.preventDefault())}>
      <input
        ref={field}
        aria-label="Edited line"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button
        class="primary"
        type={isOpen ? "submit" : "button"}
        disabled={text.trim() === ""}
        onClick={isOpen ? undefined : save}
      >
        {isOpen ? "Save" : "Say it too"}
      </button>
      <button type="button" onClick={onDone}>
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
