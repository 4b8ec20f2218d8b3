"""A game's own nodes that run in the engine. Each tick of one is a question."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, ClassVar

import attrs

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.core.settings import Seconds, fields_of, setting
from rtsai.hosts.bridge.calls import ORDERS, arguments
from rtsai.hosts.bridge.messages import NodeResult, NodeType
from rtsai.hosts.bridge.remote import Remote
from rtsai.skirmish.tree.game_nodes import GameNode
from rtsai.skirmish.tree.registry import NodeTypes

_SETTING_TYPES: dict[str, Any] = {
    "text": str,
    "number": float,
    "integer": int,
    "seconds": Seconds,
    "boolean": bool,
    "any": Any,
}
_STATUSES = {"success": True, "failure": False, "running": None}

Order = tuple[str, list[Any]]
"""The name of a host's method, and its arguments."""


class EngineNode(GameNode):
    """Asks the engine what its node does, and does that as a node in Python would."""

    remote: ClassVar[Remote | None] = None
    """None where plans are only checked or drawn."""

    @attrs.define
    class Memory:
        kept: dict[str, Any] = attrs.field(factory=dict)

    def act(self) -> bool | None:
        assert self.remote is not None, "a game that is only described cannot be played"
        given = {f.key: getattr(self.settings, f.name) for f in fields_of(self.settings.__class__)}
        result, orders = self.remote.ask(
            "node",
            partial(_read_result, self.remote, self.faction),
            node=self.name,
            slot=self.slot,
            faction=self.faction,
            settings={key: value for key, value in given.items() if value is not None},
            memory=self.memory.kept,
            claimed=self.claimed(),
        )
        if result.memory is not None:
            self.memory.kept = dict(result.memory)
        self.release(result.release)
        if result.claim:
            self.remote.forget()  # The engine may just have created them.
            self.claim(result.claim)
        for method, values in orders:
            getattr(self.host, method)(*values)
        self.feedback_message = result.reason
        return _STATUSES[result.status]


def node_types_of(declared: Sequence[NodeType], remote: Remote | None = None) -> NodeTypes:
    return {
        node.name: type(
            "EngineNode", (EngineNode,), {"Settings": _settings(node), "remote": remote}
        )
        for node in declared
    }


def _settings(node: NodeType) -> type:
    fields = {
        f"field{number}": setting(f"A setting of the kind {kind}.", default=None, key=key)
        for number, (key, kind) in enumerate(node.settings.items())
    }
    types = dict(zip(fields, map(_SETTING_TYPES.get, node.settings.values()), strict=True))
    return attrs.frozen(type("Settings", (), fields | {"__annotations__": types}))


def _read_result(remote: Remote, faction: str, value: Any) -> tuple[NodeResult, list[Order]]:
    result = read(NodeResult, locate(value), path=("node",))
    reading = partial(_read_order, remote, faction)
    return result, [reading(number, order) for number, order in enumerate(result.orders)]


def _read_order(remote: Remote, faction: str, number: int, order: Any) -> Order:
    where = f"node.orders[{number}]"
    offered = [name for name, method in ORDERS.items() if hasattr(remote, method.__name__)]
    name = order.get("order") if isinstance(order, dict) else None
    if name not in offered:
        raise RtsaiError(f"{where}: {unknown('order', name, offered)}")
    fields = {"faction": faction} | {key: value for key, value in order.items() if key != "order"}
    given = read(_record_of(ORDERS[name]), locate(fields), path=("node", "orders", number))
    if given.faction != faction:
        raise RtsaiError(f"{where}.faction: this node gives orders only for {faction!r}")
    if (kind := getattr(given, "type", None)) not in (None, *(ids := remote.catalogue().ids())):
        raise RtsaiError(f"{where}.type: {unknown('type', kind, ids)}")
    return ORDERS[name].__name__, list(attrs.astuple(given, recurse=False))


@cache
def _record_of(method: Callable[..., Any]) -> Any:
    fields = {name: attrs.field(type=kind) for name, kind in arguments(method).items()}
    return attrs.make_class("Order", fields)
