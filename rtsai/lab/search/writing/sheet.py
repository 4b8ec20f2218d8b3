"""A plan as a designer would lay it out: fields in paragraphs, and beside each the reason."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import floor, log10
from typing import Any, NamedTuple

from rtsai.lab.documents.yamltext import comment, explained, flow
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import plan_from


class Entry(NamedTuple):
    """One entry of a list that is written a line each."""

    value: Any
    why: str = ""


class Line(NamedTuple):
    key: str
    value: Any
    why: str = ""


class Sheet:
    def __init__(self, id: str, heading: str, *paragraphs: Iterable[Line]) -> None:
        self.id, self.heading = id, heading
        self._paragraphs = list(map(list, paragraphs))
        self._openings: list[list[Line]] = []

    def add_opening(self, name: str, condition: Any, other: "Sheet") -> None:
        """Play as the other sheet does if the condition holds at the start."""
        ours, theirs = _data(chain(*self._paragraphs)), _data(chain(*other._paragraphs))
        changes = [
            line for line in chain(*other._paragraphs) if theirs[line.key] != ours.get(line.key)
        ]
        changes += [Line(key, None) for key in ours if key not in theirs]
        self._openings.append([Line("name", name), Line("when", condition), *changes])

    @property
    def plan(self) -> Plan:
        openings = [_data(lines[:2]) | {"set": _data(lines[2:])} for lines in self._openings]
        return plan_from(_data(chain(self._names, *self._paragraphs)) | {"openings": openings})

    @property
    def _names(self) -> list[Line]:
        return [Line("id", self.id), Line("name", self.id[:1].upper() + self.id[1:])]

    def text(self, *notes: str) -> str:
        """As YAML. The `notes` are added to the heading."""
        heading = [line for text in (self.heading, *notes) for line in comment(text)]
        first, *rest = self._paragraphs
        paragraphs = [[*heading, *_lines([*self._names, *first])], *map(_lines, rest)]
        for index, opening in enumerate(self._openings):
            paragraphs.append([*["openings:"] * (not index), *_opening(opening)])
        return "\n".join("".join(f"{line}\n" for line in lines) for lines in paragraphs)


def when(variable: str, sign: str, value: object) -> Any:
    """A condition, in its short form unless a type's name is too unusual for that."""
    if re.fullmatch(r"[\w.-]+", variable):
        return f"{variable} {sign} {value}"
    return {"var": variable, "op": sign, "value": value}


def rounded(number: float) -> float:
    """With two significant figures, and no point if it is whole."""
    near = round(number, 1 - floor(log10(abs(number)))) if number else 0
    return int(near) if near == int(near) else near


def listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _has_entries(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(entry, Entry) for entry in value)


def _data(lines: Iterable[Line]) -> dict[str, Any]:
    return {
        key: [entry.value for entry in value] if _has_entries(value) else value
        for key, value, _ in lines
    }


def _opening(lines: list[Line]) -> list[str]:
    first, *head = _lines(lines[:2], "    ")
    return [f"  - {first.lstrip()}", *head, "    set:", *_lines(lines[2:], "      ")]


def _lines(paragraph: Iterable[Line], indent: str = "") -> Iterator[str]:
    for key, value, why in paragraph:
        if _has_entries(value):
            yield from explained(f"{key}:", why, indent)
            for entry in value:
                yield from explained(f"- {flow(entry.value)}", entry.why, indent + "  ")
        else:
            yield from explained(f"{key}: {flow(value)}", why, indent)
