"""The numbers of a plan that a search may turn, and how far."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

import attrs
from attrs import evolve, frozen

from rtsai.core import scalars
from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.located import FieldPath, fold
from rtsai.core.reader import allowed_range, optional_of
from rtsai.core.settings import Seconds, Setting, Share, fields_of
from rtsai.lab.documents.readable import Speller, said, settings_of
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.tree.document import TreeNode

REACH = 2.0
"""Unless it is bounded, a number may be multiplied or divided by this."""
LEAST_COUNT_REACH = 2
"""A small count may still move by this many."""
FIGURES = 3
"""The significant figures of a tuned number, so that it reads like one that a person wrote."""


@frozen
class Knob:
    path: FieldPath
    kind: Any
    setting: Setting
    value: float
    low: float = 0
    high: float = 0

    @property
    def name(self) -> str:
        return "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in self.path)[1:]

    def named_by(self, field: str) -> bool:
        """`waves`, `waves[0]`, `waves.at` and `waves[0].at` all name `waves[0].at`."""
        wanted = [fold(step) for step in re.findall(r"[^.\[\]]+", field)]
        whole = [fold(str(step)) for step in self.path]
        unnumbered = [fold(step) for step in self.path if isinstance(step, str)]
        return bool(wanted) and wanted in (whole[: len(wanted)], unnumbered[: len(wanted)])

    def tidied(self, value: float) -> float:
        rounded = round(value) if self.kind is int else float(f"{value:.{FIGURES}g}")
        return min(max(rounded, self.low), self.high)


def knobs_of(plan: Plan, pins: Sequence[str] = (), bounds: Sequence[str] = ()) -> list[Knob]:
    """The free numbers. A pin is a field, and a bound is `FIELD=LOW..HIGH`."""
    numbers, written = _numbers(plan, Plan, Setting(), ()), said(plan)
    every = [_ranged(knob) for knob in numbers if knob.path[0] in written]
    pinned = {knob.name for field in pins for knob in _named(every, field, "--pin")}
    free = {knob.name: knob for knob in every if knob.name not in pinned}
    bounded_by: dict[str, str] = {}
    for bound in bounds:
        field, _, span = bound.partition("=")
        for knob in _named(every, field, "--bound"):
            bounded_by[knob.name] = bound
            if knob.name in free:
                free[knob.name] = _bounded(knob, bound, span)
    if replaced := [bound for bound in bounds if bound not in bounded_by.values()]:
        raise RtsaiError(f"--bound {replaced[0]}: a later --bound replaces all of it")
    if not any(knob.low < knob.high for knob in free.values()):
        raise RtsaiError(f"nothing is left to tune: every number of {plan.id} is pinned")
    return list(free.values())


def turned(plan: Plan, values: Mapping[FieldPath, float]) -> Plan:
    """The plan with these numbers in place of its own. It has yet to be checked."""

    def changed(inside: Any, path: FieldPath) -> Any:
        if attrs.has(cls := type(inside)):
            fields = [f for f in fields_of(cls) if f.setting.description]
            parts = {f.name: changed(getattr(inside, f.name), (*path, f.key)) for f in fields}
            if isinstance(inside, TreeNode) and (settings := settings_of(inside)):
                parts["settings"] = {
                    f.key: Speller().data(changed(value, (*path, "with", f.key)), f.type)
                    for f, value in settings
                }
            return evolve(inside, **parts)
        if isinstance(inside, Mapping):
            return {key: changed(part, (*path, key)) for key, part in inside.items()}
        if type(inside) in (list, tuple):
            return type(inside)(changed(part, (*path, i)) for i, part in enumerate(inside))
        return values.get(path, inside)

    result: Plan = changed(plan, ())
    return result


def settled(knobs: Sequence[Knob], drawn: Sequence[float]) -> dict[FieldPath, float] | None:
    """Numbers drawn one by one, made to fit together; None if that takes one out of its bounds.

    Times that follow each other are put in order, and shares keep the sum that they had.
    """
    values = {knob.path: value for knob, value in zip(knobs, drawn, strict=True)}
    groups: dict[FieldPath, list[Knob]] = {}
    for knob in knobs:
        if knob.path[-1] == "at":
            groups.setdefault((*knob.path[:-2], "at"), []).append(knob)
        elif knob.kind is Share and knob.setting.names:
            groups.setdefault(knob.path[:-1], []).append(knob)
    for group in groups.values():
        fitted = sorted(values[knob.path] for knob in group)
        if group[0].kind is Share:
            total, drawn_total = sum(knob.value for knob in group), sum(fitted) or 1
            fitted = [round(values[knob.path] * total / drawn_total, 2) for knob in group[:-1]]
            fitted.append(round(total - sum(fitted), 6))
        values.update((knob.path, value) for knob, value in zip(group, fitted, strict=True))
    return values if all(knob.low <= values[knob.path] <= knob.high for knob in knobs) else None


def _numbers(value: Any, kind: Any, setting: Setting, path: FieldPath) -> Iterator[Knob]:
    kind = optional_of(kind) or kind
    if value is None:
        return
    if kind in (int, float, Seconds, Share):
        yield Knob(path, kind, setting, value)
    elif attrs.has(kind):
        for field, inner in (settings_of(value) if kind is TreeNode else None) or ():
            yield from _numbers(inner, field.type, field.setting, (*path, "with", field.key))
        for field in fields_of(kind):
            inner = getattr(value, field.name)
            # What the designer has left at its default stays out of the plan.
            if inner != field.default:
                yield from _numbers(inner, field.type, field.setting, (*path, field.key))
    elif isinstance(value, Mapping) and get_args(kind):
        for key, inner in value.items():
            yield from _numbers(inner, get_args(kind)[1], setting, (*path, key))
    elif type(value) in (list, tuple) and get_args(kind):
        for index, inner in enumerate(value):
            yield from _numbers(inner, get_args(kind)[0], setting, (*path, index))


def _ranged(knob: Knob) -> Knob:
    low, high = sorted([knob.value / REACH, knob.value * REACH])
    if knob.kind is int:
        low = min(math.ceil(low), max(0, knob.value - LEAST_COUNT_REACH))
        high = max(high, knob.value + LEAST_COUNT_REACH)
    least, most = _allowed(knob)
    return evolve(knob, low=max(low, least), high=min(high, most))


def _bounded(knob: Knob, bound: str, span: str) -> Knob:
    parse = {int: scalars.whole, Seconds: scalars.seconds, Share: scalars.share}
    ends = span.split(".." if ".." in span else ":")
    try:
        if len(ends) != 2:
            raise ValueError("write it as FIELD=LOW..HIGH, such as workers=8..16")
        low, high = map(parse.get(knob.kind, scalars.number), ends)
        least, most = _allowed(knob)
        if low > high:
            raise ValueError("the lower end comes first")
        if low < least or high > most:
            allowed = allowed_range(evolve(knob.setting, minimum=least, maximum=_finite(most)))
            raise ValueError(f"{knob.name} must be {allowed}")
    except ValueError as error:
        raise RtsaiError(f"--bound {bound}: {error}") from error
    return evolve(knob, low=low, high=high)


def _allowed(knob: Knob) -> tuple[float, float]:
    least, most = knob.setting.minimum, knob.setting.maximum
    if most is None:
        most = 1 if knob.kind is Share else math.inf
    return 0 if least is None else least, most


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None


def _named(knobs: Sequence[Knob], field: str, flag: str) -> list[Knob]:
    if found := [knob for knob in knobs if knob.named_by(field)]:
        return found
    names = [name for knob in knobs for name in (str(knob.path[0]), knob.name)]
    raise RtsaiError(f"{flag}: {unknown('number of the plan', field, names)}")
