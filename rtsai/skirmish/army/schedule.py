"""When each scheduled wave is due, and how large it is."""

from collections.abc import Mapping
from math import floor
from typing import Self

from attrs import evolve, field, frozen

from rtsai.core.located import Located
from rtsai.core.settings import OFF
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.parts import Wave

GRACE_SECONDS = 30
"""How long a due wave waits to reach its size."""
_UNLISTED = (Wave(at=300.0, size=3),)


@frozen
class Schedule:
    listed: tuple[Wave, ...]
    every: float
    growth: int
    cap: int | None
    origin: Located = field(eq=False, repr=False)
    after: str | None = None
    """The trigger from which its times count."""
    off: bool = False

    @classmethod
    def of(cls, plan: Plan) -> Self:
        sizes = plan.waves or _UNLISTED, plan.every, plan.growth, plan.wave_cap
        return cls(*sizes, plan.origin, plan.waves_after, plan.waves == OFF)

    def running(self, fired: Mapping[str, float]) -> Self | None:
        """The schedule in match time, given when each trigger fired. None if no wave will come."""
        if self.after is None or self.off:
            return None if self.off else self
        if (start := fired.get(self.after)) is None:
            return None
        listed = tuple(evolve(wave, at=round(wave.at + start, 6)) for wave in self.listed)
        return evolve(self, listed=listed, after=None)

    def wave_after(self, count: int) -> Wave:
        """The wave that follows that many others, no larger than the cap."""
        last = self.listed[min(count, len(self.listed) - 1)]
        repeats = max(count - len(self.listed) + 1, 0)
        size = last.size + repeats * self.growth
        return Wave(
            at=last.at + repeats * self.every,
            size=min(size, self.cap or size),
            when=() if repeats else last.when,
        )

    def due_by(self, time: float) -> int:
        repeats = max(floor((time - self.listed[-1].at) / self.every), 0)
        return sum(wave.at <= time for wave in self.listed) + repeats
