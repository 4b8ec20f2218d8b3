"""What a recording holds about one faction."""

from bisect import bisect_right

from attrs import define, field

from rtsai.core.events import Payload
from rtsai.lab.match.lines import SAVED_PLAN, as_yaml
from rtsai.lab.report.causes import fields_behind
from rtsai.lab.report.economy import Economy
from rtsai.lab.report.traces import Changes, TreeLog
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import variants_of


@define
class History:
    economies: list[Economy] = field(factory=list)
    events: list[Payload] = field(factory=list)
    """Each is its payload, `event`, its name, and `lines`, the plan's lines that caused it.

    A change of plan is the event `plan`.
    """
    tree: TreeLog = field(factory=TreeLog)
    squads: Changes = field(factory=Changes)
    defeated_at: float | None = None
    plan: Plan | None = None
    """The plan of its latest think."""
    plans: list[Plan] = field(factory=list)
    """Each set of fields that it has played by: a plan's own, an opening's or a stance's."""
    _in_force: list[tuple[float, Plan]] = field(factory=list)

    def follow(self, at: float, plan: Plan | None) -> None:
        if plan is None or plan is self.plan:
            return
        saved = plan.origin.place.file == SAVED_PLAN
        self.tree.reread({SAVED_PLAN: as_yaml(plan)} if saved else {})
        if plan != self.plan:
            self._put_in_force(at, plan)
            if self.plan:
                self.events.append({"event": "plan", "at": at, "name": plan.title})
        self.plan = plan

    def note(self, event: str, payload: Payload) -> None:
        lines = []
        if plan := self.in_force_at(payload["at"]):
            places = (plan.origin.place_of(*path) for path in fields_behind(event, payload, plan))
            lines = [self.tree.cite(place) for place in dict.fromkeys(places) if place.line]
        self.events.append({"event": event, "lines": lines, **payload})
        if event == "rts.ai.variant" and self.plan:
            self._put_in_force(payload["at"], variants_of(self.plan)[payload["name"] or ""])

    def in_force_at(self, at: float) -> Plan | None:
        index = bisect_right(self._in_force, at, key=lambda entry: entry[0])
        return self._in_force[index - 1][1] if index else None

    def _put_in_force(self, at: float, plan: Plan) -> None:
        if plan not in self.plans:
            self.plans.append(plan)
        self._in_force.append((at, self.plans[self.plans.index(plan)]))
