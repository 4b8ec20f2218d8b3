"""The table of what a host may offer beyond the methods of `Host`.

The opponent, the plan checker, `checked`, the bridge, the conformance suite and the manual all
read it. To add a capability:

1. Write its Protocol in `services.py`. Having the methods is what offers a capability, so choose
   names that an older host is unlikely to use for something else.
2. Add a row here, and to `CAPABILITIES`. The bridge makes `orders` and `questions` from the
   methods' signatures. A method in `observed` or `updated` also needs a field of the same name,
   with a default, in `Observation` or `Update` in `hosts/bridge/messages.py`.
3. Write its `promises` in `rtsai/testing`, and put them in the order of play in `verdicts.py`.
4. Run `python tools/protocol.py`.

The opponent reaches it through `ROW.of(host)`, and must still play when that is None.
"""

import inspect
from collections.abc import Callable, Collection
from functools import cache
from typing import Any, Generic, TypeVar, cast

from attrs import frozen

from rtsai.skirmish.host import services
from rtsai.skirmish.host.catalogue import Catalogue, EntityType

Service = TypeVar("Service")


@cache
def methods_of(protocol: Any) -> dict[str, Callable[..., Any]]:
    functions = inspect.getmembers(protocol, inspect.isfunction)
    return {name: function for name, function in functions if not name.startswith("_")}


def has_method(host: object, name: str) -> bool:
    return callable(getattr(host, name, None))


@frozen
class Capability(Generic[Service]):
    name: str
    """As the bridge's `hello`, the warnings and the manual spell it."""
    service: Callable[..., Service]
    """The Protocol with its methods."""
    description: str
    """The kind of game that has it."""
    required_by: Callable[[EntityType], object] | None = None
    """Whether a type in the catalogue makes it required."""
    excused: Callable[[Catalogue], Collection[str]] = lambda _catalogue: ()
    """The types that do not, all the same."""
    shown_by: tuple[str, ...] = ()
    """The methods that are enough to offer it. By default it takes them all."""

    orders: tuple[str, ...] = ()
    """The methods that the bridge sends as orders."""
    questions: tuple[str, ...] = ()
    """The methods that the bridge asks as questions."""
    observed: tuple[str, ...] = ()
    """The methods of a faction whose answers the engine puts in each observation."""
    updated: tuple[str, ...] = ()
    """The methods without arguments whose mappings the engine puts in `update`."""

    plan_fields: tuple[str, ...] = ()
    """The fields of `Plan` that have no effect without it."""
    variables: tuple[str, ...] = ()
    """The conditions' variables, or their families, that have no value without it."""
    promises: tuple[str, ...] = ()
    """The promises of the conformance suite that are tried only on a host that offers it."""

    @property
    def methods(self) -> dict[str, Callable[..., Any]]:
        return methods_of(self.service)

    def offered_by(self, host: object) -> bool:
        for name in self.shown_by or self.methods:  # noqa: SIM110 - It is asked at every think.
            if not has_method(host, name):
                return False
        return True

    def of(self, host: object) -> Service | None:
        """The host as this service, or None if it does not offer it."""
        return cast(Service, host) if self.offered_by(host) else None

    def requiring(self, catalogue: Catalogue) -> list[EntityType]:
        """The types that a host cannot have without offering it."""
        kinds = filter(self.required_by, catalogue.types) if self.required_by else ()
        excused = self.excused(catalogue)
        return [kind for kind in kinds if kind.id not in excused]


def _placed_by_units(catalogue: Catalogue) -> set[str]:
    """An upgrade that is among these is a module, and is ordered with `place`."""
    units = (kind for kind in catalogue.types if kind.role != "building")
    return {id for unit in units for id in unit.makes}.intersection(catalogue.ids("building"))


SUPPLY = Capability(
    "supply",
    services.SupplyService,
    "a game with supply",
    required_by=lambda kind: kind.provides,
    observed=("supply",),
)
RESEARCH = Capability(
    "research",
    services.ResearchService,
    "a game with technologies",
    required_by=lambda kind: kind.role == "research",
    shown_by=("researched",),  # A game may grant technologies that nobody can order.
    orders=("research",),
    observed=("researched",),
    promises=("research",),
)
REPAIR = Capability(
    "repair",
    services.RepairService,
    "a game whose units repair",
    required_by=lambda kind: kind.repairs,
    orders=("repair",),
    promises=("repair",),
)
FOG = Capability(
    "fog",
    services.FogService,
    "a game that hides part of the map",
    questions=("in_sight",),
    plan_fields=("scout",),
)
PATHS = Capability(
    "paths",
    services.PathService,
    "a game with obstacles",
    questions=("path_length",),
    promises=("paths",),
)
PERMITS = Capability(
    "permits",
    services.PermitService,
    "a game with rules that `requires` and `limit` cannot express",
    questions=("allows",),
)
STORY = Capability(
    "story",
    services.StoryService,
    "a game with variables that conditions read as `story.NAME`",
    updated=("story",),
    variables=("story",),
)
PLACES = Capability(
    "places",
    services.PlaceService,
    "a game whose maps name places",
    updated=("named_places",),
    promises=("places",),
)
ALLIES = Capability(
    "allies",
    services.AllyService,
    "a game with teams",
    observed=("allied_entities",),
    promises=("allies",),
)
WATER = Capability(
    "water",
    services.WaterService,
    "a game with ships or islands",
    questions=("water_map",),
    plan_fields=("transport",),
    promises=("water",),
)
TRANSPORTS = Capability(
    "transports",
    services.TransportService,
    "a game whose units carry others",
    required_by=lambda kind: kind.carries,
    orders=("board_transport", "unload_transport"),
    promises=("transports", "garrisons"),
)
ABILITIES = Capability(
    "abilities",
    services.AbilityService,
    "a game with spells, healers or superweapons",
    required_by=lambda kind: kind.abilities,
    orders=("use_ability",),
    promises=("abilities",),
)
UPGRADES = Capability(
    "upgrades",
    services.UpgradeService,
    "a game whose buildings turn into better ones",
    required_by=lambda kind: kind.upgrade_of,
    excused=_placed_by_units,
    orders=("upgrade_building",),
    promises=("upgrades",),
)
POINTS = Capability(
    "points",
    services.PointService,
    "a game with territory",
    observed=("capture_points", "scores"),
    promises=("points",),
)
ENEMY_RESEARCH = Capability(
    "enemyResearch",
    services.EnemyResearchService,
    "a game that shows upgrades",
    observed=("enemy_research",),
)
CANCEL = Capability(
    "cancel",
    services.CancelService,
    "a game with refunds",
    orders=("cancel_production",),
    promises=("cancel",),
)

CAPABILITIES: tuple[Capability[Any], ...] = (
    SUPPLY,
    RESEARCH,
    REPAIR,
    FOG,
    PATHS,
    PERMITS,
    STORY,
    PLACES,
    ALLIES,
    WATER,
    TRANSPORTS,
    ABILITIES,
    UPGRADES,
    POINTS,
    ENEMY_RESEARCH,
    CANCEL,
)


def capabilities_of(host: object) -> list[str]:
    """The names of the capabilities that a host, or its class, offers."""
    return [capability.name for capability in CAPABILITIES if capability.offered_by(host)]


def places_of(host: object) -> Collection[str]:
    """The names of the places on a host's map."""
    return () if (service := PLACES.of(host)) is None else list(service.named_places())
