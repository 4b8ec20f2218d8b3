"""The search: many plans on a few games each, then the best few on more, then one on fresh seeds.

It is decided by its seed and the games' outcomes, so with those stored it resumes by starting over.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from statistics import fmean
from typing import TYPE_CHECKING, Any

from attrs import define, evolve, field, frozen

from rtsai.core.errors import RtsaiError
from rtsai.core.located import DocumentError
from rtsai.core.settings import plain
from rtsai.lab.match import Player
from rtsai.lab.standings import tally
from rtsai.lab.tournament import Referee
from rtsai.lab.tuning.knobs import Knob, settled, turned
from rtsai.skirmish.library import plan_from
from rtsai.skirmish.plan import Plan

if TYPE_CHECKING:
    from optuna import Study, Trial

TRIALS_A_FINALIST = 4
LEAST_PROOF_GAMES = 100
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
            plans, games = (plans + 1) // 2, 2 * games

    def total(self) -> int:
        finals = sum(plans * games for plans, games in self.finals())
        return self.trials * self.games + finals + self.proof


@define
class Candidate:
    plan: Plan
    numbers: dict[str, float]
    scores: list[float] = field(factory=list)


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
        for plans, games in self.budget.finals():
            rivals = sorted(rivals, key=self._miss)[:plans]
            self._play(rivals, list(islice(numbers, games)))
        chosen = evolve(min(rivals, key=self._miss), scores=[])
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

    def _draw(self, study: "Study") -> tuple["Trial", Candidate]:
        from optuna.trial import TrialState

        cause = "the shares cannot keep their sum, or the times their order"
        for _ in range(MISFITS):
            trial = study.ask()
            if values := settled(self.knobs, [_suggest(trial, knob) for knob in self.knobs]):
                try:
                    plan = plan_from(plain(turned(self.plan, values)))
                    return trial, Candidate(plan, {k.name: values[k.path] for k in self.knobs})
                except DocumentError as error:
                    cause = str(error.problems[0])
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
        return abs(fmean(candidate.scores) - (1 if self.target is None else self.target))


def _suggest(trial: "Trial", knob: Knob) -> float:
    if knob.kind is int:
        return trial.suggest_int(knob.name, int(knob.low), int(knob.high))
    # Half and double are equally far from a number.
    return knob.tidied(trial.suggest_float(knob.name, knob.low, knob.high, log=knob.low > 0))
