"""Openings and stances as overlays: the plan as each of them leaves it.

Only the fields that a variant changes are read again, so a large plan may have many.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve

from rtsai.core.lazy import lazy
from rtsai.core.located import DocumentError, Located, fold, locate
from rtsai.core.reader import Names, read
from rtsai.core.settings import Field, fields_of, plain
from rtsai.skirmish.plan.fields import FIXED, Plan
from rtsai.skirmish.plan.layers import additions, any_fields, laid_over
from rtsai.skirmish.plan.parts import Stance
from rtsai.skirmish.tree.variants import JOINT

Path = tuple[str, int]


class variants_of(Mapping[str, Plan]):
    """The plan as each stance and opening leaves it, by name; and itself, under no name.

    A stance that is a layer is there once more for each opening, as `opening+stance`.
    """

    def __init__(self, plan: Plan) -> None:
        self._plans, self._parts = (
            {"": plan},
            {each.name: [(at, each)] for at, each in plan.variants()},
        )
        self.simple = ["", *self._parts]
        """The names of all but those combinations."""
        for stance in (stance for stance in plan.stances if stance.layer):
            for opening in plan.openings:
                both = self._parts[opening.name] + self._parts[stance.name]
                self._parts.setdefault(opening.name + JOINT + stance.name, both)

    def __getitem__(self, name: str) -> Plan:
        if name not in self._plans:
            self._plans[name] = self.laid(self._parts[name])
        return self._plans[name]

    def __iter__(self) -> Iterator[str]:
        return iter(["", *self._parts])

    def __len__(self) -> int:
        return 1 + len(self._parts)

    def laid(self, variants: Sequence[tuple[Path, Stance]]) -> Plan:
        plan, fields = self._plans[""], [f for _, each in variants for f in changed_by(each)]
        document = Located({f.key: at for f in fields if (at := self._document.get(f.key))})
        for path, _ in variants:
            variant = self._document.at(*path)
            changes = _set_by(variant).with_key("scale", variant.at("scale"))
            document = laid_over(document, changes.with_key("add", variant.at("add")), path)
        within = (*variants[-1][0], "set")
        origin = plan.origin.without(*(field.key for field in fields)).overlaid(document)
        changed = evolve(
            plan,
            **_values(document, fields, {}, within),
            openings=(),
            stances=(),
            origin=evolve(origin, place=plan.origin.place),
        )
        if faults := list(changed.problems()):
            raise DocumentError(
                evolve(origin.problem(at, cause), path=(*within, *at)) for at, cause in faults
            )
        return changed

    @lazy
    def _document(self) -> Located:
        return document_of(self._plans[""])


def document_of(plan: Plan) -> Located:
    """A plan as it would be written, each value at the place that it came from."""
    return locate(plan.document(), plan.origin)


def changed_by(variant: Stance) -> list[Field]:
    keys = {fold(key.partition(".")[0]) for key in (*variant.changes, *variant.scale, *variant.add)}
    keys |= {"tree"} if "squads" in keys else set()  # A tree's squads are scaled too.
    return [field for field in fields_of(Plan) if fold(field.key) in keys]


def normalised(variant: Located, path: Path, names: Names) -> dict[str, Any]:
    """A variant's `set` and `add`, checked and in the spelling in which a plan is stored."""
    fixed = [
        (part, key)
        for part in ("set", "scale", "add")
        if isinstance(written := variant.at(part).value, dict)
        for key in written
        if fold(key.partition(".")[0]) in map(fold, FIXED)
    ]
    if fixed:
        cause = "a stance or an opening cannot change this"
        raise DocumentError(evolve(variant.problem(at, cause), path=(*path, *at)) for at in fixed)
    changes = _set_by(variant)
    fields = [field for field in fields_of(Plan) if changes.get(field.key)]
    values = _values(changes, fields, names, (*path, "set"))
    return {
        "changes": {field.key: plain(values[field.name]) for field in fields},
        "add": additions(variant, names, path),
    }


def _set_by(variant: Located) -> Located:
    changes = variant.at("set")
    return changes if isinstance(changes.value, dict) else Located({}, variant.place)


def _values(
    document: Located, fields: Sequence[Field], names: Names, path: tuple[str | int, ...]
) -> dict[str, Any]:
    """A field with no value goes back to its default."""
    record, values = read(any_fields(), document, names, path), {}
    for field in fields:
        if (value := getattr(record, field.name)) is None and field.required:
            if document.get(field.key):
                raise DocumentError(
                    [
                        evolve(
                            document.problem((field.key,), "has no value"), path=(*path, field.key)
                        )
                    ]
                )
        else:
            values[field.name] = field.default if value is None else value
    return values
