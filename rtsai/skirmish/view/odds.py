"""The questions about fights that a faction asks. The predictor in `fights` answers them all."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rtsai.core.geometry import Spot, within
from rtsai.core.lazy import lazy
from rtsai.skirmish.host.catalogue import Role
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.danger import Danger
from rtsai.skirmish.view.fights import CERTAIN, Fighter, outcome, outcome_in_the_open, tally
from rtsai.skirmish.view.memory import unseen
from rtsai.skirmish.view.sight import View

FRONT, SUPPORT = 1.25, 2.5
"""How far, in the game's `near`, enemies and friends count as part of a fight."""


class Odds:
    """Above 1 is a win, and 2 is like outnumbering them two to one."""

    def __init__(self, rules: Rules, view: View, state: FactionState, danger: Danger) -> None:
        self._rules, self._view, self._state, self._danger = rules, view, state, danger
        self._at: dict[tuple[float, float], float] = {}

    def between(self, ours: Iterable[Fighter], theirs: Iterable[Fighter]) -> float:
        """If they went for each other from where they stand."""
        return outcome(self._rules, ours, theirs, self._view.edge).odds

    def in_the_open(self, ours: Iterable[Fighter], theirs: Iterable[Fighter]) -> float:
        """If each side came together first."""
        return outcome_in_the_open(
            self._rules, tally(ours), tally(theirs), edge=self._view.edge
        ).odds

    def at(self, place: Spot) -> float:
        """For the fight around a place, counting its own soldiers that can get there in time."""
        rules, square = self._rules, self._rules.near / 2
        if (key := (place.x // square, place.z // square)) not in self._at:
            threats = within(self._danger.threats, FRONT * rules.near, place)
            if not (foes := [enemy for threat in threats for enemy in threat.enemies]):
                return CERTAIN
            sent = {id for s in self._state.squads if s.kind in ("wave", "plan") for id in s.units}
            units = (u for u in self._view.units if u.type in rules.soldiers or u.id in sent)
            self._at[key] = self.between(within(units, SUPPORT * rules.near, place), foes)
        return self._at[key]

    def of_attack(self, army: Sequence[Entity], start: Spot, goal: Spot) -> float:
        """Against the towers at the goal and on the way to it, and the soldiers beside them.

        Soldiers alone are not counted, since they will be elsewhere by then.
        """
        rules, danger = self._rules, self._danger
        guards = [*within(danger.threats, FRONT * rules.near, goal), *danger.along(start, goal)]
        if not any(t.enemies and t.enemies[0].type in rules.buildings for t in guards):
            return CERTAIN
        return self.in_the_open(army, {e.id: e for t in guards for e in t.enemies}.values())

    @lazy
    def enemy_army(self) -> dict[str, float]:
        """The enemies' soldiers by type. The unseen are taken to be like the rest."""
        army = self._count(self._view.known, "soldier")
        if hidden := unseen(self._state, "soldier"):
            types = self._rules.types
            trainable = Counter(id for e in self._view.known for id in types[e.type].makes)
            likely = {id: n for id, n in trainable.items() if id in self._rules.fighters}
            mix = {**likely, **army} or self._own_army or dict.fromkeys(self._rules.fighters, 1)
            total = sum(mix.values())
            for id, share in mix.items():
                army[id] += round(hidden * share / total)
        return army

    @lazy
    def in_attack(self) -> float:
        """Of all its soldiers against the enemies' soldiers and towers."""
        theirs = self.enemy_army | self._count(self._view.known, "building")
        return outcome_in_the_open(self._rules, self._own_army, theirs, edge=self._view.edge).odds

    @lazy
    def at_home(self) -> float:
        """Of all its soldiers and towers against the enemies' soldiers."""
        if not any(self.enemy_army.values()):
            return CERTAIN
        ours = self._own_army | self._count(self._view.finished, "building")
        return outcome_in_the_open(self._rules, ours, self.enemy_army, edge=self._view.edge).odds

    @lazy
    def own_strength(self) -> float:
        return self._rules.strength(self._view.units)

    @lazy
    def enemy_strength(self) -> float:
        rules = self._rules
        return rules.strength(e for e in self._view.known if e.type not in rules.buildings)

    @lazy
    def _own_army(self) -> dict[str, float]:
        return self._count(self._view.units, "soldier")

    def _count(self, things: Iterable[Fighter], role: Role) -> dict[str, float]:
        rules = self._rules
        types = {id for id in rules.combatants if rules.types[id].role == role}
        return tally([thing for thing in things if thing.type in types])
