// What the robot is saying at a moment, and how far it has got, read from its output frames.

import type { OutputFrame } from "../api/types";
import type { Caption } from "../stage/scene";
import { outcomeOf } from "./outcome";
import { countUntil } from "./search";

/** Seconds that a finished line stays, so that its last word can be read. */
const LINGER = 0.6;
/** No frame tells when a sound that accompanies a gesture is over. */
const LONGEST_SOUND = 2;
/** Speech that has reached no word for this long is over. It bounds the search. */
const LONGEST_SILENCE = 30;

const WORD_CHARACTER = String.raw`\p{Alphabetic}\p{N}$€£¥%&+=@#°`;
const KEPT = String.raw`(?:[${WORD_CHARACTER}]|[\u0300-\u036f])`;
/** The engine's `written_words`: split at white space, "—" and "…", with punctuation trimmed from both ends. */
const WRITTEN_WORD = new RegExp(String.raw`${KEPT}(?:[^\p{White_Space}—…]*${KEPT})?`, "gu");

export function captionAt(frames: readonly OutputFrame[], t: number): Caption | null {
  const count = countUntil(frames, t, (frame) => frame.timestamp);
  let sound: Caption | null = null;
  let heardAt = t;
  for (let index = count - 1; index >= 0; index--) {
    const { type, timestamp, properties } = frames[index] as OutputFrame;
    if (timestamp < heardAt - LONGEST_SILENCE) break;
    // A stop also takes down a finished line that lingers while its gesture goes on.
    if (properties.reason === "emergency_stop" && type === "ActionInterruptedHIF") break;
    if (properties.word !== undefined) heardAt = timestamp;
    // There is one voice, so only the latest line can still be going.
    if (properties.command === "speak") return speechAt(frames, index, count, t) ?? sound;
    if (properties.command === "play_sound" && !sound && t - timestamp < LONGEST_SOUND) {
      const text = properties.name ?? "";
      if (!closing(frames, index, count)) sound = { text, isSound: true, spoken: text.length };
    }
  }
  return sound;
}

function speechAt(frames: readonly OutputFrame[], index: number, count: number, t: number): Caption | null {
  const command = frames[index] as OutputFrame;
  const text = command.properties.text ?? "";
  const closed = closing(frames, index, count);
  if (closed) {
    const isComplete = closed.properties.sync === "end" || outcomeOf(closed) === "succeeded";
    return isComplete && t - closed.timestamp < LINGER ? { text, isSound: false, spoken: text.length } : null;
  }
  const words = wordsReached(frames, command, count);
  return { text, isSound: false, spoken: words ? charactersThrough(text, words) : text.length };
}

/** The frame that ended the goal which the frame at `index` began. */
function closing(frames: readonly OutputFrame[], index: number, count: number): OutputFrame | undefined {
  const { request, action, goal } = (frames[index] as OutputFrame).properties;
  for (let later = index + 1; later < count; later++) {
    const frame = frames[later] as OutputFrame;
    const its = frame.properties;
    if (its.request !== request) continue;
    const isCancelled = its.command === "cancel" && its.goal === goal;
    if (isCancelled || (its.sync === "end" && its.action === action) || outcomeOf(frame)) return frame;
  }
  return undefined;
}

/**
 * Counts from the request's start, because a line that resumes is a new goal that goes on from the same word.
 * Null for the words of a codebook entry, which are not reported one by one.
 */
function wordsReached(frames: readonly OutputFrame[], command: OutputFrame, count: number): string[] | null {
  const { request, action } = command.properties;
  const words: string[] = [];
  for (let index = count - 1; index >= 0; index--) {
    const its = (frames[index] as OutputFrame).properties;
    if (its.request !== request) continue;
    if (its.word !== undefined && its.action === action) words.push(its.word);
    if (its.plan) {
      const isSpeech = its.plan.some((part) => part.action === action && part.realization === "speech");
      if (!isSpeech && words.length === 0) return null;
      break;
    }
  }
  return words.reverse();
}

/** Words are matched and not only counted, since the first of them may lie before the frames that are kept. */
function charactersThrough(text: string, words: string[]): number {
  let [matched, characters] = [0, 0];
  for (const word of text.matchAll(WRITTEN_WORD)) {
    if (matched === words.length) break;
    if (word[0] === words[matched]) [matched, characters] = [matched + 1, word.index + word[0].length];
  }
  return characters;
}
