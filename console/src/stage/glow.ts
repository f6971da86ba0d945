// A body's lights: their colour, their pattern, and the halo round them.

import { Box3, BufferAttribute, Color, MeshPhongMaterial, Sprite, SpriteMaterial, Vector3 } from "three";
import type { Rig } from "./rig";
import type { Scene } from "./scene";
import { softSpot } from "./sprites";

const UNLIT = new Color("#c3ccd6");
const DIM = 0.2;
/** Seconds for one cycle of each pattern. A fade with a duration takes that instead. */
const PERIODS = { steady: 1, pulse: 1.4, blink: 0.5, sweep: 1.4, spin: 1.1, fade: 2 };

const VARYING = "varying vec2 vSpot;\n";
const BRIGHTNESS = `
  float swept = 1.0 - smoothstep(0.1, 0.8, abs(vSpot.y - 0.85 * sin(beam.z)));
  float spun = smoothstep(0.0, 0.95, cos(atan(vSpot.y, vSpot.x) - beam.z));
  float lit = mix(1.0, max(${DIM}, beam.x * swept + beam.y * spun), beam.x + beam.y);
  totalEmissiveRadiance *= lit;
`;

export class Glow {
  private readonly lamp = new MeshPhongMaterial({ color: UNLIT, toneMapped: false });
  private readonly halo = new SpriteMaterial({ map: softSpot(), depthWrite: false, toneMapped: false, opacity: 0 });
  /** Whether it sweeps, whether it spins, and the angle that either has come to. */
  private readonly beam = { value: new Vector3() };
  private readonly hasLamps: boolean;
  private shown = "";

  /** Call it while the rig is at rest. */
  constructor(rig: Rig) {
    const lamps = rig.parts.filter((part) => part.shape.shows === "lights");
    this.hasLamps = lamps.length > 0;
    const all = lamps.reduce((box, part) => box.union(part.bounds), new Box3());
    const [middle, half] = [all.getCenter(new Vector3()), all.getSize(new Vector3()).divideScalar(2)];
    for (const { mesh, shape } of lamps) {
      // A pattern travels over all the lamps together, so each vertex is told where it lies among them.
      const vertices = mesh.geometry.getAttribute("position");
      const spots = new BufferAttribute(new Float32Array(2 * vertices.count), 2);
      for (let index = 0; index < vertices.count; index++) {
        const spot = mesh.localToWorld(new Vector3().fromBufferAttribute(vertices, index)).sub(middle).divide(half);
        if (half.x > 2 * half.y) spots.setXY(index, -spot.y, spot.x);
        else spots.setXY(index, spot.x, spot.y);
      }
      mesh.geometry.setAttribute("spot", spots);
      mesh.material = this.lamp;
      const halo = new Sprite(this.halo);
      halo.scale.setScalar(1.9 * Math.max(...shape.size) + 0.06);
      mesh.add(halo);
    }
    this.lamp.onBeforeCompile = (shader) => {
      shader.uniforms.beam = this.beam;
      shader.vertexShader =
        `attribute vec2 spot;\n${VARYING}` + shader.vertexShader.replace("void main() {", "$& vSpot = spot;");
      shader.fragmentShader =
        `uniform vec3 beam;\n${VARYING}` + shader.fragmentShader.replace("#include <emissivemap_fragment>", BRIGHTNESS);
    };
  }

  /** Whether anything changed. */
  show({ lights, t }: Scene): boolean {
    if (!this.hasLamps) return false;
    const period = lights ? (lights.pattern === "fade" && lights.duration) || PERIODS[lights.pattern] : 1;
    const cycles = lights ? Math.max(0, t - lights.since) / period : 0;
    const level = lights ? levelOf(lights.pattern, cycles) : 0;
    const [sweeps, spins] = [Number(lights?.pattern === "sweep"), Number(lights?.pattern === "spin")];
    const angle = (sweeps + spins) * 2 * Math.PI * (cycles % 1);
    const look = [lights?.color, level.toFixed(2), sweeps, angle.toFixed(2)].join();
    if (look === this.shown) return false;
    this.shown = look;

    const color = new Color(lights?.color ?? "black");
    // A lit lamp reflects little, so that its colour stays pure.
    this.lamp.color.copy(UNLIT).multiplyScalar(lights ? 0.08 : 1);
    this.lamp.emissive.copy(color).multiplyScalar(level);
    this.halo.color.copy(color);
    this.halo.opacity = level * Math.max(color.r, color.g, color.b) * (sweeps + spins ? 0.4 : 0.7);
    this.beam.value.set(sweeps, spins, angle);
    return true;
  }
}

function levelOf(pattern: keyof typeof PERIODS, cycles: number): number {
  if (pattern === "pulse") return 0.66 + 0.34 * Math.cos(2 * Math.PI * cycles);
  if (pattern === "blink") return cycles % 1 < 0.55 ? 1 : 0.05;
  if (pattern === "fade") return Math.max(0, 1 - cycles ** 2);
  return 1;
}
