"""Repeats what a running robot hears, until it hears "goodbye". A new remark cuts off the last answer."""

import asyncio

from comity import AsyncRobot, Heard


async def main() -> None:
    async with AsyncRobot.connect() as robot:
        remarks = robot.events(Heard)
        answer = await robot.say("I am listening.")
        async for heard in remarks:
            print(f"{heard.speaker or 'Someone'} said: {heard.text}")
            await answer.cancel()
            if "goodbye" in heard.text.lower():
                break
            answer = await robot.say(f"You said: {heard.text}", gesture="nod")
        await robot.say("Goodbye!", gesture="wave_hello").wait()


asyncio.run(main())
