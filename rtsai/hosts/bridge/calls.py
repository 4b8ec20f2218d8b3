"""The host's methods on the wire: each has its name in camelCase, and named arguments."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from rtsai.skirmish.host.capabilities import CAPABILITIES, methods_of
from rtsai.skirmish.host.services import Host

Method = Callable[..., Any]


def wire_name(method: str) -> str:
    first, *rest = method.split("_")
    return first + "".join(map(str.capitalize, rest))


REQUIRED_ORDERS = ("train", "place", "assist", "gather", "move", "attack", "attack_move")
ORDERS: dict[str, Method] = {
    **{wire_name(name): methods_of(Host)[name] for name in REQUIRED_ORDERS},
    **{wire_name(name): c.methods[name] for c in CAPABILITIES for name in c.orders},
}
QUESTIONS: dict[str, Method] = {
    wire_name(name): c.methods[name] for c in CAPABILITIES for name in c.questions
}
"""The optional questions. Each is answered with what its method returns."""


@cache
def arguments(method: Method) -> dict[str, Any]:
    """The type of each argument, as the reader of documents takes it."""
    hints = get_type_hints(method)
    return {name: _concrete(kind) for name, kind in hints.items() if name != "return"}


@cache
def returned(method: Method) -> Any:
    return _concrete(get_type_hints(method)["return"])


def _concrete(kind: Any) -> Any:
    return list[*get_args(kind)] if get_origin(kind) in (Sequence, Collection) else kind  # type: ignore[misc]
