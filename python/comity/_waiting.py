"""Waiting for another thread, in a way that Ctrl-C can end or that an event loop can await."""

from __future__ import annotations

import asyncio
import concurrent.futures
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from ._errors import WaitTimeoutError

T = TypeVar("T")

SLICE = 0.1
"""On Windows, Ctrl-C is noticed only between waits."""


def promise() -> Future[T]:
    """A future that a waiter who gives up cannot cancel."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()
    return future


def fulfil(future: Future[T], work: Callable[[], T]) -> None:
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)


def in_thread(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's, this thread does not keep the interpreter from exiting."""
    future: Future[T] = promise()
    threading.Thread(target=fulfil, args=(future, work), name="comity", daemon=True).start()
    return future


def block(future: Future[T]) -> T:
    while not future.done():
        concurrent.futures.wait([future], SLICE)
    return future.result()


class Bell:
    """Rings when something that is waited for may have happened."""

    def __init__(self) -> None:
        self._listeners: set[Callable[[], None]] = set()

    def ring(self) -> None:
        for wake in self._listeners.copy():
            wake()

    @contextmanager
    def waking(self, wake: Callable[[], None]) -> Iterator[None]:
        self._listeners.add(wake)
        try:
            yield
        finally:
            self._listeners.discard(wake)


@dataclass(frozen=True)
class Wait(Generic[T]):
    """Lasts until `poll` gives something or raises. Only the waiter polls, so one that gives up takes nothing."""

    what: str
    bell: Bell
    poll: Callable[[], T | None]

    def blocking(self, timeout: float | None) -> T:
        remaining, woken = self._countdown(timeout), threading.Event()
        with self.bell.waking(woken.set):
            while (found := self.poll()) is None:
                woken.wait(min(SLICE, remaining()))
                woken.clear()
        return found

    async def awaited(self, timeout: float | None) -> T:
        remaining, woken, loop = self._countdown(timeout), asyncio.Event(), asyncio.get_running_loop()

        def wake() -> None:
            with suppress(RuntimeError):  # The loop was closed under its waiter.
                loop.call_soon_threadsafe(woken.set)

        with self.bell.waking(wake):
            while (found := self.poll()) is None:
                alarm = loop.call_later(min(3600, remaining()), woken.set)
                try:
                    await woken.wait()
                finally:
                    alarm.cancel()
                woken.clear()
        return found

    def _countdown(self, timeout: float | None) -> Callable[[], float]:
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)

        def remaining() -> float:
            seconds = deadline - time.monotonic()
            if not seconds > 0:
                raise WaitTimeoutError(f"waited {timeout} s for {self.what}")
            return seconds

        return remaining
