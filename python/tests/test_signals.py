"""Ctrl-C, frozen processes and forks, as POSIX has them."""

import os
import signal
import subprocess
import sys

import pytest

from comity import ConnectionLostError, Driver, Robot
from harness import LONG_SPEECH, eventually, python

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither these signals nor fork")

INTERRUPTED = f"""
import comity, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
with comity.Robot.start(browser=False, arguments=["--sound", "off"]) as robot:
    story = robot.say({LONG_SPEECH!r})
    try:
        print(flush=True)
        story.wait()
    except KeyboardInterrupt:
        story.cancel()
        robot.say("Bye").wait()
        print("said goodbye")
"""

FORKING = """
import comity, os, sys
robot = comity.Robot.start(browser=False, arguments=["--sound", "off"])
if os.fork() == 0:
    print(flush=True)
    sys.stdin.read()
os._exit(0)
"""


def test_ctrl_c_ends_a_wait_and_leaves_the_robot_to_the_script():
    with subprocess.Popen(
        [sys.executable, "-c", INTERRUPTED], stdout=subprocess.PIPE, start_new_session=True
    ) as script:
        script.stdout.readline()
        os.killpg(script.pid, signal.SIGINT)
        assert script.stdout.read() == b"said goodbye\n"
    assert script.returncode == 0


def test_a_forked_worker_does_not_keep_the_robot_alive(home):
    with subprocess.Popen([sys.executable, "-c", FORKING], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as script:
        assert script.stdout.readline() == b"\n"
        eventually(lambda: not list(home.glob("running/*.json")))


def test_a_frozen_robot_hangs_no_waiter_and_leaves_no_base_rolling(serve, run, cleanup):
    class Base(Driver):
        forward = 0

        def drive(self, forward, turn):
            self.forward = forward

    server, base = serve("--body", "mobile"), Base()
    cleanup.callback(server.kill)
    run(base)
    with Robot.connect() as robot:
        trip = robot.go_to(50, 0)
        eventually(lambda: base.forward > 0)
        server.process.send_signal(signal.SIGSTOP)
        eventually(lambda: base.forward == 0)
        assert not robot._session.lost
        with pytest.raises(ConnectionLostError):
            trip.wait()


def test_a_terminated_driver_tidies_up(robot):
    source = """
import comity
class Strip(comity.Driver):
    def attached(self, body): print("on")
    def show_lights(self, lights): pass
    def detached(self): print("off")
Strip().run()
"""
    with python("-c", source) as driver:
        assert driver.stdout.readline() == "on\n"
        driver.terminate()
        assert (driver.stdout.read(), driver.wait()) == ("off\n", 0)
