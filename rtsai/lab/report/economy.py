"""A faction's economy at one moment, as its player could read it off the screen."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity, Host, Supply


@frozen
class Economy:
    at: float
    stock: Mapping[str, float]
    supply: Supply | None
    workers: int
    idle_workers: int
    soldiers: int
    buildings: tuple[str, ...]
    """The type of each finished building."""
    idle_producers: tuple[str, ...]
    """The same for those that could be training units and have an empty queue."""
    sources: frozenset[str]
    """The items of which it knows a node."""


def read_economy(
    host: Host, faction: str, own: Sequence[Entity], types: Mapping[str, EntityType]
) -> Economy:
    def trains(entity: Entity) -> bool:
        return any(types[made].role in ("worker", "soldier") for made in types[entity.type].makes)

    workers = [entity for entity in own if types[entity.type].role == "worker"]
    buildings = [e for e in own if types[e.type].role == "building" and e.progress >= 1]
    supply = getattr(host, "supply", None)
    return Economy(
        at=host.clock(),
        stock=dict(host.stock(faction)),
        supply=supply(faction) if supply else None,
        workers=len(workers),
        idle_workers=sum(worker.order == "idle" for worker in workers),
        soldiers=sum(types[entity.type].role == "soldier" for entity in own),
        buildings=tuple(building.type for building in buildings),
        idle_producers=tuple(b.type for b in buildings if not b.queue and trains(b)),
        sources=frozenset(node.item for node in host.nodes(faction)),
    )
