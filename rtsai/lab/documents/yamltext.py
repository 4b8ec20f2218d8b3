"""YAML as a person lays it out: what is short stands on one line, with its comment beside it."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

COLUMNS = 100
COMMENT_COLUMN = 20

_BARE = re.compile(r"(?!(?:null|Null|NULL)$)(?:[\w$(]|-\d)(?:[^,\[\]{}#:?]|:(?=\d))*(?<! )")
"""Text that needs no quotes anywhere. Our reader takes each scalar as text, even `12` or `no`."""


class Remarked(dict[str, Any]):
    """A mapping that begins a line, so that it can have a comment."""

    remark = ""


def flow(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{flow(key)}: {flow(each)}' for key, each in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow, value))}]"
    if isinstance(value, str) and value.isprintable():
        return value if _BARE.fullmatch(value) else json.dumps(value, ensure_ascii=False)
    return json.dumps(value)


def block(fields: dict[str, Any], indent: str = "") -> Iterator[str]:
    """A mapping's lines."""
    for key, value in fields.items():
        yield from entry(key, value, indent)


def entry(key: str | None, value: Any, indent: str = "") -> Iterator[str]:
    """The lines of one entry of a mapping, or with no key of a list."""
    return _entry("-" if key is None else f"{flow(key)}:", value, indent)


def _entry(head: str, value: Any, indent: str) -> Iterator[str]:
    line, remark, inner = f"{head} {flow(value)}", getattr(value, "remark", ""), indent + "  "
    fits = len(indent + line) <= COLUMNS and not _has_remarked(value)
    fits = fits and not (head == "-" and isinstance(value, Remarked) and len(value) == 1)
    if fits or not (value and isinstance(value, dict | list)):
        yield from explained(line, remark, indent)
    elif isinstance(value, list):
        yield indent + head
        for each in value:
            yield from _entry("-", each, inner)
    elif head == "-":
        first, *rest = block(value, inner)
        yield from explained(f"- {first.lstrip()}", remark, indent)
        yield from rest
    else:
        yield from explained(head, remark, indent)
        yield from block(value, inner)


def _has_remarked(value: Any) -> bool:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(isinstance(each, Remarked) or _has_remarked(each) for each in inside)


def explained(code: str, why: str, indent: str = "") -> Iterator[str]:
    """A line with a comment beside it, or above it if that is too long."""
    beside = f"{indent + code:<{COMMENT_COLUMN - 2}}  # {_printable(why)}"
    if why and len(beside) <= COLUMNS:
        yield beside
    else:
        yield from comment(why, indent)
        yield indent + code


def comment(text: str, indent: str = "") -> Iterator[str]:
    for line in textwrap.wrap(_printable(text), max(COLUMNS - len(indent) - 2, COLUMNS // 2)):
        yield f"{indent}# {line}"


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
