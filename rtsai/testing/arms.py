"""The promises about water, transports, abilities and upgrades."""

from math import dist

from rtsai.core.geometry import nearest_first
from rtsai.skirmish.host.capabilities import PATHS
from rtsai.skirmish.host.catalogue import Ability, EntityType
from rtsai.skirmish.host.services import Entity, Point
from rtsai.testing.making import beaches_of, chart_of, easiest, maker_of, obtain
from rtsai.testing.trial import Trial, at, expect, named


def water(trial: Trial) -> None:
    """`water_map` has ground under each worker, joined wherever `path_length` finds a walk."""
    chart = chart_of(trial)
    ours, theirs = trial.unit(trial.us), trial.unit(trial.them)
    for worker in (ours, theirs):
        expect(chart.island(worker), f"it has no ground at {at(worker)}, under {named(worker)}")
    paths = PATHS.of(trial.game)
    if paths and paths.path_length(trial.us, at(ours), at(theirs)) is not None:
        joined = chart.island(ours) == chart.island(theirs)
        expect(joined, f"it has no ground between {at(ours)} and {at(theirs)}, but there is a walk")


def transports(trial: Trial) -> None:
    """A unit that boards is listed as `aboard` and hidden from the enemy until it is unloaded."""
    game, us = trial.game, trial.us
    transport = obtain(trial, lambda kind: kind.carries and kind.speed, "a transport")
    worker = trial.unit(us)
    shore = at(worker)
    if trial.kinds[transport.type].moves == "water":
        beach = nearest_first(beaches_of(trial), transport)[-1]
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

    caster = obtain(trial, usable, "an ability that can be used without an enemy")
    ability = usable(trial.kinds[caster.type])[0]

    def ready() -> bool:
        return ability.id in trial.now(caster).ready

    trial.until(ready, f"{named(caster)} does not list {ability.id} as ready")
    target = trial.unit(trial.us).id if ability.effect == "boost" else None
    trial.game.use_ability(trial.us, caster.id, ability.id, target, *_empty_place(trial, caster))
    trial.tick()
    casts = trial.now(caster).order == "cast" or not ready()
    expect(casts, f"{named(caster)} does not have the order 'cast'")
    trial.until(lambda: not ready(), f"{named(caster)} still lists {ability.id} as ready")
    trial.until(lambda: trial.now(caster).order != "cast", f"{named(caster)} is still casting")
    trial.until(ready, f"{ability.id} is not ready again")


def upgrades(trial: Trial) -> None:
    """An upgrade is paid for, shows in the queue, and leaves the new type on the same spot."""
    kind = easiest(trial, lambda k: k.upgrade_of and trial.rules.is_queued(k.id), "an upgrade")
    building = maker_of(trial, kind)
    stock = trial.earn(trial.us, kind)
    trial.game.upgrade_building(trial.us, building.id, kind.id)
    trial.tick()
    queue = trial.now(building).queue
    expect(kind.id in queue, f"the queue of {named(building)} is {queue}, without {kind.id}")
    left = trial.game.stock(trial.us)
    unpaid = [item for item, cost in kind.cost.items() if left[item] > stock[item] - cost / 2]
    expect(not unpaid, f"the stock went from {stock} to {dict(left)}, for a {kind.id}")
    trial.until(lambda: trial.finished(kind, at(building)), f"no {kind.id} stands in its place")


def _empty_place(trial: Trial, caster: Entity) -> Point:
    """Where a cast will do no harm: of some spots near home, the farthest from all that we have."""
    ours = trial.game.entities(trial.us)
    spots = trial.spots(trial.us, trial.kinds[caster.type])
    return max(spots, key=lambda spot: min(dist(spot, at(entity)) for entity in ours))
