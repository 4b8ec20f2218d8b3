"""Any of our documents: checking it, and its tree."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import Any

from attrs import define, evolve, field
from py_trees.behaviour import Behaviour

from rtsai.core.errors import RtsaiError
from rtsai.core.geometry import Point
from rtsai.core.located import DocumentError, Problem, SourceLocation, collecting
from rtsai.core.settings import plain
from rtsai.core.yamlfiles import document_files
from rtsai.hosts.bridge.described import read_description
from rtsai.hosts.engines import host_capabilities, node_types
from rtsai.hosts.sandbox import read_map, read_rules
from rtsai.lab import demos
from rtsai.lab.documents.kinds import kind_of
from rtsai.lab.match.players import Players, overlaid
from rtsai.lab.match.playing import Match, Player
from rtsai.lab.plan_tests.files import load_tests
from rtsai.lab.plan_tests.staging import stage
from rtsai.skirmish.host.capabilities import places_of
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.plan.checking import (
    compile_plan,
    idle_scales,
    mechanics_of,
    off_the_map,
    unknown_places,
)
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer
from rtsai.skirmish.plan.library import whole_plans
from rtsai.skirmish.plan.mods import Mod, apply_mods, load_mod


def tree_of(name: str, loaded: Players, variant: str = "") -> Behaviour:
    """The tree of a plan, of another brain's document, or of a smaller brain's shipped one."""
    if not loaded.has(name):
        is_file = os.path.isfile(name)  # noqa: PTH113 (never raises)
        kind = kind_of(Path(name)) if is_file else name
        if kind in demos.NAMES:
            return demos.demo(kind).tree(Path(name) if is_file else None)
        if is_file and kind != "plan":
            raise RtsaiError(f"{name}: a {kind} file has no tree")
    [player] = loaded.players([name])
    if player.plan is None:
        raise RtsaiError(f"{name} is the engine's own opponent, and has no tree")
    host = loaded.sources.host
    mechanics = mechanics_of(player.plan, Rules(loaded.catalogue), host_capabilities(host))
    return compile_plan(player.plan, node_types(host), variant, mechanics)


@define
class Checked:
    plans: list[Plan] = field(factory=list)
    layers: list[Layer] = field(factory=list)
    documents: list[dict[str, Any]] = field(factory=list)
    """The files that are not plans, each with its `file`, `kind` and `data`."""
    warnings: list[Problem] = field(factory=list)


def check(names: Sequence[str], loaded: Players, map: str | None = None) -> Checked:
    """Check files, folders and plans' ids, or raise a `DocumentError` with the faults of all."""
    checked, problems = Checked(), list[Problem]()
    plans = [p for p in loaded.library if p.id in names and not os.path.exists(p.id)]  # noqa: PTH110
    joined = [name for name in names if len(loaded.parts_of(name)) > 1]
    paths = [Path(name) for name in names if name not in (*joined, *(p.id for p in plans))]
    files = _kinds(paths, problems)
    with collecting(problems):
        plans += loaded.read(*(file for file, kind in files.items() if kind == "plan"))
    mods: list[Mod] = []
    for file, kind in files.items():
        with collecting(problems):
            if kind == "plan":
                continue
            if kind == "mod":
                mods.append(load_mod(file))
                data = plain(mods[-1])
                checked.warnings += mods[-1].doubts()
            elif kind == "catalogue":
                data = plain(read_description(file))
            elif kind == "test":
                tests = [stage(test, loaded.sources) for test in load_tests(file)]
                data = plain([each.test for each in tests])
                checked.warnings += (warning for each in tests for warning in each.warnings)
            elif kind == "rules":
                data = read_rules(file)
            elif kind == "map":
                data = (loaded.engine.read_map or read_map)(file, loaded.rules)
            else:
                data, warnings = demos.demo(kind).check(file)
                checked.warnings += warnings
            checked.documents.append({"file": str(file), "kind": kind, "data": data})
    if problems:
        raise DocumentError(problems)
    modded = _modded(plans, [*loaded.mods, *mods], loaded.library)
    checked.plans = loaded.checked(whole_plans(modded))
    checked.layers = [layer for layer in modded if isinstance(layer, Layer)]
    for layer in checked.layers:
        checked.warnings += idle_scales(layer, checked.plans or whole_plans(loaded.library))
    checked.plans += (player.plan for player in loaded.players(joined) if player.plan)
    others = [*loaded.warnings, *_places(checked, loaded, map), *_passed_over(paths, list(files))]
    checked.warnings = list(dict.fromkeys([*checked.warnings, *others]))
    return checked


def _places(checked: Checked, loaded: Players, map: str | None) -> list[Problem]:
    """A place that a plan does not define is an error beside a map, and otherwise a warning."""
    drawn = [each["data"] for each in checked.documents if each["kind"] == "map"]
    maps = [_map_named(map, loaded)] if map else [_map_drawn(data) for data in drawn]
    on_maps = [name for names, _ in maps for name in names]
    faults = [p for plan in checked.plans for p in unknown_places(plan, loaded.catalogue, on_maps)]
    if not maps:
        return [evolve(p, message=f"{p.message} (unless the map names it)") for p in faults]
    size = Point(max(size.x for _, size in maps), max(size.z for _, size in maps))
    faults += (problem for plan in checked.plans for problem in off_the_map(plan, size))
    if faults:
        raise DocumentError(faults)
    return []


def _map_named(name: str, loaded: Players) -> tuple[Collection[str], Point]:
    """The places and the size of one of the host's maps, which only a started game can tell."""
    fixture = loaded.fixture([Player("", "")] * 2, map=name)
    with Match(fixture) as match:
        return places_of(match.game), match.game.map_size()


def _map_drawn(data: dict[str, Any]) -> tuple[Collection[str], Point]:
    """A user's engine may read a file that has no rows, whose size is then not known."""
    rows = data.get("rows")
    return data.get("places", ()), Point(len(rows[0]), len(rows)) if rows else Point(inf, inf)


def _kinds(paths: Sequence[Path], problems: list[Problem]) -> dict[Path, str]:
    """Each file once, with its kind."""
    kinds = {}
    for path in paths:
        with collecting(problems):
            if not (files := document_files(path)):
                problems.append(
                    Problem(SourceLocation(str(path)), (), "holds no .yaml, .yml or .json file")
                )
            for file in files:
                with collecting(problems):
                    kinds[file] = kind_of(file)
    return kinds


def _passed_over(paths: Sequence[Path], files: Sequence[Path]) -> Iterator[Problem]:
    """A warning for each folder of documents within those named, unless something in it is read."""
    read = {file.parent.resolve() for file in files}
    for path in dict.fromkeys(paths):
        for inner in sorted(path.glob("[!.]*/")):
            with suppress(DocumentError):  # One that cannot be listed was not asked for either.
                if inner.resolve() not in read and document_files(inner):
                    yield Problem(
                        SourceLocation(str(inner)), (), "this folder is not checked; name it too"
                    )


def _modded(
    plans: Sequence[Plan | Layer], mods: Sequence[Mod], library: Sequence[Plan | Layer]
) -> list[Plan | Layer]:
    """These plans as the mods leave them, then any others that the mods add or change."""
    before = overlaid(library, plans)
    after = {plan.id: plan for plan in apply_mods(before, mods)}
    asked = [after.pop(plan.id) for plan in overlaid(plans) if plan.id in after]
    return [*asked, *(plan for plan in after.values() if plan not in before)]
