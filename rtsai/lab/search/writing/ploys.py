"""The simple plans that players find first: rushes, massing, turtling and raids on workers."""

from collections.abc import Iterator
from typing import Literal

from attrs import frozen

from rtsai.core.scalars import clock
from rtsai.lab.search.survey.survey import Survey
from rtsai.lab.search.writing import economy
from rtsai.lab.search.writing.expert import LATE, leading
from rtsai.lab.search.writing.outfit import Outfit
from rtsai.lab.search.writing.sheet import Entry, Line, Sheet, listing, rounded, when

Twist = Literal["none", "raid", "turtle", "towers"]

RUSH_WORKERS = 0.5
"""With no more than this share of a full economy, a plan is a rush."""
TOWERS = 3
TOWER_RUSH_FORWARD, TURTLE_FORWARD = 0.8, 0.1


@frozen(kw_only=True)
class Ploy:
    survey: Survey
    army: tuple[str, ...]
    workers: int
    size: int
    """The soldiers that its attack waits for."""
    production: float = 1
    twist: Twist = "none"

    @property
    def rushes(self) -> bool:
        return self.workers <= RUSH_WORKERS * self.survey.workers

    @property
    def idea(self) -> str:
        """How it means to win, as the start of a sentence."""
        troops, tower = listing(self.army), self.survey.tower
        ideas = {
            "none": f"It {'rushes with' if self.rushes else 'masses'} {troops}",
            "raid": f"It raids the workers with {troops}",
            "turtle": f"It turtles{f' behind {tower}' * bool(tower)} and masses {troops}",
            "towers": f"It builds {tower} at the enemy's door and follows up with {troops}",
        }
        return f"{ideas[self.twist]}, on {self.workers} workers"

    def sheet(self, id: str) -> Sheet:
        survey, twist = self.survey, self.twist
        towers = [survey.tower] * TOWERS if survey.tower and twist in ("turtle", "towers") else []
        weights = {unit: survey.army.get(unit, 1) if self.army[1:] else 1 for unit in self.army}
        outfit = Outfit(
            survey=survey,
            workers=self.workers,
            army=weights,
            production=self.production,
            extras=towers,
        )
        forward = TOWER_RUSH_FORWARD if twist == "towers" else TURTLE_FORWARD
        return Sheet(
            id,
            f"{self.idea}.",
            [Line("think", 1)],
            [*economy.gathering(outfit, ""), *(() if self.rushes else economy.expanding(outfit))],
            economy.building(outfit, paced=not self.rushes, forward=forward),
            [*economy.training(outfit), Line("saveUp", True)],
            self._fighting(outfit),
        )

    def _fighting(self, outfit: Outfit) -> Iterator[Line]:
        survey, size = self.survey, self.size
        yield Line("defend", True)
        if not self.rushes:
            yield Line("guard", {"ratio": 3, "militia": rounded(survey.rules.near / 2)})
        follow = {"size": max(size // 5, 1), "when": when("attacking", ">=", max(size // 2, 1))}
        yield Line("strikes", [Entry({"size": size}), Entry(follow, "reinforcements")])
        late = clock(rounded(LATE * survey.growing_seconds))
        yield Line("waves", [{"at": late, "size": size}], "in case it never has that many")
        yield Line("every", 120)
        yield Line("growth", 0)
        yield from leading(outfit, size, survey.rules.workers if self.twist == "raid" else ())
