"""The search for the simple plan that best beats a given one."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from attrs import frozen

from rtsai.core.scalars import clock
from rtsai.lab.match.playing import Player
from rtsai.lab.search.contest import FINAL_SHARE, FINALISTS, Contest, Entrant
from rtsai.lab.search.survey.survey import Survey
from rtsai.lab.search.writing.ploys import Ploy, Twist
from rtsai.lab.tournament.schedule import Game
from rtsai.lab.tournament.worker import Outcome

if TYPE_CHECKING:
    from optuna import Trial

MOST_TYPES = 5
"""How many types of soldier are tried on their own."""
RUSH = {"workers": 0.35, "size": 0.2, "production": 0.9}
"""The usual rush. Its workers and its size are shares of a full economy's workers."""


@frozen
class Ploys:
    """The simple plans of a game, as a space to search."""

    survey: Survey
    id: str = "probe"

    def best(self, contest: Contest, target: Player, games: int) -> Entrant[Ploy]:
        final = round(FINAL_SHARE * games)
        tried = self.tried(contest, target, games - final)
        return contest.final(tried[:FINALISTS], [target], final)

    def tried(self, contest: Contest, target: Player, games: int) -> list[Entrant[Ploy]]:
        return contest.search(self._draw, self._classics(), [target], games)

    def rushes(self) -> list[Player]:
        """The usual rush with each of the two best types that can be had early."""
        return [self._entrant((id,), "none", **RUSH).player for id in self.survey.early[:2]]

    @property
    def _armies(self) -> list[tuple[str, ...]]:
        """Each type alone, the usual mix, and the workers if they can fight."""
        survey = self.survey
        types = dict.fromkeys([survey.early[0], *survey.ranked[:MOST_TYPES]])
        armies = [*((id,) for id in types), tuple(survey.army)]
        if survey.gatherer and survey.types[survey.gatherer].dps:
            armies.append((survey.gatherer,))
        return list(dict.fromkeys(armies))

    @property
    def _twists(self) -> list[Twist]:
        twists: list[Twist] = ["none", "raid"]
        return [*twists, "turtle", "towers"] if self.survey.tower else twists

    def _draw(self, trial: "Trial") -> Entrant[Ploy]:
        armies, twists = self._armies, self._twists
        return self._entrant(
            army=armies[trial.suggest_categorical("army", range(len(armies)))],
            workers=trial.suggest_float("workers", 0.12, 1.4),
            size=trial.suggest_float("size", 0.05, 2, log=True),
            production=trial.suggest_float("production", 0.6, 1.8),
            twist=twists[trial.suggest_categorical("twist", range(len(twists)))],
        )

    def _entrant(
        self, army: tuple[str, ...], twist: Twist, workers: float, size: float, production: float
    ) -> Entrant[Ploy]:
        survey = self.survey
        most = survey.most_soldiers(dict.fromkeys(army, 1))
        ploy = Ploy(
            survey=survey,
            army=army,
            workers=max(round(workers * survey.workers), 1),
            size=min(max(round(size * survey.workers), 1), most),
            production=production,
            twist=twist,
        )
        return Entrant(ploy, ploy.sheet(self.id).plan)

    def _classics(self) -> Iterator[dict[str, Any]]:
        """The trials to begin with: a rush and a massing of each army, and each twist."""
        usual = {"army": 0, "production": 1.2, "twist": 0}
        for number, army in enumerate(self._armies):
            if army == (self.survey.gatherer,):
                yield usual | {"army": number, "workers": 0.12, "size": 0.15}
            else:
                yield usual | RUSH | {"army": number}
                yield usual | {"army": number, "workers": 0.8, "size": 0.8}
        for number, twist in enumerate(self._twists[1:], 1):
            workers, size = (1, 1.5) if twist == "turtle" else (0.4, 0.15)
            yield usual | {"twist": number, "workers": workers, "size": size}


def typical_win(found: Entrant[Ploy]) -> tuple[Game, Outcome] | None:
    """The win of the middle length."""
    wins = [(game, outcome) for game, outcome in found.played if game.score(outcome) == 1]
    return sorted(wins, key=lambda win: win[1].seconds)[len(wins) // 2] if wins else None


def how_it_wins(ploy: Ploy, win: tuple[Game, Outcome] | None) -> str:
    attack = f"{ploy.idea}, attacks once it has {ploy.size}"
    if win is None:
        return f"{attack}, and won none of those games."
    return f"{attack}, and typically wins at {clock(win[1].seconds)}."
