"""Root factories for `py-trees-render`, such as `py-trees-render rtsai.trees.hard -b`."""

from py_trees.behaviour import Behaviour

from rtsai.core.drawing import publish
from rtsai.core.errors import RtsaiError, unknown
from rtsai.skirmish.plan.checking import compile_plan
from rtsai.skirmish.plan.library import load_plans, shipped_plans, whole_plans

__all__ = ["easy", "expert", "hard", "normal", "plan"]


def plan(path: str, id: str | None = None) -> Behaviour:
    """The tree of a file's first plan, or of the one with that id: `-k '{"path": "my.yaml"}'`."""
    plans = {plan.id: plan for plan in whole_plans(load_plans(path))}
    if id is not None and id not in plans:
        raise RtsaiError(unknown("plan", id, plans))
    return publish(compile_plan(plans[id or next(iter(plans))]))


def _shipped(id: str) -> Behaviour:
    return publish(compile_plan(next(plan for plan in shipped_plans() if plan.id == id)))


def easy() -> Behaviour:
    return _shipped("easy")


def normal() -> Behaviour:
    return _shipped("normal")


def hard() -> Behaviour:
    return _shipped("hard")


def expert() -> Behaviour:
    return _shipped("expert")
