"""Changing values in a YAML or JSON text, and leaving every other letter of it as it is.

No comment is lost but those of an entry that is removed. One that has no place any more goes on
the line above.
"""

import json
import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from attrs import evolve, frozen

from rtsai.core import scalars
from rtsai.core.lazy import lazy
from rtsai.core.located import FieldPath, SourceLocation, fold
from rtsai.lab.documents.spans import Span, comments_in, spans_of
from rtsai.lab.documents.yamltext import COLUMNS, entry, flow

_NEWLINE = re.compile(r"\r\n?|\n")


class Excerpt(NamedTuple):
    """An entry as it is written, to be put somewhere else."""

    data: Any
    lines: Sequence[str]
    """With its key or its dash, and its comments, from the first column."""


@frozen(slots=False)
class YamlText:
    """Each change gives a new one. A path begins with the number of a `---` document."""

    text: str
    is_json: bool = False
    encoding: str = "utf-8"
    mark: str = ""
    """Its byte order mark."""
    newline: str = "\n"

    @classmethod
    def of(cls, content: bytes, name: str = "") -> "YamlText":
        encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(content[:2], "utf-8")
        text = content.decode(encoding)
        mark, newline = "\ufeff" * text.startswith("\ufeff"), [*_NEWLINE.findall(text), "\n"][0]
        text = _NEWLINE.sub("\n", text.removeprefix(mark))
        return cls(text, name.lower().endswith(".json"), encoding, mark, newline)

    def content(self) -> bytes:
        """Encoded as it came."""
        return (self.mark + self.text.replace("\n", self.newline)).encode(self.encoding)

    @lazy
    def root(self) -> Span:
        return spans_of(self.text)

    def span(self, path: FieldPath) -> Span | None:
        found: Span | None = self.root
        for step in path:
            found = found and found.child(step)
        return found

    def data(self, path: FieldPath) -> Any:
        """None if it is not there."""
        if span := self.span(path):
            return span.data()
        around, step = self.data(path[:-1]), path[-1]
        if isinstance(step, int):
            entries = around if isinstance(around, list) else [around]
            return entries[step] if step < len(entries) else None
        keys = around if isinstance(around, dict) else {}
        return next((keys[key] for key in keys if fold(key) == fold(step)), None)

    def path_at(self, place: SourceLocation) -> FieldPath | None:
        """That of the scalar which begins there."""
        at = sum(len(line) + 1 for line in self.text.split("\n")[: place.line - 1]) + place.column
        found = (s for s in self.root.walk() if s.kind is str and s.head[1] < at <= s.end)
        return next((span.path for span in found), None)

    def set(self, path: FieldPath, value: Any, keeping: bool = False) -> "YamlText":
        """Change only what differs. With `keeping`, a key that `value` lacks is not removed."""
        text, old, step = self._opened(path[:-1]), self.data(path), path[-1]
        if _same(old, value) and (old is not None or text.span(path)):
            return self
        if not (span := text.span(path)):
            around = text.span(path[:-1])
            if around and around.kind is (list if isinstance(step, int) else dict):
                return text.insert(path[:-1], step, value)
            return text.set(path[:-1], [value] if isinstance(step, int) else {step: value})
        if (
            span.kind is list
            and len(span.children) == 1
            and keeping
            and not isinstance(value, list)
        ):
            return text.set((*path, 0), value, keeping)  # A list's only entry may stand alone.
        if span.kind is list and isinstance(value, list) and old and value:
            return text._set_entries(path, old, value, keeping)
        if span.kind is dict and isinstance(value, dict) and value:
            had, wanted = ([fold(key) for key in keys] for keys in (old, value))
            if keeping or [k for k in had if k in wanted] == wanted[: len({*had} & {*wanted})]:
                for key, each in value.items():
                    text = text.set((*path, key), each, keeping)
                for key in (key for key in old if fold(key) not in wanted and not keeping):
                    text = text.remove((*path, key))
                return text
        return text._put(span, value)._fitted(path, self)

    def replace(self, path: FieldPath, value: Any) -> "YamlText":
        """Write a value afresh, and keep all the comments of the old one."""
        text = self._opened(path)
        return text._put(span, value) if (span := text.span(path)) else text.set(path, value)

    def _set_entries(self, path: FieldPath, old: Any, new: Any, keeping: bool) -> "YamlText":
        text, matcher = self, SequenceMatcher(None, [*map(flow, old)], [*map(flow, new)], False)
        whole = [("replace", 0, len(old), 0, len(new))]
        for _, start, end, first, last in reversed(whole if keeping else matcher.get_opcodes()):
            paired = min(end - start, last - first)
            for index in range(start + paired, start + last - first):
                text = text.insert(path, index, new[first + index - start])
            for index in reversed(range(start + paired, end)):
                text = text.remove((*path, index))
            for offset in range(paired):
                text = text.set((*path, start + offset), new[first + offset], keeping)
        return text

    def insert(self, path: FieldPath, at: str | int, value: Any) -> "YamlText":
        """Add an entry to a list, or a key to the end of a mapping. It may be an `Excerpt`."""
        text, key = self._opened(path), at if isinstance(at, str) else None
        if not (span := text.span(path)) or span.data() is None:
            return text.set(path, [] if key is None else {}).insert(path, at, value)
        if key is None and span.kind is not list:
            return text._as_list(span).insert(path, at, value)
        data, lines = value if isinstance(value, Excerpt) else (value, [*entry(key, value)])
        index = len(span.children) if isinstance(at, str) else at
        # The first mapping in a list, such as a branch's first node, begins an indented list.
        needs_lines = lines[1:] or "#" in lines[0] or (isinstance(data, dict) and not span.children)
        if text.is_json or (span.flow and not needs_lines):
            head = "" if key is None else f"{text._flow(key)}: "
            return text._among(span, index, head + text._flow(data))._fitted((*path, at), self)
        text = text._unfolded(path)
        return text._between(text.span(path) or span, index, lines)

    def remove(self, path: FieldPath, and_above: bool = False) -> "YamlText":
        """Take an entry out, with the comments beside it, and perhaps those right above it."""
        text = self._opened(path[:-1])
        span, around = text.span(path), text.span(path[:-1])
        if not (span and around) or around.child("<<"):
            return text if text.data(path) is None else text.set(path, None)
        if span is around:  # It was a list's only entry, and stood alone.
            return text._put(span, [])
        index, siblings = around.children.index(span), around.children
        if not around.flow and text._begins_line(span.head[0]):
            text, colon = text._spliced(*text._lines_of(span, and_above), ""), around.head[1]
            return text if siblings[1:] else text._spliced(colon, colon, f" {flow(around.kind())}")
        if not siblings[1:]:
            return text._put(around, around.kind())
        if siblings[index + 1 :]:
            return text._spliced(span.head[0], siblings[index + 1].head[0], "", around)
        return text._spliced(siblings[index - 1].end, span.end, "", around)

    def excerpt(self, path: FieldPath) -> Excerpt:
        """A list's entry."""
        span = self.span(path)
        is_own = span and span.parent and span.parent.kind is list and not span.parent.flow
        if not (span and is_own and self._begins_line(span.head[0])):
            return Excerpt(self.data(path), [*entry(None, self.data(path))])
        first, last = self._lines_of(span, above=True)
        margin = re.compile(f"(?m)^ {{0,{self._column(span.head[0])}}}")
        return Excerpt(span.data(), margin.sub("", self.text[first:last]).splitlines())

    def document(self, path: FieldPath) -> "YamlText":
        """One mapping of the text, as a text of its own."""
        span = self.span(path)
        assert span
        if self.root.children == [span]:
            return YamlText(self.text)
        first, last = self._lines_of(span, above=True) if not span.flow else (span.start, span.end)
        line = self.text.rfind("\n", first, span.start) + 1 or first
        own = self.text[first:line] + " " * (span.start - line) + self.text[span.start : last]
        return YamlText(textwrap.dedent(own).rstrip("\n") + "\n")

    # Each of these makes one change.

    def _opened(self, path: FieldPath) -> "YamlText":
        """What an alias or a merge key stands for is written out, if the path leads into it."""
        for length in range(1, len(path) + 1):
            span = self.span(part := path[:length])
            if span and isinstance(span.value, Span):
                return self._put(span, span.data())._opened(path)
            if not span and (data := self.data(part)) is not None:
                return self.insert(part[:-1], part[-1], data)._opened(path)
        return self

    def _put(self, span: Span, value: Any) -> "YamlText":
        after_head, parent = span.head[1], span.parent
        assert parent
        lines = [*entry(span.key if parent.kind is dict else None, value)]
        if self.is_json or parent.flow or not parent.parent or (span.flow and not lines[1:]):
            colon = ":" * (parent.kind is dict and self.text[after_head - 1] != ":")
            gap = colon + " " * (span.start == span.end)
            return self._spliced(span.start, span.end, gap + self._flow(value), span)
        if not lines[1:]:
            return self._spliced(after_head, span.end, f" {flow(value)}", span)
        return self._relaid(span, lines)

    def _relaid(self, span: Span, lines: Sequence[str]) -> "YamlText":
        """An entry as other lines. The comment after it goes on the first of them."""
        start, end = span.head[0], self._line_end(span.end)
        lines = [lines[0] + self.text[span.end : end], *lines[1:]]
        text = self._spliced(span.end, end, "")
        new = ("\n" + " " * self._column(start)).join(lines)
        return text._spliced(start, span.end, new, span)

    def _among(self, span: Span, index: int, new: str) -> "YamlText":
        """Into brackets or braces."""
        if not span.children:
            return self._spliced(span.start + 1, span.start + 1, new)
        if self.text[span.start] not in "[{":  # As in `[use: Gather]`.
            return self._spliced(
                span.start, span.end, f"{{{self.text[span.start : span.end]}, {new}}}"
            )
        near = span.children[min(index, len(span.children) - 1)]
        start = near.head[0]
        comma = ",\n" + " " * self._column(start) if self._begins_line(start) else ", "
        if index < len(span.children):
            return self._spliced(start, start, new + comma)
        return self._spliced(near.end, near.end, comma + new)

    def _between(self, span: Span, index: int, lines: Sequence[str]) -> "YamlText":
        """Into an indented list or mapping, or into an empty one, which becomes indented."""
        column = self._column(span.start) if span.children else self._column(span.head[0]) + 2
        new = "".join(f"\n{' ' * column * bool(line)}{line}" for line in lines)
        if not span.children:
            end = self._line_end(span.end)
            return self._spliced(end, end, new)._spliced(span.head[1], span.end, "")
        if index:
            end = self._line_end(span.children[index - 1].end)
            return self._spliced(end, end, new)
        if not self._begins_line(span.start):
            return self._spliced(span.start, span.start, f"{new.lstrip()}\n{' ' * column}")
        first = self._lines_of(span.children[0], above=True)[0]
        return self._spliced(first, first, new[1:] + "\n")

    def _as_list(self, span: Span) -> "YamlText":
        """A list's only entry, which stood alone."""
        own = self.text[span.start : span.end]
        new = f"[{own}]" if span.flow else "- " + own.replace("\n", "\n  ")
        return self._spliced(span.start, span.end, new)

    def _unfolded(self, path: FieldPath) -> "YamlText":
        """The brackets and braces on the way to a value, and its own, become indentation."""
        text = self
        for length in range(1, len(path) + 1):
            span = text.span(path[:length])
            if span and span.parent and span.flow and span.children:
                dash = "- " * (span.kind is list)
                lines = [dash + text._braced(child) for child in span.children]
                if span.parent.kind is dict:
                    lines = [text.text[slice(*span.head)], *(f"  {line}" for line in lines)]
                elif span.parent.parent:
                    lines = [f"- {lines[0]}", *(f"  {line}" for line in lines[1:])]
                text = text._relaid(span, lines)
        return text

    def _braced(self, span: Span) -> str:
        """An entry from within brackets or braces, on one line."""
        own, head = self.text[span.start : span.end], self.text[slice(*span.head)]
        if "\n" in own or (span.kind is dict and not own.startswith("{")):
            own = flow(span.data())
        elif self.text[span.head[1] : span.start].strip():
            own = self.text[span.head[1] : span.end].strip()  # With its anchor.
        return f"{head.removesuffix(':')}: {own}".rstrip() if head else own

    def _fitted(self, path: FieldPath, before: "YamlText") -> "YamlText":
        """Unfold the way to a value, as far as its line has become too long."""
        text, longest = self, max(COLUMNS, *(len(line) for line in before.text.split("\n")))
        for length in range(0 if self.is_json else len(path)):
            span = text.span(path)
            if span and text._column(span.end) >= longest:
                text = text._unfolded(path[: length + 1])
        return text

    def _spliced(self, start: int, end: int, new: str, within: Span | None = None) -> "YamlText":
        """The comments that it covers `within` a span go above it. One after it stays aligned."""
        text, line = self.text, start - self._column(start)
        saved = comments_in(text, within, start, end) if within else []
        margin = " " * (len(text[line:start]) - len(text[line:start].lstrip(" ")))
        above, rest = "".join(f"{margin}{comment}\n" for comment in saved), text[end:]
        beside = re.match(r"([^\n#'\"]*?)( {3,})(?=#)", rest)
        if beside and "\n" not in text[start:end] + new:
            gap = " " * max(2, len(beside[2]) + end - start - len(new))
            rest = beside[1] + gap + rest[beside.end() :]
        return evolve(self, text=text[:line] + above + text[line:start] + new + rest)

    def _flow(self, value: Any) -> str:
        return json.dumps(_typed(value), ensure_ascii=False) if self.is_json else flow(value)

    def _column(self, position: int) -> int:
        return position - self.text.rfind("\n", 0, position) - 1

    def _line_end(self, position: int) -> int:
        return (self.text + "\n").index("\n", position)

    def _begins_line(self, position: int) -> bool:
        return not self.text[position - self._column(position) : position].strip()

    def _lines_of(self, span: Span, above: bool) -> tuple[int, int]:
        first = span.head[0] - self._column(span.head[0])
        if above and (comments := re.search(r"(?m)(?:^ *#.*\n)+\Z", self.text[:first])):
            first = comments.start()
        return first, min(self._line_end(span.end) + 1, len(self.text))


def _same(written: Any, value: Any) -> bool:
    if isinstance(value, dict | list) or isinstance(written, dict | list):
        return flow(written) == flow(value)
    with suppress(ValueError):
        return repr(scalars.scalar(written)) == repr(scalars.scalar(value))
    return bool(written == value)


def _typed(value: Any) -> Any:
    """Text that is a number or a truth, as JSON writes those."""
    if isinstance(value, dict):
        return {key: _typed(each) for key, each in value.items()}
    if isinstance(value, list):
        return [*map(_typed, value)]
    is_typed = re.fullmatch(r"true|false|-?(0|[1-9]\d{0,14})(\.\d+)?", str(value), re.ASCII)
    return json.loads(value) if is_typed and isinstance(value, str) else value
