"""Reading plans: from files and folders, from plain data, and the shipped ones."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any, cast

from attrs import evolve

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.files import shipped
from rtsai.core.located import (
    DocumentError,
    Located,
    Problem,
    SourceLocation,
    collecting,
    fold,
    locate,
)
from rtsai.core.reader import Names, read
from rtsai.core.saves import digest
from rtsai.core.scalars import BOOLEANS
from rtsai.core.settings import fields_of, plain
from rtsai.core.yamlfiles import document_files, read_yaml
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.rules import BUILT, UNITS
from rtsai.skirmish.host.tags import ids_and_tags
from rtsai.skirmish.plan.extending import JOINT, MOST_BASES, Extender, Part, parts_of, stacked
from rtsai.skirmish.plan.fields import COLLECTION, FIXED, MOST_VARIANTS, Plan
from rtsai.skirmish.plan.layers import Layer, additions, check_changes, is_layer, laid_over
from rtsai.skirmish.plan.squads import ANY
from rtsai.skirmish.plan.variables import VariableNames

_WITHOUT_WAVES = {"every": 3600, "growth": 0}
"""What a plan with `waves: false` may leave out."""


def load_plans(
    *paths: str | PathLike[str],
    catalogue: Catalogue | None = None,
    bases: Iterable[Plan | Layer] | None = None,
) -> list[Plan | Layer]:
    """The plans and layers in these files and folders, or a `DocumentError` with all their faults.

    With a `catalogue`, their names are checked in the same pass. `extends` names another of these
    plans or else one of `bases`, which are the shipped plans by default.
    """
    problems: list[Problem] = []
    documents: list[Located] = []
    for path in map(Path, paths):
        before = len(documents), len(problems)
        with collecting(problems):
            for file in document_files(path):
                with collecting(problems):
                    documents += (plan for root in read_yaml(file) for plan in _plans_in(root))
        if (len(documents), len(problems)) == before:
            problems.append(Problem(SourceLocation(str(path)), (), "holds no plan"))
    plans = []
    with collecting(problems):
        plans = read_plans(documents, names_in(catalogue), bases)
    if problems:
        raise DocumentError(problems)
    return plans


def shipped_plans(folder: str = "") -> list[Plan]:
    """The plans that come with the library: the sandbox's, or those in an engine's folder."""
    return whole_plans(shipped_library(folder))


@cache
def shipped_library(folder: str = "") -> tuple[Plan | Layer, ...]:
    """Those plans, and the layers that come with them."""
    return tuple(load_plans(shipped(folder), bases=()))


def whole_plans(library: Iterable[Plan | Layer]) -> list[Plan]:
    return [plan for plan in library if isinstance(plan, Plan)]


def plan_from(data: object, source: str = "") -> Plan:
    """One plan from plain data. `source` is what messages call it."""
    [plan] = read_plans([locate(data, source)], names_in(None), None)
    if isinstance(plan, Layer):
        raise DocumentError([plan.origin.problem(("layer",), "read a layer with layer_from()")])
    return plan


def layer_from(data: Mapping[str, object], source: str = "") -> Layer:
    """One layer from plain data, which need not say `layer: true`."""
    [layer] = read_plans([locate({**data, "layer": True}, source)], names_in(None), None)
    return cast(Layer, layer)


def combine(name: str, library: Mapping[str, Plan | Layer]) -> Plan:
    """The plan that a name such as `hard+hasty` stands for, or an `RtsaiError`."""
    ids = parts_of(name, library)
    if len(ids) > MOST_BASES:
        raise RtsaiError(f"a name may join at most {MOST_BASES} plans and layers")
    for index, id in enumerate(ids):
        if id not in library:
            raise RtsaiError(unknown("layer" if index else "plan", id, library))
    return laid_together(name, [library[id] for id in ids])


def laid_together(id: str, parts: Sequence[Plan | Layer]) -> Plan:
    """A new plan: the first of the parts, with each of the others laid over it in turn."""
    if isinstance(first := parts[0], Layer):
        advice = f"name a plan before it, as in hard{JOINT}{first.id}"
        raise RtsaiError(f"{first.id!r} is a layer, not a whole plan; {advice}")
    named = evolve(first.origin.at("id"), value=id)
    document = stacked(map(_part, parts)).with_key("id", named)
    return read_plan(evolve(document, place=first.origin.place), names_in(None))


def _part(known: Plan | Layer) -> Part:
    return known if isinstance(known, Layer) else document_of(known)


def document_of(plan: Plan) -> Located:
    """A plan as it would be written, each value at the place that it came from."""
    return locate(plain(plan), plan.origin)


def digest_of(plan: Plan) -> str:
    """What a save knows a plan by. The order of `gather` matters, unlike that of other keys."""
    return digest([plan, list(plan.gather)])


def names_in(catalogue: Catalogue | None) -> Names:
    names: Names = {"variable": VariableNames(catalogue)}
    if catalogue is None:
        return names
    return {
        **names,
        "item": catalogue.items,
        "ability": list({each.id: 0 for kind in catalogue.types for each in kind.abilities}),
        "type": ids_and_tags(catalogue),
        "unit": ids_and_tags(catalogue, *UNITS),
        "member": tuple(dict.fromkeys([*ids_and_tags(catalogue, *UNITS), ANY])),
        "building": ids_and_tags(catalogue, *BUILT),
    }


def read_plans(
    documents: Sequence[Located], names: Names, bases: Iterable[Plan | Layer] | None
) -> list[Plan | Layer]:
    problems: list[Problem] = []
    plans: list[Plan | Layer] = []
    by_id: dict[str, Located] = {}
    for document in documents:
        id = document.at("id").value
        if isinstance(id, str) and by_id.setdefault(id.strip(), document) is not document:
            cause = f"duplicate plan id {id!r}; it is also at {by_id[id.strip()].place_of('id')}"
            problems.append(document.problem(("id",), cause))

    @cache
    def known() -> dict[str, Callable[[], Part]]:
        return {b.id: partial(_part, b) for b in (shipped_library() if bases is None else bases)}

    extender = Extender(by_id, known)
    for document in documents:
        with collecting(problems):
            if is_layer(document):
                check_changes(document, names)
            found = extender.resolve(document)
            plans.append(found if isinstance(found, Layer) else read_plan(found, names))
    if problems:
        raise DocumentError(problems)
    return plans


def read_plan(document: Located, names: Names) -> Plan:
    """One whole plan, with its variants checked and their changes normalised."""
    problems: list[Problem] = []
    plan, normal = None, {}
    if BOOLEANS.get(str(document.at("waves").value).strip().casefold()) is False:
        document = locate(_WITHOUT_WAVES, Located(None, document.place)).overlaid(document)
    with collecting(problems):
        plan = read(Plan, document, names)
    for field in ("stances", "openings"):
        entries = document.at(field).value
        for index in range(min(len(entries), MOST_VARIANTS) if isinstance(entries, list) else 0):
            with collecting(problems):
                normal[field, index] = _normalised(document, (field, index), names)
    if problems or plan is None:
        raise DocumentError(problems)
    plan = evolve(
        plan,
        stances=tuple(evolve(s, **normal["stances", i]) for i, s in enumerate(plan.stances)),
        openings=tuple(evolve(o, **normal["openings", i]) for i, o in enumerate(plan.openings)),
    )
    if any(variant.scale or variant.add or variant.layer for _, variant in plan.variants()):
        variants_of(plan)  # Changes that are sound apart may be at fault together.
    return plan


def variants_of(plan: Plan) -> dict[str, Plan]:
    """The plan as each stance and opening leaves it, by name; and itself, under no name.

    A stance that is a layer is there once more for each opening, as `opening+stance`.
    """
    paths = {variant.name: [path] for path, variant in plan.variants()}
    for opening, stance in product(plan.openings, (s for s in plan.stances if s.layer)):
        both = paths[opening.name] + paths[stance.name]
        paths.setdefault(opening.name + JOINT + stance.name, both)
    document = document_of(plan) if paths else plan.origin
    return {"": plan} | {name: _variant(document, each) for name, each in paths.items()}


def _variant(document: Located, paths: Sequence[tuple[str, int]]) -> Plan:
    changed = document.without("stances", "openings")
    for path in paths:
        variant, changes = document.at(*path), _set_by(document, path)
        for key in ("scale", "add"):
            changes = changes.with_key(key, variant.at(key))
        changed = laid_over(changed, changes, path)
    return read(Plan, changed, path=(*paths[-1], "set"))


def _set_by(document: Located, path: tuple[str, int]) -> Located:
    changes = document.at(*path, "set")
    return changes if isinstance(changes.value, dict) else Located({}, document.place)


def _normalised(document: Located, path: tuple[str, int], names: Names) -> dict[str, Any]:
    """A variant's `set` and `add`, checked and in the spelling in which a plan is stored."""
    variant, changes = document.at(*path), _set_by(document, path)
    fixed = [
        (*path, part, key)
        for part in ("set", "scale", "add")
        if isinstance(written := variant.at(part).value, dict)
        for key in written
        if fold(key.partition(".")[0]) in map(fold, FIXED)
    ]
    if fixed:
        cause = "a stance or an opening cannot change this"
        raise DocumentError(document.problem(at, cause) for at in fixed)
    whole = document.without("stances", "openings").overlaid(changes)
    plan = read(Plan, whole, names, (*path, "set"))
    fields = (field for field in fields_of(Plan) if changes.get(field.key))
    return {
        "changes": {field.key: plain(getattr(plan, field.name)) for field in fields},
        "add": additions(variant, names, path),
    }


def _plans_in(root: Located) -> list[Located]:
    if collection := root.get(COLLECTION):
        others = [key for key in root.without(COLLECTION).value if key != "$schema"]
        if not isinstance(collection.value, list) or any(map(_is_a_mod_key, others)):
            cause = "must be a list of plans; a file with `add`, `patch` or `hooks` is a mod"
            raise DocumentError([root.problem((COLLECTION,), cause)])
        root = collection
    return root.value if isinstance(root.value, list) else [root]


def _is_a_mod_key(key: str) -> bool:
    """Other keys beside the collection are left alone, since designers keep anchors in them."""
    return fold(key) in ("hooks", "difficulty")
