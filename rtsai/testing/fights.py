"""The promises that take a fight. A docstring is the promise, as a failure quotes it."""

from contextlib import suppress
from math import dist

from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity, Point
from rtsai.testing.making import obtain
from rtsai.testing.orders import shows
from rtsai.testing.trial import Broken, Trial, Untried, at, expect, named

UNASKED_SECONDS = 10
"""How long a building that is being struck is watched for a loss of health."""
SPARED_HEALTH = 0.7
"""A fight is called off when it brings a building below this."""


def _fighter(trial: Trial) -> Entity:
    """In a game whose workers are unarmed, even the first soldier may take some research."""

    def is_plain(kind: EntityType) -> bool:
        armed = kind.id in trial.rules.fighters and kind.moves == "ground"
        return armed and not (kind.hidden or kind.min_range)

    if not any(trial.kinds[id].dps for id in trial.rules.workers):
        with suppress(Untried):
            obtain(trial, is_plain, "a weapon")
    return trial.fighter()


def _meeting(trial: Trial) -> tuple[Entity, Entity, Point]:
    """Walk a fighter and an enemy up to each other. The point lies behind the enemy."""
    trial.needs_one_island()
    fighter = _fighter(trial)
    # Each meeting is where the first was, so that the fights stay away from both bases.
    if post := trial.post:
        trial.game.move(trial.us, [fighter.id], *post)
        trial.tick()
        trial.until(lambda: trial.now(fighter).order == "idle", f"{named(fighter)} is not idle")
    spare = len(trial.own(trial.them, "worker")) > 1
    victim = (not spare and trial.recruit(trial.them, "worker")) or trial.unit(trial.them)
    trail = [at(victim)]

    def met() -> bool:
        ours, theirs = trial.now(fighter), trial.now(victim)
        trail.append(at(theirs))
        seen = any(enemy.id == victim.id for enemy in trial.game.enemies(trial.us))
        close = seen and dist(at(ours), at(theirs)) <= trial.near
        if close or not post:
            trial.game.move(trial.us, [ours.id], *at(ours if close else theirs))
        trial.game.move(trial.them, [theirs.id], *at(theirs if close else ours))
        return close

    trial.until(met, f"{named(fighter)} and {named(victim)} have not come within sight")
    trial.tick()
    trial.post = post or at(trial.now(fighter))
    behind = (spot for spot in reversed(trail) if dist(spot, trail[-1]) >= trial.near / 2)
    return trial.now(fighter), trial.now(victim), next(behind, trail[0])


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
    fighter, victim, _ = _meeting(trial)
    trial.game.attack(trial.us, [fighter.id], victim.id)
    trial.tick()
    if trial.find(victim) and (now := trial.find(fighter)):
        state = f"the order {now.order!r} and the target {now.target}"
        expect((now.order, now.target) == ("attack", victim.id), f"{named(now)} has {state}")
    _fights(trial, fighter, victim)


def attack_move(trial: Trial) -> None:
    """An attack-move fights the enemies on its way, goes on to its goal, and then stands idle."""
    fighter, victim, goal = _meeting(trial)
    trial.game.attack_move(trial.us, [fighter.id], *goal)
    if now := _fights(trial, shows(trial, fighter, "attackMove"), victim):
        arrived = dist(at(now), goal) <= trial.near
        expect(arrived, f"{named(now)} was sent to {goal} and stands idle at {at(now)}")


def hits(trial: Trial) -> None:
    """Every listener hears each hit, with the victim's owner, id, type and place, and the time."""
    fighter, victim, _ = _meeting(trial)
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


def _first_building(trial: Trial) -> list[Entity]:
    """The enemy's, in a game that begins with none."""
    game, them = trial.game, trial.them
    for builder, kind in trial.options(them, "building"):
        if not kind.stands_on and (spot := game.find_site(them, kind.id, trial.spots(them, kind))):
            trial.earn(them, kind)
            game.place(them, builder.id, kind.id, *spot)
            return trial.until(lambda: trial.own(them, "building"), f"{them} has no {kind.id}")
    return []


def repair(trial: Trial) -> None:
    """A worker who repairs shows that order, and the building's health rises."""

    def repairers() -> list[Entity]:
        return [unit for unit in trial.own(trial.them, "worker") if trial.kinds[unit.type].repairs]

    if any(kind.repairs for kind in trial.catalogue.types):
        trial.unit(trial.them)
    buildings = trial.own(trial.them, "building") or (repairers() and _first_building(trial))
    if not (repairers() and buildings):
        raise Untried("no worker repairs")
    trial.needs_one_island()
    trial.earn(trial.them, trial.kinds[repairers()[0].type])
    fighter, building = _fighter(trial), buildings[0]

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
