// What plays, what waits and what has just ended, with the means to change it.

import type { JSX } from "preact";
import type { OpenRequest } from "../api/types";
import { lineOf } from "../link/frames";
import { canOperate, state } from "../link/robot";
import type { Outcome } from "../recording/outcome";
import { IconButton } from "../shell/Icon";
import { askedBy, endings } from "./endings";
import { beginEdit, editing, LineEditor } from "./LineEditor";
import { clearQueue, control } from "./operator";
import "./queue.css";
import { isStickStep } from "./sticks";

const STATES = { playing: "Playing", waiting: "Waiting", paused: "Paused" };
const OUTCOMES: Record<Outcome, string> = {
  succeeded: "Done",
  failed: "Failed",
  interrupted: "Stopped",
  timeout: "Timed out",
  cancelled: "Removed",
};

export function Queue(): JSX.Element {
  const edit = editing.value;
  const { requests: all = [], open_requests: count = 0 } = state.value ?? {};
  const requests = all.filter(({ id }) => !isStickStep(id));
  const edited = requests.find(({ id }) => id === edit?.request);
  return (
    <section class="queue panel" aria-label="Queue">
      <div class="queue-head">
        <h2>Queue{requests.length > 0 && ` · ${count - all.length + requests.length}`}</h2>
        {canOperate.value && (
          <button type="button" class="quiet" disabled={requests.length === 0} onClick={clearQueue}>
            Clear all
          </button>
        )}
      </div>
      {edit && canOperate.value && (
        <LineEditor key={edit.request} edit={edit} isOpen={edited !== undefined && edited.state !== "playing"} />
      )}
      <div class="queue-lists">
        {requests.length === 0 && <p class="queue-empty">Nothing is playing or waiting.</p>}
        <ol aria-label="Open requests">
          {requests.map((request) => (
            <Row key={request.id} request={request} isEdited={request === edited} />
          ))}
        </ol>
        {count > all.length && <p class="queue-empty">And {count - all.length} more.</p>}
        <ol class="queue-ended" aria-label="Ended requests">
          {endings.value.map(({ request, summary, outcome, reason }) => (
            <li key={request}>
              <span class={`queue-state is-${outcome}`}>{OUTCOMES[outcome]}</span>
              <span class="queue-summary" title={summary}>
                <span>{summary}</span>
                {reason && <small>{reason}</small>}
              </span>
            </li>
          ))}
        </ol>
      </div>
    </section>
  );
}

function Row({ request, isEdited }: { request: OpenRequest; isEdited: boolean }): JSX.Element {
  const { id, state: stands, summary, priority } = request;
  const asked = askedBy(id);
  // One that is older than the history may have a line too.
  const mayHaveLine = asked === undefined || lineOf(asked) !== null;
  const isPaused = stands === "paused";
  return (
    <li class={isEdited ? "edited" : undefined}>
      <span class={`queue-state is-${stands}`}>{STATES[stands]}</span>
      <span class="queue-summary" title={summary}>
        <span>{summary}</span>
        {priority !== "operator" && <small>{priority} priority</small>}
      </span>
      {canOperate.value && (
        <span class="queue-actions">
          {stands === "waiting" && mayHaveLine && (
            <IconButton icon="edit" label="Edit" onClick={() => void beginEdit(id)} />
          )}
          {stands === "waiting" && (
            <IconButton icon="first" label="Move to the front" onClick={() => control("next", id)} />
          )}
          <IconButton
            icon={isPaused ? "play" : "pause"}
            label={isPaused ? "Resume" : "Pause"}
            onClick={() => control(isPaused ? "resume" : "pause", id)}
          />
          <IconButton icon="close" label="Remove" onClick={() => control("cancel", id)} />
        </span>
      )}
    </li>
  );
}
