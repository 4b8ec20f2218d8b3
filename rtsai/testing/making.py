"""Coming by a type that a promise needs, with whatever must be built first."""

from collections.abc import Callable

from rtsai.core.geometry import nearest_first, point
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.chart import Beach, Chart
from rtsai.skirmish.host.rules import UNITS
from rtsai.skirmish.host.services import Entity, Point
from rtsai.testing.trial import Spent, Trial, Untried

MOST_STEPS = 4
"""How many buildings and technologies the suite makes to get at one type."""
TRIED_BEACHES = 20

Wanted = Callable[[EntityType], object]


def chart_of(trial: Trial) -> Chart:
    if (chart := trial.chart()) is None:
        raise Untried("the host lacks the capability `water`")
    return chart


def beaches_of(trial: Trial) -> list[Beach]:
    """The nearest on the largest sea that our island has."""
    chart, worker = chart_of(trial), trial.unit(trial.us)
    if not (beaches := chart.harbours(chart.island(worker))):
        raise Untried("this map has no shore that a worker can reach")
    return nearest_first(beaches, trial.seats[0].start)[:TRIED_BEACHES]


def _own(trial: Trial) -> list[Entity]:
    return trial.own(trial.us, "worker", "soldier", "building")


def _steps_to(trial: Trial, kind: EntityType) -> list[str] | None:
    """What to build and research before the type can be made; None if that is too far off."""
    rules, have = trial.rules, {entity.type for entity in _own(trial)}
    steps = rules.missing(kind.id, have.union(trial.researched(trial.us)), trial.seats[0].race)
    if steps is None or len(steps) > MOST_STEPS:
        return None
    kinds = map(rules.types.__getitem__, steps)
    return None if any(kind.role in UNITS or kind.upgrade_of for kind in kinds) else steps


def easiest(trial: Trial, wanted: Wanted, what: str) -> EntityType:
    trial.unit(trial.us)
    ways = [(kind.id, _steps_to(trial, kind)) for kind in filter(wanted, trial.catalogue.types)]
    prices = {id: sum(map(trial.rules.price, [*way, id])) for id, way in ways if way is not None}
    if not prices:
        raise Untried(f"nothing that can be made early is or has {what}")
    return trial.kinds[min(prices, key=prices.__getitem__)]


def maker_of(trial: Trial, kind: EntityType) -> Entity:
    for id in _steps_to(trial, kind) or ():
        (_learn if trial.kinds[id].role == "research" else build)(trial, trial.kinds[id])
    return next(each for each in _own(trial) if each.type in trial.rules.makers[kind.id])


def _learn(trial: Trial, kind: EntityType) -> None:
    maker = maker_of(trial, kind)
    trial.earn(trial.us, kind)
    trial.game.research(trial.us, maker.id, kind.id)
    trial.until(lambda: kind.id in trial.researched(trial.us), f"{kind.id} is not researched")


def build(trial: Trial, kind: EntityType) -> Entity:
    builder, spots = maker_of(trial, kind), list[Point]()
    if kind.stands_on:
        nodes = (node for node in trial.game.nodes(trial.us) if node.item == kind.stands_on)
        spots = [point(node) for node in nearest_first(nodes, builder)]
        trial.needs(spots, f"nodes() lists no node of {kind.stands_on}, for a {kind.id}")
    elif kind.shore:
        cell, steps = trial.catalogue.cell, range(-2, 3)
        stride = max(round(kind.size / 4 / cell), 1) * cell
        corners = ((b.x // cell * cell, b.z // cell * cell) for b in beaches_of(trial))
        spots = [
            Point(x + i * stride + kind.size / 2 % cell, z + j * stride + kind.size / 2 % cell)
            for x, z in corners
            for i in steps
            for j in steps
        ]
    return trial.build(builder, kind, spots)


def obtain(trial: Trial, wanted: Wanted, what: str) -> Entity:
    """One of ours of a type that is wanted, made if need be."""
    for entity in _own(trial):
        if wanted(trial.kinds[entity.type]):
            return entity
    kind = easiest(trial, lambda kind: not kind.upgrade_of and wanted(kind), what)
    if kind.role == "building":
        return build(trial, kind)
    maker = maker_of(trial, kind)
    if not trial.has_supply_for(trial.us, kind):
        raise Spent(f"{trial.us} has no supply left for a {kind.id}")
    trial.earn(trial.us, kind)
    known = trial.own(trial.us, kind.role)
    trial.game.train(trial.us, maker.id, kind.id, 1)
    return trial.newcomer(trial.us, kind, known)
