"""A node's settings as lines of text to fill in, made from the registry and the plan's fields."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, get_args, get_origin

import attrs
from attrs import evolve, frozen

from rtsai.core.located import FieldPath, fold, locate
from rtsai.core.reader import choices_of, optional_of
from rtsai.core.reference import in_words
from rtsai.core.scalars import BOOLEANS
from rtsai.core.settings import Field, Setting, fields_of, records_in
from rtsai.core.yamlfiles import parse_yaml
from rtsai.lab.documents.yamltext import flow
from rtsai.lab.editing.origins import fields_behind
from rtsai.lab.editing.outline import CHOOSING, Node, home_of_field
from rtsai.lab.editing.plan_text import PlanText
from rtsai.skirmish.army.recruiting import Recruitment
from rtsai.skirmish.plan.fields import SHORTHAND, Plan
from rtsai.skirmish.settings import Conditions
from rtsai.skirmish.tree.document import BRANCHES, STYLE, TreeNode
from rtsai.skirmish.tree.registry import NodeType
from rtsai.skirmish.view.places import Place

_OF_ANY_NODE = ("when", "start", "until", "for", "cooldown", "once", "weight", "name")
_NOT_IN_FORMS = ("id", "extends", "layer", "scale", "add", "tree", "trees", "do", "muster")
_NODE_FIELDS = {field.key: field for field in fields_of(TreeNode)}
_BEGINS_WITH_A_KEY = re.compile(r"[^\s,:\[{]+:(\s|$)")


@frozen
class Line:
    """One setting of a form."""

    label: str
    path: FieldPath
    field: Field
    rare: bool = False
    """Whether it need be shown only if it has a value."""

    @property
    def type(self) -> Any:
        return optional_of(self.field.type) or self.field.type

    @property
    def is_list(self) -> bool:
        return get_origin(self.type) is tuple and self.type != Conditions

    @property
    def has_rows(self) -> bool:
        """Whether it is a list of records, each of which gets a line of its own."""
        entry = get_args(self.type)[0] if self.is_list else None
        return entry is not None and attrs.has(entry) and entry is not Place

    def described(self, value: Any) -> dict[str, Any]:
        records = [each for each in records_in(self.type) if self.type != Conditions]
        keys = [f.key for f in fields_of(records[0])] if records and records[0] is not Place else []
        choices = ["true", "false"] if self.type is bool else [*choices_of(self.type)]
        names = "variable" if self.type == Conditions else self.field.setting.names
        kind = "conditions, such as time >= 3:30" if self.type == Conditions else None
        return {
            "label": self.label,
            "about": self.field.setting.description + f" Keys: {', '.join(keys)}." * bool(keys),
            "takes": kind or in_words(self.field),
            "text": self.text_of(value),
            "choices": choices,
            "names": "place" if records[:1] == [Place] else names,
            "rows": self.has_rows,
            "place": "only" if self.type is Place else "within" * (Place in records),
            "rare": self.rare and value is None,
        }

    def text_of(self, value: Any) -> str:
        """A list or a mapping is shown without its outer brackets."""
        if self.has_rows and isinstance(value, list):
            return "\n".join(
                flow(each)[1:-1] if isinstance(each, dict) else flow(each) for each in value
            )
        is_a_position = isinstance(value, list) and Place in records_in(self.type)[:1]
        if isinstance(value, dict) and not self.is_list and self.type != Conditions:
            return flow(value)[1:-1] or "{}"
        if isinstance(value, list) and self.is_list and not (is_a_position and _is_position(value)):
            return flow(value)[1:-1] or "[]"
        return "" if value is None else value if isinstance(value, str) else flow(value)

    def value_of(self, text: str) -> Any:
        """What was typed, as data for the file. None if it is blank."""
        if not (text := text.strip()):
            return [] if self.is_list and self.field.required else None
        if text.startswith("$") or text.casefold() in BOOLEANS:
            return text
        if text in ("[]", "{}") or (text[0] in "[{" and not self.is_list):
            return _parsed(text)
        if self.is_list:
            entries = [each for line in text.splitlines() for each in _entries(line)]
            if Place not in records_in(self.type)[:1] and isinstance(entries[0], list):
                entries = entries[0] if not entries[1:] else entries  # It was typed in brackets.
            alone = self.field.setting.one_or_more and not entries[1:]
            return entries[0] if alone and isinstance(entries[0], str) else entries
        if self.type is Place and _is_position(text.split(",")):
            return _parsed(f"[{text}]")
        is_record = attrs.has(self.type) or self.type is Any
        if get_origin(self.type) is dict or (is_record and _BEGINS_WITH_A_KEY.match(text)):
            return _parsed(f"{{{text}}}")
        return _parsed(f"[{text}]") if self.type is Any and "," in text else text


def lines_of(text: PlanText, node: Node) -> list[Line]:
    """For a node that shorthand stands for, they begin with the fields that it comes from."""
    if not node.home:
        fields = (f for f in fields_of(Plan) if not (text.plan.tree and f.key in SHORTHAND))
        return [Line(f.key, (f.key,), f, rare=True) for f in fields if f.key not in _NOT_IN_FORMS]
    behind = fields_behind(node, text.plan) if node.derived else []
    lines = [line for path in behind for line in _of_field(text, node, path)]
    if node.entry or node.home[0] == CHOOSING or isinstance(node.doc.value, list):
        return lines
    own = own_lines(text, node.doc.data(), node.kind, node.parent)
    if lines:  # What it has already is the fields' doing.
        free = {key for key in _OF_ANY_NODE if not node.doc.get(key)} - {
            each.label for each in lines
        }
        own = (line for line in own if line.label in free)
    return lines + [
        evolve(each, path=(*node.home, *each.path), rare=each.rare or bool(lines)) for each in own
    ]


def own_lines(
    text: PlanText, data: Mapping[str, Any], kind: NodeType | None, parent: Node | None
) -> Iterator[Line]:
    """Those of a node as it is written, with paths from the node."""
    doc = locate(data)
    if doc.get("squad"):
        fields = fields_of(Recruitment)[: 1 if doc.at("squad").get("muster") else None]
        yield from _lines(fields, ("squad",), usual=("units", "when"))
    elif kind and kind.settings:
        within = ("with",) if doc.get("use") else ()
        yield from _lines(fields_of(kind.settings), within, kind.keys[:4] if within else [kind.key])
    elif takes := locate(text.plan.trees.get(str(doc.at("use").value))).at("takes").value:
        for name, default in takes.items():
            about = Setting(f"A parameter of the subtree. By default, {flow(default.data())}.")
            yield Line(name, ("with", name), Field(name, name, Any, None, about, False))
    hands_down = not kind and any(map(doc.get, (*BRANCHES, "squad", "use")))
    keys = [*_OF_ANY_NODE, *STYLE * hands_down]
    own = {fold(key) for key in (kind.keys if kind and kind.key and not doc.get("use") else ())}
    for key in (key for key in keys if fold(key) not in own):
        if key != "weight" or (parent and parent.branch == "random"):
            label = f"node's {key}" if doc.get("squad") and key in _OF_ANY_NODE else key
            label = f"node's {key}" if kind and key in kind.keys else label
            yield Line(label, (key,), _NODE_FIELDS[key], rare=label != "when")


def filled_in(text: PlanText, line: Line, typed: str) -> PlanText:
    if (value := line.value_of(typed)) is not None:
        return text.set(line.path, value)
    text = text.clear(line.path)
    around = line.path[:-1]
    return text.remove(around) if around[-1:] == ("with",) and not text.value(around) else text


def _lines(fields: Iterable[Field], within: FieldPath, usual: Iterable[str]) -> Iterator[Line]:
    for field in sorted(fields, key=lambda field: not field.required):
        yield Line(
            field.key, (*within, field.key), field, not (field.required or field.key in usual)
        )


def _of_field(text: PlanText, node: Node, path: FieldPath) -> Iterator[Line]:
    """A record gets a line for each of its own fields."""
    kind: Any = Plan
    for step in path:
        if isinstance(step, int):
            kind = get_args(kind)[0]
        else:
            field = next(field for field in fields_of(kind) if field.key == step)
            kind = optional_of(field.type) or field.type
    home, label = home_of_field(text.plan, node.variants, path), ".".join(map(str, path))
    is_entry = isinstance(path[-1], int)
    if attrs.has(kind) and (is_entry or isinstance(text.value(home), dict)):
        fields = [field for field in fields_of(kind) if field.key not in _NOT_IN_FORMS]
        for line in _lines(fields, home, ("units", "when")):
            yield line if is_entry else evolve(line, label=f"{label}.{line.label}")
    else:
        yield Line(label, home, field)


def _entries(line: str) -> list[Any]:
    line = line.strip().removeprefix("- ")
    found: list[Any] = _parsed(f"[{{{line}}}]" if _BEGINS_WITH_A_KEY.match(line) else f"[{line}]")
    return found


def _parsed(text: str) -> Any:
    return parse_yaml(text.encode(errors="replace"), "")[0].data()


def _is_position(values: list[Any]) -> bool:
    with suppress(TypeError, ValueError):
        return len([*map(float, values)]) == 2
    return False
