"""Tags: names for classes of types. A game gives some, and others follow from the catalogue."""

from rtsai.core.located import fold
from rtsai.skirmish.host.catalogue import Catalogue, EntityType, Role

BUILT_IN = ("melee", "ranged", "air", "antiAir")
"""The tags that a plan can ask about in any game, even one in which no type has them."""
WALL = "wall"
"""The tag of a building that may touch its neighbours, and that is no target in itself."""
MELEE_CELLS, MELEE_SHARE_OF_NEAR = 1.5, 0.15
"""A weapon whose range is within either of these strikes hand to hand."""


def tags_of(kind: EntityType, catalogue: Catalogue) -> list[str]:
    """Its own tags, and then those that follow from its facts."""
    tags = list(kind.tags)
    if kind.role == "soldier" and kind.dps and {"melee", "ranged"}.isdisjoint(tags):
        reach = max(MELEE_CELLS * catalogue.cell, MELEE_SHARE_OF_NEAR * catalogue.near)
        tags.append("ranged" if kind.range > reach else "melee")
    if kind.moves == "air":
        tags.append("air")
    if kind.dps and "air" in catalogue.targets_of(kind):
        tags.append("antiAir")
    return list(dict.fromkeys(tags))


def ids_and_tags(catalogue: Catalogue, *roles: Role) -> tuple[str, ...]:
    """What a plan may write for a type with one of these roles, or for any type."""
    ids, taken = catalogue.ids(*roles), set(map(fold, catalogue.ids()))
    kinds = (kind for kind in catalogue.types if not roles or kind.role in roles)
    tags = [tag for kind in kinds for tag in tags_of(kind, catalogue)]
    tags += () if roles else BUILT_IN
    return (*ids, *dict.fromkeys(tag for tag in tags if fold(tag) not in taken))
