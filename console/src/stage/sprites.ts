// The small painted textures of the view: a soft spot, and the arcs that stand for sound.

import { CanvasTexture } from "three";

const SIZE = 128;

export function softSpot(): CanvasTexture {
  return painted((pen) => {
    const fade = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
    for (let step = 0; step <= 8; step++)
      fade.addColorStop(step / 8, `rgba(255,255,255,${(1 - (step / 8) ** 1.5) ** 2.5})`);
    pen.fillStyle = fade;
    pen.fillRect(-1, -1, 2, 2);
  }, SIZE);
}

export function soundArcs(): CanvasTexture {
  return painted((pen) => {
    Object.assign(pen, { strokeStyle: "white", lineWidth: 0.045, lineCap: "round" });
    for (const side of [0, Math.PI]) {
      pen.beginPath();
      pen.arc(0, 0, 0.94, side - 0.45, side + 0.45);
      pen.stroke();
    }
  }, 4 * SIZE);
}

/** The pen's coordinates run from -1 to 1. */
function painted(paint: (pen: CanvasRenderingContext2D) => void, size: number): CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = canvas.getContext("2d");
  if (pen) {
    pen.setTransform(size / 2, 0, 0, size / 2, size / 2, size / 2);
    paint(pen);
  }
  return new CanvasTexture(canvas);
}
