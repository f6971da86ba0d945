"""A driver for a light strip, which it draws in the terminal. Try it with `comity run --body mobile`."""

import itertools

from comity import Driver, Goal, Lights

LENGTH = 24


class LightStrip(Driver):
    def show_lights(self, lights: Lights) -> None:
        for step in itertools.count():
            self.draw([lights.color if is_lit(lights.pattern, led, step) else (0, 0, 0) for led in range(LENGTH)])
            if lights.cancelled.wait(0.05):
                return

    def cancel(self, goal: Goal) -> None:
        self.draw([(0, 0, 0)] * LENGTH)

    def draw(self, colors: list[tuple[int, int, int]]) -> None:
        """A real strip's library would be called here."""
        leds = "".join(f"\x1b[48;2;{red};{green};{blue}m  " for red, green, blue in colors)
        print(f"\r{leds}\x1b[0m", end="", flush=True)


def is_lit(pattern: str, led: int, step: int) -> bool:
    if pattern in ("sweep", "spin"):
        return (step - led) % LENGTH < 6
    return pattern != "blink" or step % 10 < 5


LightStrip().run()
