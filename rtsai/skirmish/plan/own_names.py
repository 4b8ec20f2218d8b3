"""The names that a plan brings with it: its places, its triggers and its squads."""

from collections.abc import Collection, Iterable, Iterator

from rtsai.core.reader import Names
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import variants_of
from rtsai.skirmish.plan.places import BUILT_IN_PLACES
from rtsai.skirmish.plan.variables import SIDES


def with_own_names(
    names: Names, plans: Iterable[Plan], map_places: Collection[str] | None
) -> Names:
    """A game's names with the plans' added. If the map is not known, any place might exist."""
    variants = [variant for plan in plans for variant in variants_of(plan).values()]
    squads = list(dict.fromkeys(squad.name for plan in variants for squad in plan.squads))
    triggers = list(dict.fromkeys(name for plan in variants for name in plan.triggers))
    own: dict[str, Collection[str]] = {
        "trigger": triggers,
        "squad": squads,
        "squad or type": list(dict.fromkeys([*squads, *names["type"]])),
    }
    families = {"since.": [f"since.{trigger}" for trigger in triggers]}
    if map_places is not None:
        named = (name for plan in variants for name in plan.places)
        own["place"] = places = list(dict.fromkeys([*BUILT_IN_PLACES, *named, *map_places]))
        types = ["", *(f".{type}" for type in names["type"])]
        families["near."] = [f"near.{p}.{side}{t}" for p in places for side in SIDES for t in types]
    return {**names, **own, "variable": _Variables(names["variable"], families)}


class _Variables(Collection[str]):
    """A game's variables, with the members of some families listed in full."""

    def __init__(self, others: Collection[str], families: dict[str, list[str]]) -> None:
        self._others, self._prefixes = others, tuple(families)
        self._listed = dict.fromkeys(name for names in families.values() for name in names)

    def __contains__(self, name: object) -> bool:
        return name in (self._listed if str(name).startswith(self._prefixes) else self._others)

    def __iter__(self) -> Iterator[str]:
        return iter([*self._others, *self._listed])

    def __len__(self) -> int:
        return len(self._others) + len(self._listed)
