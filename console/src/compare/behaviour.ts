// The behaviour that is compared, and the frames that ask a body for it.

import type { App, InputFrame } from "../api/types";

export const REQUEST = "compared";
/** Seconds of rest before it begins, so that each turn of the loop has a start. */
export const LEAD_IN = 0.4;

export const MOODS = {
  neutral: { pleasure: 0, arousal: 0, dominance: 0 },
  excited: { pleasure: 0.8, arousal: 0.8, dominance: 0.4 },
  relaxed: { pleasure: 0.6, arousal: -0.6, dominance: 0.2 },
  gloomy: { pleasure: -0.7, arousal: -0.7, dominance: -0.5 },
  tense: { pleasure: -0.6, arousal: 0.7, dominance: -0.3 },
};

export const VISITORS = {
  nobody: null,
  ahead: { x: 1.8, y: 0 },
  "to its left": { x: 1.2, y: 1.4 },
  "to its right": { x: 1.2, y: -1.4 },
  "within reach": { x: 0.8, y: 0 },
};

export interface Behaviour {
  /** Codebook names. Either may be empty. */
  entry: string;
  expression: string;
  speech: string;
  /** Null leaves it to the entry. */
  intensity: number | null;
  visitor: keyof typeof VISITORS;
  battery: number;
  formality: "casual" | "formal";
  mood: keyof typeof MOODS;
}

export const GREETING: Behaviour = {
  entry: "wave_hello",
  expression: "",
  speech: "",
  intensity: null,
  visitor: "nobody",
  battery: 1,
  formality: "casual",
  mood: "neutral",
};

export function isExpression(name: string, entries: App["entries"]): boolean {
  return entries.some((entry) => entry.name === name && entry.kind === "expression");
}

/** The request is left out when there is nothing to ask for. */
export function framesOf(behaviour: Behaviour, entries: App["entries"]): InputFrame[] {
  const { entry, expression, intensity, battery, formality, mood } = behaviour;
  const [text, visitor] = [behaviour.speech.trim(), VISITORS[behaviour.visitor]];
  const parts: Record<string, unknown> = {};
  if (text) parts.speech = { text };
  if (expression) parts.expression = { type: expression };
  if (entry)
    parts[isExpression(entry, entries) ? "expression" : "gesture"] = { type: entry, intensity: intensity ?? undefined };

  const frames: InputFrame[] = [
    { type: "RobotStateHIF", properties: { battery } },
    { type: "SceneStateHIF", properties: { formality } },
    { type: "AffectHIF", properties: MOODS[mood] },
  ];
  if (visitor) frames.push({ type: "PersonStateHIF", properties: { id: "visitor", ...visitor } });
  if (Object.keys(parts).length > 0) {
    const properties = visitor ? { ...parts, target: "visitor" } : parts;
    frames.push({ type: "StyledBehaviorHIF", id: REQUEST, timestamp: LEAD_IN, properties });
  }
  return frames;
}
