"""The search for the simple plan that best beats a given one."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from attrs import frozen

from rtsai.core.scalars import clock
from rtsai.lab.match.playing import Player
from rtsai.lab.search.contest import FINAL_SHARE, FINALISTS, Contest, Entrant
from rtsai.lab.search.ploys import RUSH_PRODUCERS, Arsenal, Ploy, Twist
from rtsai.lab.tournament.schedule import Game
from rtsai.lab.tournament.worker import Outcome

if TYPE_CHECKING:
    from optuna import Trial

RUSH = {"producers": RUSH_PRODUCERS, "greed": 1.1, "size": 6}
MASSING = {"producers": 4, "greed": 1.2, "size": 20}


@frozen
class Ploys:
    """The simple plans of a game, as a space to search."""

    arsenal: Arsenal
    id: str = "probe"

    def best(self, contest: Contest, target: Player, games: int) -> Entrant[Ploy]:
        final = round(FINAL_SHARE * games)
        tried = self.tried(contest, target, games - final)
        return contest.final(tried[:FINALISTS], [target], final)

    def tried(self, contest: Contest, target: Player, games: int) -> list[Entrant[Ploy]]:
        return contest.search(self._draw, self._classics(), [target], games)

    def rushes(self) -> list[Player]:
        """The usual rush with each of the two types that can be had soonest."""
        return [self._entrant(army=(id,), **RUSH).player for id in self.arsenal.soldiers[:2]]

    @property
    def _armies(self) -> list[tuple[str, ...]]:
        """Each type alone, the first two together, and the workers if they can fight."""
        soldiers, gatherer = self.arsenal.soldiers, self.arsenal.gatherer
        armies = [*((id,) for id in soldiers), tuple(soldiers[:2])]
        if gatherer and self.arsenal.rules.types[gatherer].dps:
            armies.append((gatherer,))
        return list(dict.fromkeys(armies))

    @property
    def _twists(self) -> list[Twist]:
        twists: list[Twist] = ["none", "raid"] if self.arsenal.gatherer else ["none"]
        return [*twists, "turtle", "towers"] if self.arsenal.tower else twists

    def _draw(self, trial: "Trial") -> Entrant[Ploy]:
        armies, twists = self._armies, self._twists
        return self._entrant(
            army=armies[trial.suggest_categorical("army", range(len(armies)))],
            producers=trial.suggest_int("producers", 1, 7),
            greed=trial.suggest_float("greed", 0.4, 2.5, log=True),
            size=trial.suggest_int("size", 1, 50, log=True),
            twist=twists[trial.suggest_categorical("twist", range(len(twists)))],
        )

    def _entrant(self, **design: Any) -> Entrant[Ploy]:
        ploy = Ploy(arsenal=self.arsenal, **design)
        return Entrant(ploy, ploy.sheet(self.id).plan)

    def _classics(self) -> Iterator[dict[str, Any]]:
        """The trials to begin with: a rush and a massing of each army, and each twist."""
        for number, army in enumerate(self._armies):
            if army == (self.arsenal.gatherer,):
                yield {"army": number, "twist": 0, "producers": 1, "greed": 1, "size": 4}
            else:
                yield from ({"army": number, "twist": 0} | way for way in (RUSH, MASSING))
        for number, twist in enumerate(self._twists[1:], 1):
            yield {"army": 0, "twist": number} | (MASSING if twist == "turtle" else RUSH)


def typical_win(found: Entrant[Ploy]) -> tuple[Game, Outcome] | None:
    """The win of the middle length."""
    wins = [(game, outcome) for game, outcome in found.played if game.score(outcome) == 1]
    return sorted(wins, key=lambda win: win[1].seconds)[len(wins) // 2] if wins else None


def how_it_wins(ploy: Ploy, win: tuple[Game, Outcome] | None) -> str:
    attack = f"{ploy.idea}, attacks once it has {ploy.size}"
    if win is None:
        return f"{attack}, and won none of those games."
    return f"{attack}, and typically wins at {clock(win[1].seconds)}."
