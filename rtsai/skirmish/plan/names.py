"""The names that a plan may use: the game's, and those that it brings with it."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from rtsai.core.located import fold
from rtsai.core.reader import Names
from rtsai.skirmish.army.recruiting import ANY
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.rules import BUILT, UNITS
from rtsai.skirmish.host.tags import ids_and_tags
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.tree.variables import SIDES, VariableNames
from rtsai.skirmish.view.places import BUILT_IN_PLACES, FOUND_PLACES


def names_in(catalogue: Catalogue | None) -> Names:
    names: Names = {"variable": VariableNames(catalogue)}
    if catalogue is None:
        return names
    return {
        **names,
        "item": catalogue.items,
        "ability": list({each.id: 0 for kind in catalogue.types for each in kind.abilities}),
        "type": ids_and_tags(catalogue),
        "unit": ids_and_tags(catalogue, *UNITS),
        "member": tuple(dict.fromkeys([*ids_and_tags(catalogue, *UNITS), ANY])),
        "building": ids_and_tags(catalogue, *BUILT),
    }


def with_own_names(
    catalogue: Catalogue, plans: Iterable[Plan], map_places: Collection[str] | None
) -> Names:
    """A game's names with the plans' added. If the map is not known, any place might exist."""
    names, plans = dict(names_in(catalogue)), list(plans)
    documents = [plan.document() for plan in plans]
    squads = [*dict.fromkeys(squads_in(documents))]
    triggers = [name for plan in plans for name in plan.triggers] + [*_triggers_in(documents)]
    members: dict[str, Iterable[str]] = {}
    # A name that comes from a parameter is not known until its subtree is used.
    if not any("$" in name for name in squads):
        names |= {"squad": squads, "squad or type": list(dict.fromkeys([*squads, *names["type"]]))}
    if not any("$" in name for name in triggers):
        names["trigger"] = members["TRIGGER"] = triggers
    if map_places is not None:
        named = (name for plan in plans for name in plan.places)
        names["place"] = places = list(
            dict.fromkeys([*BUILT_IN_PLACES, *named, *map_places, *FOUND_PLACES])
        )
        types = ["", *(f".{type}" for type in names["type"])]
        members["PLACE_SIDE"] = (
            f"{p}.{s}{t}" for p in (*places, "squad") for s in SIDES for t in types
        )
    return names | {"variable": VariableNames(catalogue, **members)}


def squads_in(data: Any) -> Iterator[str]:
    """The names of the squads in plans as plain data, wherever they stand."""
    for key, value in _entries(data):
        for squad in value if isinstance(value, list) else [value]:
            if key in ("squad", "squads") and isinstance(squad, dict) and "name" in squad:
                yield str(squad["name"])


def _triggers_in(data: Any) -> Iterator[str]:
    for _, node in _entries(data):
        if isinstance(node, dict) and fold(str(node.get("use"))) == "trigger":
            yield from (str(value) for key, value in _entries(node.get("with")) if key == "name")


def _entries(data: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield fold(str(key)), value
            yield from _entries(value)
