"""Mods: documents that change a game's plans, set its difficulty and add hooks."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from attrs import evolve, frozen

from rtsai.core.doubts import doubts
from rtsai.core.errors import unknown
from rtsai.core.located import DocumentError, Faults, Located, Problem, collecting, locate
from rtsai.core.reader import Names, load, read
from rtsai.core.settings import origin, setting
from rtsai.core.yamlfiles import TextFile
from rtsai.skirmish.hooks import Hook, variable_kind
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.plan.fields import COLLECTION, Plan
from rtsai.skirmish.plan.layers import Layer, check_changes, laid_over
from rtsai.skirmish.plan.library import read_plan, read_plans
from rtsai.skirmish.plan.names import names_in
from rtsai.skirmish.plan.variants import document_of


@frozen
class PlanChanges:
    """What a mod does to the plans: it removes, then adds, then patches."""

    add: tuple[Located, ...] = setting(
        "New plans and layers. They may extend those there are.", default=()
    )
    patch: tuple[Located, ...] = setting("Each an `id` with the fields to change.", default=())
    remove: tuple[str, ...] = setting("The ids of plans to take away.", default=())


@frozen
class Mod:
    """A mod file."""

    id: str = setting("What it is called.", default="")
    name: str = setting("What people call it.", default="")
    difficulty: str = setting("The plan that every computer faction plays.", default="")
    override_difficulty: bool = setting(
        "Whether its `difficulty` is played even if the game has passed another.", default=False
    )
    hooks: tuple[Hook, ...] = setting("Hooks, in the order in which they run.", default=())
    plans: PlanChanges = setting("Changes to the plans.", factory=PlanChanges, key=COLLECTION)
    origin: Located = origin()

    def problems(self) -> Faults:
        if self.override_difficulty and not self.difficulty:
            yield ("overrideDifficulty",), "needs a `difficulty` to play"

    def doubts(self) -> list[Problem]:
        """Warnings about the conditions of its hooks."""
        return [self.origin.problem(*doubt) for doubt in doubts(self, self.origin, variable_kind)]


def load_mod(path: str | PathLike[str] | TextFile) -> Mod:
    """Read a mod file, or a file of hooks. The plans in it are checked when it is applied."""
    return _read_mod(load(Located, path if isinstance(path, TextFile) else Path(path)))


def mod_from(data: object, source: str = "") -> Mod:
    return _read_mod(locate(data, source))


def is_hooks(document: Located) -> bool:
    """Whether it is one hook, or a list of them, with no mod round it."""
    return bool(document.get("hook") or document.at(0).get("hook"))


def _read_mod(document: Located) -> Mod:
    if not is_hooks(document):
        return read(Mod, document)
    hooks = document if isinstance(document.value, list) else Located([document], document.place)
    return read(Mod, Located({"hooks": hooks}, document.place))


def difficulty_of(mods: Sequence[Mod], passed: str | None = None) -> str:
    """The plan for every computer faction: an overriding mod's, the game's, or the last mod's."""
    overriding = [mod.difficulty for mod in mods if mod.override_difficulty]
    return next(filter(None, [*overriding[::-1], passed, *(m.difficulty for m in mods[::-1])]), "")


def apply_mods(
    plans: Iterable[Plan | Layer], mods: Iterable[Mod], catalogue: Catalogue | None = None
) -> list[Plan | Layer]:
    """The plans as the mods leave them, or a `DocumentError` for the first mod that is at fault."""
    by_id = {plan.id: plan for plan in plans}
    for mod in mods:
        by_id = _apply(by_id, mod, names_in(catalogue))
    return list(by_id.values())


def _apply(before: dict[str, Plan | Layer], mod: Mod, names: Names) -> dict[str, Plan | Layer]:
    plans, changes = dict(before), mod.plans
    problems: list[Problem] = []

    def object_to(cause: str, *path: str | int) -> None:
        problems.append(mod.origin.problem((COLLECTION, *path), cause))

    for index, id in enumerate(changes.remove):
        if id not in before:
            object_to(unknown("plan", id, before), "remove", index)
        plans.pop(id, None)
    with collecting(problems):
        for index, plan in enumerate(read_plans(changes.add, names, before.values())):
            if plans.setdefault(plan.id, plan) is not plan:
                object_to(f"duplicate plan id {plan.id!r}; patch that plan instead", "add", index)
    for index, patch in enumerate(changes.patch):
        if not isinstance(id := patch.at("id").value, str):
            object_to("a patch needs the id of the plan to change", "patch", index)
        elif id not in plans:
            object_to(unknown("plan", id, plans), "patch", index, "id")
        elif patch.at("extends").value is not None:
            object_to("a patch cannot change what a plan extends", "patch", index, "extends")
        else:
            with collecting(problems):
                plans[id] = _patched(plans[id], patch.without("layer"), names)
    if problems:
        raise DocumentError(problems)
    return plans


def _patched(plan: Plan | Layer, patch: Located, names: Names) -> Plan | Layer:
    if isinstance(plan, Plan):
        return read_plan(laid_over(document_of(plan), patch), names)
    check_changes(patch, names)
    *inherited, own = plan.steps
    return evolve(plan, steps=(*inherited, own.overlaid(patch.without("id", "name"))))
