"""The difficulties below `expert`. They attack ever later, with ever smaller armies."""

from collections.abc import Iterator
from typing import Self

from attrs import evolve, frozen

from rtsai.core.scalars import clock
from rtsai.lab.search.writing import economy
from rtsai.lab.search.writing.expert import Expert, leading
from rtsai.lab.search.writing.outfit import Outfit
from rtsai.lab.search.writing.sheet import Entry, Line, Sheet, rounded, when

WEAKER, LATER = 0.75, 0.3
"""What one weakening multiplies a level's effort by, and adds to its lateness."""


@frozen
class Level:
    id: str
    heading: str
    think: float
    effort: float
    """Its economy and its army, as a share of the expert's."""
    lateness: float
    """How long it puts off its first attack, as a share of `Survey.growing_seconds`."""

    def weakened(self, times: int) -> Self:
        """Later as well as smaller, since the smallest army that can win is soon reached."""
        effort, lateness = self.effort * WEAKER**times, self.lateness + LATER * times
        return evolve(self, effort=effort, lateness=lateness)

    def sheet(self, expert: Expert) -> Sheet:
        survey = expert.outfit.survey
        fewest = len(expert.outfit.crew) + (len(expert.outfit.shares) > 1)
        outfit = evolve(
            expert.outfit,
            workers=max(round(self.effort * expert.outfit.workers), fewest),
            production=min(self.effort + 0.4, 1),
            extras=(),
        )
        return Sheet(
            self.id,
            self.heading,
            [Line("think", self.think, "seconds between two decisions")],
            economy.gathering(outfit, f"the expert keeps {expert.outfit.workers}"),
            economy.building(outfit, paced=False),
            economy.training(outfit),
            self._attack(outfit, max(expert.size, survey.workers)),
        )

    def _attack(self, outfit: Outfit, full: int) -> Iterator[Line]:
        """By strikes: a wave leaves on time even with a few, and then the idler plan wins."""
        survey, opener = outfit.survey, next(iter(outfit.army))
        size = survey.siege(outfit.army) + max(round(self.effort * full / 2), 1)
        size = min(size, survey.most_soldiers(outfit.army))
        training = size * survey.prices.seconds([opener]) / len(outfit.producers)
        first = survey.ready_seconds(opener) + training + self.lateness * survey.growing_seconds
        cap = max(round(2 * full * self.effort**1.5), size)
        yield Line("armyCap", cap, "it stops training at this many")
        yield Line("waves", False, "it waits for a full group, not for the clock")
        strike = {"size": size, "when": when("time", ">=", clock(rounded(first)))}
        yield Line("strikes", [Entry(strike, "every idle soldier goes, once there are `size`")])
        yield from (line for line in leading(outfit, cap) if line.key != "assemble")
        defends = self.id != "easy"
        reason = "idle troops turn on whoever hits the base" if defends else "it only fights back"
        yield Line("defend", defends, reason)


LEVELS = (
    Level(
        "hard",
        "A pressing opponent: a sound economy, and one attack after another.",
        think=1,
        effort=0.6,
        lateness=0.4,
    ),
    Level(
        "normal",
        "A fair opponent: a modest economy, and an attack now and then.",
        think=2,
        effort=0.35,
        lateness=0.65,
    ),
    Level(
        "easy",
        "A gentle opponent: slow to think, late to attack, and never in force.",
        think=3,
        effort=0.18,
        lateness=0.82,
    ),
)
"""The strongest first."""
