"""The client for asyncio, and the blocking one inside a running loop."""

import asyncio

import pytest

from comity import ActionFailedError, AsyncRobot, ConnectionLostError, Heard, RefusedError, WaitTimeoutError
from harness import LONG_SPEECH, eventually


def test_actions_run_side_by_side_while_events_are_read(home):
    async def story():
        async with AsyncRobot.start(body="emys", browser=False, arguments=["--sound", "off"]) as robot:
            remarks = robot.events(Heard)
            assert await robot.report_heard("Hello?") is None
            count = await robot.say("One, two")
            word, heard, *_ = await asyncio.gather(
                count.wait_for_word("two"), anext(remarks), count.wait(), robot.gesture("nod").wait()
            )
            assert (word.request, heard.text) == (count.id, "Hello?")
            assert (await robot.state())["body"] == "emys"
            assert "One, two" in await count.explain()
        assert [heard async for heard in remarks] == []

    asyncio.run(story())
    assert not list(home.glob("running/*.json"))


def test_errors_are_raised_where_they_are_awaited(robot):
    async def story():
        async with await AsyncRobot.connect() as client:
            with pytest.raises(RefusedError):
                await client.report_battery(7)
            with pytest.raises(RefusedError):
                await client.say("Hi", tempo="quick").wait()
            with pytest.raises(ActionFailedError, match="unknown_target"):
                await client.look_at("nobody").wait()
            with pytest.raises(WaitTimeoutError):
                await client.say(LONG_SPEECH).wait(timeout=0.1)

    asyncio.run(story())


def test_a_task_that_gives_up_loses_neither_the_action_nor_an_event(robot):
    async def story():
        async with AsyncRobot.connect() as client:
            remarks, count = client.events(Heard), await client.say("One, two, three")
            for waiting in (anext(remarks), count.wait()):
                with pytest.raises(asyncio.TimeoutError):
                    await asyncio.wait_for(waiting, 0.05)
            await client.report_heard("Hi")
            assert (await anext(remarks)).text == "Hi"
            await count.wait()

    asyncio.run(story())


def test_an_emergency_stop_goes_out_even_if_it_is_not_awaited(robot):
    async def story():
        async with AsyncRobot.connect() as client:
            client.emergency_stop()
            eventually(lambda: robot.state()["stopped"])

    asyncio.run(story())


def test_a_task_does_not_hang_on_a_dead_robot(serve):
    async def story(server):
        async with AsyncRobot.connect() as robot:
            waiting = asyncio.create_task((await robot.say(LONG_SPEECH)).wait())
            server.kill()
            with pytest.raises(ConnectionLostError):
                await waiting

    asyncio.run(story(serve()))


def test_the_blocking_client_works_inside_a_running_loop_as_in_a_notebook(start):
    async def cell():
        nod = start().gesture("nod")
        nod.wait()
        return nod.feedback[-1].type

    assert asyncio.run(cell()) == "ActionSucceededHIF"
