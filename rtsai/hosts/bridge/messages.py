"""What an engine may send."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from attrs import frozen

from rtsai.core.errors import unknown
from rtsai.core.located import MAX_DEPTH, Faults, fold
from rtsai.core.settings import setting
from rtsai.hosts.bridge.calls import wire_name
from rtsai.hosts.checked import catalogue_faults
from rtsai.skirmish.events import ACCOUNT, EVENTS
from rtsai.skirmish.hooks import HookName
from rtsai.skirmish.host.capabilities import (
    CAPABILITIES,
    REPAIR,
    RESEARCH,
    STORY,
    WATER,
    Capability,
)
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import (
    CapturePoint,
    Entity,
    Faction,
    Hit,
    Point,
    ResourceNode,
    Supply,
)

PROTOCOL = 1
MOST_FACTIONS = 64
MOST_NODES = 256
MOST_SETTINGS = 64
MOST_ORDERS = 1000
MOST_TERRAIN_ROWS = 1024
MAX_MEMORY_BYTES = 64 * 1024
MAX_MEMORY_DEPTH = MAX_DEPTH // 2
"""A node's memory lies deep in a save, and the save within a message."""
CHANGES = "changes"
"""Listed among the capabilities by an engine that asks whether it may send `Changes`."""
ASSUMED = (RESEARCH, REPAIR, STORY)
"""What an engine has if its `hello` has no `capabilities`. No other may ever be assumed."""


SettingKind = Literal["text", "number", "integer", "seconds", "boolean", "any"]


def _twins(records: tuple[Any, ...] | None, key: str = "factions", field: str = "id") -> Faults:
    names = [getattr(record, field) for record in records or ()]
    for place, name in enumerate(names):
        if name in names[:place]:
            yield (key, place, field), f"{name!r} is listed twice"


@frozen
class NodeType:
    """A game's own node, which runs in the engine. A plan places it with `use`."""

    name: str = setting("What plans call it.")
    settings: Mapping[str, SettingKind] = setting(
        "The kind of each key that a plan may give in `with`.", factory=dict, most=MOST_SETTINGS
    )

    def problems(self) -> Faults:
        if not self.name:
            yield ("name",), "must not be empty"
        if len(set(filter(None, map(fold, self.settings)))) < len(self.settings):
            yield ("settings",), "each needs a name, which differs from the rest in more than case"


@frozen
class GameDescription:
    """All that plans can be checked against."""

    catalogue: Catalogue = setting("The game's items, types and scale.")
    capabilities: tuple[str, ...] | None = setting(
        "The optional capabilities that the engine has. Unknown names are ignored.", default=None
    )
    questions: tuple[Literal["inSight", "pathLength", "allows"], ...] = setting(
        "Another way to list the capabilities `fog`, `paths` and `permits`.", default=()
    )
    nodes: tuple[NodeType, ...] = setting("The game's own nodes.", default=(), most=MOST_NODES)
    named_places: Mapping[str, Point] = setting(
        "With the capability `places`, the map's places.", factory=dict
    )

    def problems(self) -> Faults:
        yield from ((("catalogue",), fault) for fault in catalogue_faults(self.catalogue))
        yield from _twins(self.nodes, "nodes", "name")

    def offered(self) -> list[Capability[Any]]:
        """The capabilities that the engine lists, or shows by its catalogue or its `questions`."""
        listed = [c.name for c in ASSUMED] if self.capabilities is None else self.capabilities
        return [
            capability
            for capability in CAPABILITIES
            if capability.name in listed
            or capability.requiring(self.catalogue)
            or any(wire_name(name) in self.questions for name in capability.questions)
        ]


@frozen
class Hello(GameDescription):
    """Begins the match. It is the first message, and comes once."""

    protocol: int = setting("The version of the protocol that the engine speaks.")
    map_size: Point = setting("The map's far corner.", minimum=0)
    factions: tuple[Faction, ...] = setting("Every seat, in order.", most=MOST_FACTIONS)
    plans: tuple[Any, ...] = setting(
        "Plans, paths of their files and folders, or `{file, text}`. By default, the sandbox's.",
        default=(),
        one_or_more=True,
    )
    mods: tuple[Any, ...] = setting(
        "Mods, paths of their files, or `{file, text}`.", default=(), one_or_more=True
    )
    difficulty: str = setting("The plan that every computer faction plays.", default="")
    seed: int = setting("Seeds the opponent's choices.", default=0)
    hooks: tuple[HookName, ...] = setting("The hooks that the engine wants a say in.", default=())
    events: tuple[str, ...] = setting("The events that the engine wants.", default=ACCOUNT)
    terrain: tuple[str, ...] = setting(
        "For a report, rows that cover the map from z = 0: `.` is open and `#` is blocked.",
        default=(),
        most=MOST_TERRAIN_ROWS,
    )

    def problems(self) -> Faults:
        yield from super().problems()
        yield from _twins(self.factions)
        if WATER in self.offered() and not min(self.map_size):
            yield ("mapSize",), "a map with water needs both sides above 0"
        for place, event in enumerate(self.events):
            if event not in EVENTS:
                yield ("events", place), unknown("event", event, EVENTS)
        if len(set(map(len, self.terrain))) > 1 or "" in self.terrain:
            yield ("terrain",), "its rows must have one length, of 1 or more"

    def reply(self) -> dict[str, Any]:
        """The `value` of the bridge's reply."""
        if self.capabilities is None:
            return {"protocol": PROTOCOL}
        known = [*(capability.name for capability in CAPABILITIES), CHANGES]
        shared = [name for name in known if name in self.capabilities]
        return {"protocol": PROTOCOL, "capabilities": shared}


@frozen
class Update:
    """Lets the factions whose time has come think. It is due when the clock reaches `nextThink`."""

    clock: float = setting("Match seconds. It never runs backwards.", minimum=0)
    hits: tuple[Hit, ...] = setting("Every hit since the last update.", default=())
    factions: tuple[Faction, ...] | None = setting(
        "Every seat, when one has changed.", default=None, most=MOST_FACTIONS
    )
    story: Mapping[str, Any] | None = setting(
        "Every story variable, when one has changed.", default=None
    )
    named_places: Mapping[str, Point] | None = setting(
        "Every place of the map, when one has changed.", default=None
    )
    over: bool = setting("Whether the match has ended.", default=False)

    def problems(self) -> Faults:
        return _twins(self.factions)


@frozen
class Save:
    """Asks for the opponent's state, to be kept with the engine's own save."""


@frozen
class Checksum:
    """Asks for the checksum that a save would have, which peers in lockstep compare."""


@frozen
class Load:
    """Loads a saved state, once the engine has restored its own."""

    save: Any = setting("The value that `save` gave.")
    clock: float = setting("Match seconds in the restored game.", minimum=0)
    factions: tuple[Faction, ...] | None = setting(
        "Every seat in the restored game, if they differ.", default=None, most=MOST_FACTIONS
    )

    def problems(self) -> Faults:
        return _twins(self.factions)


@frozen
class SetPlan:
    """Has a computer faction play another plan from its next think."""

    faction: str = setting("The faction.")
    plan: str = setting("The plan's id.")


@frozen
class FormSquad:
    """Gives a computer faction a squad, in place of any of that name which the game has formed."""

    faction: str = setting("The faction.")
    squad: Any = setting("An entry of a plan's `squads`.")
    members: tuple[int, ...] = setting("The units that it begins with.", default=())


@frozen
class DismissSquad:
    """Frees the units of the squads of a name. The reply's `value` says whether there was one."""

    faction: str = setting("The faction.")
    name: str = setting("The squad's name.")


@frozen
class AskAlly:
    """Has a computer faction's free soldiers attack or defend a place."""

    faction: str = setting("The faction that is asked.")
    action: Literal["attack", "defend"] = setting("What it is asked to do.")
    place: Any = setting("A place's name, or a point.")
    seconds: float = setting("For how long at most.", default=120, minimum=0)


@frozen
class Reload:
    """Applies edited plans to the running match."""

    plans: tuple[Any, ...] | None = setting(
        "As in `hello`. By default, the last ones are read again.", default=None, one_or_more=True
    )


@frozen
class Explain:
    """Asks for each computer faction's plan and progress, and what its nodes did last."""


@frozen
class Answer:
    """Answers the question that is open."""

    value: Any


@frozen
class Abort:
    """Ends the work that raised the open question, for an engine that cannot answer it."""


@frozen
class Observation:
    """What one faction's player sees now: the answer to `observe`."""

    stock: Mapping[str, float] = setting("What can be spent now, for every item.")
    entities: tuple[Entity, ...] = setting("Its own units, buildings and sites.")
    enemies: tuple[Entity, ...] = setting("Those of other teams that it sees.")
    nodes: tuple[ResourceNode, ...] = setting("The resource nodes that it knows of.")
    supply: Supply | None = setting("Required if a type `provides` supply.", default=None)
    researched: tuple[str, ...] = setting("Its finished technologies.", default=())
    allied_entities: tuple[Entity, ...] = setting("Those of its allies that it sees.", default=())
    capture_points: tuple[CapturePoint, ...] = setting("The map's points.", default=())
    scores: Mapping[str, float] = setting("Each faction's score.", factory=dict)
    enemy_research: tuple[str, ...] = setting("What its enemies show of theirs.", default=())


@frozen
class Changes:
    """Stands for a list in an observation: how it differs from this faction's last one."""

    changed: tuple[Any, ...] = setting("Whole records that are new or have changed.", default=())
    moved: tuple[tuple[int, float, float, float], ...] = setting(
        "`[id, x, z, health]` for entities in which nothing else has changed.", default=()
    )
    packed: str = setting(
        "More such rows in base64, each a little-endian 64-bit integer and three doubles.",
        default="",
    )
    ids: tuple[int, ...] | None = setting(
        "Every id in order. By default none has gone, and new ones come last.", default=None
    )


@frozen
class NodeResult:
    """The answer to `node`. Units are released, then claimed, and then the orders are given."""

    status: Literal["success", "failure", "running"] = setting("As in any behaviour tree.")
    reason: str = setting("Why, for `explain` and the report.", default="")
    memory: Mapping[str, Any] | None = setting(
        "What the node keeps from now on, through saves too. By default, as it was.", default=None
    )
    release: tuple[int, ...] = setting("Units that it gives back to the opponent.", default=())
    claim: tuple[int, ...] = setting("Units that it takes until it releases them.", default=())
    orders: tuple[Any, ...] = setting(
        "Orders as the bridge writes them. They come back with its next line.",
        default=(),
        most=MOST_ORDERS,
    )

    def problems(self) -> Faults:
        if _depth(self.memory) > MAX_MEMORY_DEPTH:
            yield ("memory",), f"past the nesting limit of {MAX_MEMORY_DEPTH} levels"
        try:
            if len(json.dumps(self.memory, allow_nan=False)) > MAX_MEMORY_BYTES:
                yield ("memory",), f"past the size limit of {MAX_MEMORY_BYTES} bytes"
        except ValueError:
            yield ("memory",), "holds a number that is too large"


def _depth(data: object) -> int:
    if not isinstance(data, dict | list):
        return 0
    return 1 + max(map(_depth, data.values() if isinstance(data, dict) else data), default=0)


@frozen
class Ruling:
    """The answer to `hook`. With null in its place, the action goes ahead."""

    cancel: bool = setting("Whether the action is cancelled.", default=False)
    x: float | None = setting("Where a wave goes instead.", default=None)
    z: float | None = setting("Where a wave goes instead.", default=None)


KINDS: dict[str, type] = {
    "hello": Hello,
    "update": Update,
    "save": Save,
    "checksum": Checksum,
    "load": Load,
    "setPlan": SetPlan,
    "formSquad": FormSquad,
    "dismissSquad": DismissSquad,
    "askAlly": AskAlly,
    "reload": Reload,
    "explain": Explain,
    "answer": Answer,
    "abort": Abort,
}
