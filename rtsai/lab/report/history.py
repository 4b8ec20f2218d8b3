"""What a recording holds about one faction."""

from bisect import bisect_right

from attrs import define, field

from rtsai.core.events import Payload
from rtsai.lab.report.economy import Economy
from rtsai.lab.report.traces import TreeLog
from rtsai.skirmish.library import variants_of
from rtsai.skirmish.plan import Plan


@define
class History:
    economies: list[Economy] = field(factory=list)
    events: list[Payload] = field(factory=list)
    """Each is its payload and `event`, its name. A change of plan is the event `plan`."""
    tree: TreeLog = field(factory=TreeLog)
    plan: Plan | None = None
    """The plan of its latest think."""
    in_force: list[tuple[float, Plan]] = field(factory=list)
    """From when it played by which fields: a plan's own, or an opening's or a stance's."""

    def follow(self, at: float, plan: Plan | None) -> None:
        if plan is None or plan is self.plan:
            return
        self.tree.reread()
        if plan != self.plan:
            self.in_force.append((at, plan))
            if self.plan:
                self.events.append({"event": "plan", "at": at, "name": plan.name})
        self.plan = plan

    def note(self, event: str, payload: Payload) -> None:
        self.events.append({"event": event, **payload})
        if event == "rts.ai.variant" and self.plan:
            self.in_force.append((payload["at"], variants_of(self.plan)[payload["name"] or ""]))

    def in_force_at(self, at: float) -> Plan | None:
        index = bisect_right(self.in_force, at, key=lambda entry: entry[0])
        return self.in_force[index - 1][1] if index else None
