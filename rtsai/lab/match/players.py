"""From the names and files that a designer gives to the players and the game they stand for."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.events import log
from rtsai.core.located import DocumentError, Problem, SourceLocation, collecting, locate
from rtsai.core.reader import read, respell
from rtsai.core.yamlfiles import SUFFIXES, TextFile, document_files
from rtsai.hosts.engines import (
    BUILT_IN,
    DEFAULT_HOST,
    find_engine,
    host_capabilities,
    node_types,
    sources_of,
)
from rtsai.hosts.sandbox import Sandbox
from rtsai.lab.documents.kinds import kind_of
from rtsai.lab.match.playing import Fixture, Player
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.plan.checking import check_plan
from rtsai.skirmish.plan.extending import JOINT, parts_of
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer
from rtsai.skirmish.plan.library import combine, load_plans, shipped_library, whole_plans
from rtsai.skirmish.plan.mods import Mod, apply_mods, load_mod
from rtsai.skirmish.plan.races import name_for_race

BOT = "bot:"
YOU = "you"


@frozen
class Sources:
    """What `--host`, `--plans`, `--rules`, `--mod` and `--races` name."""

    host: str = DEFAULT_HOST
    plans: Sequence[Path] = ()
    rules: Path | None = None
    mods: Sequence[Path] = ()
    races: str | None = None
    """Each seat's race, with commas between."""

    def notes(self) -> dict[str, list[str]]:
        """What a saved match keeps of them, to find its plans' files again."""
        paths = {"plans": self.plans, "mods": self.mods}
        return {key: list(map(str, some)) for key, some in paths.items() if some}

    @classmethod
    def noted(cls, fixture: Fixture, notes: Mapping[str, Any]) -> "Sources":
        plans, mods = (read(list[str], locate(notes.get(key, []))) for key in ("plans", "mods"))
        races = ",".join(fixture.races) or None
        return cls(fixture.host, [*map(Path, plans)], None, [*map(Path, mods)], races)

    def flags(self) -> list[str]:
        given = [
            ("--host", None if self.host == DEFAULT_HOST else self.host),
            *(("--plans", path) for path in self.plans),
            ("--rules", self.rules),
            *(("--mod", path) for path in self.mods),
            ("--races", self.races),
        ]
        return [word for flag, value in given if value for word in (flag, str(value))]


class Players:
    """A host with its rules, its mods and the plans that an id may name."""

    def __init__(
        self,
        sources: Sources,
        folder: Path = Path(),
        rules: Mapping[str, Any] | None = None,
        drafts: Mapping[Path, str] = {},
    ) -> None:
        """`folder` is where the path of a player's file starts.

        `rules` have been read already. `drafts` are read in place of what some plans' files hold.
        """
        self.sources, self._folder, self._drafts = sources, folder, drafts
        self.engine = find_engine(sources.host)
        self.warnings: list[Problem] = []
        self.files: dict[str, Path] = {}
        """Where each player's plan is written, by the name that it was asked for under."""
        self._plan_paths: list[Path] = []
        self._maps: dict[str, object] = {}
        file = None if rules else sources.rules or self.engine.rules
        if file and not self.engine.read_rules:
            raise RtsaiError(f"--rules: {sources.host} has its own rules, and reads no others")
        self.rules = self.engine.read_rules(file) if file and self.engine.read_rules else rules
        self.mods = [load_mod(path) for path in sources.mods]
        self.shipped = shipped_library(self.engine.plans)
        self.library: Sequence[Plan | Layer] = self.shipped
        """The plans and layers that an id may name. Layers alone do not hide the shipped plans."""
        if sources.plans:
            own = self.read(*sources.plans)
            self.library = own if whole_plans(own) else overlaid(self.shipped, own)

    @cached_property
    def catalogue(self) -> Catalogue:
        return self.engine.catalogue(self.rules)

    def has(self, id: str) -> bool:
        return any(plan.id == id for plan in self.library)

    def has_layer(self, id: str) -> bool:
        return any(
            e.id == id and isinstance(e, Layer) for e in overlaid(self.shipped, self.library)
        )

    def parts_of(self, name: str) -> list[str]:
        """The ids and files that a name joins. An id or a file of that very name comes first."""
        whole = name.startswith(BOT) or self.has(name) or os.path.exists(self._folder / name)  # noqa: PTH110 (never raises)
        return [name] if whole else parts_of(name, ())

    def read(self, *paths: Path) -> list[Plan | Layer]:
        """What some files hold. It may extend what the library has, or the shipped plans."""
        bases = overlaid(self.shipped, self.library)
        self._plan_paths += paths
        try:
            nodes = node_types(self.sources.host)
            files = [file for path in paths for file in self._drafted(path)]
            return load_plans(*files, catalogue=self.catalogue, bases=bases, nodes=nodes)
        except DocumentError as error:
            raise DocumentError(_strays_named(error.problems)) from None

    def _drafted(self, path: Path) -> list[Path | TextFile]:
        files, drafts = document_files(path) if self._drafts else [], self._drafts
        if not drafts.keys() & files:
            return [path]
        return [TextFile(str(file), drafts[file]) if file in drafts else file for file in files]

    def plan_files(self) -> list[Path]:
        """The files whose edits may change a player: plans, layers and mods."""
        read = (file for path in self._plan_paths for file in document_files(path))
        return list(dict.fromkeys([*self.files.values(), *read, *self.sources.mods]))

    def inputs(self, *maps: str | None) -> list[Path]:
        """The user's files that have been read so far, and those that their own host may read."""
        sources = self.sources
        plans = (file for path in self._plan_paths for file in document_files(path))
        own_host = sources.host not in BUILT_IN
        own_maps = [Path(name) for name in maps if name and (own_host or self._map_data(name))]
        files = [*plans, sources.rules, *sources.mods, *sources_of(sources.host), *own_maps]
        return [file for file in files if file]

    def players(self, names: Sequence[str]) -> list[Player]:
        """A player for each name. Two that differ are never shown under one label."""
        parts = dict.fromkeys(part for name in names for part in self.parts_of(name))
        files = {part: self._one_plan(part) for part in parts if self.is_file(part)}
        players = [self._player(name, files) for name in names]
        return [
            evolve(player, label=player.source)
            if any(other.label == player.label and other.plan != player.plan for other in players)
            else player
            for player in players
        ]

    def seated(self, names: Sequence[str]) -> list[Player]:
        """As `players`, but `you` is a person, unless a plan or a file has that name."""
        if YOU not in names or self.has(YOU) or self.is_file(YOU):
            return self.players(names)
        if names.count(YOU) > 1:
            raise RtsaiError(f"only one seat can be {YOU!r}")
        require_sandbox(self.sources.host, f"{YOU!r} can play")
        others = iter(self.players([name for name in names if name != YOU]))
        return [Player(YOU, YOU) if name == YOU else next(others) for name in names]

    def fixture(
        self, players: Sequence[Player], fog: bool | None = None, map: str | None = None
    ) -> Fixture:
        # The players' plans have the mods' changes in them by now.
        hooks = tuple(Mod(hooks=mod.hooks) for mod in self.mods if mod.hooks)
        return Fixture(
            self.sources.host,
            tuple(players),
            map=map,
            fog=fog,
            rules=self.rules,
            mods=hooks,
            map_data=self._map_data(map),
            races=self._races(len(players)),
        )

    def _map_data(self, name: str | None) -> object:
        """What a map's file holds, if it is a file that the engine reads."""
        if not (name and self.engine.read_map and name.lower().endswith(SUFFIXES)):
            return None
        if name not in self._maps:
            self._maps[name] = self.engine.read_map(Path(name), self.rules)
        return self._maps[name]

    def _races(self, seats: int) -> tuple[str, ...]:
        """A race for each seat, if `--races` is given. A single one is everybody's."""
        if self.sources.races is None:
            return ()
        if len(races := self.possible_races()) not in (1, seats):
            raise RtsaiError(f"--races needs one race for all, or one for each of {seats} seats")
        return tuple(races * (seats // len(races)))

    def possible_races(self) -> list[str]:
        """Those that `--races` names, or else all of the game's."""
        known = dict.fromkeys([*self.engine.races, *(race.id for race in self.catalogue.races)])
        if self.sources.races is None:
            return list(known)
        if not known:
            raise RtsaiError("--races: this game has no races")
        try:
            return [respell("race", name.strip(), known) for name in self.sources.races.split(",")]
        except ValueError as error:
            raise RtsaiError(f"--races: {error}") from None

    def checked(self, plans: Iterable[Plan]) -> list[Plan]:
        """The plans in the host's spelling. Their warnings are added to `warnings`."""
        result: list[Plan] = []
        problems: list[Problem] = []
        for plan in plans:
            with collecting(problems):
                host = self.sources.host
                respelled, warnings, _ = check_plan(
                    plan, self.catalogue, node_types(host), host_capabilities(host)
                )
                result.append(respelled)
                self.warnings += [warning for warning in warnings if warning not in self.warnings]
        if problems:
            raise DocumentError(problems)
        return result

    def is_file(self, name: str) -> bool:
        if name.startswith(BOT) or self.has(name):
            return False
        looks_it = name.lower().endswith(SUFFIXES) or "/" in name
        return looks_it or os.path.isfile(self._folder / name)  # noqa: PTH113 (never raises)

    def _one_plan(self, name: str) -> list[Plan | Layer]:
        """A file's only plan, and after it any versions of that plan for single races."""
        plans = self.read(self._folder / name)
        races = [*self.engine.races, *(race.id for race in self.catalogue.races)]
        if any(
            other.id not in [plans[0].id + JOINT + race for race in races] for other in plans[1:]
        ):
            ids = ", ".join(plan.id for plan in plans)
            raise RtsaiError(
                f"{name}: holds {len(plans)} plans ({ids}); give it as --plans and name one of them"
            )
        return plans

    def _player(self, name: str, read: dict[str, list[Plan | Layer]]) -> Player:
        if name.startswith(BOT):
            bot = self._bot(name.removeprefix(BOT))
            return Player(BOT + bot, name, bot=bot)
        # A mod may patch any player's plan, and of two files with one id each is its own.
        parts, files = self.parts_of(name), {file: plans[0] for file, plans in read.items()}
        library = {each.id: each for each in self.library} | files
        own = (each for p in parts if p in library for each in read.get(p, [library[p]]))
        pool = overlaid(self.library, files.values(), own)
        plans = {plan.id: plan for plan in apply_mods(pool, self.mods)}
        wanted = JOINT.join(files[part].id if part in files else part for part in parts)
        found, by_race = self._for_each_race(wanted, plans)
        if set_by := [mod for mod in self.mods if mod.difficulty]:
            log.warning("a mod sets the difficulty, so %s plays as %s", name, set_by[-1].difficulty)
            found, by_race = self._for_each_race(set_by[-1].difficulty, plans)
        unpatched = next((plan for plan in pool if plan.id == found.id), found)
        self.files[name] = Path(unpatched.origin.place.file)
        plan, *others = self.checked([found, *by_race.values()])
        return Player(plan.id, name, plan=plan, by_race=dict(zip(by_race, others, strict=True)))

    def _for_each_race(
        self, name: str, plans: dict[str, Plan | Layer]
    ) -> tuple[Plan, dict[str, Plan]]:
        """The plan of that name, and what it comes to for each race that changes it."""
        names = {race: name_for_race(name, race, plans) for race in self.possible_races()}
        by_race = {race: self._find(own, plans) for race, own in names.items() if own != name}
        if by_race and isinstance(plans[parts_of(name, plans)[0]], Layer):
            return evolve(next(iter(by_race.values())), id=name), by_race
        return self._find(name, plans), by_race

    def _find(self, name: str, plans: dict[str, Plan | Layer]) -> Plan:
        if isinstance(plan := plans.get(name), Plan):
            return plan
        if plan is None and JOINT not in name:
            raise RtsaiError(unknown("plan", name, [p.id for p in whole_plans(plans.values())]))
        spare = {each.id: each for each in self.shipped if not self.has(each.id)}
        return combine(name, spare | plans)

    def _bot(self, name: str) -> str:
        try:
            return respell("bot", name, self.engine.bots)
        except ValueError:
            if self.engine.takes_bot(name):
                return name
            known = ", ".join(self.engine.bots) or "none"
            raise RtsaiError(f"unknown bot {name!r}; {self.engine.name} has {known}") from None


def require_sandbox(host: str, what: str) -> None:
    if not (isinstance(start := find_engine(host).start, type) and issubclass(start, Sandbox)):
        raise RtsaiError(f"{what} only in the sandbox, and not on {host}")


def _strays_named(problems: Sequence[Problem]) -> Iterator[Problem]:
    """The faults of plans, with one line in place of all those of another kind of document."""
    for file, faults in groupby(problems, lambda problem: problem.place.file):
        kind = "plan"
        with suppress(DocumentError):
            kind = kind_of(Path(file))
        stray = Problem(SourceLocation(file), (), f"this is a {kind} file, not a plan")
        yield from faults if kind == "plan" else [stray]


def overlaid(*libraries: Iterable[Plan | Layer]) -> list[Plan | Layer]:
    """One plan or layer for each id: that of the last library to have it."""
    return list({plan.id: plan for library in libraries for plan in library}.values())
