"""Reading plans: from files and folders, from plain data, and the shipped ones."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import cast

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
from rtsai.core.yamlfiles import TextFile, document_files, read_yaml
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.plan.extending import JOINT, MOST_BASES, Extender, Part, parts_of, stacked
from rtsai.skirmish.plan.fields import COLLECTION, MOST_VARIANTS, QUIET, WITHOUT_WAVES, Plan
from rtsai.skirmish.plan.layers import Layer, check_changes, is_layer
from rtsai.skirmish.plan.names import names_in
from rtsai.skirmish.plan.variants import VariedPlans, document_of, normalised
from rtsai.skirmish.tree.registry import NodeTypes
from rtsai.skirmish.tree.resolving import Resolver
from rtsai.skirmish.tree.scope import Scope
from rtsai.skirmish.tree.subtrees import uses_in

AUTO = "auto.yaml"
"""The plan that comes with every engine."""


def load_plans(
    *paths: str | PathLike[str] | TextFile,
    catalogue: Catalogue | None = None,
    bases: Iterable[Plan | Layer] | None = None,
    nodes: NodeTypes | None = None,
) -> list[Plan | Layer]:
    """The plans and layers in these files and folders, or a `DocumentError` with all their faults.

    With a `catalogue`, their names are checked in the same pass, and with the game's `nodes`, those
    of nodes. `extends` names another of these plans or else one of `bases`, which are the shipped
    plans by default.
    """
    problems: list[Problem] = []
    documents: list[Located] = []
    for path in paths:
        before = len(documents), len(problems)
        with collecting(problems):
            for file in [path] if isinstance(path, TextFile) else document_files(Path(path)):
                with collecting(problems):
                    documents += (plan for root in read_yaml(file) for plan in _plans_in(root))
        # Texts are like the files of one folder, of which some may be empty.
        is_enough = isinstance(path, TextFile) and (documents or problems or path is not paths[-1])
        if (len(documents), len(problems)) == before and not is_enough:
            problems.append(Problem(SourceLocation(str(path)), (), "holds no plan"))
    plans = []
    with collecting(problems):
        plans = read_plans(documents, names_in(catalogue), bases, nodes)
    if problems:
        raise DocumentError(problems)
    return plans


def shipped_plans(folder: str = "") -> list[Plan]:
    """The plans that come with the library: the sandbox's, or those in an engine's folder."""
    return whole_plans(shipped_library(folder))


@cache
def shipped_library(folder: str = "") -> tuple[Plan | Layer, ...]:
    """Those plans, and the layers that come with them."""
    return tuple(load_plans(shipped(folder), *[shipped(AUTO)] * bool(folder), bases=()))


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


def digest_of(plan: Plan) -> str:
    """What a save knows a plan by. The order of `gather` matters, unlike that of other keys."""
    # Saves know `rebuild: false` as no field at all, and no saved state depends on it.
    return digest([evolve(plan, rebuild=plan.rebuild or None), list(plan.gather)])


def read_plans(
    documents: Sequence[Located],
    names: Names,
    bases: Iterable[Plan | Layer] | None,
    nodes: NodeTypes | None = None,
) -> list[Plan | Layer]:
    problems: list[Problem] = []
    plans: list[Plan | Layer] = []
    by_id: dict[str, Located] = {}
    documents, bases = list(map(_named, documents)), bases if bases is None else list(bases)
    for document in documents:
        id = document.at("id").value
        if isinstance(id, str) and by_id.setdefault(id.strip(), document) is not document:
            cause = f"duplicate plan id {id!r}; it is also at {by_id[id.strip()].place_of('id')}"
            problems.append(document.problem(("id",), cause))

    @cache
    def known() -> dict[str, Callable[[], Part]]:
        return {b.id: partial(_part, b) for b in (shipped_library() if bases is None else bases)}

    extender = Extender(by_id, known)
    parts: list[Part] = []
    for document in documents:
        with collecting(problems):
            if is_layer(document):
                check_changes(document, names)
            parts.append(extender.resolve(document))
    shared = _shared_subtrees([*(bases or ()), *parts])
    for part in parts:
        with collecting(problems):
            if isinstance(part, Layer):
                steps = (_with_subtrees(step, shared) for step in part.steps)
                plans.append(part if _is_only_subtrees(part) else evolve(part, steps=tuple(steps)))
            else:
                plans.append(read_plan(_with_subtrees(part, shared), names, nodes))
    if problems:
        raise DocumentError(problems)
    return plans


def read_plan(document: Located, names: Names, nodes: NodeTypes | None = None) -> Plan:
    """One whole plan, with its variants checked and their changes normalised."""
    problems: list[Problem] = []
    plan, normal = None, {}
    if document.at("tree").value is not None:
        document = locate(QUIET, Located(None, document.place)).overlaid(document)
    if BOOLEANS.get(str(document.at("waves").value).strip().casefold()) is False:
        document = locate(WITHOUT_WAVES, Located(None, document.place)).overlaid(document)
    with collecting(problems):
        plan = read(Plan, document, names)
    for field in ("stances", "openings"):
        entries = document.at(field).value
        for index in range(min(len(entries), MOST_VARIANTS) if isinstance(entries, list) else 0):
            with collecting(problems):
                normal[field, index] = normalised(entries[index], (field, index), names)
    if problems or plan is None:
        resolver = Resolver.of(document, nodes, names)
        if isinstance(document.at("tree").value, dict):  # It may have more faults than these.
            resolver.tree(document.at("tree"), Scope.at_the_root())
        resolver.problems[:0] = problems
        raise resolver.error() if resolver.problems[len(problems) :] else DocumentError(problems)
    plan = evolve(
        plan,
        stances=tuple(evolve(s, **normal["stances", i]) for i, s in enumerate(plan.stances)),
        openings=tuple(evolve(o, **normal["openings", i]) for i, o in enumerate(plan.openings)),
    )
    VariedPlans(plan).check()
    return plan


def _is_only_subtrees(part: object) -> bool:
    return isinstance(part, Layer) and not part.steps[-1].without("trees", "$schema").value


def _shared_subtrees(parts: Iterable[object]) -> dict[str, Located]:
    files = (cast(Layer, part).steps[-1] for part in parts if _is_only_subtrees(part))
    return {name: body for file in files for name, body in (file.at("trees").value or {}).items()}


def _with_subtrees(document: Located, shared: Mapping[str, Located]) -> Located:
    """A plan or a layer, with those of the `shared` subtrees that it uses and lacks."""
    own = document.at("trees").value or {}
    used = uses_in(document) if shared and isinstance(own, dict) else ()
    if lacking := {name: shared[name] for name in used if name in shared and name not in own}:
        trees = Located(own | lacking, document.place)
        return _with_subtrees(document.with_key("trees", trees), shared)
    return document


def _named(document: Located) -> Located:
    """A file that holds only subtrees needs no id. It is known by its own name."""
    if document.get("trees") and not document.without("trees", "$schema").value:
        name = Path(document.place.file).stem or "trees"
        return document.with_key("id", Located(name, document.place))
    return document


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
