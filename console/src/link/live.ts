// What the pages need of the running robot: its state, its time, its picture, and a way to send it frames.

export { now } from "./clock";
export { inputs, outputs } from "./history";
export { app, body, isConnected, right, state } from "./robot";
export { liveScene } from "./scene";
export { send } from "./sending";
