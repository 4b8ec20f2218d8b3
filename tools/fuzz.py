"""Fuzz what reads documents, saves and bridge messages: `python tools/fuzz.py TARGET [FLAG ...]`.

It needs atheris, and the flags are libFuzzer's, such as `-max_total_time=60`. Each input is a list
of edits to a good sample: to its text, or to its data, with checksums fixed so that the damage
gets past them. Any outcome but a result or an `RtsaiError` stops the run.
"""

import json
import logging
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import atheris
from ruamel.yaml import YAML

with atheris.instrument_imports(include=["rtsai"]):
    from scripted_engine import SCRIPT, play_script

    from rtsai import RtsAi, RtsaiError, load_mod, load_plans
    from rtsai.core.saves import digest
    from rtsai.grid import load_bestiary
    from rtsai.hosts.demos.missions.game import HexGame
    from rtsai.hosts.demos.roles.document import load_town
    from rtsai.hosts.demos.roles.story import Story
    from rtsai.hosts.game import Seat, Setup
    from rtsai.hosts.sandbox import EXTENDED_RULES, Sandbox, read_map, read_rules
    from rtsai.hosts.sandbox.isles import Isles
    from rtsai.lab.demos import grid, hex, roles
    from rtsai.lab.documents.checking import check
    from rtsai.lab.match.players import Players, Sources
    from rtsai.lab.match.saves import resume_match
    from rtsai.lab.plan_tests.files import load_tests
    from rtsai.lab.plan_tests.staging import stage
    from rtsai.lab.search.draft import Draft
    from rtsai.lab.search.gaps import check_gaps
    from rtsai.skirmish.host.rules import Rules
    from rtsai.skirmish.plan.library import shipped_library

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
MISSION = ROOT / "docs" / "examples" / "mission"
TREE = SAMPLES / "tree-1.yaml"
ODD: list[Any] = [
    *(None, True, 0, -1, 1, 2, 7, 0.5, 1e-9, 1e9, 1e308, 2**63, 10**30, float("nan"), float("inf")),
    *("", " ", "x", "1,5", "3:30", "50%", "-0", "\0", "\ud800", "{}", "{0}", "٣", "p1", "9" * 5000),
    *("$x", "$at", "hq", "worker", "(1 + time) / 0 > 1"),
    *([], {}, [[]], [None], {"": None}, {"id": "x"}),
]
SEATS = Seat("p1", 1, "hard"), Seat("p2", 2, "expert")

Target = tuple[Any, Callable[[Any], object]]
"""A good sample, as data or as a file's path, and what reads it."""


def edit_data(sample: Any, choices: Any) -> Any:
    root = [deepcopy(sample)]
    slots: list[tuple[Any, Any]] = []

    def collect(holder: Any) -> None:
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            slots.append((holder, key))
            if isinstance(holder[key], dict | list):
                collect(holder[key])

    collect(root)
    for _ in range(choices.ConsumeIntInRange(1, 3)):
        (holder, key), (other, other_key) = (choices.PickValueInList(slots) for _ in range(2))
        with suppress(LookupError):  # An earlier edit has taken it away.
            match choices.ConsumeIntInRange(0, 4):
                case 0 if holder is not root:
                    del holder[key]
                case 1:
                    holder[key] = deepcopy(other[other_key])
                case _:
                    holder[key] = deepcopy(choices.PickValueInList(ODD))
    return resealed(root[0])


def resealed(data: Any) -> Any:
    if isinstance(data, dict):
        data = {key: resealed(value) for key, value in data.items()}
        if "checksum" in data and "state" in data:
            data["checksum"] = digest(data["state"])
            data.pop("exact", None)
    return data


def edit_text(text: bytes, choices: Any) -> bytes:
    while choices.remaining_bytes():
        at, cut = choices.ConsumeIntInRange(0, len(text)), choices.ConsumeIntInRange(0, 8)
        text = text[:at] + choices.ConsumeBytes(choices.ConsumeIntInRange(0, 8)) + text[at + cut :]
    return text


def play(game: Any, ai: RtsAi, frames: int = 8) -> None:
    for _ in range(frames):
        ai.update()
        game.step()


def plans(path: Path) -> None:
    game, found = Sandbox(Setup(SEATS, map="arena")), load_plans(path)
    play(game, RtsAi(game, found, difficulty=found[0].id))


def mod(path: Path) -> None:
    mods = [load_mod(path)]
    RtsAi(Sandbox(Setup(SEATS, map="arena")), mods=mods)


def rules(path: Path) -> None:
    Sandbox(Setup(SEATS, map="arena", rules=read_rules(path))).step()


def match_file(path: Path) -> None:
    with resume_match(path) as match:
        play(match.game, match.ai)


def skirmish_save() -> Target:
    game = Sandbox(Setup(SEATS, map="arena", fog=True))
    ai = RtsAi(game)
    play(game, ai, 800)
    return loading(game, ai)


def tree_save() -> Target:
    """In the midst of squads' tasks, timers and wants."""
    game = Sandbox(Setup((Seat("p1", 1, "tree"), Seat("p2", 2, "tree")), map="arena", fog=True))
    ai = RtsAi(game, load_plans(TREE))
    ai.form_squad("p1", {"name": "own", "units": {"worker": 1}, "do": {"use": "post"}})
    play(game, ai, 600)
    return loading(game, ai)


def loading(game: Any, ai: RtsAi) -> Target:
    world = game.save()

    def read(data: Any) -> None:
        game.load(world)
        ai.load(data)
        play(game, ai)
        ai.factions()
        ai.save()

    return ai.save(), read


def hex_save() -> Target:
    game = HexGame()
    for _ in range(3):
        game.play_turn()
    return game.save(), HexGame.resume


def roles_save() -> Target:
    story = Story(load_town())
    for _ in range(200):
        story.step()
    return story.ai.save(), story.ai.load


def isles_save() -> Target:
    """With a squad on its way over the water."""
    seats = Seat("p1", 1, "hard", race="north"), Seat("p2", 2, "hard", race="south")
    game = Isles(Setup(seats))
    ai = RtsAi(game, shipped_library("isles"))
    while not any(unit.aboard for seat in seats for unit in game.entities(seat.faction)):
        play(game, ai)
    return loading(game, ai)


def bridge() -> Target:
    class Crashes(logging.Handler):
        """The bridge answers a fault of ours with an error too, and logs it."""

        def emit(self, record: logging.LogRecord) -> None:
            if record.exc_info and not isinstance(record.exc_info[1], RtsaiError):
                crashes.append(record.exc_info[1])

    crashes: list[BaseException | None] = []
    logging.getLogger("rtsai").addHandler(Crashes())

    def read(script: Any) -> None:
        crashes.clear()
        play_script(script)
        for crash in filter(None, crashes):
            raise crash

    return unshared(SCRIPT), read


def library() -> Target:
    """Each script is played in the C library too, which must not fail or refuse other lines.

    `python tools/same_replies.py` builds it.
    """
    from native_build import CACHE, Library

    native = Library(CACHE / "host")

    def read(script: Any) -> None:
        ours, theirs = play_script(script), play_script(script, native.bridge)
        errors = [reply["error"] for reply in theirs if "error" in reply]
        assert not [error for error in errors if error.startswith("the bridge raised")], errors
        if not any("reads no files" in error for error in errors):
            assert [reply["kind"] for reply in theirs] == [reply["kind"] for reply in ours], errors

    return unshared(SCRIPT), read


def unshared(path: Path) -> Any:
    """A document's data, in which an edit changes only one of the places that an alias fills."""
    return json.loads(json.dumps(YAML(typ="safe").load(path)))


def catalogue(path: Path) -> None:
    """As `check` and `draft --quick` read it."""
    loaded = Players(Sources(str(path)))
    check([str(path)], loaded)
    check_gaps(Rules(loaded.catalogue))
    loaded.checked(sheet.plan for sheet in Draft().sheets())


def mission(path: Path) -> None:
    """It stands in for the file of that name in the example of a campaign's mission."""
    folder = shutil.copytree(MISSION, path.parent / "mission", dirs_exist_ok=True)
    shutil.copy(path, next(folder.rglob(path.name)))
    tests = load_tests(folder / "mission.test.yaml")
    if path.name == "mission.test.yaml":
        for test in tests:
            stage(test, Sources())
    teams = {"p1": (1, None), "p2": (1, "friend"), "p3": (2, "warlord+gentle")}
    seats = tuple(Seat(faction, *seat) for faction, seat in teams.items())
    game = Sandbox(Setup(seats, map="valley.yaml", map_data=read_map(folder / "valley.yaml")))
    game.variables["hornBlown"] = True
    play(game, RtsAi(game, load_plans(folder / "plans")))


def isles_rules(path: Path) -> None:
    seats = Seat("p1", 1, "expert"), Seat("p2", 2, "hard")
    game = Isles(Setup(seats, rules=read_rules(path)))
    play(game, RtsAi(game, shipped_library("isles")))


TARGETS: dict[str, Callable[[], Target]] = {
    "plan": lambda: (ROOT / "plans" / "expert.yaml", plans),
    "tree": lambda: (TREE, plans),
    "mod": lambda: (SAMPLES / "mod-1.yaml", mod),
    "rules": lambda: (EXTENDED_RULES, rules),
    "isles-rules": lambda: (Isles.file(), isles_rules),
    "squads": lambda: (MISSION / "plans" / "warlord.yaml", mission),
    "layer": lambda: (MISSION / "plans" / "gentle.yaml", mission),
    "map": lambda: (MISSION / "valley.yaml", mission),
    "test": lambda: (MISSION / "mission.test.yaml", mission),
    "catalogue": lambda: (SAMPLES / "catalogue.json", catalogue),
    "hex": lambda: (ROOT / "plans" / "hex" / "pass.yaml", hex.check),
    "grid": lambda: (ROOT / "plans" / "grid" / "bestiary.yaml", grid.check),
    "roles": lambda: (ROOT / "plans" / "roles" / "town.yaml", roles.check),
    "rpgmaker": lambda: (SAMPLES / "rpgmaker" / "Enemies.json", load_bestiary),
    "match": lambda: (SAMPLES / "match.json", match_file),
    "save": skirmish_save,
    "tree-save": tree_save,
    "isles-save": isles_save,
    "hex-save": hex_save,
    "roles-save": roles_save,
    "bridge": bridge,
    "library": library,
}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    logging.getLogger("rtsai").addHandler(logging.NullHandler())
    sample, read = TARGETS[sys.argv.pop(1)]()
    data = unshared(sample) if isinstance(sample, Path) else sample

    def one_input(raw: bytes) -> None:
        choices = atheris.FuzzedDataProvider(raw)
        if not isinstance(sample, Path):
            edited = edit_data(data, choices)
        elif choices.ConsumeBool():
            (edited := Path(folder, sample.name)).write_bytes(
                edit_text(sample.read_bytes(), choices)
            )
        else:
            (edited := Path(folder, sample.name)).write_text(json.dumps(edit_data(data, choices)))
        with suppress(RtsaiError):
            read(edited)

    with TemporaryDirectory() as folder:
        if isinstance(sample, Path) and (skills := sample.with_name("Skills.json")).exists():
            Path(folder, skills.name).write_bytes(skills.read_bytes())
        atheris.Setup([*sys.argv, "-len_control=0", "-max_len=48", "-timeout=20"], one_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
