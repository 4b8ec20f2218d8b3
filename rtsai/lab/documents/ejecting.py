"""A plan with its shorthand written out as a tree, in a file that a designer can edit."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rtsai.core.errors import RtsaiError
from rtsai.core.located import DocumentError, fold
from rtsai.core.reader import read, respell
from rtsai.core.settings import plain
from rtsai.core.yamlfiles import parse_yaml
from rtsai.lab.documents.nodes import STOCK, stock_yaml
from rtsai.lab.documents.readable import Speller
from rtsai.lab.documents.yamltext import block, comment, explained
from rtsai.lab.match.plan_names import nodes_in
from rtsai.lab.match.playing import Player
from rtsai.skirmish.plan.expansion import expanded
from rtsai.skirmish.plan.extending import JOINT
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import read_plans
from rtsai.skirmish.plan.names import names_in
from rtsai.skirmish.tree.document import TreeNode
from rtsai.skirmish.tree.registry import GAMES, NodeType
from rtsai.skirmish.view.places import Place

ALL = "all"


def ejected(player: Player, kinds: Mapping[str, NodeType], copied: Sequence[str] = ()) -> str:
    """The player's plan as YAML. A race that plays it differently gets its own version after it.

    `copied` names the stock subtrees to put in its `trees`.
    """
    if (plan := player.plan) is None:
        raise RtsaiError(f"{player.source} is the engine's own opponent, and has no tree")
    lines = [
        *comment(f"Ejected from {plan.id}: the same opponent, with its shorthand as a tree."),
        *comment("`rtsai nodes NAME` lists the settings of a node."),
        *_lines(plan, plan.id, kinds, copied),
    ]
    for race, own in player.by_race.items():
        if own.document() | {"id": plan.id} != plan.document():
            lines += ["", "---", *comment(f"The race {race} plays this in its place.")]
            lines += _lines(own, plan.id + JOINT + race, kinds, copied)
    return "\n".join([*lines, ""])


def read_back(text: str, path: Path) -> list[Plan]:
    """A tree may be past a limit for files that its shorthand was within."""
    try:
        plans = read_plans(parse_yaml(text.encode(), str(path)), names_in(None), ())
    except DocumentError as error:
        cause = error.problems[0].message
        raise RtsaiError(f"written out as a tree, this plan could not be read: {cause}") from None
    return [plan for plan in plans if isinstance(plan, Plan)]


def _lines(
    plan: Plan, id: str, kinds: Mapping[str, NodeType], copied: Sequence[str]
) -> Iterator[str]:
    speller = Speller({n: k for n, k in kinds.items() if n not in plan.trees or n in STOCK})
    yield from block({"id": id, "name": plan.name})
    yield from explained(f"think: {speller.data(plan.think, float)}", "seconds between decisions")
    if plan.places:
        yield from block({"places": speller.data(plan.places, dict[str, Place])})
    tree = read(TreeNode, expanded(plan, [n for n, kind in kinds.items() if kind.group == GAMES]))
    yield ""
    yield from block({"tree": speller.data(tree, TreeNode)})
    own = set(map(fold, plan.trees))
    stock = [
        name
        for name in _subtrees(copied, [plain(tree), *plan.trees.values()])
        if fold(name) not in own
    ]
    if plan.trees or stock:
        yield from ["", "trees:"]
        for name, body in plan.trees.items():
            yield from block({name: body}, "  ")
        for name in stock:
            yield from [*comment(STOCK[name].about, "  "), stock_yaml(name)]


def _subtrees(names: Sequence[str], trees: list[Any]) -> list[str]:
    """`all` stands for those that the trees use, and those that these use in turn."""
    if ALL in names:
        used = [node.name for node in nodes_in(trees) if node.name in STOCK]
        inner = _subtrees(names, [STOCK[name].body.data() for name in used]) if used else []
        return list(dict.fromkeys([*used, *inner]))
    try:
        return list(dict.fromkeys(respell("stock subtree", name, STOCK) for name in names))
    except ValueError as error:
        raise RtsaiError(f"--copy: {error}") from None
