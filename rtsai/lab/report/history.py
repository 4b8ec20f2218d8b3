"""What a recording holds about one faction."""

from bisect import bisect_right
from collections.abc import Callable, Collection
from typing import Any

from attrs import define, field

from rtsai.core.events import Payload
from rtsai.core.geometry import Point
from rtsai.lab.documents.nodes import STOCK
from rtsai.lab.match.lines import SAVED_PLAN, as_yaml
from rtsai.lab.report.causes import Places, fields_behind, place_of
from rtsai.lab.report.economy import Economy
from rtsai.lab.report.traces import Changes, TreeLog
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.variants import VariedPlans


@define
class History:
    start: Point = field(default=Point(0, 0))
    race: str | None = None
    economies: list[Economy] = field(factory=list)
    events: list[Payload] = field(factory=list)
    """Each is its payload, its name as `event`, and the plan's `fields` and `lines` behind it.

    A change of plan is the event `plan`.
    """
    tree: TreeLog = field(factory=TreeLog)
    squads: Changes = field(factory=Changes)
    casts: Changes = field(factory=Changes)
    places: Changes = field(factory=Changes)
    wanted: Changes = field(factory=Changes)
    """The types that a plan's own tree asked for. Shorthand says that in its fields."""
    forecasts: list[Payload] = field(factory=list)
    holds: dict[float, str] = field(factory=dict)
    """By the time when a wave was due, what last kept it from leaving."""
    defeated_at: float | None = None
    plan: Plan | None = None
    """The plan of its latest think."""
    plans: list[Plan] = field(factory=list)
    """Each set of fields that it has played by: a plan's own, an opening's or a stance's."""
    _sources: list[tuple[Plan, str]] = field(factory=list)
    _in_force: list[tuple[float, Plan]] = field(factory=list)

    def follow(self, at: float, plan: Plan | None) -> None:
        if plan is None or plan is self.plan:
            return
        saved = plan.origin.place.file == SAVED_PLAN
        self.tree.reread({SAVED_PLAN: as_yaml(plan)} if saved else {})
        self.tree.stock = {
            "names": [name for name in STOCK if name not in plan.trees],
            "replaced": [*plan.trees],
        }
        if plan != self.plan:
            self._put_in_force(at, plan, "")
            if self.plan:
                self.events.append({"event": "plan", "at": at, "name": plan.title})
        self.plan = plan

    def note(self, event: str, payload: Payload, acted: Callable[[], Places] = set) -> None:
        """`acted` gives the places of the nodes that passed in the think that told of it."""
        fields, lines = [], []
        if plan := self.in_force_at(payload["at"]):
            fields = fields_behind(event, payload, plan, acted)
            places = (place_of(plan, path) for path in fields)
            lines = [self.tree.cite(place) for place in dict.fromkeys(places) if place.line]
        if event == "rts.ai.squad" and not fields:
            return  # Waves and defences have events of their own.
        if event == "rts.ai.wave":
            payload = payload | {"reason": self.holds.get(payload["due"], "")}
        self.events.append({"event": event, "fields": fields, "lines": lines, **payload})
        if event == "rts.ai.variant" and self.plan:
            self._put_in_force(payload["at"], self.plan, payload["name"] or "")

    def squad_with(self, units: Collection[int], at: float) -> dict[str, Any] | None:
        """The squad that had at least half of these units then, as `squads_of` gave it."""
        for squad in self.squads.at(at) or ():
            if units and 2 * len(set(units).intersection(squad["units"])) >= len(units):
                return dict(squad)
        return None

    def in_force_at(self, at: float) -> Plan | None:
        index = bisect_right(self._in_force, at, key=lambda entry: entry[0])
        return self._in_force[index - 1][1] if index else None

    def source_of(self, played: Plan) -> tuple[Plan, str]:
        """The whole plan that one of `plans` comes from, and the name of its variant."""
        return self._sources[self.plans.index(played)]

    def _put_in_force(self, at: float, whole: Plan, variant: str) -> None:
        varied = VariedPlans(whole)
        variant = variant if variant in [*varied] else ""  # A tree may name variants of its own.
        if (plan := varied[variant]) not in self.plans:
            self.plans.append(plan)
            self._sources.append((whole, variant))
        self._in_force.append((at, self.plans[self.plans.index(plan)]))
