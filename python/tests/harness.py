"""A robot or script that runs as a process of its own, and waiting for what another process does."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LONG_SPEECH = "This is a rather long story, which goes on and on. " * 8


class Server:
    def __init__(self, *arguments):
        flags = ["--port", "0", "--no-browser", "--json", "--until-stdin-closes", "--sound", "off"]
        command = [os.environ["COMITY"], "run", *flags, *arguments]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        vars(self).update(json.loads(self.process.stdout.readline()))

    def stop(self):
        if not self.process.stdin.closed:
            self.process.communicate(timeout=30)

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def python(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-u", *map(str, arguments)], **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(check):
    deadline = time.monotonic() + 30
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def drivers(robot):
    return {driver["name"]: sorted(driver["handles"]) for driver in robot.state()["drivers"]}


def people(robot):
    return {person["id"]: person["position"] for person in robot.state()["people"]}


def outputs(action, frame_type):
    return [output.properties for output in action.feedback if output.type == frame_type]


def primitive(robot, action, **parameters):
    return robot.send({"type": "PrimitiveActionHIF", "properties": {"action": action, **parameters}})
