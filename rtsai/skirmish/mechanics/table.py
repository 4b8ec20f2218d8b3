"""The mechanics that every tree plays in a game that has them, unless its plan says otherwise."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from rtsai.skirmish.host.capabilities import CANCEL, POINTS
from rtsai.skirmish.host.rules import Rules

Mechanic = Literal[
    "capacities",
    "income",
    "raids",
    "points",
    "detection",
    "stealth",
    "garrisons",
    "cancelling",
    "splash",
]


class Row(NamedTuple):
    name: Mechanic
    node: str
    """What a tree gets at its start, unless it has a `use` of it already."""
    in_catalogue: Callable[[Rules], object]
    capability: str | None = None
    last: bool = False
    """Whether the node goes at the end instead, since it overrules the orders of others."""


MECHANICS = (
    Row("cancelling", "CancelDoomed", lambda rules: True, CANCEL.name),
    Row("capacities", "KeepCapacities", lambda rules: rules.capacities),
    Row("detection", "Detect", lambda rules: rules.hidden and rules.detectors),
    Row("income", "ClaimIncome", lambda rules: rules.earners),
    Row(
        "garrisons",
        "ManGarrisons",
        lambda rules: any(rules.types[id].carries for id in rules.buildings),
    ),
    Row("stealth", "Infiltrate", lambda rules: rules.hidden.intersection(rules.fighters)),
    Row("points", "TakePoints", lambda rules: rules.catalogue.points, POINTS.name),
    Row("raids", "Raid", lambda rules: rules.capacities or rules.earners),
    Row("splash", "SpareFriends", lambda r: any(r.types[id].splash for id in r.units), last=True),
)


def nodes_for(rules: Rules, offered: Collection[str] | None, ignored: Collection[str]) -> list[str]:
    """`offered` are the host's capabilities, if they are known."""
    return [
        mechanic.node
        for mechanic in MECHANICS
        if mechanic.name not in ignored and mechanic.in_catalogue(rules)
        if mechanic.capability is None or mechanic.capability in (offered or ())
    ]
