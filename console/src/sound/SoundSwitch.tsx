// The button that makes this browser the robot's speaker, and the invitation to press it.

import type { JSX } from "preact";
import { canOperate, state } from "../link/robot";
import { Icon } from "../shell/Icon";
import "./sound.css";
import { awaitsGesture, chooseSound, playsHere } from "./speaker";

export function SoundSwitch(): JSX.Element {
  const player = state.value?.sound ?? null;
  const isHere = playsHere.value;
  return (
    <button
      type="button"
      class="sound-switch with-icon"
      aria-pressed={isHere}
      disabled={!canOperate.value}
      title={isHere ? "Stop playing the robot's sound here" : "Play the robot's sound in this browser"}
      onClick={() => chooseSound(!isHere)}
    >
      <Icon name={player === null ? "muted" : "sound"} />
      <span class="label">{isHere ? "Sound here" : whereItPlays(player)}</span>
    </button>
  );
}

export function SoundInvitation(): JSX.Element | null {
  if (!awaitsGesture.value) return null;
  return (
    <button type="button" class="sound-switch sound-invitation primary with-icon" onClick={() => chooseSound(true)}>
      <Icon name="sound" />
      Click to hear the robot
    </button>
  );
}

function whereItPlays(player: string | null): string {
  if (player === null) return "Sound off";
  return `Sound on ${player === "browser" ? "another page" : player}`;
}
