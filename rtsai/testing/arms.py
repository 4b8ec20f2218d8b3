"""The promises about water, transports, abilities and upgrades."""

from collections.abc import Callable
from math import dist

from rtsai.core.geometry import nearest_first
from rtsai.skirmish.host.capabilities import PATHS
from rtsai.skirmish.host.catalogue import Ability, EntityType
from rtsai.skirmish.host.chart import Beach, Chart
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Point
from rtsai.testing.trial import Spent, Trial, Untried, at, expect, named

MOST_STEPS = 3
"""How many buildings the suite puts up to get at one type."""
TRIED_BEACHES = 20


def water(trial: Trial) -> None:
    """`water_map` has ground under each worker, joined wherever `path_length` finds a walk."""
    chart = _chart(trial)
    ours, theirs = trial.worker(trial.us), trial.worker(trial.them)
    for worker in (ours, theirs):
        expect(chart.island(worker), f"it has no ground at {at(worker)}, under {named(worker)}")
    paths = PATHS.of(trial.game)
    if paths and paths.path_length(trial.us, at(ours), at(theirs)) is not None:
        joined = chart.island(ours) == chart.island(theirs)
        expect(joined, f"it has no ground between {at(ours)} and {at(theirs)}, but there is a walk")


def transports(trial: Trial) -> None:
    """A unit that boards is listed as `aboard` and hidden from the enemy until it is unloaded."""
    game, us = trial.game, trial.us
    transport = _obtain(trial, lambda kind: kind.carries, "a transport")
    worker = trial.worker(us)
    shore = at(worker)
    if trial.kinds[transport.type].moves == "water":
        beach = nearest_first(_beaches(trial), transport)[-1]
        shore = Point(beach.x, beach.z)
        game.move(us, [transport.id], *beach.mooring)
        trial.tick()
        trial.until(lambda: trial.now(transport).order == "idle", f"{named(transport)} sails on")
    game.board_transport(us, [worker.id], transport.id)
    trial.tick()
    boards = (now := trial.now(worker)).order == "board" or now.aboard
    expect(boards, f"{named(worker)} has the order {now.order!r}, not 'board'")
    trial.until(lambda: trial.now(worker).aboard == transport.id, f"{named(worker)} is not aboard")
    apart = dist(at(trial.now(worker)), at(trial.now(transport)))
    expect(apart <= trial.near / 4, f"{named(worker)} is aboard, but {apart:g} from its transport")
    seen = any(enemy.id == worker.id for enemy in game.enemies(trial.them))
    expect(not seen, f"{trial.them} sees {named(worker)} aboard")
    game.unload_transport(us, transport.id, *shore)
    trial.tick()
    unloads = trial.now(transport).order == "unload" or not trial.now(worker).aboard
    expect(unloads, f"{named(transport)} does not have the order 'unload'")
    trial.until(lambda: trial.now(worker).aboard is None, f"{named(worker)} is still aboard")
    trial.until(lambda: trial.now(transport).order == "idle", f"{named(transport)} is not idle")


def abilities(trial: Trial) -> None:
    """An ability is listed as `ready` until it is used, and again after its cooldown."""

    def usable(kind: EntityType) -> list[Ability]:
        # These need no enemy. A heal may be refused when nobody is hurt.
        kept = (a for a in kind.abilities if a.effect in ("boost", "summon") or a.radius)
        return [a for a in kept if 0 < a.cooldown <= trial.patience / 2 and a.effect != "heal"]

    caster = _obtain(trial, usable, "an ability that can be used without an enemy")
    ability = usable(trial.kinds[caster.type])[0]

    def ready() -> bool:
        return ability.id in trial.now(caster).ready

    trial.until(ready, f"{named(caster)} does not list {ability.id} as ready")
    target = trial.worker(trial.us).id if ability.effect == "boost" else None
    trial.game.use_ability(trial.us, caster.id, ability.id, target, *_empty_place(trial, caster))
    trial.tick()
    casts = trial.now(caster).order == "cast" or not ready()
    expect(casts, f"{named(caster)} does not have the order 'cast'")
    trial.until(lambda: not ready(), f"{named(caster)} still lists {ability.id} as ready")
    trial.until(lambda: trial.now(caster).order != "cast", f"{named(caster)} is still casting")
    trial.until(ready, f"{ability.id} is not ready again")


def upgrades(trial: Trial) -> None:
    """An upgrade is paid for, shows in the queue, and leaves the new type on the same spot."""
    kind = _easiest(trial, lambda kind: kind.upgrade_of, "an upgrade")
    building = _maker_of(trial, kind)
    stock = trial.earn(trial.us, kind)
    trial.game.upgrade_building(trial.us, building.id, kind.id)
    trial.tick()
    queue = trial.now(building).queue
    expect(kind.id in queue, f"the queue of {named(building)} is {queue}, without {kind.id}")
    left = trial.game.stock(trial.us)
    unpaid = [item for item, cost in kind.cost.items() if left[item] > stock[item] - cost / 2]
    expect(not unpaid, f"the stock went from {stock} to {dict(left)}, for a {kind.id}")
    trial.until(lambda: trial.finished(kind, at(building)), f"no {kind.id} stands in its place")


def _chart(trial: Trial) -> Chart:
    if (chart := trial.chart()) is None:
        raise Untried("the host lacks the capability `water`")
    return chart


def _beaches(trial: Trial) -> list[Beach]:
    """The nearest on the largest sea that our island has."""
    chart, worker = _chart(trial), trial.worker(trial.us)
    if not (beaches := chart.harbours(chart.island(worker))):
        raise Untried("this map has no shore that a worker can reach")
    return nearest_first(beaches, trial.seats[0].start)[:TRIED_BEACHES]


def _empty_place(trial: Trial, caster: Entity) -> Point:
    """Where a cast will do no harm: of some spots near home, the farthest from all that we have."""
    ours = trial.game.entities(trial.us)
    spots = trial.spots(trial.us, trial.kinds[caster.type])
    return max(spots, key=lambda spot: min(dist(spot, at(entity)) for entity in ours))


def _steps_to(trial: Trial, kind: EntityType, depth: int = 0) -> list[EntityType] | None:
    """The buildings to put up before the type can be made; None if that is too far off."""
    rules = Rules(trial.catalogue)
    have = {entity.type for entity in trial.own(trial.us, "worker", "building")}
    makers = [id for id in rules.makers[kind.id] if id in rules.of_race(trial.seats[0].race)]
    if not makers or depth > MOST_STEPS:
        return None
    needs = [*kind.requires, *(makers[:1] if have.isdisjoint(makers) else ())]
    steps: list[EntityType] = []
    for need in (trial.kinds[id] for id in needs if id not in have):
        placed = need.role == "building" and not need.upgrade_of
        if not placed or (before := _steps_to(trial, need, depth + 1)) is None:
            return None
        steps += [step for step in (*before, need) if step not in steps]
    return steps


def _easiest(trial: Trial, wanted: Callable[[EntityType], object], what: str) -> EntityType:
    trial.worker(trial.us)
    ways = [(k, _steps_to(trial, k)) for k in filter(wanted, trial.catalogue.types)]
    prices = {
        kind.id: sum(sum(each.cost.values()) for each in (*steps, kind))
        for kind, steps in ways
        if steps is not None
    }
    if not prices:
        raise Untried(f"nothing that can be made early is or has {what}")
    return trial.kinds[min(prices, key=prices.__getitem__)]


def _maker_of(trial: Trial, kind: EntityType) -> Entity:
    for step in _steps_to(trial, kind) or ():
        _build(trial, step)
    makers = Rules(trial.catalogue).makers[kind.id]
    return next(e for e in trial.own(trial.us, "worker", "building") if e.type in makers)


def _build(trial: Trial, kind: EntityType) -> Entity:
    worker = _maker_of(trial, kind)
    if kind.shore:
        cell, steps = trial.catalogue.cell, range(-2, 3)
        stride = max(round(kind.size / 4 / cell), 1) * cell
        corners = ((b.x // cell * cell, b.z // cell * cell) for b in _beaches(trial))
        spots = [
            Point(x + i * stride + kind.size / 2 % cell, z + j * stride + kind.size / 2 % cell)
            for x, z in corners
            for i in steps
            for j in steps
        ]
        spot = trial.game.find_site(trial.us, kind.id, spots)
        trial.needs(spot, f"find_site() takes none of {len(spots)} shore spots for a {kind.id}")
    else:
        spot = trial.site(kind)
    trial.earn(trial.us, kind)
    trial.game.place(trial.us, worker.id, kind.id, *spot)
    trial.until(lambda: trial.finished(kind, spot), f"no finished {kind.id} stands at {spot}")
    return trial.until(lambda: trial.standing(kind, spot), f"the {kind.id} has gone")


def _obtain(trial: Trial, wanted: Callable[[EntityType], object], what: str) -> Entity:
    """One of ours of a type that is wanted, made if need be."""
    for entity in trial.own(trial.us, "worker", "soldier", "building"):
        if wanted(trial.kinds[entity.type]):
            return entity
    kind = _easiest(trial, lambda kind: not kind.upgrade_of and wanted(kind), what)
    if kind.role == "building":
        return _build(trial, kind)
    maker = _maker_of(trial, kind)
    if not trial.has_supply_for(trial.us, kind):
        raise Spent(f"{trial.us} has no supply left for a {kind.id}")
    trial.earn(trial.us, kind)
    known = trial.own(trial.us, kind.role)
    trial.game.train(trial.us, maker.id, kind.id, 1)
    return trial.newcomer(trial.us, kind, known)
