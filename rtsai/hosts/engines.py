"""What `--host` names: one of our engines, a user's `package.module:factory`, or a game's file."""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from attrs import asdict, evolve, fields_dict

from rtsai.core.errors import HostError, RtsaiError, unknown
from rtsai.core.yamlfiles import SUFFIXES
from rtsai.hosts.bridge.described import engine_described_in, read_description
from rtsai.hosts.bridge.nodes import node_types_of
from rtsai.hosts.checked import checked_with_plans, raised
from rtsai.hosts.game import Engine, Game, Seat, Setup, winner_of
from rtsai.skirmish.host.capabilities import capabilities_of
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Faction
from rtsai.skirmish.tree.registry import NodeTypes

DEFAULT_HOST = "sandbox"
BUILT_IN = {
    "sandbox": "rtsai.hosts.sandbox",
    "isles": "rtsai.hosts.sandbox.isles",
    "dustbowl": "rtsai.hosts.sandbox.dustbowl",
    "frontline": "rtsai.hosts.sandbox.frontline",
    "microrts": "rtsai.hosts.microrts",
    "0ad": "rtsai.hosts.zeroad",
    "warzone": "rtsai.hosts.warzone",
}


def find_engine(name: str) -> Engine:
    return engine_described_in(Path(name)) if _is_file(name) else _engine_in_code(name)


@cache
def _engine_in_code(name: str) -> Engine:
    if name in BUILT_IN:
        return cast(Engine, import_module(BUILT_IN[name]).ENGINE)
    if ":" not in name:
        raise HostError(unknown("host", name, [*BUILT_IN, "package.module:factory", "FILE.json"]))
    found = _import(name)
    if isinstance(found, Engine):
        guarded = _blaming(name)
        return evolve(
            found,
            name=name,
            start=partial(_start, name, found.start),
            catalogue=guarded(found.catalogue),
            bots=tuple(found.bots),
            takes_bot=guarded(found.takes_bot),
            sources=guarded(found.sources),
            minutes=guarded(found.minutes),
            read_rules=found.read_rules and guarded(found.read_rules),
            read_map=found.read_map and guarded(found.read_map),
            races=tuple(found.races),
        )
    if not callable(found):
        raise HostError(f"{name} must be a function or a class that makes a game, or an Engine")
    return Engine(
        name=name,
        start=partial(_start, name, found),
        catalogue=lambda _rules: _inspected(name)[0],
        bots=tuple(dict.fromkeys(["idle", *getattr(found, "bots", ())])),
    )


def node_types(name: str) -> NodeTypes:
    """The nodes that plans may `use` on this host: the `NODE_TYPES` beside a user's factory."""
    find_engine(name)
    if _is_file(name):
        return node_types_of(read_description(Path(name)).nodes)
    return getattr(sys.modules[_module_of(name)], "NODE_TYPES", {}) if ":" in name else {}


def host_capabilities(name: str) -> list[str] | None:
    """What a host offers. None for a user's `Engine`, whose games are started only to be played."""
    engine = find_engine(name)
    if name in BUILT_IN:
        return capabilities_of(engine.start)
    if _is_file(name):
        return [capability.name for capability in read_description(Path(name)).offered()]
    return None if isinstance(_import(name), Engine) else _inspected(name)[1]


def sources_of(name: str) -> list[Path]:
    """The user's code in a host: its own bots, and its package or the modules beside its own."""
    return [*find_engine(name).sources(), *_modules_of(name)]


def package_of(name: str) -> str:
    """The top-level package or module of a user's own host. Other hosts have none."""
    return _module_of(name).partition(".")[0] if ":" in name and not _is_file(name) else ""


def _modules_of(name: str) -> list[Path]:
    module = sys.modules.get(package_of(name))
    if module is None:
        return []
    folders = getattr(module, "__path__", None) or [Path(module.__file__ or "").parent]
    pattern = "**/*.py" if hasattr(module, "__path__") else "*.py"
    return sorted(file for folder in folders for file in Path(folder).glob(pattern))


def call_factory(factory: Callable[..., Any], setup: Setup) -> Any:
    """A factory takes the setup whole, or those of its fields that it names, or nothing."""
    fields = {"setup": setup, **asdict(setup, recurse=False)}
    wanted = list(inspect.signature(factory).parameters.values())
    named = {
        parameter.name: fields[parameter.name]
        for parameter in wanted
        if parameter.name in fields
        and (fields[parameter.name] is not None or parameter.default is parameter.empty)
    }
    first = wanted[0] if wanted and wanted[0].name not in fields_dict(Setup) else None
    if first and first.kind <= first.VAR_POSITIONAL and first.default is first.empty:
        named.pop(first.name, None)
        return factory(setup, **named)
    return factory(**named)


def close(game: object) -> None:
    """Let go of whatever a game holds, if it holds anything."""
    if release := getattr(game, "close", None):
        release()


def _is_file(name: str) -> bool:
    """Whether it names the file that describes a bridge game. On Windows, that has a colon too."""
    return name.lower().endswith(SUFFIXES) and ":" not in name[2:]


def _module_of(name: str) -> str:
    """A path, as a shell completes it, stands for its module."""
    module = name.rpartition(":")[0].removesuffix(".py")
    return module.replace("\\", "/").removeprefix("./").replace("/", ".")


def _import(name: str) -> Any:
    module, attribute = _module_of(name), name.rpartition(":")[2]
    if not (all(module.split(".")) and attribute):
        raise HostError(f"{name!r} must have the form package.module:factory")
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, folder)
    with _blaming(f"importing {module}"):
        try:
            found: Any = import_module(module)
        except ModuleNotFoundError as error:
            if not f"{module}.".startswith(f"{error.name}."):
                raise
            raise HostError(f"there is no module {module!r} in {folder} or installed") from None
    for part in attribute.split("."):
        if not hasattr(found, part):
            public = [known for known in dir(found) if not known.startswith("_")]
            raise HostError(f"{module}: {unknown('factory', part, public)}")
        found = getattr(found, part)
    return found


def _start(name: str, factory: Callable[..., Any], setup: Setup) -> Game:
    with _blaming(name):
        game = call_factory(factory, setup)
    try:
        guarded = checked_with_plans(game, [seat.ai for seat in setup.seats])
        return cast(Game, _Seated(name, guarded, setup.seats))
    except BaseException:
        close(game)
        raise


@cache
def _inspected(name: str) -> tuple[Catalogue, list[str]]:
    """The catalogue and the capabilities of a factory's game, which is started to learn them."""
    game = find_engine(name).start(Setup((Seat("p1", 1), Seat("p2", 2))))
    try:
        return game.catalogue(), capabilities_of(game)
    finally:
        close(game)


@contextmanager
def _blaming(culprit: str) -> Iterator[None]:
    try:
        yield
    except RtsaiError:
        raise
    except (Exception, SystemExit) as error:
        raise HostError(f"{culprit} {raised(error)}") from error


class _Seated:
    """A user's game with the players in its factions, in order, whatever it calls them."""

    def __init__(self, name: str, game: Any, seats: Sequence[Seat]) -> None:
        if (room := len(game.factions())) < len(seats):
            raise HostError(f"{name}: the game has {room} factions, for {len(seats)} players")
        self._game = game
        self._plans = [seat.ai for seat in seats]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._game, name)

    def factions(self) -> Sequence[Faction]:
        plans = iter(self._plans)
        return [
            faction if faction.ai == plan else evolve(faction, ai=plan)
            for faction in self._game.factions()
            for plan in [next(plans, None)]
        ]

    def winner(self) -> str | None:
        winner = winner_of(self._game)
        if winner not in (None, *(faction.id for faction in self._game.factions())):
            raise HostError(f"winner() must give a faction's id or None, not {winner!r}")
        return winner
