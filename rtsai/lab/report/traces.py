"""What a tree did over time, in the form that a page's tree panel reads."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rtsai.core.tree import NodeTrace


class TreeLog:
    """Keeps a node's status and reason only when they change, and the tree only when it does."""

    def __init__(self) -> None:
        self._trees: list[dict[str, Any]] = []
        self._shape: list[tuple[object, ...]] | None = None

    def add(self, at: float, traces: Sequence[NodeTrace]) -> None:
        """Note one tick. `at` is in the units of the page's player, and never falls."""
        shape: list[tuple[object, ...]] = [(t.depth, t.name, t.file, t.line) for t in traces]
        if shape != self._shape:
            self._shape = shape
            self._trees.append(_blank_tree(at, traces))
        for node, trace in zip(self._trees[-1]["nodes"], traces, strict=True):
            states = node["states"]
            if not states or states[-1] != (trace.status, trace.reason):
                node["times"].append(at)
                states.append((trace.status, trace.reason))

    def reread(self) -> None:
        """Say that the document has changed, though the tree may look the same."""
        self._shape = None

    def data(self) -> dict[str, Any]:
        return {"times": [tree["at"] for tree in self._trees], "trees": self._trees}


def _blank_tree(at: float, traces: Sequence[NodeTrace]) -> dict[str, Any]:
    files = list(dict.fromkeys(trace.file for trace in traces))
    return {
        "at": at,
        # Reports get passed around, so they keep a file's name and not its folder.
        "files": [{"name": Path(file).name, "lines": _lines(Path(file))} for file in files],
        "nodes": [
            {
                "depth": trace.depth,
                "name": trace.name,
                "kind": trace.kind,
                "file": files.index(trace.file),
                "line": trace.line,
                "times": [],
                "states": [],
            }
            for trace in traces
        ],
    }


def _lines(file: Path) -> list[str]:
    """A document that came from a save or from code has no text to quote."""
    try:
        content = file.read_bytes()
        return content.decode(json.detect_encoding(content)).splitlines()
    except (OSError, ValueError):
        return []
