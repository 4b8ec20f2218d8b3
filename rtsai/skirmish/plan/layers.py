"""Layers: changes that can be laid over any plan. They replace fields, scale them and add to them.

A layer is applied to a document and not to a `Plan`, so that each value keeps its place.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, get_origin

import attrs

from rtsai.core.located import DocumentError, Edit, FieldPath, Located, Problem, collecting, fold
from rtsai.core.reader import Names, read
from rtsai.core.settings import Field, Setting, fields_of, plain
from rtsai.skirmish.plan.fields import SHORTHAND, Plan
from rtsai.skirmish.plan.scaling import check_factor, check_path, scaled
from rtsai.skirmish.tree.subtrees import Subtrees

VARIANTS = ("openings", "stances")
_EDITS = ("scale", "add")

Change = Callable[[Located], Located | None]
"""Gives a mapping of fields as it changes them, or None if it finds nothing to change."""


@attrs.frozen
class Layer:
    """Changes to whichever plan it is laid over, as in `hard+hasty`. It cannot be played alone."""

    id: str
    steps: tuple[Located, ...] = attrs.field(repr=False)
    """The changes of the layers that it extends, and then its own."""
    origin: Located = attrs.field(eq=False, repr=False)

    def over(self, document: Located) -> Located:
        for step in self.steps:
            document = laid_over(document, step)
        return document


def is_layer(document: Located) -> bool:
    """A document that has nothing but subtrees is one too."""
    marked = document.at("layer")
    if document.get("trees") and not document.without("id", "name", "trees", "$schema").value:
        return True
    return marked.value is not None and read(bool, marked, path=("layer",))


def check_changes(changes: Located, names: Names, path: FieldPath = ()) -> None:
    """Raise a `DocumentError` for all that is wrong in some changes, whatever they are laid on."""
    problems: list[Problem] = []
    with collecting(problems):
        if read(any_fields(), changes, names, path).id is None:
            problems.append(changes.problem(("id",), "is missing. A layer is named by its id"))
    with collecting(problems):
        _factors(changes, path)
    with collecting(problems):
        additions(changes, names, path)
    Subtrees.of(changes).unused(problems)
    if problems:
        raise DocumentError(problems)


def laid_over(document: Located, changes: Located, path: FieldPath = ()) -> Located:
    """The document with fields replaced, then scaled, then added to. `path` leads to `changes`."""
    if changes.at("tree").value is not None and not path:
        document = document.without(*SHORTHAND)
    if isinstance(trees := document.at("trees").value, dict) and changes.at("trees").value:
        changes = changes.with_key("trees", Located(trees).overlaid(changes.at("trees")))
    document = document.overlaid(changes.without(*_EDITS))
    for key, factor in _factors(changes, path).items():
        steps, place = key.split("."), changes.place_of("scale", key)
        new = _throughout(document, partial(scaled, path=steps, factor=factor, place=place))
        edit = Edit(
            place, steps[0], f"{key} scaled by {factor:g}" if new else key, idle=new is None
        )
        document = attrs.evolve(new or document, edits=(*document.edits, edit))
    for key in additions(changes, {}, path):
        extra = changes.at("add", key)
        document = (
            _throughout(document, partial(_added, field=_GROWING[key], extra=extra)) or document
        )
        edit = Edit(extra.place_of(), key, "added to")
        document = attrs.evolve(document, edits=(*document.edits, edit))
    return document


def additions(changes: Located, names: Names, path: FieldPath = ()) -> dict[str, Any]:
    """What `add` holds, as checked plain data."""
    extra, path = changes.at("add"), (*path, "add")
    if extra.value is None:
        return {}
    record = read(any_fields(), extra, names, path)
    given = [f for f in fields_of(Plan) if getattr(record, f.name) is not None]
    cause = "nothing can be added to this; to replace it, write it outside `add`"
    if refused := [f.key for f in given if f.key not in _GROWING]:
        raise DocumentError(Problem(extra.place_of(key), (*path, key), cause) for key in refused)
    return {field.key: plain(getattr(record, field.name)) for field in given}


def _factors(changes: Located, path: FieldPath) -> dict[str, float]:
    if changes.at("scale").value is None:
        return {}
    written = Located({"scale": changes.at("scale")}, changes.place)
    factors: dict[str, float] = read(any_fields(), written, path=path).scale
    problems = []
    for key in factors:
        try:
            check_path(Plan, key.split("."))
            check_factor(changes.at("scale", key).value)
        except ValueError as error:
            place = changes.place_of("scale", key)
            problems.append(Problem(place, (*path, "scale", key), str(error)))
    if problems:
        raise DocumentError(problems)
    return factors


def _throughout(document: Located, change: Change) -> Located | None:
    """Change a plan's field, and the same field in each variant that sets it."""
    result = change(document)
    for kind in VARIANTS:
        variants = (result or document).at(kind)
        if isinstance(variants.value, list):
            each = [_in_variant(variant, change) for variant in variants.value]
            if any(each):
                merged = [new or old for new, old in zip(each, variants.value, strict=True)]
                result = (result or document).with_key(kind, attrs.evolve(variants, value=merged))
    return result


def _in_variant(variant: Located, change: Change) -> Located | None:
    old = variant.at("set")
    new = change(old) if isinstance(old.value, dict) else None
    # A field that the variant does not set comes from the plan, and has been changed there.
    if new is None or set(map(fold, new.value)) != set(map(fold, old.value)):
        return None
    return variant.with_key("set", new)


def _added(fields: Located, field: Field, extra: Located) -> Located:
    old = fields.at(field.key)
    if isinstance(extra.value, dict) and get_origin(field.type) is dict:
        new = old.overlaid(extra).value if isinstance(old.value, dict) else extra.value
    else:
        new = [*_entries(old, field), *_entries(extra, field)]
    return fields.with_key(field.key, attrs.evolve(extra if old.value is None else old, value=new))


def _entries(value: Located, field: Field) -> list[Located]:
    if isinstance(value.value, list):
        return value.value
    if field.setting.or_all and value.value is not None:
        spelled_out = getattr(read(any_fields(), Located({field.key: value})), field.name)
        return [Located(choice, value.place) for choice in spelled_out]
    return [value] if field.setting.one_or_more and value.value is not None else []


_GROWING = {
    field.key: field
    for field in fields_of(Plan)
    if get_origin(field.type) in (tuple, dict) and field.key not in (*_EDITS, "gather")
}
"""The lists and mappings that can be added to. The shares of `gather` make a whole already."""


@cache
def any_fields() -> Any:
    """A record like `Plan` in which every field may be left out."""
    fields = {
        field.name: attrs.field(default=None, type=field.type, metadata={Setting: field.setting})
        for field in fields_of(Plan)
    }
    return attrs.make_class("Changes", fields)
