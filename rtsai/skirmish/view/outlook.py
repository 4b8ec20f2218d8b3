"""How the two whole armies compare, allowing for the enemies that it has not seen."""

from collections import Counter
from collections.abc import Iterable

from rtsai.core.lazy import lazy
from rtsai.skirmish.host.catalogue import Role
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.fights import CERTAIN, Fighter, outcome_in_the_open, tally
from rtsai.skirmish.view.sight import View


class Outlook:
    def __init__(self, rules: Rules, view: View, state: FactionState) -> None:
        self._rules, self._view, self._state = rules, view, state

    def unseen(self, role: Role = "soldier") -> int:
        """How many the enemies may have, besides those that it knows of."""
        return round(sum(hidden.get(role, 0) for hidden in self._state.unseen.values()))

    @lazy
    def enemy_army(self) -> dict[str, float]:
        """The enemies' soldiers by type. The unseen are taken to be like the rest."""
        army = self._count(self._view.known, "soldier")
        if unseen := self.unseen():
            types = self._rules.types
            trainable = Counter(id for e in self._view.known for id in types[e.type].makes)
            likely = {id: n for id, n in trainable.items() if id in self._rules.fighters}
            mix = {**likely, **army} or self._own_army or dict.fromkeys(self._rules.fighters, 1)
            total = sum(mix.values())
            for id, share in mix.items():
                army[id] += round(unseen * share / total)
        return army

    @lazy
    def in_attack(self) -> float:
        """The odds of its soldiers against the enemies' soldiers and towers."""
        theirs = self.enemy_army | self._count(self._view.known, "building")
        return outcome_in_the_open(self._rules, self._own_army, theirs).odds

    @lazy
    def at_home(self) -> float:
        """The odds of its soldiers and towers against the enemies' soldiers."""
        if not any(self.enemy_army.values()):
            return CERTAIN
        ours = self._own_army | self._count(self._view.finished, "building")
        return outcome_in_the_open(self._rules, ours, self.enemy_army).odds

    @lazy
    def _own_army(self) -> dict[str, float]:
        return self._count(self._view.units, "soldier")

    def _count(self, things: Iterable[Fighter], role: Role) -> dict[str, float]:
        types, fights = self._rules.types, self._rules.combatants
        return tally(e for e in things if e.type in fights and types[e.type].role == role)
