// The room that a robot stands in: its lamps, its floor, and the shadows on it.

import {
  CircleGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  ShaderMaterial,
  ShadowMaterial,
  Vector3,
} from "three";
import type { FloorPose } from "../api/types";
import { isPlain } from "./quality";
import type { Rig } from "./rig";
import { softSpot } from "./sprites";

const FLOOR_RADIUS = 9;

/** Half-metre lines that are fixed to the world, in a pool of light that goes with the robot. */
const FLOOR = {
  vertexShader: `
    varying vec2 near, world;
    void main() {
      near = position.xy;
      world = (modelMatrix * vec4(position, 1.0)).xy;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: `
    uniform float pool;
    varying vec2 near, world;
    void main() {
      vec2 cell = world * 2.0;
      vec2 gap = abs(fract(cell + 0.5) - 0.5) / fwidth(cell);
      float line = (1.0 - min(min(gap.x, gap.y), 1.0)) / (1.0 + 12.0 * length(fwidth(cell)));
      float far = 1.0 - smoothstep(1.0, ${FLOOR_RADIUS}.0, length(near));
      float lit = exp(-dot(near, near) / (pool * pool));
      gl_FragColor = vec4(0.62, 0.71, 0.84, far * far * (0.05 + 0.2 * line) + 0.2 * lit);
    }`,
};

export class Studio {
  /** It goes where the robot goes. */
  readonly root = new Group();
  /** They turn with the camera, so that every side is seen in a good light. */
  private readonly lamps = new Group();
  private readonly contact: Mesh;

  constructor(rig: Rig) {
    const size = rig.bounds.getSize(new Vector3());
    const middle = rig.bounds.getCenter(new Vector3());
    const reach = 0.62 * size.length();

    const sky = new HemisphereLight("#f2f6ff", "#747c90", 1.6);
    sky.position.set(0, 0, 1);
    const key = this.lamp("#fff4e6", 2.2, new Vector3(0.8, -0.55, 1).setLength(3 * reach), middle.z);
    key.castShadow = true;
    Object.assign(key.shadow, { radius: 5, normalBias: 0.012 * reach, bias: -0.002, intensity: 0.75 });
    key.shadow.mapSize.setScalar(1024);
    Object.assign(key.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach });
    Object.assign(key.shadow.camera, { near: reach, far: 6 * reach });
    key.shadow.camera.up.set(0, 0, 1);
    this.lamp("#e2ebff", 0.75, new Vector3(1, 0.9, -0.1), 0);
    this.lamp("#a9d4ff", 1.9, new Vector3(-1, 0.75, 0.5), 0);

    const flat = { transparent: true, depthWrite: false };
    const grid = new ShaderMaterial({ ...FLOOR, ...flat, uniforms: { pool: { value: 1.5 * reach } } });
    const floor = new Mesh(new CircleGeometry(FLOOR_RADIUS, 24), grid);
    const shade = new Mesh(new CircleGeometry(2.2 * reach, 16), new ShadowMaterial({ ...flat, opacity: 0.3 }));
    shade.receiveShadow = true;
    shade.visible = !isPlain();
    this.contact = new Mesh(
      new PlaneGeometry(2.1 * size.x, 2.1 * size.y),
      new MeshBasicMaterial({ ...flat, map: softSpot(), color: "black", opacity: 0.6 }),
    );
    [floor, shade, this.contact].forEach((layer, index) => (layer.renderOrder = index - 3));
    this.root.add(sky, this.lamps, floor, shade, this.contact);
  }

  /** `azimuth` is the direction from the robot to the camera. */
  follow([x, y, theta]: FloorPose, azimuth: number): void {
    this.root.position.set(x, y, 0);
    this.contact.rotation.z = theta;
    this.lamps.rotation.z = azimuth;
  }

  private lamp(color: string, intensity: number, from: Vector3, height: number): DirectionalLight {
    const lamp = new DirectionalLight(color, intensity);
    lamp.target.position.z = height;
    lamp.position.copy(from).add(lamp.target.position);
    this.lamps.add(lamp, lamp.target);
    return lamp;
  }
}
