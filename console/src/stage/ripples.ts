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
    this.width = Math.min(0.3, rig.bounds.getSize(new Vector3()).y);
  }

  /** Whether anything changed. */
  show(scene: Scene): boolean {
    const t = this.arcs.length > 0 && this.voice.isSounding(scene) ? scene.t : null;
    if (t === this.shownAt) return false;
    this.shownAt = t;
    this.root.visible = t !== null;
    this.root.position.copy(this.rig.eyePoint());
    this.arcs.forEach((arc, index) => {
      const age = (scene.t / PERIOD + index / COUNT) % 1;
      arc.scale.setScalar(this.width * (1.25 + age));
      arc.material.opacity = Math.min(1, 6 * age) * (1 - age);
    });
    return true;
  }
}
