// The icons that the codebook names, as SVG paths. The pen's y is up, and an icon spans about -1 to 1.

const GREEN = "#34c759";
const AMBER = "#ffb800";

export interface Icon {
  color: string;
  path: string;
  isFilled?: boolean;
}

export const ICONS = new Map<string, Icon>([
  ["check", { color: GREEN, path: "M-.75 0L-.25-.55 .75 .6" }],
  ["cross", { color: "#ff3b30", path: "M-.65-.65L.65 .65M-.65 .65L.65-.65" }],
  ["question", { color: AMBER, path: "M-.45 .45C-.4 .98 .45 .98 .45 .45C.45 .1 0 .15 0-.25M0-.8v.001" }],
  ["exclamation", { color: AMBER, path: "M0 .8V-.2M0-.8v.001" }],
  ["arrow", { color: GREEN, path: "M-.8 0H.8M.2 .6L.8 0 .2-.6" }],
  ["heart", { color: "#ff6fb0", path: "M0-.7C-1.4 .3-.5 1.05 0 .4C.5 1.05 1.4 .3 0-.7Z", isFilled: true }],
  ["dots", { color: "#ffffff", path: "M-.7 0h.001M0 0h.001M.7 0h.001" }],
]);

export function drawIcon(pen: CanvasRenderingContext2D, { color, path, isFilled }: Icon): void {
  Object.assign(pen, { fillStyle: color, strokeStyle: color, lineWidth: 0.34, lineCap: "round", lineJoin: "round" });
  const outline = new Path2D(path);
  if (isFilled) pen.fill(outline);
  pen.stroke(outline);
}
