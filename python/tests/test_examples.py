"""The examples, run as a user runs them."""

import os
import shutil

import pytest

from comity import Output
from harness import ROOT, drivers, eventually, people, primitive, python

EXAMPLES = ROOT / "examples" / "python"


def test_hello_greets_and_leaves_a_trace(home, monkeypatch):
    monkeypatch.setenv("BROWSER", shutil.which("true") or os.devnull)
    with python(EXAMPLES / "hello.py") as hello:
        assert hello.wait() == 0, hello.stderr.read()
    [trace] = home.rglob("*.mcap")
    with python("-m", "comity", "explain", trace) as explanation:
        assert "wave_hello" in explanation.stdout.read()


def test_echo_repeats_what_is_heard_until_goodbye(robot):
    said = (output.properties["text"] for output in robot.events(Output) if output.properties.get("command") == "speak")
    with python(EXAMPLES / "echo.py") as echo:
        assert next(said) == "I am listening."
        robot.report_heard("Nice weather", speaker="ada")
        assert next(said) == "You said: Nice weather"
        robot.report_heard("Goodbye")
        assert (echo.wait(), next(said)) == (0, "Goodbye!")
        assert "ada said: Nice weather" in echo.stdout.read()


def test_the_light_strip_draws_a_colour_and_goes_dark(start):
    robot = start("mobile")
    with python(EXAMPLES / "light_strip.py") as strip:
        eventually(lambda: drivers(robot))
        primitive(robot, "lights", color="#102030", pattern="sweep", duration=0.6).wait()
        drawn = ""
        while not drawn.endswith("\x1b[48;2;0;0;0m  " * 24):
            drawn += strip.stdout.read(1) or pytest.fail(strip.stderr.read())
        assert "\x1b[48;2;16;32;48m" in drawn


def test_the_passer_by_can_be_looked_at_until_the_sense_is_killed(robot):
    with python(EXAMPLES / "passer_by.py"):
        eventually(lambda: people(robot))
        robot.look_at("visitor", duration=1.5).wait()
    eventually(lambda: not people(robot))
