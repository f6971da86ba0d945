// Arcs that spread from a body while it sounds, for one that has no mouth to show it.

import { Group, Sprite, SpriteMaterial, Vector3 } from "three";
import type { Rig } from "./rig";
import type { Scene } from "./scene";
import { soundArcs } from "./sprites";
import { Voice } from "./voice";

const COUNT = 3;
const PERIOD = 1.1;

export class Ripples {
  readonly root = new Group();
  private readonly arcs: Sprite[];
  private readonly voice = new Voice();
  private readonly width: number;
  private shownAt: number | null = null;

  constructor(private readonly rig: Rig) {
    const { roles, capabilities } = rig.body;
    const hasMouth = roles.some((role) => role.name === "jaw") || Boolean(capabilities.display?.faces.length);
    const map = hasMouth ? null : soundArcs();
    this.arcs = Array.from({ length: map ? COUNT : 0 }, () => {
      return new Sprite(new SpriteMaterial({ map, color: "#4fd1c5", depthTest: false, toneMapped: false }));
    });
    for (const arc of this.arcs) this.root.add(arc);
    this.root.visible = false;
    const size = rig.bounds.getSize(new Vector3());
    this.width = 0.8 * Math.max(size.x, size.y);
  }

  /** Whether anything changed. */
  show(scene: Scene): boolean {
    const t = this.arcs.length > 0 && this.voice.isSounding(scene) ? scene.t : null;
    if (t === this.shownAt) return false;
    this.shownAt = t;
    this.root.visible = t !== null;
    this.root.position.set(scene.base[0], scene.base[1], this.rig.eyePoint().z);
    this.arcs.forEach((arc, index) => {
      const age = (scene.t / PERIOD + index / COUNT) % 1;
      arc.scale.setScalar(this.width * (1.2 + 0.7 * age));
      arc.material.opacity = Math.min(1, 6 * age) * (1 - age);
    });
    return true;
  }
}
