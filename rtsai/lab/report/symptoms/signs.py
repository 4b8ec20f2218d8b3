"""A symptom, and the base of the signs that tell of one."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, ClassVar, Literal, get_args

from attrs import define

from rtsai.core.geometry import Point
from rtsai.skirmish.host.services import Entity

if TYPE_CHECKING:
    from rtsai.lab.report.symptoms.scene import Outlook

SymptomKind = Literal[
    "stuck",
    "idle",
    "dithering",
    "futile",
    "lured",
    "feeding",
    "ignoring",
    "friendlyFire",
    "unfinished",
]
SYMPTOMS: tuple[SymptomKind, ...] = get_args(SymptomKind)


@define
class Symptom:
    """One spell of a sign."""

    sign: type["Sign"]
    title: str
    start: float
    plain_at: float
    """When it had lasted long enough to be told."""
    end: float
    units: list[Entity]
    """The faction's own that it is about."""
    types: tuple[str, ...] = ()
    """What the faction lacks."""
    place: Point | None = None


class Sign(ABC):
    """Watches one faction for one way in which a symptom shows."""

    kind: ClassVar[SymptomKind]
    every: ClassVar[int] = 1
    """It looks at one frame in this many."""
    combat: ClassVar[bool] = True
    """Whether it is about the fighting."""

    def __init__(self) -> None:
        self.symptoms: dict[Hashable, Symptom] = {}

    @abstractmethod
    def look(self, side: "Outlook") -> None: ...

    def tell(
        self,
        title: str,
        start: float,
        now: float,
        units: Iterable[Entity] = (),
        types: tuple[str, ...] = (),
        place: Point | None = None,
    ) -> None:
        """A spell that has been told already is brought up to date."""
        earlier = self.symptoms.get(key := (start, types))
        plain_at = earlier.plain_at if earlier else now
        self.symptoms[key] = Symptom(
            type(self), title, start, plain_at, now, list(units), types, place
        )
