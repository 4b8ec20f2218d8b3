"""The promises about what a host does. A docstring is the promise, as a failure quotes it."""

from collections.abc import Mapping
from math import dist

from rtsai.skirmish.host.capabilities import SUPPLY
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity, Order, Point
from rtsai.testing.trial import Broken, Trial, Untried, at, expect, named

NO_SUCH_ID = 2**31 - 1
ROUNDING = 1e-6
UNASKED_SECONDS = 10
"""How long a building that is being struck is watched for a loss of health."""
SPARED_HEALTH = 0.7
"""A fight is called off when it brings a building below this."""


def _shows(trial: Trial, unit: Entity, order: Order) -> Entity:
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
    ours, theirs = trial.worker(us), trial.worker(trial.them)
    trial.halt(trial.them)
    stock, node = dict(game.stock(us)), trial.node(theirs, trial.catalogue.items)
    for unit in (NO_SUCH_ID, theirs.id):
        game.move(us, [unit], *at(ours))
        game.attack_move(us, [unit], *at(ours))
        game.gather(us, [unit], node.id)
        game.attack(us, [unit], ours.id)
        game.assist(us, [unit], NO_SUCH_ID)
        for _, kind in trial.options(us, "building")[:1]:
            game.place(us, unit, kind.id, *trial.site(kind))
    game.gather(us, [ours.id], NO_SUCH_ID)
    game.attack(us, [ours.id], NO_SUCH_ID)
    game.assist(us, [ours.id], NO_SUCH_ID)
    for building, kind in trial.options(trial.them, "worker")[:1]:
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
    worker = trial.worker(trial.us)
    node = trial.node(worker, trial.kinds[worker.type].gathers)
    trial.game.gather(trial.us, [worker.id], node.id)
    worker = _shows(trial, worker, "gather")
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
    worker = trial.worker(trial.us)
    trial.game.gather(trial.us, [worker.id], trial.node(worker, trial.catalogue.items).id)
    trial.tick()
    # Where a building could stand, a unit can.
    _, kind = trial.building_to_try()
    far = sorted(trial.spots(trial.us, kind), key=lambda spot: -dist(spot, at(worker)))
    goal = trial.game.find_site(trial.us, kind.id, far) or trial.site(kind)
    trial.game.move(trial.us, [worker.id], *goal)
    worker = _goes_idle(trial, _shows(trial, worker, "move"))
    arrived = dist(at(worker), goal) <= trial.near / 2
    expect(arrived, f"{named(worker)} was sent to {goal} and stands idle at {at(worker)}")


def train(trial: Trial) -> None:
    """A trained unit shows in the queue, the stock and the supply at once, and is paid once."""
    if not (options := trial.options(trial.us, "worker", "soldier")):
        raise Untried("nothing can be trained at the start")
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
    """A placed building is paid at once and only once; its worker builds it and is then free."""
    worker, kind = trial.building_to_try()
    stock, spot = trial.earn(trial.us, kind), trial.site(kind)
    known = {entity.id for entity in trial.game.entities(trial.us)}
    trial.game.place(trial.us, worker.id, kind.id, *spot)
    _shows(trial, worker, "build")
    _paid(trial, kind, stock, just=True)

    def finished() -> bool:
        done, order = trial.finished(kind, spot), trial.now(worker).order
        _not_misplaced(trial, kind, spot, known)
        expect(done or order == "build", f"{named(worker)} is {order!r} before it has finished")
        return done

    trial.until(finished, f"no finished {kind.id} stands at {spot}")
    trial.until(lambda: trial.now(worker).order != "build", f"{named(worker)} is still building")
    _paid(trial, kind, stock, just=False)
    taken = trial.game.find_site(trial.us, kind.id, [spot]) != spot
    expect(taken, f"find_site() offers {spot} again, where the {kind.id} now stands")


def assist(trial: Trial) -> None:
    """A site whose builder was called away is finished by a worker who is told to assist."""
    worker, kind = trial.building_to_try()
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


def _hurt(trial: Trial, victim: Entity) -> bool:
    now = trial.find(victim)
    return now is None or now.health < victim.health


def _fights(trial: Trial, fighter: Entity, victim: Entity) -> Entity | None:
    """Wait for a blow and for the end of the order, and return the fighter if it got that far.

    A victim may hit back and win, and a fight that reaches a base or its workers is called off.
    """

    def at_a_base() -> bool:
        if not trial.find(victim) and any(_hurt(trial, worker) for worker in bystanders):
            return True
        return any(trial.now(b).health < min(b.health, SPARED_HEALTH) for b in buildings)

    def over() -> bool:
        now = trial.find(fighter)
        return now is None or now.order == "idle"

    buildings = trial.own(trial.them, "building")
    bystanders = [worker for worker in trial.own(trial.them, "worker") if worker.id != victim.id]
    trial.until(lambda: over() or at_a_base(), f"{named(fighter)} is still not idle")
    if not over():
        trial.go_home(fighter)
        if not _hurt(trial, victim):
            raise Untried("the bases are so close that the fight went to one of them")
        return None
    if now := trial.find(fighter):
        expect(_hurt(trial, victim), f"{named(fighter)} is idle, and {named(victim)} unhurt")
    return now


def attack(trial: Trial) -> None:
    """An attacker shows its order and its target, strikes it, and stands idle when it is gone."""
    fighter, victim, _ = trial.meeting()
    trial.game.attack(trial.us, [fighter.id], victim.id)
    trial.tick()
    if trial.find(victim) and (now := trial.find(fighter)):
        state = f"the order {now.order!r} and the target {now.target}"
        expect((now.order, now.target) == ("attack", victim.id), f"{named(now)} has {state}")
    _fights(trial, fighter, victim)


def attack_move(trial: Trial) -> None:
    """An attack-move fights the enemies on its way, goes on to its goal, and then stands idle."""
    fighter, victim, goal = trial.meeting()
    trial.game.attack_move(trial.us, [fighter.id], *goal)
    if now := _fights(trial, _shows(trial, fighter, "attackMove"), victim):
        arrived = dist(at(now), goal) <= trial.near
        expect(arrived, f"{named(now)} was sent to {goal} and stands idle at {at(now)}")


def hits(trial: Trial) -> None:
    """Every listener hears each hit, with the victim's owner, id, type and place, and the time."""
    fighter, victim, _ = trial.meeting()
    began, heard = trial.game.clock(), len(trial.hits)
    trial.game.attack(trial.us, [fighter.id], victim.id)
    trial.until(lambda: _hurt(trial, victim) or not trial.find(fighter), "nobody has been hurt")
    trial.tick()
    trial.go_home(fighter, victim)  # Or the fight would go on through the next promises.
    if not _hurt(trial, victim):
        fighter, victim = victim, fighter
    expect(trial.hits == trial.echoes, "two listeners did not hear the same hits")
    hit = next((hit for hit in trial.hits[heard:] if hit.target == victim.id), None)
    if hit is None:
        raise Broken(f"{named(victim)} was hurt, and no hit has it as its target")
    story = f"{named(fighter)} struck {named(victim)} near {at(victim)}, but the payload is {hit}"
    expect((hit.faction, hit.type) == (victim.faction, victim.type), story)
    ours = {entity.id for entity in trial.game.entities(fighter.faction)}
    expect(hit.attacker in (None, fighter.id, *ours), story)
    expect(dist(at(hit), at(victim)) <= 2 * trial.near, story)
    now = trial.game.clock()
    expect(began <= hit.at <= now, f"a hit between {began:g} and {now:g} s has at={hit.at:g}")


def repair(trial: Trial) -> None:
    """A worker who repairs shows that order, and the building's health rises."""

    def repairers() -> list[Entity]:
        return [unit for unit in trial.own(trial.them, "worker") if trial.kinds[unit.type].repairs]

    if any(kind.repairs for kind in trial.catalogue.types):
        trial.worker(trial.them)
    buildings = trial.own(trial.them, "building")
    if not (repairers() and buildings):
        raise Untried("no worker repairs")
    trial.needs_one_island()
    trial.earn(trial.them, trial.kinds[repairers()[0].type])
    fighter, building = trial.fighter(), buildings[0]

    def damaged() -> bool:
        if not trial.find(fighter):
            raise Untried("the soldier who was to damage a building fell first")
        if any(enemy.id == building.id for enemy in trial.game.enemies(trial.us)):
            trial.game.attack(trial.us, [fighter.id], building.id)
        else:
            trial.game.move(trial.us, [fighter.id], *at(building))
        return any(hit.target == building.id for hit in trial.hits[heard:]) or hurt()

    def hurt() -> bool:
        return trial.now(building).health < 1

    heard = len(trial.hits)
    trial.until(damaged, f"{named(fighter)} has not damaged {named(building)}")
    # Some games' workers repair unasked, so the order is given in the frame that shows damage.
    end = trial.game.clock() + UNASKED_SECONDS
    while not hurt():
        if trial.game.clock() > end:
            raise Untried("workers who repair unasked undo each blow at once")
        trial.tick()
    trial.go_home(fighter)
    trial.needs(repairers(), f"{trial.them} has no worker to repair with")
    health = trial.now(building).health
    trial.game.repair(trial.them, [repairer.id for repairer in repairers()], building.id)
    trial.tick()
    at_work = any(unit.order == "repair" for unit in trial.own(trial.them, "worker"))
    expect(at_work or trial.now(building).health > health, "no worker has the order 'repair'")
    trial.until(lambda: trial.now(building).health > health, f"{named(building)} is no better")
