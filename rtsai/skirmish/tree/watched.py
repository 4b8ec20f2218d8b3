"""The host as a game's own node sees it."""

from collections.abc import Callable, Sequence
from typing import Any

from rtsai.skirmish.command.orders import Orders
from rtsai.skirmish.host.rules import Rules

_PARAMETERS = {
    "train": ("building", "type", "count"),
    "research": ("building", "type"),
    "place": ("worker", "type"),
    "assist": ("workers",),
    "repair": ("workers",),
    "gather": ("workers", "node"),
    "move": ("units",),
    "attack": ("units",),
    "attack_move": ("units",),
    "board_transport": ("units",),
    "unload_transport": ("transport",),
    "use_ability": ("caster",),
    "upgrade_building": ("building", "type"),
}
"""For each order, the parameters after `faction` that have to be booked."""


class WatchedHost:
    """Stands in for the host in every way, and books the orders that are given for one faction."""

    __slots__ = ("_watched",)

    def __init__(self, host: object, faction: str, orders: Orders, rules: Rules) -> None:
        object.__setattr__(self, "_watched", (host, faction, orders, rules))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._watched[0])

    def __eq__(self, other: object) -> bool:
        return other is self or bool(self._watched[0] == other)

    def __hash__(self) -> int:
        return hash(self._watched[0])

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._watched[0], name, value)

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._watched[0], name)
        return _booking(name, member, *self._watched[1:]) if name in _PARAMETERS else member


def _booking(
    name: str, give: Callable[..., Any], faction: str, orders: Orders, rules: Rules
) -> Callable[..., Any]:
    def order(*args: Any, **named: Any) -> Any:
        result = give(*args, **named)
        given = named | dict(zip(("faction", *_PARAMETERS[name]), args, strict=False))
        if given.get("faction") == faction:
            _book(name, given, orders, rules)
        return result

    return order


def _book(name: str, given: dict[str, Any], orders: Orders, rules: Rules) -> None:
    units: Sequence[int] = list(given.get("units", given.get("workers", ())))
    match name, given:
        case "train" | "research" | "upgrade_building", {"building": building, "type": type}:
            orders.book_training(building, rules.types[type], given.get("count", 1))
        case "place", {"worker": worker, "type": type}:
            orders.book_builders([worker], rules.types[type])
        case "assist" | "repair", _:
            orders.book_builders(units)
        case "gather", {"node": node}:
            orders.sent_to_gather |= dict.fromkeys(units, node)
            orders.book(units)
        case ("unload_transport", {"transport": unit}) | ("use_ability", {"caster": unit}):
            orders.book([unit])
        case _:
            orders.book(units)
