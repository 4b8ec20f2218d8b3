"""What a recording shows of one plan, and the findings that are drawn from it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal

import attrs
from attrs import Factory, frozen

from rtsai.core.events import Payload
from rtsai.core.located import FieldPath, SourceLocation, locate
from rtsai.lab.documents.readable import spelled
from rtsai.lab.match.plan_names import nodes_of_plan
from rtsai.lab.report.causes import place_of
from rtsai.lab.report.economy import Economy
from rtsai.lab.report.fights import Side
from rtsai.lab.report.history import History
from rtsai.lab.report.remedies import Remedy, advice_and_edit, change, name_of
from rtsai.lab.report.symptoms.signs import SymptomKind
from rtsai.skirmish.host.catalogue import Catalogue, EntityType
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.plan.fields import SHORTHAND, Plan
from rtsai.skirmish.plan.library import read_plan
from rtsai.skirmish.plan.names import names_in
from rtsai.skirmish.plan.untagged import untagged
from rtsai.skirmish.plan.variants import document_of
from rtsai.skirmish.tree.document import SquadPlan

RECOVERY_SECONDS = 120
"""For this long after a raid, an economy tells of the fight and not of the plan."""
SLOW_THINK_SECONDS = 5

Kind = SymptomKind | Literal["late", "wrongUnits", "lostFights"]
Span = tuple[float, float]
NODE_SETTINGS = {
    "supplyMargin": ("SupplyGuard", "margin"),
    "gather": ("Gather", "shares"),
    "rebalance": ("Gather", "rebalance"),
    "perNode": ("Gather", "perNode"),
    "build": ("BuildOrder", "steps"),
    "army": ("ArmyWeights", "army"),
}
"""Where a plan with a tree has what these fields of the shorthand say."""


@frozen
class Finding:
    """Something that held a plan back."""

    key: str
    """What it is known by in another match, such as `supply` or `wave 2`."""
    title: str
    spans: tuple[Span, ...]
    """From when to when it was so, in match seconds."""
    cause: str = ""
    advice: str = ""
    """The edit in words."""
    edit: Mapping[str, Any] = Factory(dict)
    """An overlay on the plan that is known to cure it, if there is one."""
    field: str = ""
    """The field that it is about, such as `waves[0].size`."""
    place: SourceLocation = SourceLocation()
    """Where that is written. It has no line if the plan lacks the field."""
    combat: bool = False
    """Whether it is about the fighting, and so depends on the opponent."""
    kind: Kind = "idle"
    at: float = attrs.field(default=Factory(lambda self: self.spans[0][0], takes_self=True))
    """The moment to look at."""
    plain_at: float = attrs.field(default=Factory(lambda self: self.spans[-1][1], takes_self=True))
    """By when the match had shown it."""

    def __str__(self) -> str:
        text = " ".join(filter(None, [f"{self.title}.", self.cause, self.advice]))
        return ": ".join(filter(None, [str(self.place), text]))


@frozen
class Evidence:
    """What happened while one plan was in force and its base was left in peace."""

    played: Plan
    plan: Plan
    """The plan that was played, with types in place of its tags."""
    history: History
    items: tuple[str, ...]
    types: dict[str, EntityType]
    frames: list[tuple[Economy, float]]
    """Each economy, and when the next was read."""
    events: list[Payload]
    fights: list[Side]
    """Every fight that began while the plan was in force, at the base too."""
    rules: Rules

    @property
    def thinks_slowly(self) -> bool:
        return self.plan.think >= SLOW_THINK_SECONDS

    @property
    def think_faster(self) -> Remedy:
        return change("think", 1, f"It gives orders only every {self.plan.think:g} s.")

    def written(self, key: str) -> Any:
        """A field of the shorthand as a person would write it, or the node's setting for it."""
        path = self._path((key,))
        return locate(spelled(self.played)).at(*path).data() if path else None

    def named(self, *events: str) -> list[Payload]:
        return [event for event in self.events if event["event"].removeprefix("rts.ai.") in events]

    def planned(self, squad: Mapping[str, Any]) -> tuple[SquadPlan, FieldPath] | None:
        """Where the plan has one that `History.squad_with` has given."""
        written: list[tuple[FieldPath, SquadPlan]]
        written = [(("squads", index), each) for index, each in enumerate(self.plan.squads)]
        nodes = self.plan.tree.walk(("tree",)) if self.plan.tree else ()
        written += (((*path, "squad"), node.squad) for path, node in nodes if node.squad)
        named = ((each, path) for path, each in written if each.name == squad["name"])
        return next(named, None) if squad["kind"] == "plan" else None

    def node(self, *names: str) -> FieldPath | None:
        """Where a plan's own tree has the first of these nodes that it uses."""
        nodes = nodes_of_plan(self.plan) if self.plan.tree else ()
        return next((node.path for name in names for node in nodes if node.name == name), None)

    def wanted(self, at: float | None = None) -> list[EntityType]:
        """What such a tree asked for at that time, or else at any."""
        sets = self.history.wanted.values if at is None else [self.history.wanted.at(at) or ()]
        return [self.types[id] for id in sorted(set().union(*sets))]

    def spans(self, holds: Callable[[Economy], object], shortest: float = 0) -> list[Span]:
        """The unbroken stretches, of `shortest` seconds or more, in which something held."""
        spans: list[Span] = []
        for economy, until in self.frames:
            if holds(economy):
                joins = spans and spans[-1][1] == economy.at
                spans.append((spans.pop()[0] if joins else economy.at, until))
        return [(start, end) for start, end in spans if end - start >= shortest]

    def during(self, spans: Iterable[Span]) -> list[Economy]:
        return [e for start, end in spans for e, _ in self.frames if start <= e.at < end]

    def scarcest(
        self, spans: Iterable[Span], kinds: Sequence[EntityType], share: float = 0.5
    ) -> str | None:
        """The item that was most often too low for one of `kinds`, if for `share` of the time."""
        during = self.during(spans)
        needs = {i: max((kind.cost.get(i, 0) for kind in kinds), default=0) for i in self.items}
        short = Counter(i for now in during for i in needs if now.stock.get(i, 0) < needs[i])
        return next((item for item, n in short.most_common(1) if n >= share * len(during)), None)

    def finding(
        self, key: str, title: str, remedy: Remedy, spans: Iterable[Span], combat: bool = False
    ) -> Finding:
        """The remedy speaks of the shorthand. A tree gets the parts that it has nodes for."""
        changes = {at: new for path, new in remedy.changes.items() if (at := self._path(path))}
        about = self._path(remedy.about)
        advice, edit = advice_and_edit(
            *self.history.source_of(self.played), changes if about else {}
        )
        finding = Finding(key, title, tuple(spans), remedy.cause, advice, edit, combat=combat)
        return attrs.evolve(finding, field=name_of(about), place=place_of(self.plan, about))

    def _path(self, path: FieldPath) -> FieldPath:
        """Where this plan has what the shorthand has at that path. Empty if it has none."""
        if not (path and self.plan.tree and path[0] in SHORTHAND and path[0] != "rebuild"):
            return path
        name, setting = NODE_SETTINGS.get(str(path[0]), ("", ""))
        nodes = [at for at, node in self.plan.tree.walk(("tree",)) if node.use == name]
        return (*nodes[0], "with", setting, *path[1:]) if len(nodes) == 1 else ()


def seconds(spans: Iterable[Span]) -> float:
    return sum(end - start for start, end in spans)


def evidence_in(
    history: History,
    sides: Sequence[Side],
    catalogue: Catalogue,
) -> Iterator[Evidence]:
    """The evidence on each of the plans that a faction played by."""
    types = {kind.id: kind for kind in catalogue.types}
    rules, raids = Rules(catalogue), sorted(_raids(history))

    def counts(at: float, plan: Plan) -> bool:
        latest = bisect_right(raids, at)
        shaken = latest > 0 and at < raids[latest - 1] + RECOVERY_SECONDS
        return not shaken and history.in_force_at(at) is plan

    for plan in history.plans:
        frames = [(a, b.at) for a, b in pairwise(history.economies) if counts(a.at, plan)]
        events = [event for event in history.events if counts(event["at"], plan)]
        fights = [side for side in sides if history.in_force_at(side.start) is plan]
        typed = _without_shorthand(plan) if plan.tree else untagged(plan, rules)
        yield Evidence(plan, typed, history, catalogue.items, types, frames, events, fights, rules)


def _without_shorthand(plan: Plan) -> Plan:
    """Beside a tree it has no effect, so nothing is to be blamed on it."""
    return read_plan(document_of(plan).without(*{*SHORTHAND} - {"rebuild"}), names_in(None))


def _raids(history: History) -> list[float]:
    """When it had to defend its base, or lost a worker or a building."""
    return [event["at"] for event in history.events if event["event"] == "rts.ai.defend"] + [
        before.at
        for before, after in pairwise(history.economies)
        if after.workers < before.workers or len(after.buildings) < len(before.buildings)
    ]
