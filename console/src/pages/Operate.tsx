// The main page: the robot and its timeline.

import type { JSX } from "preact";
import { body, liveScene } from "../link/live";
import { Stage } from "../stage/Stage";
import { LiveTimeline } from "../timeline/Timeline";

export function Operate(): JSX.Element {
  return (
    <div style={{ display: "grid", gridTemplateRows: "2fr 1fr", height: "100%" }}>
      <div>{body.value && <Stage body={body.value} scene={liveScene} captions />}</div>
      <LiveTimeline />
    </div>
  );
}
