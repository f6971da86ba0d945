// A number that the robot owns. What is being typed is safe from the robot's updates.

import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface Props {
  label: string;
  unit: string;
  value: number;
  min?: number;
  step?: number;
  onSet: (value: number) => Promise<unknown>;
}

export function NumberSetting({ label, unit, value, min, step = 0.1, onSet }: Props): JSX.Element {
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <label class="simulation-number">
      <span>{label}</span>
      <input
        type="number"
        aria-label={label}
        min={min}
        step={step}
        value={draft ?? Number(value.toFixed(2))}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={({ currentTarget }) =>
          Number.isFinite(currentTarget.valueAsNumber) && void onSet(currentTarget.valueAsNumber)
        }
        onBlur={() => setDraft(null)}
      />
      <span aria-hidden="true">{unit}</span>
    </label>
  );
}
