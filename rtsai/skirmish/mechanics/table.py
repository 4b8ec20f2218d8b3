"""The mechanics that every tree plays in a game that has them, unless its plan says otherwise."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from rtsai.skirmish.host.rules import Rules

Mechanic = Literal["capacities", "income"]


class Row(NamedTuple):
    name: Mechanic
    node: str
    """What a tree gets at its start, unless it has a `use` of it already."""
    in_catalogue: Callable[[Rules], object]
    capability: str | None = None


MECHANICS = (
    Row("capacities", "KeepCapacities", lambda rules: rules.capacities),
    Row("income", "ClaimIncome", Rules.earners),
)


def nodes_for(rules: Rules, offered: Collection[str] | None, ignored: Collection[str]) -> list[str]:
    """`offered` are the host's capabilities, if they are known."""
    return [
        mechanic.node
        for mechanic in MECHANICS
        if mechanic.name not in ignored and mechanic.in_catalogue(rules)
        if mechanic.capability is None or mechanic.capability in (offered or ())
    ]
