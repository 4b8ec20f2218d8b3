"""Any of our documents: telling which kind it is, checking it, and its tree."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import define, field
from py_trees.behaviour import Behaviour

from rtsai.core.errors import RtsaiError
from rtsai.core.located import DocumentError, Place, Problem, collecting, fold
from rtsai.core.settings import plain
from rtsai.core.yamlfiles import document_files, read_yaml
from rtsai.grid.rpgmaker import is_database
from rtsai.hosts.engines import node_types
from rtsai.hosts.sandbox import read_rules
from rtsai.lab import demos
from rtsai.lab.lineup import Lineup, overlaid
from rtsai.skirmish.compiler import compile_plan
from rtsai.skirmish.mods import Mod, apply_mods, load_mod
from rtsai.skirmish.plan import Plan

RULES_KEYS = {"base", "buildings"}
PLAN_KEYS = {"think", "workers", "extends"}
MOD_KEYS = {"difficulty", "hooks"}


def kind_of(path: Path) -> str:
    """`plan`, `mod`, `rules` or the name of a smaller brain, by the keys at the file's top."""
    if is_database(path):
        return "grid"
    documents = read_yaml(path)
    if len(documents) != 1 or not isinstance(documents[0].value, dict):
        return "plan"
    keys = set(map(fold, documents[0].value))
    if keys & PLAN_KEYS:
        return "plan"
    changes = documents[0].get("rts_ai_plans")
    if keys & MOD_KEYS or (changes and isinstance(changes.value, dict)):
        return "mod"
    for name in demos.NAMES:
        if keys & set(map(fold, demos.demo(name).KEYS)):
            return name
    return "rules" if keys & RULES_KEYS else "plan"


def tree_of(name: str, lineup: Lineup) -> Behaviour:
    """The tree of a plan, of another brain's document, or of a smaller brain's shipped one."""
    if not lineup.has(name):
        is_file = os.path.isfile(name)  # noqa: PTH113 (never raises)
        kind = kind_of(Path(name)) if is_file else name
        if kind in demos.NAMES:
            return demos.demo(kind).tree(Path(name) if is_file else None)
        if is_file and kind != "plan":
            raise RtsaiError(f"{name}: a {kind} file has no tree")
    [player] = lineup.players([name])
    if player.plan is None:
        raise RtsaiError(f"{name} is the engine's own opponent, and has no tree")
    return compile_plan(player.plan, node_types(lineup.sources.host))


@define
class Checked:
    plans: list[Plan] = field(factory=list)
    documents: list[dict[str, Any]] = field(factory=list)
    """The files that are not plans, each with its `file`, `kind` and `data`."""
    warnings: list[Problem] = field(factory=list)


def check(paths: Sequence[Path], lineup: Lineup) -> Checked:
    """Check files and folders, or raise a `DocumentError` with what is wrong in all of them."""
    checked, problems = Checked(), list[Problem]()

    own = [plan for plan in lineup.library if Path(plan.id) in paths and not _exists(plan.id)]
    files: dict[str, list[Path]] = defaultdict(list)
    for path in dict.fromkeys(paths):
        if path not in [Path(plan.id) for plan in own]:
            for file in _files(path, problems):
                with collecting(problems):
                    files[kind_of(file)].append(file)

    mods: list[Mod] = []
    with collecting(problems):
        own += lineup.read(*files.pop("plan")) if "plan" in files else []
    for kind, file in ((name, path) for name, found in files.items() for path in found):
        with collecting(problems):
            if kind == "mod":
                mods.append(load_mod(file))
                data = plain(mods[-1])
            elif kind in demos.NAMES:
                data, warnings = demos.demo(kind).check(file)
                checked.warnings += warnings
            else:
                data = read_rules(file)
            checked.documents.append({"file": str(file), "kind": kind, "data": data})
    if not problems:
        pool, ids = overlaid(lineup.library, own), {plan.id for plan in own}
        modded = {plan.id: plan for plan in apply_mods(pool, [*lineup.mods, *mods])}
        asked = [modded[plan.id] for plan in own if plan.id in modded]
        touched = [plan for plan in modded.values() if plan.id not in ids and plan not in pool]
        checked.plans = lineup.checked([*asked, *touched])
    if problems:
        raise DocumentError(problems)
    checked.warnings += lineup.warnings
    return checked


def _exists(name: str) -> bool:
    return os.path.exists(name)  # noqa: PTH110 (never raises)


def _files(path: Path, problems: list[Problem]) -> list[Path]:
    files = document_files(path)
    if not files:
        problems.append(Problem(Place(str(path)), (), "holds no .yaml, .yml or .json file"))
    return files
