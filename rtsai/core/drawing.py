"""A tree as text or DOT, and a tree made ready for `py-trees-render`."""

import re
import textwrap

from py_trees.behaviour import Behaviour
from py_trees.common import Access

from rtsai.core.blackboard import ports_of
from rtsai.core.tree import NodeKind, explain, kind_of

_MARKS: dict[NodeKind, str] = {
    "each": "[*]",
    "sequence": "[>]",
    "selector": "[?]",
    "decorator": "[^]",
    "leaf": " - ",
}
_STYLES: dict[NodeKind, str] = {
    "each": 'shape=box, fillcolor="#d9d9d9"',
    "sequence": 'shape=box, fillcolor="#f9d89c"',
    "selector": 'shape=octagon, fillcolor="#b5ddf5"',
    "decorator": 'shape=box, style="filled,rounded", fillcolor="#d5ecd0"',
    "leaf": 'shape=box, style="filled,rounded", fillcolor="#ffffff"',
}
_LABEL_COLUMNS = 44


def text_tree(root: Behaviour) -> str:
    """`[*]` runs every child, `[>]` until one fails, `[?]` until one succeeds, and `[^]` guards."""
    return "\n".join(f"{'    ' * n.depth}{_MARKS[n.kind]} {n.name}" for n in explain(root))


def dot_tree(root: Behaviour) -> str:
    """Graphviz source that reads from the top down, in the order of a tick."""
    numbers = {node.id: number for number, node in enumerate(root.iterate())}
    lines = [
        "digraph tree {",
        '  graph [rankdir=LR, ordering=out, nodesep=0.08, ranksep=0.3, bgcolor="#ffffff"];',
        '  node [style=filled, fontname="Helvetica", fontsize=11, height=0.28, color="#555555"];',
        '  edge [arrowhead=none, color="#777777", tailport=e, headport=w];',
    ]
    for node in root.iterate():
        number = numbers[node.id]
        lines.append(f'  n{number} [label="{_label(node.name)}", {_STYLES[kind_of(node)]}];')
        lines.extend(f"  n{number} -> n{numbers[child.id]};" for child in node.children)
    return "\n".join([*lines, "}", ""])


def publish(root: Behaviour) -> Behaviour:
    """Register a tree's keys with py_trees' own blackboard, which is where `-b` looks for them.

    This lasts as long as the process, and alters names: it is for a tree that is only drawn.
    """
    for node in root.iterate():
        # py_trees makes a name the node's id in the DOT source, without escaping it.
        name = re.sub(r"[\s\x00-\x1f]+", " ", node.name).strip().translate(_LOOKALIKES)
        reserved = name.casefold() in ("", "graph", "digraph", "subgraph", "node", "edge", "strict")
        node.name = f"({name})" if reserved else name
        if ports := ports_of(type(node)):
            client = node.attach_blackboard_client()
            for port in ports:
                client.register_key(port.key, Access.WRITE if port.writes else Access.READ)
    return root


_LOOKALIKES = str.maketrans(
    {
        ":": "\N{RATIO}",
        "\\": "\N{SET MINUS}",
        '"': "'",
        "<": "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}",
        ">": "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}",
        "&": "+",
    }
)


def _label(name: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return r"\n".join(
        line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        for line in textwrap.wrap(printable, _LABEL_COLUMNS)
    )
