"""The difficulties below `expert`. They attack by the clock, with ever smaller armies."""

from collections.abc import Iterator

from attrs import evolve, frozen

from rtsai.core.scalars import clock
from rtsai.lab.search.writing import economy
from rtsai.lab.search.writing.expert import Expert, leading
from rtsai.lab.search.writing.outfit import Outfit
from rtsai.lab.search.writing.sheet import Line, Sheet, rounded


@frozen
class Level:
    id: str
    heading: str
    think: float
    effort: float
    """Its economy and its army, as a share of the expert's."""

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
            self._waves(outfit, max(expert.size, survey.workers)),
        )

    def _waves(self, outfit: Outfit, full: int) -> Iterator[Line]:
        survey, opener = outfit.survey, next(iter(outfit.army))
        siege = survey.siege(outfit.army)
        size = max(round(self.effort * full / 2), siege, 2)
        training = size * survey.prices.seconds([opener]) / len(outfit.producers)
        first = survey.ready_seconds(opener) + training + (1 - self.effort) * survey.growing_seconds
        cap = max(round(2 * full * self.effort**1.5), size + siege)
        yield Line("armyCap", cap, "it stops training at this many")
        wave = {"at": clock(rounded(first)), "size": size}
        yield Line("waves", [wave], "a wave takes every idle soldier, once there are `size`")
        every = min(max(rounded(first / 3), 10), 600)
        yield Line("every", every, "seconds between the waves after that")
        yield Line("growth", 1, "each is this many units larger")
        yield from (line for line in leading(outfit, cap) if line.key != "assemble")
        defends = self.id != "easy"
        reason = "idle troops turn on whoever hits the base" if defends else "it only fights back"
        yield Line("defend", defends, reason)


LEVELS = (
    Level("hard", "A pressing opponent: a sound economy, and waves that keep growing.", 1, 0.6),
    Level("normal", "A fair opponent: a modest economy, and a wave now and then.", 2, 0.35),
    Level("easy", "A gentle opponent: slow to think, late to attack, and never in force.", 3, 0.18),
)
"""The strongest first."""
