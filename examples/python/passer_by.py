"""A sense that sees a visitor walk to and fro. Stop it, and a second later the robot knows that they have gone."""

import math
import time

from comity import Sense


class PasserBy(Sense):
    def sense(self) -> None:
        # A real sense would read a camera here, and give `frame_id="camera"`.
        self.report_person("visitor", x=2.0, y=1.5 * math.sin(time.monotonic() / 3))


PasserBy().run()
