// Draws the toasts, clear of the operator's controls.

import type { JSX } from "preact";
import { IconButton } from "./Icon";
import { dismiss, toasts } from "./toasts";

export function ToastList(): JSX.Element {
  return (
    <div class="toasts" role="log" aria-label="Messages">
      {toasts.value.map(({ id, tone, title, detail }) => (
        <div key={id} class={`toast tone-${tone}`}>
          <div>
            <strong>{title}</strong>
            <p>{detail}</p>
          </div>
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
