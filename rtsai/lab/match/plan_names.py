"""The names that the plans of a match define or read, which tests and options must spell alike."""

import json
import re
from collections.abc import Iterable, Sequence

from rtsai.core.conditions import comparisons
from rtsai.core.errors import unknown
from rtsai.core.settings import plain
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.mods import Mod
from rtsai.skirmish.plan.names import squads_in
from rtsai.skirmish.plan.variants import variants_of

BUILT_IN_SQUADS = re.compile(
    r"Wave \d+|Next wave|Strike at [\d:]+|Defence|Scouts|Transports"
    r"|(Relief|Support) for an ally",
    re.IGNORECASE,
)
"""The names of the squads that the opponent forms by itself."""


def squad_names(plans: Iterable[Plan]) -> set[str]:
    return set(squads_in([plan.document() for plan in plans]))


def variant_names(plans: Iterable[Plan]) -> list[str]:
    return [name for plan in plans for name in variants_of(plan) if name]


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
