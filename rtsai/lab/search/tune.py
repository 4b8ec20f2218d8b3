"""The search: many plans on a few games each, a closer look, then one plan on fresh seeds.

It is decided by its seed and the games' outcomes, so with those stored it resumes by starting over.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import count, islice
from statistics import fmean
from typing import TYPE_CHECKING, Any

from attrs import define, evolve, field, frozen

from rtsai.core.errors import RtsaiError
from rtsai.core.settings import plain
from rtsai.lab.match.playing import Player
from rtsai.lab.search.knobs import Knob, settled, turned
from rtsai.lab.tournament.schedule import Referee
from rtsai.lab.tournament.standings import tally
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import plan_from

if TYPE_CHECKING:
    from optuna import Study, Trial

TRIALS_A_FINALIST = 4
LEAST_PROOF_GAMES = 100
PLAINLY_OFF = 1.3
"""Standard errors from the target at which a plan is given up."""
SURE_GAMES = 192
"""A plan that is on target after this many games ends the search."""
STEPS_A_TRIAL = 3
"""Homing in on a target may take this many times the games of the trials."""
MISFITS = 1000
"""After this many draws in a row that make no valid plan, the bounds are taken to allow none."""


@frozen(kw_only=True)
class Budget:
    trials: int = 24
    games: int = 12
    """For each trial. Each round of the finals has half the plans, and twice the games."""
    proof: int = 200
    """Games that measure the chosen plan."""

    def finals(self) -> Iterator[tuple[int, int]]:
        """Each round's count of plans, and its games for each."""
        plans, games = self.trials // TRIALS_A_FINALIST, 2 * self.games
        while plans > 1:
            yield plans, games
            plans, games = plans // 2, 2 * games

    def total(self, target: float | None) -> int:
        """The most games that a search plays."""
        finals = sum(plans * games for plans, games in self.finals())
        trials = self.trials * self.games
        return trials + max(finals, 0 if target is None else STEPS_A_TRIAL * trials) + self.proof


@define
class Candidate:
    plan: Plan
    numbers: dict[str, float]
    scores: list[float] = field(factory=list)

    @property
    def score(self) -> float:
        return fmean(self.scores)

    @property
    def noise(self) -> float:
        """The standard error of its score, at most."""
        return 0.5 / math.sqrt(len(self.scores))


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
        numbers = count()
        rivals = self._trials(list(islice(numbers, self.budget.games)))
        scores = [rival.score for rival in rivals]
        if self.target is not None and min(scores) < self.target < max(scores):
            best = self._homed(rivals, numbers, self.target)
        else:
            best = self._champion(rivals, numbers)
        chosen = evolve(best, scores=[])
        proof = list(islice(numbers, self.budget.proof))
        self._play([chosen], proof)
        return chosen.plan, {
            **tally(chosen.scores),
            "target": self.target,
            "trials": self.budget.trials,
            "searchSeeds": [self.seed, self.seed + proof[0] - 1],
            "scoreSeeds": [self.seed + proof[0], self.seed + proof[-1]],
            "changes": [
                {"field": knob.name, "from": knob.value, "to": chosen.numbers[knob.name]}
                for knob in self.knobs
                if chosen.numbers[knob.name] != knob.value
            ],
        }

    def _trials(self, games: Sequence[int]) -> list[Candidate]:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=self.seed % 2**32))
        study.enqueue_trial({knob.name: knob.tidied(knob.value) for knob in self.knobs})
        candidates = []
        for _ in range(self.budget.trials):
            trial, candidate = self._draw(study)
            self._play([candidate], games)
            study.tell(trial, self._miss(candidate))
            candidates.append(candidate)
        return candidates

    def _champion(self, rivals: list[Candidate], numbers: Iterator[int]) -> Candidate:
        for plans, games in self.budget.finals():
            rivals = sorted(rivals, key=self._miss)[:plans]
            self._play(rivals, list(islice(numbers, games)))
        return min(rivals, key=self._miss)

    def _homed(self, rivals: list[Candidate], numbers: Iterator[int], target: float) -> Candidate:
        """A plan that scores a target between the trials, though none of them need be near it.

        One plan plays on while it may be on target. Once it is plainly off, it is mixed with a
        trial from the other side, another each time, so that no cliff in one number traps it.
        """
        steps = STEPS_A_TRIAL * self.budget.trials
        met = [min(rivals, key=self._miss)]
        for step in range(steps):
            last = met[-1]
            if len(last.scores) >= SURE_GAMES and self._miss(last) <= last.noise:
                self.referee.advance((steps - step) * self.budget.games)
                break
            if self._miss(last) > PLAINLY_OFF * last.noise:
                beyond = [r for r in rivals if (r.score - target) * (last.score - target) < 0]
                if beyond:
                    other = sorted(beyond, key=self._miss, reverse=True)[len(met) % len(beyond)]
                    share = (target - last.score) / (other.score - last.score)
                    met.append(self._mixed(last, other, share))
                else:  # The one trial on the other side was there by luck.
                    met.append(min([*rivals, *met], key=self._miss))
            self._play(met[-1:], list(islice(numbers, self.budget.games)))
        return min(met, key=lambda candidate: math.hypot(self._miss(candidate), candidate.noise))

    def _mixed(self, one: Candidate, other: Candidate, share: float) -> Candidate:
        numbers = [
            knob.tidied((1 - share) * one.numbers[knob.name] + share * other.numbers[knob.name])
            for knob in self.knobs
        ]
        try:
            return self._candidate(numbers)
        except RtsaiError:  # Rounding may put two waves at one time.
            return evolve(other, scores=[])

    def _candidate(self, numbers: Sequence[float]) -> Candidate:
        if (values := settled(self.knobs, numbers)) is None:
            raise RtsaiError("the shares cannot keep their sum, or the times their order")
        plan = plan_from(plain(turned(self.plan, values)))
        return Candidate(plan, {knob.name: values[knob.path] for knob in self.knobs})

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

    def _play(self, candidates: Sequence[Candidate], numbers: Sequence[int]) -> None:
        """All meet the same seeds, which take the seats, opponents and maps in turn."""
        terms, opponents = self.referee.terms, self.opponents
        games = [
            terms.game(
                Player(candidate.plan.id, "TRIAL", candidate.plan),
                opponents[number // 2 % len(opponents)],
                terms.maps[number // (2 * len(opponents)) % len(terms.maps)],
                self.seed + number,
                seat=number % 2,
            )
            for candidate in candidates
            for number in numbers
        ]
        outcomes = self.referee.outcomes(games)
        for index, (game, outcome) in enumerate(zip(games, outcomes, strict=True)):
            candidates[index // len(numbers)].scores.append(game.score(outcome))

    def _miss(self, candidate: Candidate) -> float:
        return abs(candidate.score - (1 if self.target is None else self.target))


def _suggest(trial: "Trial", knob: Knob) -> float:
    if knob.kind is int:
        return trial.suggest_int(knob.name, int(knob.low), int(knob.high))
    # Half and double are equally far from a number.
    return knob.tidied(trial.suggest_float(knob.name, knob.low, knob.high, log=knob.low > 0))
