"""The plans of one match, by any name that can be given for one, such as `hard+hasty`."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.located import DocumentError
from rtsai.skirmish.host.services import Faction
from rtsai.skirmish.nodes import Blueprint
from rtsai.skirmish.plan.checking import Checked
from rtsai.skirmish.plan.extending import JOINT, parts_of
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer
from rtsai.skirmish.plan.library import combine
from rtsai.skirmish.plan.races import name_for_race


class Playbook:
    def __init__(
        self,
        plans: Iterable[Checked],
        parts: Iterable[Plan | Layer],
        check: Callable[[Plan], Checked],
        usual_race: str | None = None,
        spare: Iterable[Plan] = (),
    ) -> None:
        """`plans` are checked already. What is combined from `parts` is given to `check`.

        So is a `spare` plan, once it is asked for. If it does not fit the game, it is left out.
        """
        self._spare = {plan.id: plan for plan in spare}
        self._usual_race = usual_race
        self._plans, self._check = {each.plan.id: each for each in plans}, check
        self._parts = {part.id: part for part in parts}
        self.warnings = [warning for each in self._plans.values() for warning in each.warnings]
        """Those of the plans, and of each combination that has been asked for."""

    def has_layer(self, id: str) -> bool:
        return isinstance(self._parts.get(id), Layer)

    def is_layers(self, name: str) -> bool:
        """Whether it names only layers, and so no whole plan."""
        return all(map(self.has_layer, parts_of(name, self._parts)))

    def at_difficulty(self, difficulty: str, seat: Faction, seats: Iterable[Faction]) -> str:
        """The name that a seat plays. Layers go over its own plan, unless it is a person's ally."""
        own = seat.ai or ""
        if not (difficulty and self.is_layers(difficulty) and self.get(own, seat.race)):
            return difficulty or own
        if any(other.team == seat.team and not other.ai for other in seats):
            return own
        # Where its own name is only a layer over its race's plan, that is a difficulty too.
        return difficulty if self.is_layers(own) else own + JOINT + difficulty

    def get(self, name: str, race: str | None = None) -> Plan | None:
        with suppress(RtsaiError):
            return self.find(name, race=race)
        return None

    def find(self, name: str, what: str = "plan", race: str | None = None) -> Plan:
        """The plan of that name for that race, or an `RtsaiError` that says why there is none."""
        if race is None and self.has_layer(parts_of(name, self._parts)[0]):
            race = self._usual_race
        name = name_for_race(name, race, self._parts)
        self._try_spare(name)
        if name not in self._plans:
            if JOINT not in name and not self.has_layer(name):
                for other in list(self._spare):
                    self._try_spare(other)
                raise RtsaiError(unknown(what, name, self._plans))
            self._plans[name] = self._check(combine(name, self._parts))
            self.warnings += self._plans[name].warnings
        return self._plans[name].plan

    def blueprint(self, plan: Plan) -> Blueprint:
        return next(each.blueprint for each in self._plans.values() if each.plan is plan)

    def _try_spare(self, name: str) -> None:
        if plan := self._spare.pop(name, None):
            with suppress(DocumentError):
                self._plans[name] = self._check(plan)
