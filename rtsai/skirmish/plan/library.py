"""Reading plans: from files and folders, from plain data, and the shipped ones."""

from collections.abc import Iterable, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TypeVar

from attrs import evolve

from rtsai.core.errors import unknown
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
from rtsai.core.settings import fields_of, plain
from rtsai.core.yamlfiles import document_files, read_yaml
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.rules import BUILT, UNITS
from rtsai.skirmish.host.tags import ids_and_tags
from rtsai.skirmish.plan.fields import COLLECTION, FIXED, MOST_VARIANTS, Plan
from rtsai.skirmish.plan.parts import Stance
from rtsai.skirmish.plan.variables import VariableNames

S = TypeVar("S", bound=Stance)

MOST_BASES = 32
"""The longest chain of `extends`."""


def load_plans(
    *paths: str | PathLike[str],
    catalogue: Catalogue | None = None,
    bases: Iterable[Plan] | None = None,
) -> list[Plan]:
    """The plans in these files and folders, or a `DocumentError` with all that is wrong in them.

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
    return list(_shipped(folder))


@cache
def _shipped(folder: str) -> tuple[Plan, ...]:
    return tuple(load_plans(shipped(folder), bases=()))


def plan_from(data: object, source: str = "") -> Plan:
    """One plan from plain data. `source` is what messages call it."""
    return read_plans([locate(data, source)], names_in(None), None)[0]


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
        "type": ids_and_tags(catalogue),
        "unit": ids_and_tags(catalogue, *UNITS),
        "building": ids_and_tags(catalogue, *BUILT),
    }


def read_plans(
    documents: Sequence[Located], names: Names, bases: Iterable[Plan] | None
) -> list[Plan]:
    problems: list[Problem] = []
    plans: list[Plan] = []
    by_id: dict[str, Located] = {}
    for document in documents:
        id = document.at("id").value
        if isinstance(id, str) and by_id.setdefault(id.strip(), document) is not document:
            cause = f"duplicate plan id {id!r}; it is also at {by_id[id.strip()].place_of('id')}"
            problems.append(document.problem(("id",), cause))
    bases = None if bases is None else tuple(bases)
    for document in documents:
        with collecting(problems):
            plans.append(read_plan(_extended([document], by_id, bases), names))
    if problems:
        raise DocumentError(problems)
    return plans


def read_plan(document: Located, names: Names) -> Plan:
    """One whole plan, with its variants checked and their changes normalised."""
    problems: list[Problem] = []
    plan, variants = None, {}
    with collecting(problems):
        plan = read(Plan, document, names)
    for field in ("stances", "openings"):
        entries = document.at(field).value
        for index in range(min(len(entries), MOST_VARIANTS) if isinstance(entries, list) else 0):
            with collecting(problems):
                variants[field, index] = _variant(document, (field, index), names)
    if problems or plan is None:
        raise DocumentError(problems)
    return evolve(
        plan,
        stances=tuple(_normalised(s, variants["stances", i]) for i, s in enumerate(plan.stances)),
        openings=tuple(
            _normalised(o, variants["openings", i]) for i, o in enumerate(plan.openings)
        ),
    )


def variants_of(plan: Plan) -> dict[str, Plan]:
    """The plan as each stance and opening leaves it, by name; and itself, under no name."""
    variants = list(plan.variants())
    document = document_of(plan) if variants else plan.origin
    return {"": plan} | {variant.name: _variant(document, path, {}) for path, variant in variants}


def _variant(document: Located, path: tuple[str, int], names: Names) -> Plan:
    plain_plan, changes = document.without("stances").without("openings"), document.at(*path, "set")
    if isinstance(changes.value, dict):
        if fixed := [key for key in FIXED if changes.get(key)]:
            cause = "a stance or an opening cannot change this"
            raise DocumentError(document.problem((*path, "set", key), cause) for key in fixed)
        plain_plan = plain_plan.overlaid(changes)
    return read(Plan, plain_plan, names, (*path, "set"))


def _normalised(variant: S, plan: Plan) -> S:
    changed = set(map(fold, variant.changes))
    fields = (field for field in fields_of(Plan) if fold(field.key) in changed)
    return evolve(variant, changes={f.key: plain(getattr(plan, f.name)) for f in fields})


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


def _extended(
    chain: list[Located], by_id: dict[str, Located], bases: Sequence[Plan] | None
) -> Located:
    """The last document of the chain, laid over the plan that it extends."""
    document = chain[-1]
    id = document.at("extends").value
    if not isinstance(id, str):
        return document
    base = by_id.get(id)
    if base is None or base is document:
        known = {plan.id: plan for plan in (shipped_plans() if bases is None else bases)}
        if id not in known:
            others = {key: other for key, other in by_id.items() if other is not document}
            cause = unknown("plan", id, others | known)
            raise DocumentError([document.problem(("extends",), cause)])
        base = document_of(known[id])
    elif any(base is link for link in chain) or len(chain) > MOST_BASES:
        cause = f"plans extend each other in a circle, or past the limit of {MOST_BASES}"
        raise DocumentError([document.problem(("extends",), cause)])
    else:
        base = _extended([*chain, base], by_id, bases)
    name = Located({"name": evolve(base.at("name"), inherited=True)})
    base = base.overlaid(name) if base.get("name") else base
    return base.without("id").overlaid(document.without("extends"))
