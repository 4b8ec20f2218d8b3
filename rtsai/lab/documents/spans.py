"""Where each value of a YAML text begins and ends. The text has been read without error before."""

import re
from collections.abc import Iterator
from typing import Any

from attrs import Factory, define
from ruamel.yaml import YAML, events

from rtsai.core.located import fold

_NULLS = ("", "~", "null", "Null", "NULL")
_GAP = r"(?:\s|#.*)*+"
_PROPERTIES = re.compile(rf"(?:[&!][^\s,\]}}]*{_GAP})*")
"""An anchor or a tag, which stays when the value after it is replaced."""
_DASH, _COLON = re.compile(_GAP + "-"), re.compile(r"[ \t]*:?")


@define(eq=False)
class Span:
    start: int
    end: int
    kind: type = str
    """`dict`, `list`, or `str` for a scalar and an alias."""
    flow: bool = True
    """Whether it is anything but a list or a mapping that is laid out by indentation."""
    value: "str | Span | None" = None
    """A scalar's text, or what an alias stands for."""
    children: "list[Span]" = Factory(list)
    parent: "Span | None" = None
    key: str = ""
    head: tuple[int, int] = (0, 0)
    """Its key with the colon, or its dash. In a list in brackets that is empty."""

    def child(self, step: str | int) -> "Span | None":
        """As `Located.get`, but not through an alias or a merge key."""
        if isinstance(step, int):
            alone = [self] if self.data() is not None else []
            entries = self.children if self.kind is list else alone
            return entries[step] if step < len(entries) else None
        alike = [each for each in self.children if fold(each.key) == fold(step)]
        return min(alike, key=lambda each: each.key != step, default=None)

    def data(self) -> Any:
        """Each scalar is still its text."""
        if self.kind is list:
            return [child.data() for child in self.children]
        if self.kind is not dict:
            return self.value.data() if isinstance(self.value, Span) else self.value
        own = {child.key: child.data() for child in self.children}
        merged = own.pop("<<", [])
        for source in merged if isinstance(merged, list) else [merged]:
            own = source | own
        return own

    def walk(self) -> "Iterator[Span]":
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def path(self) -> tuple[str | int, ...]:
        if not (parent := self.parent):
            return ()
        return (*parent.path, self.key if parent.kind is dict else parent.children.index(self))


def spans_of(text: str) -> Span:
    """A list of the text's documents."""
    stream = iter(YAML(typ="safe", pure=True).parse(text))
    anchors: dict[str, Span] = {}

    def read(event: Any) -> Span:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, events.AliasEvent):
            return Span(start, end, value=anchors[event.anchor])
        span = Span(_after(_PROPERTIES, text, start), end)
        if event.anchor:
            anchors[event.anchor] = span
        if isinstance(event, events.ScalarEvent):
            span.value = None if not event.style and event.value in _NULLS else event.value
            written = text[span.start : end].rstrip() if event.style or event.value else ""
            span.end = span.start + len(written)
            return span
        span.kind = dict if isinstance(event, events.MappingStartEvent) else list
        span.flow, last = bool(event.flow_style), span.start
        while not isinstance(event := next(stream), events.CollectionEndEvent):
            child = read(event)
            if span.kind is dict:
                key, child = child, read(next(stream))
                child.key, child.head = str(key.data()), (key.start, _after(_COLON, text, key.end))
            elif span.flow:
                child.head = child.start, child.start
            else:
                child.head = (dash := _after(_DASH, text, last)) - 1, dash
            if child.start == child.end:
                child.start = child.end = child.head[1]
            child.parent, last = span, child.end
            span.children.append(child)
        span.end = event.end_mark.index if text[span.start] in "[{" and span.flow else last
        return span

    root = Span(0, len(text), list, flow=False)
    for event in stream:
        if isinstance(event, events.DocumentStartEvent):
            document = read(next(stream))
            document.parent, document.head = root, (document.start, document.start)
            root.children.append(document)
    return root


def comments_in(text: str, within: Span, start: int, end: int) -> list[str]:
    """Those between two positions, but not what only looks like one within a scalar or a key."""
    quoted = [(s.start, s.end) for s in within.walk() if s.kind is str]
    quoted += (span.head for span in within.walk())
    found, position = [], start
    while (position := text.find("#", position, end)) >= 0:
        if any(first <= position < last for first, last in quoted):
            position += 1
        else:
            found.append(text[position:end].partition("\n")[0])
            position += len(found[-1])
    return found


def _after(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
