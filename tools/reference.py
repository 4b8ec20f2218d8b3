"""Write the reference pages from the descriptions of the fields: `python tools/reference.py`."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from rtsai.core.files import write_whole
from rtsai.core.reference import Reference, row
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
settings under `with`. `rtsai nodes NAME` describes each setting, and prints a \
[stock subtree](trees.md#change-one-subtree) (†), whose parts are not listed here.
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
PARTS = {node.name for kind in STOCK.values() for node in nodes_in(kind.body.data())} - STOCK.keys()


def plan_page() -> str:
    reference = Reference()
    sections = [
        _tree_node() if cls is TreeNode else reference.section(cls) for cls in records_in(Plan)
    ]
    rows = [row(f"`{each.name}`", each.about) for each in VARIABLES if each.about]
    variables = "\n".join(
        ["## Variables", "", ROLES, "", "| Variable | Meaning |", "|---|---|", *rows, ""]
    )
    return "\n".join([INTRODUCTION, *sections, NODES, *_nodes(), variables])


def _tree_node() -> str:
    of_leaves = {key for kind in VERBS.values() for key in kind.keys}
    keys = ", ".join(f"`{f.key}`" for f in fields_of(TreeNode) if f.key not in of_leaves)
    return f"## TreeNode\n\n[Trees](trees.md) explains {keys}. The leaves are [nodes](#nodes).\n"


def _nodes() -> Iterator[str]:
    listed = (kind for kind in BUILT_IN.values() if kind.key or kind.name not in PARTS)
    for group, kinds in groupby(listed, lambda kind: kind.group):
        yield "\n".join([f"### {group.capitalize()}", "", *map(_node, kinds), ""])


def _node(kind: NodeType) -> str:
    name = f"`{kind.key}:`" if kind.key else f"`{kind.name}`"
    fields = fields_of(kind.settings) if kind.settings else ()
    keys = ", ".join(f"`{field.key}`" for field in fields if field.key != kind.key)
    stock = "†" * (kind.name in STOCK)
    return f"- **{name}**{stock} {kind.about}" + f" It takes {keys}." * bool(keys)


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
