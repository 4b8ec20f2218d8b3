"""What a tree did over time, in the form that a page's tree panel reads."""

import json
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from math import inf
from pathlib import Path
from types import MappingProxyType
from typing import Any

from attrs import define, field

from rtsai.core.located import SourceLocation
from rtsai.core.tree import NodeTrace
from rtsai.skirmish.nodes import DONE


def statuses(traces: Sequence[NodeTrace]) -> list[str]:
    """Each node's status for a reader, which marks a step or a task that is behind it."""
    return [DONE if (t.status, t.reason) == ("success", DONE) else t.status for t in traces]


@define
class Changes:
    """A value over time. It is stored only when it changes."""

    times: list[float] = field(factory=list)
    values: list[Any] = field(factory=list)

    def set(self, at: float, value: object) -> None:
        if not self.values or self.values[-1] != value:
            self.times.append(at)
            self.values.append(value)

    def at(self, time: float) -> Any:
        """None before its first value."""
        index = bisect_right(self.times, time)
        return self.values[index - 1] if index else None

    def data(self, since: float = -inf) -> dict[str, Any]:
        first = bisect_left(self.times, since)
        return {"times": self.times[first:], "values": self.values[first:]}


@define
class _Node:
    state: Changes = field(factory=Changes)
    """Its status and reason, or None while it is not in the tree."""
    shape: Changes = field(factory=Changes)
    """Its name, kind, file, line and children. Files and children are given by their numbers."""


class TreeLog:
    """Every node that a tree has had, with its changes. The root is node 0.

    A node is known by the names on its path below the root. One that leaves the tree and comes
    back is the same node, so a change of shape costs only the nodes that it touches.
    """

    def __init__(self) -> None:
        self.stock: dict[str, list[str]] = {"names": [], "replaced": []}
        """The stock subtrees, which start folded, and those that the document has replaced."""
        self._nodes: list[_Node] = []
        self._numbers: dict[tuple[object, ...], int] = {}
        self._files: list[dict[str, Any]] = []
        self._file_numbers: dict[str, int] = {}
        self._shape: list[tuple[object, ...]] | None = None
        self.present: list[int] = []
        """The numbers of the nodes of the last tick, in its order."""
        self._texts: Mapping[str, str] = {}

    def add(self, at: float, traces: Sequence[NodeTrace]) -> None:
        """Note one tick. `at` is in the units of the page's player, and never falls."""
        shape: list[tuple[object, ...]] = [
            (t.depth, t.name, t.kind, t.file, t.line) for t in traces
        ]
        if shape != self._shape:
            self._shape = shape
            self._reshape(at, traces)
        for number, trace, status in zip(self.present, traces, statuses(traces), strict=True):
            self._nodes[number].state.set(at, (status, trace.reason))

    def cite(self, place: SourceLocation) -> dict[str, int]:
        """A line of a document as it reads now, for the page to quote."""
        return {"file": self._file(place.file), "line": place.line}

    def reread(self, texts: Mapping[str, str] = MappingProxyType({})) -> None:
        """Say that the document has changed. `texts` has the text of any that is in no file."""
        self._shape, self._texts = None, texts
        self._file_numbers.clear()

    def data(self, since: float = -inf) -> dict[str, Any]:
        nodes = [{"state": n.state.data(since), "shape": n.shape.data(since)} for n in self._nodes]
        return {"files": self._files, "nodes": nodes, "stock": self.stock}

    def _reshape(self, at: float, traces: Sequence[NodeTrace]) -> None:
        children = self._match(traces)
        for number in self.present:
            if number not in children:
                self._nodes[number].state.set(at, None)
        self.present = list(children)
        for (number, own), trace in zip(children.items(), traces, strict=True):
            # A node that no line asks for is given the place of the whole document.
            unwritten = trace.depth and (trace.file, trace.line) == (traces[0].file, traces[0].line)
            line = 0 if unwritten else trace.line
            shape = (trace.name, trace.kind, self._file(trace.file), line, own)
            self._nodes[number].shape.set(at, shape)

    def _match(self, traces: Sequence[NodeTrace]) -> dict[int, list[int]]:
        """The number of each trace's node, in order, with the numbers of its children."""
        children: dict[int, list[int]] = {}
        ancestors: list[int] = []
        same_name = Counter[tuple[object, ...]]()
        for trace in traces:
            del ancestors[trace.depth :]
            key = (ancestors[-1], trace.name) if ancestors else ()
            same_name[key] += 1
            number = self._numbers.setdefault((*key, same_name[key]), len(self._nodes))
            if number == len(self._nodes):
                self._nodes.append(_Node())
            if ancestors:
                children[ancestors[-1]].append(number)
            children[number] = []
            ancestors.append(number)
        return children

    def _file(self, path: str) -> int:
        """The number of a file's present text. Each version of the text is stored once."""
        if path not in self._file_numbers:
            # Reports get passed around, so they keep a file's name and not its folder.
            lines = self._texts[path].splitlines() if path in self._texts else _lines(Path(path))
            file = {"name": Path(path).name, "lines": lines}
            if file not in self._files:
                self._files.append(file)
            self._file_numbers[path] = self._files.index(file)
        return self._file_numbers[path]


def _lines(file: Path) -> list[str]:
    """A document that came from code has no text to quote."""
    try:
        content = file.read_bytes()
        return content.decode(json.detect_encoding(content)).splitlines()
    except (OSError, ValueError):
        return []
