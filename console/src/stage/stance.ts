// Stands a legged body on the floor: its base tilts, sinks and sways so that its feet stay planted.

import { Matrix4, Quaternion, Vector3 } from "three";

/** A foot no higher than this above the floor bears weight. */
const PLANTED = 0.03;
/** Each three feet are tried as the support, so a centipede is cut short. */
export const MOST_FEET = 12;
const UP = new Vector3(0, 0, 1);

/** Where the base is, from where it would be at rest. Both lists of feet are in the base's coordinates. */
export function settle(home: Vector3[], posed: Vector3[]): Matrix4 {
  if (posed.length === 0) return new Matrix4();
  const level = new Quaternion().setFromUnitVectors(upward(posed), UP);
  const feet = posed.map((foot) => foot.clone().applyQuaternion(level));
  const floor = lowest(feet);
  const pairs = feet.flatMap((foot, index) =>
    foot.z <= floor + PLANTED ? [[foot, home[index] ?? foot] as const] : [],
  );
  const now = middle(pairs.map(([foot]) => foot));
  const then = middle(pairs.map(([, rest]) => rest));
  let [sin, cos] = [0, 0];
  for (const [foot, rest] of pairs) {
    const [from, to] = [foot.clone().sub(now), rest.clone().sub(then)];
    sin += from.x * to.y - from.y * to.x;
    cos += from.x * to.x + from.y * to.y;
  }
  // A foot's frame may be the centre of a ball, so it keeps the height that it has at rest.
  return new Matrix4()
    .makeTranslation(then.x, then.y, Math.max(0, lowest(home)))
    .multiply(new Matrix4().makeRotationZ(Math.atan2(sin, cos)))
    .multiply(new Matrix4().makeTranslation(-now.x, -now.y, -floor))
    .multiply(new Matrix4().makeRotationFromQuaternion(level));
}

/** The floor's normal: the most level plane through three feet with none below it. */
function upward(feet: Vector3[]): Vector3 {
  let best: Vector3 | null = null;
  for (const [index, a] of feet.entries()) {
    for (const [next, b] of feet.slice(0, index).entries()) {
      for (const c of feet.slice(0, next)) {
        const normal = b.clone().sub(a).cross(c.clone().sub(a));
        if (normal.length() < 1e-6) continue;
        normal.setLength(normal.z < 0 ? -1 : 1);
        const supports = feet.every((foot) => foot.clone().sub(a).dot(normal) > -1e-6);
        if (supports && (!best || normal.z > best.z)) best = normal;
      }
    }
  }
  return best ?? UP;
}

function lowest(points: Vector3[]): number {
  return Math.min(...points.map((point) => point.z));
}

function middle(points: Vector3[]): Vector3 {
  return points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
}
