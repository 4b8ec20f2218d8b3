"""A place as a plan writes it."""

from typing import ClassVar

from attrs import frozen

from rtsai.core.doubts import parts_of
from rtsai.core.geometry import Point
from rtsai.core.located import Faults
from rtsai.core.settings import Share, setting

BUILT_IN_PLACES = ("base", "rally", "enemy", "ally")


@frozen(cache_hash=True)
class Place:
    """A place on the map. It may be written as its name alone, or as `[x, z]`."""

    shorthand: ClassVar[str] = r"(?P<name>.+)"
    in_order: ClassVar[tuple[str, ...]] = ("x", "z")

    name: str | None = setting(
        "`base`, `rally`, `enemy`, `ally`, or a place that the plan or the map names.",
        default=None,
        names="place",
    )
    x: float | None = setting("Its position in x.", default=None, minimum=0)
    z: float | None = setting("Its position in z.", default=None, minimum=0)
    forward: Share | None = setting(
        "In place of a position: a share of the way from the base to the enemy.",
        default=None,
        minimum=-1,
        maximum=1,
    )
    aside: Share = setting(
        "With `forward`: how far to one side of that line, as a share of its length.",
        default=0.0,
        minimum=-1,
        maximum=1,
    )
    radius: float | None = setting(
        "What is this close counts as near it. By default, the catalogue's `near`.",
        default=None,
        minimum=0,
    )

    def problems(self) -> Faults:
        if (self.x is None) != (self.z is None):
            yield ("x" if self.x is None else "z",), "is missing"
        elif [self.name, self.x, self.forward].count(None) != 2:
            yield (), "a place has one of these: a name, a position such as [30, 14], or `forward`"
        elif self.aside and self.forward is None:
            yield ("aside",), "needs `forward`"

    def __str__(self) -> str:
        if self.forward is not None:
            return f"{self.forward:.0%} of the way"
        return f"{self.x:g}, {self.z:g}" if self.name is None else self.name


def places_off_the_map(document: object, size: Point) -> Faults:
    for path, _, place in parts_of(document, type(document), ()):
        if isinstance(place, Place) and ((place.x or 0) > size.x or (place.z or 0) > size.z):
            yield path, f"[{place}] is off the map, which is {size.x:g} by {size.z:g}"
