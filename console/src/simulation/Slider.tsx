// A slider for a value that the robot owns. It shows the hand's value until the robot has answered.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  min?: number;
  value: number;
  format?: (value: number) => string;
  onSet: (value: number) => Promise<unknown>;
}

/** Time for the state to follow the answer. */
const CATCH_UP_MS = 400;

export function Slider({ label, min = 0, value, format = (shown) => shown.toFixed(2), onSet }: Props): JSX.Element {
  const [draft, setDraft] = useState<number | null>(null);
  const moves = useRef(0);

  function move(to: number): void {
    moves.current++;
    setDraft(to);
  }

  async function settle(to: number): Promise<void> {
    const move = moves.current;
    await onSet(to);
    setTimeout(() => move === moves.current && setDraft(null), CATCH_UP_MS);
  }

  return (
    <label class="simulation-slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        min={min}
        max={1}
        step={0.05}
        value={draft ?? value}
        onInput={(event) => move(event.currentTarget.valueAsNumber)}
        onChange={(event) => void settle(event.currentTarget.valueAsNumber)}
      />
      <span aria-hidden="true">{format(draft ?? value)}</span>
    </label>
  );
}
