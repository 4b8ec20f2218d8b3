"""A finding's cause and its cure. The advice and the overlay are made from the same changes."""

from collections.abc import Mapping
from typing import Any

from attrs import Factory, evolve, frozen

from rtsai.core.located import FieldPath, Problem, SourceLocation
from rtsai.lab.documents.readable import spelled
from rtsai.lab.documents.yamltext import flow
from rtsai.skirmish.plan.extending import parts_of
from rtsai.skirmish.plan.fields import SHORTHAND, Plan
from rtsai.skirmish.plan.variants import VariedPlans, changed_by

Changes = Mapping[FieldPath, Any]
"""New values, as a person would write them. None takes one out, and a list may grow by one."""


@frozen
class Remedy:
    cause: str = ""
    """What the match shows of why it was so."""
    about: FieldPath = ()
    """The field that governs it."""
    changes: Changes = Factory(dict)
    """Only a cure that `tools/measure_advice.py` or a test has shown to work."""


def change(field: str, value: object, cause: str = "") -> Remedy:
    return Remedy(cause, (field,), {(field,): value})


def name_of(path: FieldPath) -> str:
    """Such as `waves[0].size`."""
    return str(Problem(SourceLocation(), path, ""))


def advice_and_edit(plan: Plan, variant: str, changes: Changes) -> tuple[str, dict[str, Any]]:
    """Changes to what a plan plays under a variant's name: in words, and as an overlay on it."""
    homes = {path: _home_of(str(path[0]), plan, variant) for path in changes}
    if not changes or None in homes.values():
        return "", {}
    paths = {(*(homes[path] or ()), *path): value for path, value in changes.items()}
    document = spelled(plan)
    *others, last = [_make(document, path, value) for path, value in paths.items()]
    words = " and ".join(filter(None, [", ".join(others), last]))
    keys = [str(path[0]) for path in paths]
    if "tree" in keys:  # An overlay with a tree drops these.
        keys += (key for key in SHORTHAND if key in document)
    return f"{words[0].upper()}{words[1:]}.", {key: document.get(key) for key in keys}


def _home_of(key: str, plan: Plan, variant: str) -> FieldPath | None:
    """Where the value in force is written. None if it is scaled or added to, and so is nowhere."""
    variants = {each.name: (path, each) for path, each in plan.variants()}
    for name in reversed(parts_of(variant, VariedPlans(plan).simple) if variant else []):
        path, each = variants[name]
        if any(field.key == key for field in changed_by(evolve(each, changes={}))):
            return None
        if key in each.changes:
            return *path, "set"
    return ()


def _make(document: dict[str, Any], path: FieldPath, value: object) -> str:
    """Make one change, and give its words."""
    *way, last = path
    around: Any = document
    for step, after in zip(way, path[1:], strict=True):
        if isinstance(step, str) and not around.get(step):
            around[step] = [] if isinstance(after, int) else {}
        elif isinstance(after, int) and not isinstance(around[step], list):
            around[step] = [around[step]]  # A list's only entry may stand alone.
        around = around[step]
    if value is None:
        del around[last]
        return f"take `{name_of(path)}` out"
    if last == len(around):
        around.append(value)
        return f"add `{flow(value)}` to `{name_of(path[:-1])}`"
    around[last] = value
    return f"set `{name_of(path)}` to `{flow(value)}`"
