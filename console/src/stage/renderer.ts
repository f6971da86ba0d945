// The one WebGL context that every view shares, since a browser allows a page only a few.
// Each picture is drawn there and copied to its view's own canvas.

import { type Camera, NeutralToneMapping, type Scene, WebGLRenderer } from "three";
import { isPlain } from "./quality";

let renderer: WebGLRenderer | null | undefined;
let lastPicture: WebGLSync | null = null;
const sizes = new Map<HTMLCanvasElement, [width: number, height: number]>();

/** Goes up when the browser gives back a context that it took, and every view must be drawn again. */
export let restorations = 0;

export function hasWebGl(): boolean {
  if (renderer === undefined) {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("webgl2", { antialias: !isPlain(), alpha: true });
    renderer = context && new WebGLRenderer({ canvas, context, alpha: true });
    if (renderer) {
      renderer.toneMapping = NeutralToneMapping;
      renderer.shadowMap.enabled = !isPlain();
      renderer.setClearColor(0, 0);
      canvas.addEventListener("webglcontextrestored", () => restorations++);
    }
  }
  return renderer !== null;
}

export function draw(world: Scene, camera: Camera, onto: HTMLCanvasElement): void {
  if (!renderer) return;
  const { width, height } = onto;
  // Resizing is slow, so the buffer fits the largest view and the others use a corner of it.
  sizes.set(onto, [width, height]);
  const widest = Math.max(...[...sizes.values()].map((size) => size[0]));
  const tallest = Math.max(...[...sizes.values()].map((size) => size[1]));
  const buffer = renderer.domElement;
  if (buffer.width !== widest || buffer.height !== tallest) renderer.setSize(widest, tallest, false);
  renderer.setViewport(0, tallest - height, width, height);
  renderer.render(world, camera);
  const pen = onto.getContext("2d");
  pen?.clearRect(0, 0, width, height);
  pen?.drawImage(buffer, 0, 0, width, height, 0, 0, width, height);
  const context = renderer.getContext() as WebGL2RenderingContext;
  context.deleteSync(lastPicture);
  lastPicture = context.fenceSync(context.SYNC_GPU_COMMANDS_COMPLETE, 0);
  context.flush();
}

/** Whether the last picture is still being worked on, out of this thread's sight. */
export function isDrawing(): boolean {
  const context = renderer?.getContext() as WebGL2RenderingContext | undefined;
  if (!context || !lastPicture) return false;
  if (context.getSyncParameter(lastPicture, context.SYNC_STATUS) === context.UNSIGNALED) return true;
  context.deleteSync(lastPicture);
  lastPicture = null;
  return false;
}

export function forget(canvas: HTMLCanvasElement): void {
  sizes.delete(canvas);
  if (sizes.size === 0) renderer?.setSize(1, 1, false);
}
