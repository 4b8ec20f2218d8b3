"""Openings and stances as overlays: the plan as each of them leaves it.

Only what a variant changes is read again, so a large plan may have many.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve

from rtsai.core.located import DocumentError, Faults, FieldPath, Located, fold, locate
from rtsai.core.reader import Names, read
from rtsai.core.settings import Field, fields_of, plain
from rtsai.skirmish.plan.fields import FIXED, Plan
from rtsai.skirmish.plan.layers import additions, any_fields, laid_over
from rtsai.skirmish.plan.parts import Stance
from rtsai.skirmish.tree.variants import JOINT

Placed = tuple[tuple[str, int], Stance]
"""A variant, after its path in the document."""


class VariedPlans(Mapping[str, Plan]):
    """The plan as each stance and opening leaves it, by name; and itself, under no name.

    A stance that is a layer is there once more for each opening, as `opening+stance`.
    """

    def __init__(self, plan: Plan) -> None:
        self._plans = {"": plan}
        self._parts: dict[str, list[Placed]] = {v.name: [(at, v)] for at, v in plan.variants()}
        self.simple = ["", *self._parts]
        """The names of all but those combinations."""
        for stance in (stance for stance in plan.stances if stance.layer):
            for opening in plan.openings:
                both = self._parts[opening.name] + self._parts[stance.name]
                self._parts.setdefault(opening.name + JOINT + stance.name, both)
        self._written: dict[str, Located] = {}

    def __getitem__(self, name: str) -> Plan:
        if name not in self._plans:
            self._plans[name] = self._laid(self._parts[name])
        return self._plans[name]

    def __iter__(self) -> Iterator[str]:
        return iter(["", *self._parts])

    def __len__(self) -> int:
        return 1 + len(self._parts)

    def check(self) -> None:
        """Changes that are sound apart may be at fault together. Scaled squads never are."""
        for name, parts in self._parts.items():
            first, last = parts[0][1], parts[-1][1]
            risky = {_field_of(key) for key in last.scale} - {"squads"} | set(map(fold, last.add))
            if first is last or risky.intersection(fold(f.key) for f in changed_by(first)):
                self[name]

    def _laid(self, variants: Sequence[Placed]) -> Plan:
        plan, fields = self._plans[""], [f for _, each in variants for f in changed_by(each)]
        within = (*variants[-1][0], "set")
        said = (f.key for f in fields if plan.says(f))
        document = Located({key: self._field(key) for key in said})
        for path, _ in variants:
            variant = self._field(path[0]).at(path[1])
            changes = _set_by(variant).with_key("scale", variant.at("scale"))
            document = laid_over(document, changes.with_key("add", variant.at("add")), path)
        values = _values(self._with_known_squads(document), fields, {}, within)
        origin = plan.origin.without(*(field.key for field in fields)).overlaid(document)
        origin = evolve(origin, place=plan.origin.place)
        changed = evolve(plan, **values, openings=(), stances=(), origin=origin)
        _refuse(changed.problems(), origin, within)
        return changed

    def _field(self, key: str) -> Located:
        if key not in self._written:
            plan, name = self._plans[""], next(f.name for f in fields_of(Plan) if f.key == key)
            self._written[key] = locate(plain(getattr(plan, name)), plan.origin.at(key))
        return self._written[key]

    def _with_known_squads(self, document: Located) -> Located:
        """Those that are as the plan has them need not be read again."""
        if not isinstance((squads := document.at("squads")).value, list):
            return document
        pairs = zip(self._field("squads").value, self._plans[""].squads, strict=True)
        known = {id(entry): Located(squad) for entry, squad in pairs}
        entries = [known.get(id(entry), entry) for entry in squads.value]
        return document.with_key("squads", evolve(squads, value=entries))


def document_of(plan: Plan) -> Located:
    """A plan as it would be written, each value at the place that it came from."""
    return locate(plan.document(), plan.origin)


def changed_by(variant: Stance) -> list[Field]:
    keys = {_field_of(key) for key in (*variant.changes, *variant.scale, *variant.add)}
    if "squads" in map(_field_of, variant.scale):  # The squads in trees are scaled too.
        keys |= {"tree", "trees"}
    return [field for field in fields_of(Plan) if fold(field.key) in keys]


def normalised(variant: Located, path: FieldPath, names: Names) -> dict[str, Any]:
    """A variant's `set` and `add`, checked and in the spelling in which a plan is stored."""
    fixed: Faults = (
        ((part, key), "a stance or an opening cannot change this")
        for part in ("set", "scale", "add")
        if isinstance(written := variant.at(part).value, dict)
        for key in written
        if _field_of(key) in map(fold, FIXED)
    )
    _refuse(fixed, variant, path)
    changes = _set_by(variant)
    fields = [field for field in fields_of(Plan) if changes.get(field.key)]
    values = _values(changes, fields, names, (*path, "set"))
    return {
        "changes": {field.key: plain(values[field.name]) for field in fields},
        "add": additions(variant, names, path),
    }


def _field_of(path: str) -> str:
    return fold(path.partition(".")[0])


def _set_by(variant: Located) -> Located:
    changes = variant.at("set")
    return changes if isinstance(changes.value, dict) else Located({}, variant.place)


def _values(
    document: Located, fields: Sequence[Field], names: Names, path: FieldPath
) -> dict[str, Any]:
    """A field with no value goes back to its default."""
    record = read(any_fields(), document, names, path)
    blank = [field for field in fields if getattr(record, field.name) is None]
    needed = (field.key for field in blank if field.required and document.get(field.key))
    _refuse((((key,), "has no value") for key in needed), document, path)
    values = {field.name: getattr(record, field.name) for field in fields if field not in blank}
    return values | {field.name: field.default for field in blank if not field.required}


def _refuse(faults: Faults, document: Located, path: FieldPath) -> None:
    if problems := [evolve(document.problem(at, cause), path=(*path, *at)) for at, cause in faults]:
        raise DocumentError(problems)
