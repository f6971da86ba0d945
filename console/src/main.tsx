// Starts the console.

import "./theme.css";
import { render } from "preact";
import { signInFromAddress } from "./link/signIn";
import { Shell } from "./shell/Shell";
import { startSpeaker } from "./sound/speaker";

void signInFromAddress();
addEventListener("hashchange", () => void signInFromAddress());
startSpeaker();
render(<Shell />, document.getElementById("console") ?? document.body);
