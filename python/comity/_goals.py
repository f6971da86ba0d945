"""What a driver is asked to show or sound."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(kw_only=True, eq=False)
class Goal:
    cancelled: threading.Event = field(default_factory=threading.Event, repr=False)
    """Set when it is no longer wanted. A method that takes long should watch it, or sleep with its `wait`."""


@dataclass(kw_only=True, eq=False)
class Lights(Goal):
    color: tuple[int, int, int]
    """Red, green and blue, each from 0 to 255."""
    pattern: str = "steady"
    """`steady`, `pulse`, `blink`, `sweep`, `spin` or `fade`."""
    duration: float | None = None


@dataclass(kw_only=True, eq=False)
class Screen(Goal):
    face: str | None = None
    icon: str | None = None
    text: str | None = None
    duration: float | None = None


@dataclass(kw_only=True, eq=False)
class Sound(Goal):
    samples: bytes = field(repr=False)
    """16-bit little-endian mono, not yet scaled by `volume`."""
    sample_rate: int
    volume: float = 1.0
    """From 0 to 1. It may change while the sound plays."""
    position: float | None = None
    """Set this to the seconds of `samples` that have been heard, if you know. Otherwise the clock is trusted."""

    @property
    def duration(self) -> float:
        return len(self.samples) / 2 / self.sample_rate


@dataclass(kw_only=True, eq=False)
class Speech(Goal):
    text: str
    """Plain text. After a pause, it is what remains to be said."""
    words: tuple[str, ...] = ()
    """The words of `text`, as the robot counts them."""
    rate: float = 1.0
    """As with `pitch` and `pitch_range`, 1 is the voice's own manner."""
    pitch: float = 1.0
    pitch_range: float = 1.0
    tone: str | None = None
    voice: str | None = None
    language: str | None = None
    volume: float = 1.0
    """From 0 to 1. It is not known yet in `prepare`, and may change during `say`."""


@dataclass(frozen=True)
class Timing:
    """How long a speech takes, and if the voice knows, the second at which each of its `words` starts."""

    duration: float
    words: Sequence[float] | None = None
