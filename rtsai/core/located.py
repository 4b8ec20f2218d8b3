"""Values that remember where they were written, and the problems found in them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from attrs import define, evolve, frozen

from rtsai.core.errors import RtsaiError

MAX_DEPTH = 32
TOO_DEEP = f"past the nesting limit of {MAX_DEPTH} levels"

FieldPath = tuple[str | int, ...]
Faults = Iterator[tuple[FieldPath, str]]
"""What is wrong with a document, by field, before it is given its places."""


@lru_cache(4096)
def fold(key: str) -> str:
    """What the spellings of one key have in common: `supplyMargin`, `supply_margin` and so on."""
    return key.replace("_", "").replace("-", "").replace(" ", "").casefold()


@frozen
class SourceLocation:
    """Lines and columns count from 1. Data that came from no text has line 0."""

    file: str = ""
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}" if self.line else self.file


@frozen
class Problem:
    place: SourceLocation
    path: FieldPath
    message: str

    def __str__(self) -> str:
        field = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in self.path)
        return ": ".join(filter(None, [str(self.place), field.removeprefix("."), self.message]))


class DocumentError(RtsaiError):
    """Everything that is wrong with some documents, a line each."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__(self.problems)

    @classmethod
    def at(cls, place: SourceLocation, message: str) -> "DocumentError":
        """One problem that belongs to no field."""
        return cls([Problem(place, (), message)])

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@contextmanager
def collecting(problems: list[Problem]) -> Iterator[None]:
    """Go on past a `DocumentError`, so that all problems are reported in one pass."""
    try:
        yield
    except DocumentError as error:
        # What a document inherits is read again with it, and a fault there is reported once.
        known = {(problem.place, problem.message) for problem in problems if problem.place.line}
        problems += (p for p in error.problems if (p.place, p.message) not in known)


@frozen
class Unreadable:
    """Stands in for a value, so that its fault is reported in the same pass as all others."""

    cause: str


@frozen
class Edit:
    """A change that one document made to a field of another, short of replacing it."""

    place: SourceLocation
    key: str
    what: str
    idle: bool = False
    """Whether it found nothing to change."""


@define
class Located:
    """A scalar, or a list or dict of `Located`. Scalars from a file are still their text."""

    value: Any
    place: SourceLocation = SourceLocation()
    key_place: SourceLocation | None = None
    typed: str = ""
    """The text that this was read from, where the value is no longer that text."""
    inherited: bool = False
    """Whether it comes from a document that this one extends."""
    edits: tuple[Edit, ...] = ()
    """The changes that have been made to a mapping's fields."""
    path: FieldPath = ()
    """Where its writer put it, if it has been moved into another document."""

    @property
    def text(self) -> str:
        """What its writer typed, if that was one piece of text."""
        return self.typed or (self.value if isinstance(self.value, str) else "")

    def get(self, step: str | int) -> "Located | None":
        """A list's entry by index, or a mapping's under any spelling of the key."""
        if step == 0 and isinstance(self.value, dict):  # A list's only entry may stand alone.
            return self
        if isinstance(step, int):
            inside = isinstance(self.value, list) and step < len(self.value)
            return self.value[step] if inside else None
        if not isinstance(self.value, dict):
            return None
        wanted = fold(step)
        return next((child for key, child in self.value.items() if fold(key) == wanted), None)

    def at(self, *path: str | int) -> "Located":
        """A field, or else a blank at the place of the nearest thing around it."""
        if not path:
            return self
        child = self.get(path[0])
        return child.at(*path[1:]) if child else Located(None, self.place_of(), typed=self.text)

    def place_of(self, *path: str | int) -> SourceLocation:
        """Where a field was written, or else the nearest thing around it."""
        field = self.at(*path)
        return field.key_place or field.place

    def problem(self, path: FieldPath, message: str) -> Problem:
        return Problem(self.place_of(*path), path, message)

    def without(self, *keys: str) -> "Located":
        dropped = set(map(fold, keys))
        kept = {k: child for k, child in self.value.items() if fold(k) not in dropped}
        return Located(kept, self.place, self.key_place, edits=self.edits)

    def with_key(self, key: str, child: "Located") -> "Located":
        return evolve(self, value=self.without(key).value | {key: child})

    def overlaid(self, changes: "Located") -> "Located":
        """This mapping with the keys of another in place of its own."""
        changed = set(map(fold, changes.value))
        kept = {k: child for k, child in self.value.items() if fold(k) not in changed}
        edits = (*(edit for edit in self.edits if fold(edit.key) not in changed), *changes.edits)
        return Located(kept | changes.value, changes.place, changes.key_place, edits=edits)

    def data(self) -> Any:
        """The same value without places."""
        if isinstance(self.value, dict):
            return {key: child.data() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.data() for child in self.value]
        if isinstance(self.value, Unreadable):
            raise DocumentError.at(self.place, self.value.cause)
        return self.value


def locate(data: object, source: str | Located = "") -> Located:
    """Wrap plain data. `source` names it in messages, or is a document whose places it takes."""

    def wrap(value: object, like: Located, depth: int) -> Located:
        def child(known: Located | None, inner: object) -> Located:
            return wrap(inner, known or Located(None, like.place, typed=like.text), depth + 1)

        if depth > MAX_DEPTH:
            raise DocumentError.at(like.place, TOO_DEEP)
        if isinstance(value, Mapping):
            entries = like.value if isinstance(like.value, dict) else {}
            known = {fold(key): entry for key, entry in entries.items()}
            value = {str(k): child(known.get(fold(str(k))), inner) for k, inner in value.items()}
        elif isinstance(value, (list, tuple)):
            value = [child(like.get(index), inner) for index, inner in enumerate(value)]
        return Located(value, like.place, like.key_place, like.text, like.inherited, like.edits)

    return wrap(
        data, Located(None, SourceLocation(source)) if isinstance(source, str) else source, 0
    )
