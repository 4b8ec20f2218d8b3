"""What a page needs to know of a game in order to draw it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import asdict

from rtsai.skirmish.host.capabilities import POINTS
from rtsai.skirmish.host.catalogue import Catalogue, EntityType
from rtsai.skirmish.host.services import Host, Point
from rtsai.skirmish.host.tags import WALL, tags_of

FIELD_SCRIPT = Path(__file__).with_name("field.js")


def world_of(
    catalogue: Catalogue, size: Point, terrain: Sequence[str], places: Mapping[str, Point]
) -> dict[str, Any]:
    shapes = {kind.id: _shape(kind, catalogue) for kind in catalogue.types}
    initials = Counter((shape, id[0]) for id, shape in shapes.items())

    def mark(id: str) -> str:
        """Its initial, with a second letter if another type of its shape has the same initial."""
        return id[: 1 if initials[shapes[id], id[0]] == 1 else 2].capitalize()

    return {
        "size": size,
        "cell": catalogue.cell,
        "terrain": list(terrain),
        "places": dict(places),
        "items": catalogue.items,
        "points": catalogue.points and asdict(catalogue.points),
        "types": {
            t.id: {"role": t.role, "size": t.size, "shape": shapes[t.id], "mark": mark(t.id)}
            | {"hidden": t.hidden}
            for t in catalogue.types
        },
    }


def territory_of(host: Host) -> dict[str, Any] | None:
    """Who holds each point now, as the first seat of that team, and each team's score."""
    if not (host.catalogue().points and (service := POINTS.of(host))):
        return None
    factions = host.factions()
    seats = {faction.team: seat for seat, faction in reversed([*enumerate(factions)])}
    points, scores = service.capture_points(factions[0].id), service.scores(factions[0].id)
    return {
        "points": [[p.x, p.z, None if p.team is None else seats.get(p.team)] for p in points],
        "scores": [
            [seat, int(scores.get(factions[seat].id, 0))] for seat in sorted(seats.values())
        ],
    }


def _shape(kind: EntityType, catalogue: Catalogue) -> str:
    if kind.role == "building" and WALL in kind.tags:
        return "wall"
    if kind.moves != "ground":
        return "flier" if kind.moves == "air" else "ship"
    if kind.role == "soldier" and "ranged" in tags_of(kind, catalogue):
        return "ranged"
    return kind.role
