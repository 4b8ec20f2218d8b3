"""The names that the plans of a match define or read, which tests and options must spell alike."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from rtsai.core.conditions import comparisons
from rtsai.core.errors import unknown
from rtsai.core.located import FieldPath, fold
from rtsai.core.settings import plain
from rtsai.skirmish.plan.expansion import expanded
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.mods import Mod
from rtsai.skirmish.plan.names import squads_in
from rtsai.skirmish.plan.variants import VariedPlans
from rtsai.skirmish.tree.document import BRANCHES
from rtsai.skirmish.tree.registry import OURS, VERBS

BUILT_IN_SQUADS = re.compile(
    r"Wave \d+|Next wave|Strike at [\d:]+|Defence|Finish|Scouts|Transports"
    r"|(Relief|Support) for an ally",
    re.IGNORECASE,
)
"""The names of the squads that the opponent forms by itself."""


class Written(NamedTuple):
    """A leaf or a squad, where a plan has it."""

    name: str
    """What it is registered as, or `squad`."""
    path: FieldPath
    given: Any
    """The value of its own key, or its `with`."""


def nodes_of_plan(plan: Plan) -> list[Written]:
    """Those of its own tree and subtrees, and the tasks of its `squads`."""
    found = [*nodes_in(plain(plan.tree), "tree")]
    found += (each for name, body in plan.trees.items() for each in nodes_in(body, "trees", name))
    for index, squad in enumerate(plan.squads):
        found += nodes_in(plain(squad.do), "squads", index, "do")
    return found


def nodes_in(tree: Any, *path: str | int) -> Iterator[Written]:
    """The tree is plain data. One with parameters cannot be read any further than that."""
    if isinstance(tree, list):
        for index, child in enumerate(tree):
            yield from nodes_in(child, *path, index)
    keys = {fold(key): value for key, value in tree.items()} if isinstance(tree, dict) else {}
    for key, value in keys.items():
        if key == "use":
            yield Written(str(value).removeprefix(OURS), path, keys.get("with"))
        elif key in VERBS or key == "squad":
            yield Written(VERBS[key].name if key in VERBS else key, path, value)
        if key in (*BRANCHES, "not", "squad", "muster"):
            yield from nodes_in(value, *path, key)


def squad_names(plans: Iterable[Plan]) -> set[str]:
    """Without those that a `muster` forms, such as waves, which have events of their own."""
    plans = list(plans)
    squads = (node.given for plan in plans for node in nodes_of_plan(plan) if node.name == "squad")
    mustered = {each.get("name") for each in squads if isinstance(each, dict) and "muster" in each}
    return set(squads_in([plan.document() for plan in plans])) - mustered


def squads_of_tests(plans: Iterable[Plan]) -> list[str]:
    """The plans' own squads, and those that their shorthand stands for, such as `Wave`."""
    names: list[str] = []
    for plan in (each for whole in plans for each in VariedPlans(whole).values()):
        trees = [plan.document(), expanded(evolve(plan, openings=(), stances=())).data()]
        names += squads_in(trees)
    return list(dict.fromkeys(names))


def signal_names(plans: Iterable[Plan]) -> list[str]:
    versions = (each for plan in plans for each in VariedPlans(plan).values())
    nodes = (node for plan in versions for node in nodes_of_plan(plan))
    return [str(node.given) for node in nodes if node.name == "Emit"]


def variant_names(plans: Iterable[Plan]) -> list[str]:
    return [name for plan in plans for name in VariedPlans(plan) if name]


def uses_any(plans: Sequence[Plan], nodes: Iterable[str]) -> bool:
    text = json.dumps(plain(plans))
    return any(json.dumps(node) in text for node in nodes)


def why_unread(name: str, plans: Sequence[Plan], mods: Sequence[Mod]) -> str | None:
    """The complaint about setting a story variable that no plan or hook reads."""
    hooks = comparisons(when for mod in mods for hook in mod.hooks for when in hook.when)
    # A hook may leave out the prefix.
    of_hooks = [f"story.{v.removeprefix('story.')}" for c in hooks for v in c.variables]
    text = json.dumps([plain(plans), of_hooks], ensure_ascii=False)
    if re.search(rf"\bstory\.{re.escape(name)}(?![\w.-])", text):
        return None
    known = re.findall(r"\bstory\.([\w.-]+)", text)
    return f"no plan or hook of this match reads it: {unknown('story variable', name, known)}"
