"""Write the reference pages from the descriptions of the fields: `python tools/reference.py`."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from rtsai.core.files import write_whole
from rtsai.core.reference import Reference, in_words, row
from rtsai.core.settings import fields_of, records_in
from rtsai.hosts.demos.missions import Scenario
from rtsai.hosts.sandbox.map_files import MapFile
from rtsai.hosts.sandbox.rules import Rules
from rtsai.lab.documents.nodes import STOCK
from rtsai.lab.match.plan_names import nodes_in
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.tree.document import TreeNode
from rtsai.skirmish.tree.registry import BUILT_IN, VERBS, NodeType
from rtsai.skirmish.tree.variables import VARIABLES

DOCS = Path(__file__).parents[1] / "docs"
INTRODUCTION = """\
<!-- Made by tools/reference.py. -->
# Plan reference

The [fields of a plan](#plan), the [nodes](#nodes) and the \
[variables](#variables). A time is seconds or `3:30`, and a share is `0.65` or `65%`. A scalar is \
a number, a time, a boolean or text. A field that shows no default is off, empty or 0.
"""
NODES = """\
## Nodes

A name with a colon is a key, with its settings beside it. The others follow `use`, with their \
settings under `with`. A *stock subtree* lists its parts, which `rtsai nodes NAME` describes.
"""
ROLES = """\
After `own`, `enemy`, `ally`, `lost` and `killed`, TYPE may also be `workers`, `soldiers` or \
`buildings`."""
SANDBOX_INTRODUCTION = """\
<!-- Made by tools/reference.py. -->
# Rules and map files

The fields of the two documents that [the sandbox](sandbox.md) reads. Lengths are in cells. \
A field that shows no default is off, empty or 0.
"""
PARTS = {
    name: [
        *dict.fromkeys(node.name for node in nodes_in(kind.body.data()) if node.name in BUILT_IN)
    ]
    for name, kind in STOCK.items()
}


def plan_page() -> str:
    reference, records = Reference(), records_in(Plan)
    sections = [_tree_node() if cls is TreeNode else reference.section(cls) for cls in records]
    nodes = list(_nodes(reference))
    inner = (
        f.type for kind in BUILT_IN.values() if kind.settings for f in fields_of(kind.settings)
    )
    others = dict.fromkeys(cls for kind in inner for cls in records_in(kind) if cls not in records)
    rows = [row(f"`{each.name}`", each.about) for each in VARIABLES if each.about]
    variables = "\n".join(
        ["## Variables", "", ROLES, "", "| Variable | Meaning |", "|---|---|", *rows, ""]
    )
    return "\n".join(
        [INTRODUCTION, *sections, *map(reference.section, others), NODES, *nodes, variables]
    )


def _tree_node() -> str:
    of_leaves = {key for kind in VERBS.values() for key in kind.keys}
    keys = ", ".join(f"`{f.key}`" for f in fields_of(TreeNode) if f.key not in of_leaves)
    return f"## TreeNode\n\n[Trees](trees.md) explains {keys}. The leaves are [nodes](#nodes).\n"


def _nodes(reference: Reference) -> Iterator[str]:
    parts = {part for own in PARTS.values() for part in own} - STOCK.keys()
    listed = (kind for kind in BUILT_IN.values() if kind.key or kind.name not in parts)
    for group, kinds in groupby(listed, lambda kind: kind.group):
        lines = [line for kind in kinds for line in _node(kind, reference)]
        yield "\n".join([f"### {group.capitalize()}", "", *lines, ""])


def _node(kind: NodeType, reference: Reference) -> Iterator[str]:
    name = f"`{kind.key}:`" if kind.key else f"`{kind.name}`"
    fields = fields_of(kind.settings) if kind.settings else ()
    new, known = reference.sort_out(name, (field for field in fields if field.key != kind.key))
    value = [
        f" ({in_words(f, True).removesuffix(', required')})" for f in fields if f.key == kind.key
    ]
    parts = ", ".join(f"`{part}`" for part in PARTS.get(kind.name, ()))
    stock = f" Stock subtree{f' `{kind.name}`' * bool(kind.key)}: {parts}." * bool(parts)
    yield f"- **{name}**{''.join(value)} {kind.about}{stock}" + f" It has {known}." * bool(known)
    for field in new:
        yield f"  - `{field.key}` ({in_words(field, True)}): {field.setting.description}"


def sandbox_page() -> str:
    return "\n".join([SANDBOX_INTRODUCTION, Reference().of(Rules), Reference().of(MapFile)])


def hex_page() -> str:
    """Only its last section is made here."""
    written, _, _ = (DOCS / "hex.md").read_text("utf-8").partition("### Scenario\n")
    return written + Reference().of(Scenario).replace("## ", "### ")


PAGES = {"plan-reference.md": plan_page, "sandbox-reference.md": sandbox_page, "hex.md": hex_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        write_whole(DOCS / name, page())
