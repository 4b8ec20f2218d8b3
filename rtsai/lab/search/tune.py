"""Tuning: many plans on a few games each, a closer look, then one plan on fresh seeds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import TYPE_CHECKING, Any

from attrs import frozen

from rtsai.core.errors import RtsaiError
from rtsai.lab.match.playing import Player
from rtsai.lab.search.contest import TRIALS_AT_ONCE, Contest, Entrant, best_first
from rtsai.lab.search.estimates import Estimates
from rtsai.lab.search.knobs import Knob, settled, turned
from rtsai.lab.tournament.schedule import Referee, tally_of
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import plan_from

if TYPE_CHECKING:
    from optuna import Study, Trial

Candidate = Entrant[Sequence[float]]
"""A plan, and its value for each knob."""

TRIALS_A_FINALIST = 4
LEAST_PROOF_GAMES = 100
HEAT_GAMES = 4
PLAINLY = 1.5
"""Standard errors from the target."""
GAMES_IN_ALL = 0.9
"""A search takes this many times the games that its trials would if none were dropped."""
PAIRS = 4
"""Up to so many pairs of trials, one on each side of a target, are mixed..."""
MIXES = 24
"""...in this many proportions."""
OFFSETS = (0, -0.1, 0.1, -0.2, 0.2, -0.3, 0.3)
"""How far the numbers that are not counts run ahead of those proportions. The steps are fine,
as one worker more can take a score from 0.25 to 0.6, and only these numbers lead between."""
CLOSE = 0.035
SURE = 0.85
"""The search ends once a plan is this likely to be that close to the target."""
MISFITS = 1000
"""After this many draws in a row that make no valid plan, the bounds are taken to allow none."""


@frozen(kw_only=True)
class Budget:
    trials: int = 24
    games: int = 12
    """The most for each trial."""
    proof: int = LEAST_PROOF_GAMES
    """Games that measure the chosen plan."""

    def search(self) -> int:
        """About how many games go into choosing a plan."""
        return round(self.trials * self.games * GAMES_IN_ALL)

    def total(self) -> int:
        """The most that it may play."""
        return self.trials * self.games + self.proof


@frozen(kw_only=True)
class Search:
    plan: Plan
    knobs: Sequence[Knob]
    opponents: Sequence[Player]
    target: float | None
    budget: Budget
    seed: int
    referee: Referee

    def run(self) -> tuple[Plan, dict[str, Any]]:
        """The chosen plan, and JSON data with its score on games that had no part in the choice."""
        contest, target = Contest(self.referee, self.seed), self.target
        met = self._trials(contest)
        if target is None:
            finalists = best_first(met)[: max(len(met) // TRIALS_A_FINALIST, 1)]
            best = contest.final(finalists, self.opponents, self.budget.search() - contest.games)
        else:
            best = self._homed(contest, met, target)
        proof = contest.fresh(self.budget.proof)
        return best.plan, {
            **tally_of(contest.measured(best, self.opponents, proof).played),
            "target": target,
            "trials": len(met),
            "searchSeeds": [self.seed, self.seed + proof[0] - 1],
            "scoreSeeds": [self.seed + proof[0], self.seed + proof[-1]],
            "changes": [
                {"field": knob.name, "from": knob.value, "to": value}
                for knob, value in zip(self.knobs, best.design, strict=True)
                if value != knob.value
            ],
        }

    def _trials(self, contest: Contest) -> list[Candidate]:
        """All meet the same seeds. For a target, they stop once there are some on each side."""
        own = {knob.name: knob.tidied(knob.value) for knob in self.knobs}
        study = contest.study([own] if self.target is None else [own, *self._corners()])
        numbers, target = contest.fresh(self.budget.games), self.target
        heats = [numbers[n : n + HEAT_GAMES] for n in range(0, len(numbers), HEAT_GAMES)]
        met: list[Candidate] = []
        end = self.budget.trials * self.budget.games
        while left := self.budget.trials - len(met):
            drawn = dict(self._draw(study) for _ in range(min(left, TRIALS_AT_ONCE)))
            met += drawn.values()
            if target is None:
                contest.race(list(drawn.values()), self.opponents, heats, met, end)
            else:
                self._sort_out(contest, list(drawn.values()), heats, target)
            for trial, each in drawn.items():
                study.tell(trial, each.merit() if target is None else -abs(each.merit() - target))
            if target is not None and self._pairs(met, target):
                break
        return met

    def _corners(self) -> Iterator[dict[str, float]]:
        """Plans at the ends of the ranges. Those in between mostly score as the original does."""
        for ends in product((False, True), repeat=2):
            yield {
                knob.name: knob.high if ends[knob.kind is int] else knob.low for knob in self.knobs
            }

    def _sort_out(
        self, contest: Contest, plans: list[Candidate], heats: Sequence[range], target: float
    ) -> None:
        """Each plays until it is plain on which side of the target it is."""
        for heat in heats:
            contest.play(plans, self.opponents, heat)
            plans = [each for each in plans if abs(each.score - target) < PLAINLY * each.noise]

    def _homed(self, contest: Contest, met: list[Candidate], target: float) -> Candidate:
        """Play, again and again, the plan that is likeliest to be on target.

        Besides the trials there are mixes of those on either side. Each game tells something of
        all the plans near its own, and where one line of mixes has a cliff, another may not.
        """
        mixes = (mix for ends in self._pairs(met, target) for mix in self._mixes(*ends))
        plans = [*met, *{tuple(mix.design): mix for mix in mixes}.values()]
        estimates = Estimates([self._place(plan) for plan in plans], list(map(self._counts, plans)))
        for index, plan in enumerate(met):
            estimates.learn(index, plan.scores)
        while (left := self.budget.search() - contest.games) > 0:
            index, chance = estimates.likeliest(target, CLOSE)
            if chance >= SURE:
                break
            # The first steps are short, as most of them soon show a plan to be far off.
            games = min(max(min(len(plans[index].played), self.budget.games), HEAT_GAMES), left)
            contest.play([plans[index]], self.opponents, contest.fresh(games))
            estimates.learn(index, plans[index].scores[-games:])
        return plans[estimates.nearest(target)]

    def _pairs(self, met: Sequence[Candidate], target: float) -> list[tuple[Candidate, Candidate]]:
        """Trials on either side of the target. Between two with the same counts is no cliff."""
        pairs = [(a, b) for a, b in product(met, met) if a.score < target < b.score]
        pairs.sort(
            key=lambda p: (self._counts(p[0]) != self._counts(p[1]), p[0].score - p[1].score)
        )
        return pairs[:PAIRS]

    def _counts(self, plan: Candidate) -> tuple[float, ...]:
        return tuple(n for k, n in zip(self.knobs, plan.design, strict=True) if k.kind is int)

    def _place(self, plan: Candidate) -> list[float]:
        """Its numbers, each as a share of its knob's range."""
        knobs = zip(self.knobs, plan.design, strict=True)
        return [(n - k.low) / (k.high - k.low) for k, n in knobs if k.low < k.high]

    def _mixes(self, one: Candidate, other: Candidate) -> Iterator[Candidate]:
        """Counts move in jumps, so the other numbers are mixed in several shares for each jump."""
        for step, offset in product(range(1, MIXES), OFFSETS):
            with suppress(RtsaiError):  # Rounding may put two waves at one time.
                yield self._candidate(
                    [
                        knob.tidied(a + (step / MIXES + offset * (knob.kind is not int)) * (b - a))
                        for knob, a, b in zip(self.knobs, one.design, other.design, strict=True)
                    ]
                )

    def _candidate(self, numbers: Sequence[float]) -> Candidate:
        if (values := settled(self.knobs, numbers)) is None:
            raise RtsaiError("the shares cannot keep their sum, or the times their order")
        plan = plan_from(turned(self.plan, values).document())
        return Entrant([values[knob.path] for knob in self.knobs], plan)

    def _draw(self, study: "Study") -> tuple["Trial", Candidate]:
        from optuna.trial import TrialState

        for _ in range(MISFITS):
            trial = study.ask()
            try:
                return trial, self._candidate([_suggest(trial, knob) for knob in self.knobs])
            except RtsaiError as error:
                cause = str(error).partition("\n")[0]
                study.tell(trial, state=TrialState.FAIL)
        raise RtsaiError(f"no valid plan was found within these pins and bounds: {cause}")


def _suggest(trial: "Trial", knob: Knob) -> float:
    if knob.kind is int:
        return trial.suggest_int(knob.name, int(knob.low), int(knob.high))
    # Half and double are equally far from a number.
    return knob.tidied(trial.suggest_float(knob.name, knob.low, knob.high, log=knob.low > 0))
