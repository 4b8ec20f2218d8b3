"""What an engine may send."""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import frozen

from rtsai.core.errors import unknown
from rtsai.core.located import Faults
from rtsai.core.settings import setting
from rtsai.hosts.bridge.calls import wire_name
from rtsai.hosts.checked import catalogue_faults
from rtsai.skirmish.events import ACCOUNT, EVENTS
from rtsai.skirmish.hooks import HookName
from rtsai.skirmish.host.capabilities import CAPABILITIES, REPAIR, RESEARCH, STORY, Capability
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Entity, Faction, Hit, Point, ResourceNode, Supply

PROTOCOL = 1
MOST_FACTIONS = 64
ASSUMED = (RESEARCH, REPAIR, STORY)
"""What an engine has if its `hello` has no `capabilities`. No other may ever be assumed."""


def _twins(factions: tuple[Faction, ...] | None) -> Faults:
    ids = [faction.id for faction in factions or ()]
    for place, id in enumerate(ids):
        if id in ids[:place]:
            yield ("factions", place, "id"), f"{id!r} is listed twice"


@frozen
class Hello:
    """Begins the match. It is the first message, and comes once."""

    protocol: int = setting("The version of the protocol that the engine speaks.")
    catalogue: Catalogue = setting("The game's items, types and scale.")
    map_size: Point = setting("The map's far corner.", minimum=0)
    factions: tuple[Faction, ...] = setting("Every seat, in order.", most=MOST_FACTIONS)
    plans: tuple[Any, ...] = setting(
        "Plans, or paths of their files and folders. By default, the sandbox's.",
        default=(),
        one_or_more=True,
    )
    mods: tuple[Any, ...] = setting("Mods, or paths of their files.", default=(), one_or_more=True)
    difficulty: str = setting("The plan that every computer faction plays.", default="")
    seed: int = setting("Seeds the opponent's choices.", default=0)
    capabilities: tuple[str, ...] | None = setting(
        "The optional capabilities that the engine has. Unknown names are ignored.", default=None
    )
    questions: tuple[Literal["inSight", "pathLength", "allows"], ...] = setting(
        "Another way to list the capabilities `fog`, `paths` and `permits`.", default=()
    )
    hooks: tuple[HookName, ...] = setting("The hooks that the engine wants a say in.", default=())
    events: tuple[str, ...] = setting("The events that the engine wants.", default=ACCOUNT)
    named_places: Mapping[str, Point] = setting(
        "With the capability `places`, the map's places.", factory=dict
    )

    def problems(self) -> Faults:
        yield from ((("catalogue",), fault) for fault in catalogue_faults(self.catalogue))
        yield from _twins(self.factions)
        for place, event in enumerate(self.events):
            if event not in EVENTS:
                yield ("events", place), unknown("event", event, EVENTS)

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

    def reply(self) -> dict[str, Any]:
        """The `value` of the bridge's reply."""
        if self.capabilities is None:
            return {"protocol": PROTOCOL}
        shared = [c.name for c in CAPABILITIES if c.name in self.capabilities]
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
class Observation:
    """What one faction's player sees now: the answer to `observe`."""

    stock: Mapping[str, float] = setting("What can be spent now, for every item.")
    entities: tuple[Entity, ...] = setting("Its own units, buildings and sites.")
    enemies: tuple[Entity, ...] = setting("Those of other teams that it sees.")
    nodes: tuple[ResourceNode, ...] = setting("The resource nodes that it knows of.")
    supply: Supply | None = setting("Required if a type `provides` supply.", default=None)
    researched: tuple[str, ...] = setting("Its finished technologies.", default=())
    allied_entities: tuple[Entity, ...] = setting("Those of its allies that it sees.", default=())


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
    "load": Load,
    "setPlan": SetPlan,
    "reload": Reload,
    "explain": Explain,
    "answer": Answer,
}
