"""What the registry says of each node, as data and as text."""

import textwrap
from collections.abc import Iterator, Mapping
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any

import attrs

from rtsai.core.errors import RtsaiError
from rtsai.core.files import stock_trees
from rtsai.core.reader import respell
from rtsai.core.reference import in_words
from rtsai.core.settings import Field, fields_of, plain, records_in
from rtsai.core.yamlfiles import document_files, read_yaml
from rtsai.hosts.engines import node_types
from rtsai.lab.documents.yamltext import COLUMNS
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.nodes import SQUAD
from rtsai.skirmish.settings import Conditions
from rtsai.skirmish.tree.registry import BUILT_IN, OURS, NodeType, games_own
from rtsai.skirmish.view.places import Place

STOCK = {name: kind for name, kind in BUILT_IN.items() if kind.make is None}
_WHERE = {SQUAD.name: "in a squad's `do`", MUSTER.name: "in a squad's `muster`"}
_FAMILIAR = records_in(tuple[Conditions, Place])
"""The records that are seldom written field by field."""


def nodes_of(host: str) -> dict[str, NodeType]:
    """By the name that follows `use`. A game's own node may have taken that of a built-in one."""
    own = games_own(node_types(host))
    return {OURS * (name in own) + name: kind for name, kind in BUILT_IN.items()} | own


def node_named(name: str, kinds: Mapping[str, NodeType]) -> NodeType:
    """By its name or its key."""
    known = {**kinds, **{k.key: k for k in kinds.values() if k.key.casefold() == name.casefold()}}
    try:
        return known[respell("node", name, known)]
    except ValueError as error:
        raise RtsaiError(str(error)) from None


def stock_yaml(name: str) -> str:
    """A stock subtree as it is written, indented as an entry of `trees`."""
    for file in document_files(stock_trees()):
        if body := read_yaml(file)[0].at("trees").get(name):
            first, *rest = Path(file).read_text("utf-8").splitlines()[body.place_of().line - 1 :]
            return "\n".join([first, *takewhile(lambda line: line.startswith("   "), rest)])
    raise KeyError(name)


def as_data(kind: NodeType) -> dict[str, Any]:
    return {
        "name": kind.name,
        "about": kind.about,
        "group": kind.group,
        "key": kind.key or None,
        "settings": [_setting(field) for field in _fields(kind.settings)],
        "memory": [field.key for field in _fields(kind.memory)],
        "variables": [{"name": each.name, "about": each.about} for each in kind.variables],
        "needs": sorted(kind.needs),
        "subtree": f"trees:\n{stock_yaml(kind.name)}\n" if kind.make is None else None,
    }


def _setting(field: Field) -> dict[str, Any]:
    return {
        "name": field.key,
        "about": field.setting.description,
        "value": in_words(field),
        "required": field.required,
        "default": None if field.required else plain(field.default),
    }


def _fields(record: Any) -> tuple[Field, ...]:
    return fields_of(record) if attrs.has(record) else ()


def listing(kinds: Mapping[str, NodeType]) -> Iterator[str]:
    for group, members in groupby(kinds.values(), lambda kind: kind.group):
        yield group.capitalize()
        for kind in members:
            name = f"{kind.key}:" if kind.key else kind.name
            yield _row(name + " *" * (kind.make is None), kind.about)
        yield ""
    yield "A name with a colon is a key of its own; the others follow `use`. * is a stock subtree."
    yield "`rtsai nodes NAME` tells more of one."


def description(kind: NodeType) -> Iterator[str]:
    """All about one node. For a stock subtree, that ends with the YAML to paste into a plan."""
    yield textwrap.fill(f"{kind.name}: {kind.about}", COLUMNS)
    usage = f"{kind.key}: ..." if kind.key else f"use: {kind.name}"
    usage += ", with: {...}" * bool(kind.keys and not kind.key)
    yield " ".join([f"Write {{{usage}}}", *filter(None, map(_WHERE.get, sorted(kind.needs)))]) + "."
    for key in sorted(kind.needs - _WHERE.keys()):
        givers = " or ".join(other.name for other in BUILT_IN.values() if key in other.gives)
        yield f"It needs {givers} before it."
    for record in records_in(kind.settings):
        if record not in _FAMILIAR:
            yield "\nSettings" if record is kind.settings else f"\n{record.__name__}"
            for field in fields_of(record):
                yield _row(field.key, f"{field.setting.description} ({in_words(field)})")
    if kind.variables:
        yield "\nVariables"
        yield from (_row(each.name, each.about) for each in kind.variables)
    if kind.make is None:
        yield f"\n# To change it, paste this into your plan.\ntrees:\n{stock_yaml(kind.name)}"


def _row(name: str, text: str, width: int = 22) -> str:
    head = f"  {name} ".ljust(width)
    return textwrap.fill(text, COLUMNS, initial_indent=head, subsequent_indent=" " * width) or head
