// What the gamepad's sticks do: one steers the gaze, and the other drives the base.

import type { Vector } from "../api/types";
import { body, isConnected, isStopped } from "../link/robot";
import { newId, send, withdraw } from "../link/sending";
import type { Stick } from "./gamepad";
import { isGazeHeld, lookAt, turnAim } from "./looking";
import { ask, hold } from "./operator";

/** The object that the gaze follows while it is steered. */
const MARK = "aim";
/** Radians a second with the stick at its edge. */
const GAZE_SPEED = 1.8;
const MARK_MS = 60;
/** How long after the stick comes to rest the steering is over. */
const LINGER_MS = 1500;

const STEP_MS = 250;
/** Seconds after which a step ends by itself. With no link, the base starts to brake within this. */
const STEP_TIMEOUT = 0.6;
/** Metres a second with the stick at its edge, unless the base is slower. */
const TOP_SPEED = 0.6;
/** Metres to a step's goal. The base reverses only to one that is nearer than 1 m. */
const STEP_REACH = 0.9;
/** Radians to the side of a step's goal. Beyond 0.3 the base would stop to turn. */
const STEP_BEARING = 0.22;
const STEP_KIND = "stick";

export function isStickStep(request: string): boolean {
  return request.startsWith(`${STEP_KIND}-`);
}

/** Moves a mark that a look stays on. It takes the gaze meanwhile, unless the wizard has that already. */
export class GazeStick {
  private steering: { point: Vector; hasBorrowed: boolean; movedAt: number; sentAt: number } | null = null;

  follow([x, y]: Stick, seconds: number): void {
    if (!isConnected.value) return;
    const now = performance.now();
    if ((x === 0 && y === 0) || isStopped.value || !body.value?.channels.includes("gaze")) {
      if (this.steering && now - this.steering.movedAt > LINGER_MS) this.letGo();
      return;
    }
    const point = turnAim(x * GAZE_SPEED * seconds, -y * GAZE_SPEED * seconds);
    if (!this.steering) return this.begin(point, now);
    Object.assign(this.steering, { point, movedAt: now });
    if (now - this.steering.sentAt < MARK_MS) return;
    this.steering.sentAt = now;
    placeMark(point);
  }

  letGo(): void {
    if (!this.steering) return;
    if (this.steering.hasBorrowed) hold("release", ["gaze"]);
    else if (!isStopped.value) lookAt(this.steering.point);
    placeMark(null);
    this.steering = null;
  }

  private begin(point: Vector, now: number): void {
    this.steering = { point, hasBorrowed: !isGazeHeld(), movedAt: now, sentAt: now };
    if (this.steering.hasBorrowed) hold("take", ["gaze"]);
    placeMark(point);
    lookAt(MARK, true);
  }
}

/** Drives in short steps, each of which times out. */
export class DriveStick {
  private step: string | null = null;
  private steppedAt = -Infinity;
  /** After a stop or a bad link, the stick must come to rest before it drives again. */
  private isArmed = false;

  follow([x, y]: Stick): void {
    const base = body.value?.base;
    const isAtRest = x === 0 && y === 0;
    this.isArmed = isConnected.value && !isStopped.value && (this.isArmed || isAtRest);
    if (!base || isAtRest || !this.isArmed) return this.letGo();
    if (performance.now() - this.steppedAt < STEP_MS) return;
    this.letGo();
    this.steppedAt = performance.now();
    this.step = newId(STEP_KIND);
    const speed = Math.max(0.05, Math.abs(y) * Math.min(TOP_SPEED, base.max_speed));
    const properties = { goal: goalFor(x, y), frame_id: "base", speed, timeout: STEP_TIMEOUT, on_preempt: "end" };
    void ask({ type: "SocialNavigationHIF", id: this.step, properties });
  }

  letGo(): void {
    if (this.step) withdraw(this.step);
    this.step = null;
  }
}

function goalFor(x: number, y: number): number[] {
  if (y === 0) return [0, 0, -x * 0.6];
  const [reach, bearing] = [-Math.sign(y) * STEP_REACH, -x * STEP_BEARING];
  return [reach * Math.cos(bearing), reach * Math.sin(bearing), bearing];
}

function placeMark(point: Vector | null): void {
  void send({ type: "SceneStateHIF", properties: { objects: { [MARK]: point } } }, "The look");
}
