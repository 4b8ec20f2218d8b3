"""A plan's subtrees and the stock ones, and filling in their parameters, written `$NAME`."""

import re
from collections.abc import Iterator, Mapping

from attrs import Factory, define, evolve

from rtsai.core.errors import unknown
from rtsai.core.located import (
    MAX_DEPTH,
    TOO_DEEP,
    DocumentError,
    FieldPath,
    Located,
    Problem,
    collecting,
    fold,
    locate,
)
from rtsai.core.reader import read
from rtsai.core.scalars import BOOLEANS
from rtsai.core.settings import fields_of, plain
from rtsai.core.yamlfiles import MAX_VALUES
from rtsai.skirmish.tree.document import TreeNode
from rtsai.skirmish.tree.registry import BUILT_IN, NodeType

LONGEST_TEXT = 1000
"""Of a parameter that is used within other text."""
_PARAMETER = re.compile(r"\$([^\W\d]\w*+)(?![.-]\w)")
_STOCK = {fold(name): name for name, kind in BUILT_IN.items() if kind.make is None}


@define
class Subtrees:
    """Those of one plan."""

    own: Mapping[str, Located]
    replacing: Mapping[str, str]
    """By the name of a stock subtree. `attack` replaces `Attack`, unless the plan uses it."""
    used: set[str] = Factory(set)
    values: int = 0
    """How many have been written out."""

    @classmethod
    def of(cls, plan: Located) -> "Subtrees":
        own = trees if isinstance(trees := plan.at("trees").value, dict) else {}
        replacing = {
            stock: name
            for name in own
            if (stock := _STOCK.get(fold(name)))
            if name == stock or name not in uses_in(plan, but=own[name])
        }
        return cls(own, replacing)

    def has(self, name: str) -> bool:
        """Whether `use` means one of the plan's own by this name."""
        return name in self.own and name not in self.replacing.values()

    def body(
        self, name: str | None, stock: NodeType | None, given: Located, path: FieldPath
    ) -> Located:
        """The plan's subtree of that name, or else the stock one, whose settings it may use too."""
        fields = fields_of(stock.settings) if stock and stock.settings else ()
        values = {f.key: locate(None if f.required else plain(f.default)) for f in fields}
        body = stock.body if stock and name is None else self.own[name or ""]
        if name is not None:
            self.used.add(name)
            if (takes := body.at("takes")).value is not None:
                values |= read(dict[str, Located], takes, path=("trees", name, "takes"))
            body = body.without("takes", "about") if isinstance(body.value, dict) else body
        spelled = {fold(key): key for key in values}
        if strays := [key for key in given.value if fold(key) not in spelled]:
            raise DocumentError(
                Problem(given.place_of(key), (*path, key), unknown("parameter", key, values))
                for key in strays
            )
        values |= {spelled[fold(k)]: v for k, v in given.value.items() if v.value is not None}
        body = _filled(body, values)
        return evolve(body, value={"sequence": body}) if isinstance(body.value, list) else body

    @property
    def too_large(self) -> bool:
        return self.values > MAX_VALUES

    def count(self, body: Located, depth: int = 0) -> None:
        """Hold what is written out to the limits of a file, since each use may double it."""
        self.values += 1
        if self.too_large or depth > MAX_DEPTH:
            cause = f"past the limit of {MAX_VALUES:,} values" if self.too_large else TOO_DEEP
            raise DocumentError.at(body.place, f"with the subtrees written out, it is {cause}")
        for child in _children(body):
            self.count(child, depth + 1)

    def unused(self, problems: list[Problem]) -> list[str]:
        """Those that nothing has used are read all the same, unless they need a parameter."""
        names = [name for name in self.own if name not in self.used]
        for name in filter(self.has, names):
            if all(each.value is not None for each in _children(self.own[name].at("takes"))):
                with collecting(problems):
                    read(TreeNode, self.body(name, None, Located({}), ()), path=("trees", name))
        return names


def uses_in(document: Located, but: Located | None = None) -> Iterator[str]:
    """Each name that stands after `use`, anywhere in a document but in one part of it."""
    if isinstance(name := document.at("use").value, str):
        yield name
    for child in _children(document):
        yield from uses_in(child, but) if child is not but else ()


def _children(document: Located) -> list[Located]:
    value = document.value
    return (
        [*value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []
    )


def _filled(body: Located, values: Mapping[str, Located]) -> Located:
    """A value that stands alone may be of any kind, and keeps the place where it was written."""
    if isinstance(body.value, list):
        return evolve(body, value=[_filled(entry, values) for entry in body.value])
    if isinstance(body.value, dict):
        switch = _switch(body.at("enabled").text, values)
        if switch and not switch.value:  # What it says is not read, since it may lack a value.
            return Located({"enabled": switch, "each": Located([])}, body.place)
        entries = (body.without("enabled") if switch else body).value.items()
        filled = {_in_text(key, each, values): _filled(each, values) for key, each in entries}
        return evolve(body, value=filled | {"enabled": switch} if switch else filled)
    if not (isinstance(body.value, str) and "$" in body.value):
        return body
    if body.value.startswith("$") and body.value[1:] in values:
        return values[body.value[1:]]
    return evolve(body, value=_in_text(body.value, body, values), typed="")


def _switch(enabled: str, values: Mapping[str, Located]) -> Located | None:
    """For `$NAME` or `not $NAME`: a parameter is on unless it is false, 0, empty or left out."""
    before, sign, name = enabled.rpartition("$")
    if not sign or name not in values or before.strip() not in ("", "not"):
        return None
    on = bool(value := values[name].value)
    if isinstance(value, str):
        on = BOOLEANS.get(value.casefold(), value.strip("0.:%") != "")
    return evolve(values[name], value=on != bool(before.strip()))


def _in_text(text: str, at: Located, values: Mapping[str, Located]) -> str:
    def spelled(found: re.Match[str]) -> str:
        if found[1] not in values:
            return found[0]  # It is a variable.
        value = values[found[1]].value
        if value is None:
            raise DocumentError.at(at.place, f"{found[0]} has no value; give it one under `with`")
        if not isinstance(value, str | int | float) or len(str(value)) > LONGEST_TEXT:
            cause = f"it must be one value, of {LONGEST_TEXT} letters at most"
            raise DocumentError.at(at.place, f"{found[0]} is used within text, so {cause}")
        return str(value)

    return _PARAMETER.sub(spelled, text)
