// Follows a caption to tell when a voice is really sounding, since a caption also stays up through a pause.

import type { Scene } from "./scene";

/** A caption tells only when words begin, so their length is guessed from their letters. */
const SECONDS_A_LETTER = 0.07;
const SECONDS_A_WORD = 0.16;

export class Voice {
  private text = "";
  private spoken = 0;
  private until = 0;
  private t = 0;

  isSounding({ caption, t }: Scene): boolean {
    const { text = "", spoken = 0, isSound = false } = caption ?? {};
    if (text !== this.text || spoken < this.spoken || t < this.t) [this.spoken, this.until] = [0, 0];
    const letters = text.slice(this.spoken, spoken).match(/[\p{L}\p{N}]/gu)?.length ?? 0;
    if (letters > 0) this.until = t + SECONDS_A_WORD + letters * SECONDS_A_LETTER;
    // After a seek, all that has been said arrives at once, and only its last word is still sounding.
    if (letters > 0 && spoken < text.length) this.until = Math.min(this.until, t + 0.8);
    [this.text, this.spoken, this.t] = [text, spoken, t];
    return isSound || t < this.until;
  }
}
