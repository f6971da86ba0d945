"""Starts a robot, opens its console, and has it greet you."""

from comity import Robot

with Robot.start(body="emys") as robot:
    robot.say("Hello! I am glad to see you.", gesture="wave_hello", peak_on="Hello", expression="joy").wait()
