"""Capacities, such as power: while one is short, the buildings that need it do nothing."""

from rtsai.skirmish.command.ledger import LEDGER
from rtsai.skirmish.economy.wants import Asking, Want
from rtsai.skirmish.host.catalogue import EntityType

ROUNDING = 1e-9


class KeepCapacities(Asking):
    """Wants what gives a capacity when that is short, and ahead of whatever would make it so."""

    ledger = LEDGER.write()

    def act(self) -> bool | None:
        self.ledger.forerunners.append(self._forerunner)
        spare = {name: self._spare(name) for name in self.rules.capacities}
        for name in spare:
            if not (giver := self._giver(name)):
                for kind in (k for k in self.rules.types.values() if self._overdraws(k, name)):
                    self.ledger.forbid(kind, f"there is too little {name}")
            elif spare[name] < -ROUNDING:
                want = Want(giver, "capacity", key=name, firm=True, prerequisites=True)
                return self.ask(want, "{:g} {} short", -spare[name], name)
        figures = (part for name in spare for part in (spare[name], name))
        return self.succeed(", ".join(["{:g} {}"] * len(spare)) + " to spare", *figures)

    def _spare(self, name: str) -> float:
        """Counting all that is under way."""
        return self.rules.spare(self.ledger.owned, name)

    def _giver(self, name: str) -> EntityType | None:
        ledger, ours = self.ledger, self.rules.of_race(self.view.faction.race)
        able = [
            kind for kind in self.rules.givers(name) if kind.id in ours and ledger.room(kind) > 0
        ]
        return ledger.best_of(able) if able else None

    def _forerunner(self, kind: EntityType) -> EntityType | None:
        return next((self._giver(name) for name in kind.needs if self._overdraws(kind, name)), None)

    def _overdraws(self, kind: EntityType, name: str) -> bool:
        before = self.rules.types[kind.upgrade_of].needs if kind.upgrade_of else {}
        added = kind.needs.get(name, 0) - kind.gives.get(name, 0) - before.get(name, 0)
        return added > 0 and added > self._spare(name) + ROUNDING
