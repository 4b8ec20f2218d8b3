"""What a page needs to know of a game in order to draw it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rtsai.skirmish.host.catalogue import Catalogue, EntityType
from rtsai.skirmish.host.services import Point
from rtsai.skirmish.host.tags import tags_of

FIELD_SCRIPT = Path(__file__).with_name("field.js")


def world_of(
    catalogue: Catalogue, size: Point, terrain: Sequence[str], places: Mapping[str, Point]
) -> dict[str, Any]:
    shapes = {kind.id: _shape(kind, catalogue) for kind in catalogue.types}

    def mark(id: str) -> str:
        """Its initial, with a second letter if another type of its shape has the same initial."""
        alike = [other for other in shapes if shapes[other] == shapes[id] and other[0] == id[0]]
        return id[: 1 if alike == [id] else 2].capitalize()

    return {
        "size": size,
        "cell": catalogue.cell,
        "terrain": list(terrain),
        "places": dict(places),
        "items": catalogue.items,
        "types": {
            t.id: {"role": t.role, "size": t.size, "shape": shapes[t.id], "mark": mark(t.id)}
            for t in catalogue.types
        },
    }


def _shape(kind: EntityType, catalogue: Catalogue) -> str:
    if kind.moves != "ground":
        return "flier" if kind.moves == "air" else "ship"
    if kind.role == "soldier" and "ranged" in tags_of(kind, catalogue):
        return "ranged"
    return kind.role
