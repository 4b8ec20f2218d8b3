"""The plan that plays to win: it outgrows the enemy, and attacks when it is ahead."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Self

from attrs import frozen

from rtsai.core.scalars import clock
from rtsai.lab.search.survey.survey import Survey
from rtsai.lab.search.writing import economy
from rtsai.lab.search.writing.outfit import Outfit
from rtsai.lab.search.writing.sheet import Entry, Line, Sheet, listing, rounded, when

ARMED_WORKER = 0.55
"""A worker with this share of the best soldier's strength for its price is trained to fight."""
FAR_AHEAD = 0.8
"""With odds that are better by this, a third of the army is enough."""
LATE = 3
"""After this many times the growing of a full economy, waiting gains nothing."""


@frozen(kw_only=True)
class Expert:
    outfit: Outfit
    size: int
    """The soldiers that it attacks with, once its `odds` are that good."""
    odds: float = 1.4
    caution: float = 1
    """Soldiers come before the economy while its odds at home are below this."""
    think: float = 0.5

    @classmethod
    def of(cls, survey: Survey) -> Self:
        """What follows from the survey alone."""
        outfit = Outfit(survey=survey, workers=survey.workers, army=survey.army)
        size = min(round(1.1 * survey.workers), survey.most_soldiers(survey.army) * 2 // 3)
        return cls(outfit=outfit, size=max(size, survey.siege(survey.army)))

    def sheet(self, id: str = "expert") -> Sheet:
        outfit, limits = self.outfit, self.outfit.survey.worker_limits
        why = min(limits, key=limits.__getitem__)
        if outfit.workers != outfit.survey.workers:
            why = "this many did best in play"
        return Sheet(
            id,
            "The strongest opponent: it outgrows the enemy, and attacks when it is ahead.",
            [Line("think", self.think, "seconds between two decisions")],
            [*economy.gathering(outfit, why), *economy.expanding(outfit)],
            [*economy.building(outfit, paced=True), Line("rebuild", True)],
            self._army(),
            self._defence(),
            self._attack(),
        )

    def _army(self) -> Iterator[Line]:
        survey, more = self.outfit.survey, []
        if worker := self._armed_worker():
            troop = {"unit": worker, "weight": 1, "when": when("lead", "<", 1)}
            more.append(Entry(troop, "fights well, and needs no new building"))
        yield from economy.training(self.outfit, *more)
        if any(set(survey.types[id].bonus.values()) - {1} for id in survey.worth.enemies):
            yield Line("counter", 1, "the weights lean to what beats the enemy's soldiers")
        yield Line("saveUp", True, "or cheap things would always get in ahead of dear ones")

    def _armed_worker(self) -> str | None:
        """The worker, if it can hold off a rush until the first soldiers' building stands."""
        outfit, survey, worker = self.outfit, self.outfit.survey, self.outfit.survey.gatherer
        if not worker or worker in outfit.army or list(outfit.crew) != [worker]:
            return None
        strengths = [
            survey.rules.power[id] / survey.worth.price(id) for id in (worker, *outfit.army)
        ]
        needed = survey.tech.routes[next(iter(outfit.army))]
        return worker if needed and strengths[0] >= ARMED_WORKER * max(strengths) else None

    def _defence(self) -> Iterator[Line]:
        survey = self.outfit.survey
        radius = rounded(0.7 * survey.rules.near)
        guard = {"ratio": 3, "odds": 1.1, "radius": radius, "recall": True}
        if survey.gatherer and survey.types[survey.gatherer].dps:
            guard["militia"] = rounded(2 * survey.rules.near)
        # Under fog the odds alone may stay low for ever, and it would never train another worker.
        threat = [when(variable, "<", self.caution) for variable in ("odds.home", "lead")]
        yield Line("soldiersFirst", threat, "under threat, the economy waits")
        yield Line("defend", True)
        yield Line("guard", guard, "it goes out only if it would win")
        yield Line("rally", "0%", "soldiers wait at the base, where the rest can help them")
        if "fog" in survey.services and (unit := survey.gatherer):
            grown = survey.growing_seconds
            ready = when("time", ">=", clock(rounded(grown / 2)))
            scout = {"unit": unit, "when": ready, "every": min(max(rounded(grown / 4), 1), 600)}
            yield Line("scout", scout, "under fog, it keeps an eye on the enemy's base")

    def _attack(self) -> Iterator[Line]:
        survey, army, size = self.outfit.survey, self.outfit.army, self.size
        siege, late = min(survey.siege(army), size), LATE * survey.growing_seconds
        few, ahead = max(size // 3, siege), when("odds", ">=", self.odds)
        strikes = [Entry({"size": size, "when": ahead}, "`odds` above 1 predict a win")]
        if (more := max(size // 6, 1)) < size:
            out = when("attacking", ">=", max(size // 3, 1))
            strikes.append(Entry({"size": more, "when": [out, ahead]}, "reinforcements"))
        if few < size:
            grown = when("time", ">=", clock(rounded(survey.growing_seconds)))
            sure = [grown, when("odds", ">=", rounded(self.odds + FAR_AHEAD))]
            strikes.append(Entry({"size": few, "when": sure}, "far ahead, fewer will do"))
        if siege < size:
            overdue = [when("time", ">=", clock(rounded(late))), ahead]
            strikes.append(Entry({"size": siege, "when": overdue}, "by now, waiting gains little"))
        if survey.supply_cap:
            full = when("supply.used", ">=", int(0.95 * survey.supply_cap) - 1)
            strikes.append(Entry({"size": few, "when": full}, "it can grow no more"))
        yield Line("strikes", strikes)
        wave = {"at": clock(rounded(1.4 * late)), "size": size}
        yield Line("waves", [wave], "in case it never gets ahead")
        yield Line("every", max(rounded(min(survey.growing_seconds, 600)), 10))
        yield Line("growth", 0)
        yield from leading(self.outfit, size)
        yield Line("retreat", 0.8, "it falls back from a fight that it would lose")
        yield Line("tactics", True, "in a fight, each unit chooses its target and its place")
        if casters := [id for id in self.outfit.needs if survey.types[id].abilities]:
            yield Line("abilities", True, f"it uses those of {listing(casters)}")


def leading(outfit: Outfit, size: int, prey: Sequence[str] = ()) -> Iterator[Line]:
    """How an attack of so many is led from the rally point to the last building."""
    survey = outfit.survey
    if carrier := survey.transport:
        fleet = {"type": carrier, "most": ceil(size / survey.types[carrier].carries) + 1}
        yield Line("transport", fleet, "trained only if no walk leads to the enemy")
    speed = min(survey.types[id].speed for id in outfit.army)
    crossing = survey.rules.near / speed if speed else 5
    yield Line("assemble", min(max(rounded(3 * crossing), 1), 60), "seconds to wait for stragglers")
    stuck = min(max(rounded(8 * crossing), 30), 120)
    yield Line("retarget", stuck, "it moves on after this long without progress")
    if prey:
        yield Line("targets", list(prey), "it goes for the income first")
    elif survey.base and survey.types[survey.base].dps:
        yield Line("targets", survey.base, "it shoots, so it must fall while the army is whole")
