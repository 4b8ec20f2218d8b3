"""The nodes that can be added at a place in a tree, and a new one from what has been typed."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import count
from typing import Any

from attrs import frozen

from rtsai.core.located import locate
from rtsai.core.settings import fields_of
from rtsai.lab.editing.forms import Line, own_lines
from rtsai.lab.editing.outline import Node
from rtsai.lab.editing.plan_text import PlanText
from rtsai.lab.match.plan_names import nodes_in
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.nodes import SQUAD
from rtsai.skirmish.plan.names import squads_in
from rtsai.skirmish.tree.document import TreeNode
from rtsai.skirmish.tree.registry import BUILT_IN, NodeType

ABOUT = {field.key: field.setting.description for field in fields_of(TreeNode)}
"""What each key of a node does."""


@frozen
class Offer:
    name: str
    about: str
    data: dict[str, Any]
    """The node before anything is typed."""
    kind: NodeType | None = None

    def lines(self, text: PlanText, parent: Node | None) -> list[Line]:
        return [*own_lines(text, self.data, self.kind, parent)]

    def value(self, line: Line) -> Any:
        return locate(self.data).at(*line.path).data()

    def filled_in(self, lines: list[Line], typed: Mapping[str, str]) -> dict[str, Any]:
        node = deepcopy(self.data)
        for line in (line for line in lines if line.label in typed):
            if (value := line.value_of(typed[line.label])) is not None:
                around = node.setdefault(str(line.path[0]), {}) if line.path[1:] else node
                around[str(line.path[-1])] = value
        if "squad" in node:
            node["squad"]["do"] = node["squad"].pop("do")  # It reads best last.
        return dict(sorted(node.items(), key=lambda entry: entry[0] in self.data))


def _needs(kind: NodeType) -> set[str]:
    """With those of the nodes in a stock subtree, unless that forms a squad for them."""
    inner = [] if kind.make else [node.name for node in nodes_in(kind.body.data())]
    return set(kind.needs).union(
        *(_needs(BUILT_IN[name]) for name in inner if "squad" not in inner)
    )


def offers(text: PlanText, node: Node, inside: bool) -> Iterator[Offer]:
    """For a new node after this one, or as its last child."""
    around = [each for each in node.lineage() if each.parent and each.parent.doc.get("squad")]
    into_a_squad = inside and bool(node.doc.get("squad"))
    in_muster = bool(around and around[0].home[-1] == "muster") and not into_a_squad
    in_squad = into_a_squad or (bool(around) and not in_muster)
    given = {SQUAD.name} if in_squad else {MUSTER.name} if in_muster else set()
    fitting = {
        name: kind
        for name, kind in text.kinds.items()
        if given >= _needs(kind) & {SQUAD.name, MUSTER.name}
        if not (in_squad and getattr(kind.make, "for_the_faction", False))
    }
    for kind in (kind for kind in fitting.values() if kind.key):
        yield Offer(kind.key, kind.about, {kind.key: None}, kind)
    if not given:
        taken = {*squads_in(text.plan.document())}
        name = next(name for n in count(1) if (name := f"squad {n}") not in taken)
        yield Offer("squad", ABOUT["squad"], {"squad": {"name": name, "do": [{"hold": "base"}]}})
    for key in ("selector", "sequence", "random"):
        yield Offer(key, ABOUT[key], {key: []})
    yield Offer("each", ABOUT["each"], {"name": "Group", "each": []})
    yield Offer("not", ABOUT["not"], {"not": {"sequence": []}})
    yield Offer("when", "A test, which fails unless its conditions hold.", {"when": None})
    for name, body in text.plan.trees.items():
        if name not in text.kinds and not any(
            each.is_part and each.home[1] == name for each in text.outline.children
        ):
            yield Offer(
                name, locate(body).at("about").value or "A subtree of this plan.", {"use": name}
            )
    for name, kind in fitting.items():
        if not kind.key:
            yield Offer(name, kind.about, {"use": name}, kind)
