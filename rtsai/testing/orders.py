"""The promises about what a host does. A docstring is the promise, as a failure quotes it."""

from collections.abc import Mapping
from contextlib import suppress
from math import dist

from rtsai.core.geometry import nearest_first
from rtsai.skirmish.host.capabilities import SUPPLY
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import UNITS
from rtsai.skirmish.host.services import Entity, Order, Point
from rtsai.testing.making import easiest, maker_of, obtain
from rtsai.testing.trial import Broken, Trial, Untried, at, expect, named

NO_SUCH_ID = 2**31 - 1
ROUNDING = 1e-6
AWAY_SECONDS = 5


def shows(trial: Trial, unit: Entity, order: Order) -> Entity:
    trial.tick()
    unit = trial.now(unit)
    expect(unit.order == order, f"{named(unit)} has the order {unit.order!r}, not {order!r}")
    return unit


def _goes_idle(trial: Trial, unit: Entity) -> Entity:
    trial.until(lambda: trial.now(unit).order == "idle", f"{named(unit)} is still not idle")
    return trial.now(unit)


def _paid(trial: Trial, kind: EntityType, before: Mapping[str, float], *, just: bool) -> None:
    """Some games have a trickle of income, so the price is exact only as an upper limit."""
    for item, price in kind.cost.items():
        after = trial.game.stock(trial.us)[item]
        fall = f"a {kind.id} costs {price:g} {item}, but stock went {before[item]:g} to {after:g}"
        expect(before[item] - after <= price + ROUNDING, fall)
        expect(not just or before[item] - after >= price / 2, f"{fall} when it was ordered")


def refusals(trial: Trial) -> None:
    """An order that a player could not give is refused in silence, and costs nothing."""
    game, us = trial.game, trial.us
    ours, theirs = trial.unit(us), trial.unit(trial.them)
    trial.halt(trial.them)
    stock, nodes = dict(game.stock(us)), nearest_first(game.nodes(trial.them), theirs)
    for unit in (NO_SUCH_ID, theirs.id):
        game.move(us, [unit], *at(ours))
        game.attack_move(us, [unit], *at(ours))
        game.gather(us, [unit], nodes[0].id if nodes else NO_SUCH_ID)
        game.attack(us, [unit], ours.id)
        game.assist(us, [unit], NO_SUCH_ID)
        with suppress(Untried):
            _, kind = trial.building_to_try()
            game.place(us, unit, kind.id, *trial.site(kind))
    game.gather(us, [ours.id], NO_SUCH_ID)
    game.attack(us, [ours.id], NO_SUCH_ID)
    game.assist(us, [ours.id], NO_SUCH_ID)
    for building, kind in trial.options(trial.them, "worker", "soldier")[:1]:
        game.train(us, building.id, kind.id, 1)
        game.train(us, NO_SUCH_ID, kind.id, 1)
    trial.tick()
    for entity in game.entities(trial.them):
        obeyed = entity.order != "idle" or entity.queue
        expect(not obeyed, f"{named(entity)} obeyed {us}: {entity}")
    spent = [item for item in stock if game.stock(us)[item] < stock[item]]
    expect(not spent, f"{us}'s stock went from {stock} to {dict(game.stock(us))}")


def gather(trial: Trial) -> None:
    """A gatherer shows its order and its item, and brings in load after load."""
    if not any(kind.gathers for kind in trial.catalogue.types):
        raise Untried("nobody gathers in this game")
    worker = obtain(trial, lambda kind: kind.gathers and kind.role == "worker", "a gatherer")
    node = trial.node(worker, trial.kinds[worker.type].gathers)
    trial.game.gather(trial.us, [worker.id], node.id)
    worker = shows(trial, worker, "gather")
    expect(worker.target == node.id, f"its target is {worker.target}, not the node {node.id}")

    def brings_more_than(amount: float, load: str) -> None:
        def delivered() -> bool:
            now = trial.now(worker)
            state = f"the order {now.order!r} and the item {now.item!r}"
            expect((now.order, now.item) == ("gather", node.item), f"{named(now)} has {state}")
            return bool(trial.game.stock(trial.us)[node.item] > amount)

        trial.until(delivered, f"{named(worker)} has brought in no {load} load of {node.item}")

    for load in ("first", "second"):
        brings_more_than(trial.game.stock(trial.us)[node.item], load)


def move(trial: Trial) -> None:
    """A move takes the place of the unit's order; it walks there and then stands idle."""
    worker = trial.unit(trial.us)
    trial.set_to_work(worker)
    try:  # Where a building could stand, a unit can.
        _, kind = trial.building_to_try()
        goal = trial.site(kind, nearest_first(trial.spots(trial.us, kind), worker)[::-1])
        trial.tick()
    except Untried:
        goal = at(worker)
        trial.run(AWAY_SECONDS)
    trial.game.move(trial.us, [worker.id], *goal)
    worker = _goes_idle(trial, shows(trial, worker, "move"))
    arrived = dist(at(worker), goal) <= trial.near / 2
    expect(arrived, f"{named(worker)} was sent to {goal} and stands idle at {at(worker)}")


def train(trial: Trial) -> None:
    """A trained unit shows in the queue, the stock and the supply at once, and is paid once."""
    if not trial.options(trial.us, *UNITS):
        maker_of(trial, easiest(trial, lambda kind: kind.role in UNITS, "a unit"))
    if not (options := trial.options(trial.us, *UNITS)):
        raise Untried("nothing can be trained this early")
    building, kind = options[0]
    stock, known = trial.earn(trial.us, kind), trial.own(trial.us, kind.role)
    supply = trial.game.supply(trial.us) if SUPPLY.offered_by(trial.game) else None
    trial.game.train(trial.us, building.id, kind.id, 1)
    trial.tick()
    queue = tuple(trial.now(building).queue)
    instant = len(trial.own(trial.us, kind.role)) > len(known)
    expect(instant or queue == (kind.id,), f"the queue of {named(building)} is {queue}")
    _paid(trial, kind, stock, just=True)
    if supply:
        used = trial.game.supply(trial.us).used
        counted = used == supply.used + kind.supply
        expect(counted, f"supply used went {supply.used} to {used} with a {kind.id} in the queue")
    unit = trial.newcomer(trial.us, kind, known)
    expect(unit.type == kind.id, f"a {unit.type} came out in place of a {kind.id}")
    trial.tick()
    expect(not trial.now(building).queue, f"{named(unit)} is out, but still in the queue")
    _paid(trial, kind, stock, just=False)


def _not_misplaced(trial: Trial, kind: EntityType, spot: Point, known: set[int]) -> None:
    new = [e for e in trial.game.entities(trial.us) if e.type == kind.id and e.id not in known]
    if new and not trial.standing(kind, spot):
        raise Broken(
            f"{named(new[0])} was ordered at {spot} and stands at {at(new[0])}, which is more than"
            " half its size away. If the game moves sites, find_site() must give the moved place"
        )


def place(trial: Trial) -> None:
    """A placed building is paid at once and only once; its builder builds it and is then free."""
    worker, kind = trial.building_to_try()
    stock, spot = trial.earn(trial.us, kind), trial.site(kind)
    known = {entity.id for entity in trial.game.entities(trial.us)}
    trial.game.place(trial.us, worker.id, kind.id, *spot)
    shows(trial, worker, "build")
    _paid(trial, kind, stock, just=True)

    def finished() -> bool:
        done, now = trial.finished(kind, spot), order()
        _not_misplaced(trial, kind, spot, known)
        expect(done or now in ("build", None), f"{named(worker)} is {now!r} before it has finished")
        return done

    def order() -> Order | None:
        used_up = trial.kinds[worker.type].consumed and not trial.find(worker)
        return None if used_up else trial.now(worker).order

    trial.until(finished, f"no finished {kind.id} stands at {spot}")
    trial.until(lambda: order() != "build", f"{named(worker)} is still building")
    _paid(trial, kind, stock, just=False)
    taken = trial.game.find_site(trial.us, kind.id, [spot]) != spot
    expect(taken, f"find_site() offers {spot} again, where the {kind.id} now stands")


def assist(trial: Trial) -> None:
    """A site whose builder was called away is finished by a worker who is told to assist."""
    worker, kind = trial.building_to_try()
    if worker.type in trial.rules.yards or trial.kinds[worker.type].consumed:
        raise Untried(f"a {worker.type} cannot be called away from its site")
    trial.earn(trial.us, kind)
    spot, origin = trial.site(kind), at(trial.now(worker))
    trial.game.place(trial.us, worker.id, kind.id, *spot)
    trial.until(lambda: trial.standing(kind, spot), f"no site of a {kind.id} shows at {spot}")
    trial.game.move(trial.us, [worker.id], *origin)
    trial.tick()
    site = trial.standing(kind, spot)
    if site is None or site.progress >= 1:
        raise Untried("this game has no sites that wait for a builder")
    trial.game.assist(trial.us, [worker.id], site.id)
    trial.until(lambda: trial.finished(kind, spot), f"{named(site)} is not finished")


def research(trial: Trial) -> None:
    """A technology is paid for, shows in the queue, and is then listed by `researched`."""
    if not trial.options(trial.us, "research"):
        with suppress(Untried):
            maker_of(trial, easiest(trial, lambda kind: kind.role == "research", "research"))
    if not (options := trial.options(trial.us, "research")):
        raise Untried("nothing can be researched this early")
    building, kind = options[0]
    stock = trial.earn(trial.us, kind)
    trial.game.research(trial.us, building.id, kind.id)
    trial.tick()
    queue = trial.now(building).queue
    expect(kind.id in queue, f"the queue of {named(building)} is {queue}, without {kind.id}")
    _paid(trial, kind, stock, just=True)
    trial.until(lambda: kind.id in trial.game.researched(trial.us), f"{kind.id} is not listed")
