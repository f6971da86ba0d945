"""A thread that does one kind of a driver's work in order, so that no kind can hold up another."""

from __future__ import annotations

import threading
from collections.abc import Callable
from queue import SimpleQueue


class Lane:
    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        threading.Thread(target=self._work, name=f"comity-{name}", daemon=True).start()

    def add(self, job: Callable[[], object]) -> None:
        self._jobs.put(job)

    def mark(self) -> threading.Event:
        """It is set once every earlier job is done."""
        reached = threading.Event()
        self.add(reached.set)
        return reached

    def close(self) -> None:
        self._jobs.put(None)

    def _work(self) -> None:
        while job := self._jobs.get():
            job()
