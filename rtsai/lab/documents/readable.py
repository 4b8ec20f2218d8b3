"""A plan as data in the spellings that a person uses: `time >= 3:30`, `65%` and `[30, 14]`."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, get_args

import attrs
from attrs import Factory, define, evolve

from rtsai.core.conditions import Condition
from rtsai.core.located import DocumentError, locate
from rtsai.core.reader import optional_of, read
from rtsai.core.scalars import clock, share
from rtsai.core.settings import OFF, Field, Seconds, Share, fields_of, plain
from rtsai.lab.documents.yamltext import Remarked
from rtsai.skirmish.plan.fields import WITHOUT_WAVES, Plan
from rtsai.skirmish.plan.names import names_in
from rtsai.skirmish.settings import Conditions
from rtsai.skirmish.tree.document import BRANCHES, SquadPlan, TreeNode
from rtsai.skirmish.tree.registry import BUILT_IN, VERBS, NodeType
from rtsai.skirmish.tree.variables import variable_kind
from rtsai.skirmish.view.places import Place

_FIRST = ("name", "id", "when", "start", "until", "for", "cooldown", "once", "weight", *VERBS)
_LAST = ("use", "with", "squad", "muster", *BRANCHES, "not")
"""The order of a node's keys."""
_LISTS = ("sequence", "selector", "each", "random")
"""They stay lists even with one child, so that another is easy to add."""


def said(plan: Plan) -> dict[str, Any]:
    """The plan as plain data, without the schedule that one with no waves is given."""
    unsaid = WITHOUT_WAVES.items() if plan.waves == OFF else ()
    return {key: value for key, value in plan.document().items() if (key, value) not in unsaid}


def spelled(plan: Plan) -> dict[str, Any]:
    data = Speller().data(plan, Plan)
    return {key: data[key] for key in said(plan)}


def settings_of(
    node: TreeNode, kinds: Mapping[str, NodeType] = BUILT_IN
) -> list[tuple[Field, Any]] | None:
    """What its `with` gives a registered node, or None if that cannot be read."""
    if (kind := kinds.get(node.use or "")) and kind.settings:
        with suppress(DocumentError):
            record = read(kind.settings, written := locate(node.settings))
            given = (field for field in fields_of(kind.settings) if written.get(field.key))
            first = sorted(given, key=lambda field: not field.required)
            return [(field, getattr(record, field.name)) for field in first]
    return None


@define
class Speller:
    kinds: Mapping[str, NodeType] = BUILT_IN
    """What `use` may name."""
    _explained: set[str] = Factory(set)

    def data(self, value: Any, kind: Any) -> Any:
        """Each node is `Remarked`. The first use of a registered one says what it does."""
        kind = optional_of(kind) or kind
        if kind == Conditions and value:
            return _conditions(value)
        if isinstance(value, Place) and value == Place(x=value.x, z=value.z):
            return [_number(value.x, float), _number(value.z, float)]
        if attrs.has(type(value)) and isinstance(plain(value), dict):
            return self._record(value)
        if isinstance(value, dict) and (args := get_args(kind)):
            return {key: self.data(each, args[1]) for key, each in value.items()}
        if isinstance(value, tuple) and value:
            return [self.data(each, get_args(kind)[0]) for each in value]
        return _number(plain(value), kind)

    def _record(self, record: Any) -> dict[str, Any]:
        given = [(field, getattr(record, field.name)) for field in fields_of(record.__class__)]
        given = [(field, value) for field, value in given if value != field.default]
        if isinstance(record, TreeNode | SquadPlan):
            given.sort(key=lambda each: _rank(each[0].key))
        if not isinstance(record, TreeNode):
            return self._fields(given)
        node, kind = Remarked(), self.kinds.get(record.use or "") or VERBS.get(record.verb)
        if kind and kind.name not in self._explained:
            self._explained.add(kind.name)
            node.remark = kind.about
        node |= self._fields(given)
        if settings := settings_of(record, self.kinds):
            node["with"] = self._fields(settings)
        return node

    def _fields(self, given: list[tuple[Field, Any]]) -> dict[str, Any]:
        data = {field.key: self.data(value, field.type) for field, value in given}
        alone = [f.key for f, value in given if f.setting.one_or_more and len(value or ()) == 1]
        listed = (key for key in alone if isinstance(data[key], list) and key not in _LISTS)
        return data | {key: data[key][0] for key in listed}


def _rank(key: str) -> int:
    order = (*_FIRST, "", *_LAST)
    return order.index(key if key in order else "")


def _number(value: Any, kind: Any) -> Any:
    if not isinstance(value, float):
        return value
    if kind is Seconds and value >= 60 and value.is_integer():
        return clock(value)
    if kind is Share and abs(value) <= 1 and share(percent := f"{value:.0%}") == value:
        return percent
    return int(value) if value.is_integer() else value


def _conditions(conditions: Conditions) -> Any:
    """One line of text, unless that would be read as something else."""
    text = _text(conditions)
    with suppress(DocumentError):
        if read(TreeNode, locate({"when": text}), names_in(None)).when == conditions:
            return text
    return plain(conditions)


def _text(conditions: Conditions) -> str:
    return " and ".join(
        f"({_condition(each)})" if each.options and conditions[1:] else _condition(each)
        for each in conditions
    )


def _condition(condition: Condition) -> str:
    if condition.options:
        return " or ".join(_text(option.conditions) for option in condition.options)
    kind = variable_kind(condition.var)
    if (kind, condition.op) == (bool, "==") and condition.value is True:
        return condition.var
    return str(evolve(condition, value=_number(condition.value, kind)))
