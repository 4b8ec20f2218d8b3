"""The tree that a page shows while it plays, in which each row knows its node in the plan.

It has more rows than the one that runs: nodes that are switched off, and a squad's tree while no
such squad is out. Without those, neither could be edited.
"""

import inspect
import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from attrs import evolve
from py_trees.behaviour import Behaviour

from rtsai.core.tree import NodeTrace, explain
from rtsai.lab.documents.yamltext import flow
from rtsai.lab.editing.outline import Node, outline_of
from rtsai.lab.report.history import History
from rtsai.lab.report.traces import statuses
from rtsai.skirmish.nodes import LONGEST_LABEL, Blueprint
from rtsai.skirmish.opponent import RtsAi
from rtsai.skirmish.tree.decorators import Decorator
from rtsai.skirmish.tree.registry import NodeType
from rtsai.skirmish.tree.squads import SquadBranch
from rtsai.skirmish.tree.variants import Play

OFF = "switched off"


class Row(NamedTuple):
    trace: NodeTrace
    node: Node | None
    """None for one that every tree has."""
    made_by: type | None = None
    """For one that is only a part of its node, such as a step or a `when`."""

    @property
    def key(self) -> str:
        """It outlasts a change to the node's settings."""
        return address(self.node) + f" {self.trace.name}" * bool(self.made_by)


def address(node: Node | None) -> str:
    return json.dumps(node.home) if node else ""


class LiveTree:
    """One faction's."""

    def __init__(self, ai: RtsAi, faction: str, kinds: Mapping[str, NodeType]) -> None:
        self._ai, self._faction, self._kinds = ai, faction, kinds
        self._history = History()
        self._root: Behaviour | None = None
        self._rows: list[Row] = []
        self._nodes: dict[Blueprint, Node] = {}
        self._outermost: dict[Node, Blueprint] = {}
        self._innermost: dict[Node, Blueprint] = {}
        self._off: dict[tuple[str, Blueprint], list[Node]] = {}
        """The nodes that are switched off, before, after or inside a row."""
        self._examples: dict[Blueprint, Behaviour] = {}

    def note(self, at: float) -> None:
        """Call this after each think."""
        root, plan = self._ai.tree(self._faction), self._ai.plan(self._faction)
        if not (root and plan):
            return
        if root is not self._root:
            self._root = root
            self._history.follow(at, plan)
            self._match(_blueprint_of(root), outline_of(plan, self._kinds))
        self._rows = [*self._walk(root, iter(explain(root)), 0, None)]
        self._history.tree.add(at, [row.trace for row in self._rows])

    def succeeded(self, key: str) -> str | None:
        """The name of that row, if it succeeded at the last think."""
        states = zip(self._rows, statuses([row.trace for row in self._rows]), strict=True)
        return next(
            (r.trace.name for r, state in states if state == "success" and r.key == key), None
        )

    def data(self, at: float, since: float) -> dict[str, Any]:
        """The changes from `since` on. The files and the rows come only with a change of shape."""
        if self._ai.tree(self._faction) is not self._root:
            self.note(at)
        log = self._history.tree
        data = log.data(since)
        if not any(node["shape"]["times"] for node in data["nodes"]):
            return {"nodes": data["nodes"]}
        rows = {
            number: {"home": address(row.node), "key": row.key, "about": _about(row.made_by)}
            for number, row in zip(log.present, self._rows, strict=True)
        }
        return data | {"rows": rows}

    def _match(self, root: Blueprint, outline: Node) -> None:
        self._nodes, self._outermost, self._innermost, self._off, self._examples = (
            {},
            {},
            {},
            {},
            {},
        )
        self._assign(root, outline)
        for node in (node for node in outline.walk() if node.is_off and node.parent):
            assert node.parent
            if any(each.is_off for each in node.parent.lineage()):
                continue
            siblings, rows = node.parent.children, self._outermost
            position = siblings.index(node)
            spots = [
                *(("after", rows[each]) for each in reversed(siblings[:position]) if each in rows),
                *(("before", rows[each]) for each in siblings[position:] if each in rows),
                *(("inside", self._innermost[each]) for each in node.lineage() if each in rows),
            ]
            self._off.setdefault(spots[0], []).append(node)

    def _assign(self, blueprint: Blueprint, node: Node) -> None:
        self._nodes[blueprint] = node
        self._outermost.setdefault(node, blueprint)
        self._innermost[node] = blueprint
        self._assign_within(blueprint, node)

    def _assign_within(self, blueprint: Blueprint, node: Node) -> None:
        """By their paths."""
        for child in blueprint.children:
            is_written = child.path and (node.home or child.place)
            free = (each for each in node.walk() if each not in self._outermost)
            if child.kind is Play:  # Its trees are in no outline, so they lead to the fields.
                self._nodes[child] = node
            elif node.home and child.path == blueprint.path and _is_decorator(blueprint):
                self._assign(child, node)
            elif is_written and (own := next((n for n in free if n.path == child.path), None)):
                self._assign(child, own)
            elif node.home:
                self._assign_within(child, node)

    def _walk(
        self, behaviour: Behaviour, traces: Iterator[NodeTrace], depth: int, above: Node | None
    ) -> Iterator[Row]:
        trace, blueprint = next(traces), _blueprint_of(behaviour)
        trace = trace if trace.depth == depth else evolve(trace, depth=depth)
        node = self._nodes.get(blueprint, above)
        is_itself = node and self._innermost.get(node) is blueprint
        yield from self._switched_off("before", blueprint, depth)
        yield Row(trace, node, None if is_itself else type(behaviour))
        for child in behaviour.children:
            yield from self._walk(child, traces, depth + 1, node if depth else None)
        if isinstance(behaviour, SquadBranch) and not behaviour.children[1:]:
            if blueprint not in self._examples:
                self._examples[blueprint] = blueprint.children[1].build()
            example = self._examples[blueprint]
            yield from self._walk(example, iter(explain(example)), depth + 1, node)
        yield from self._switched_off("inside", blueprint, depth + 1)
        yield from self._switched_off("after", blueprint, depth)

    def _switched_off(self, where: str, blueprint: Blueprint, depth: int) -> Iterator[Row]:
        for node in self._off.get((where, blueprint), ()):
            name = node.doc.at("name").value or node.doc.at("use").value
            name = name or flow(node.doc.without("enabled").data())[1:-1][:LONGEST_LABEL]
            place = node.doc.place
            yield Row(
                NodeTrace(depth, str(name), "leaf", "skipped", OFF, place.file, place.line), node
            )


_NO_BLUEPRINT = Blueprint(Play)


def _blueprint_of(behaviour: Behaviour) -> Blueprint:
    return getattr(behaviour, "blueprint", _NO_BLUEPRINT)


def _is_decorator(blueprint: Blueprint) -> bool:
    return isinstance(blueprint.kind, type) and issubclass(blueprint.kind, Decorator)


def _about(kind: type | None) -> str:
    return (
        " ".join(inspect.cleandoc(vars(kind).get("__doc__") or "").partition("\n\n")[0].split())
        if kind
        else ""
    )
