"""The promises about income, cancelling, garrisons, stealth and points."""

from math import dist

from rtsai.core.geometry import nearest, nearest_first
from rtsai.skirmish.host.services import Point
from rtsai.testing.making import build, easiest, obtain
from rtsai.testing.trial import Trial, Untried, at, expect, named

WATCHED_SECONDS = 20


def income(trial: Trial) -> None:
    """A building earns its `income`, and `nodes` leaves out a node on which one stands."""
    game, us = trial.game, trial.us
    kind = easiest(trial, lambda kind: kind.income and kind.role == "building", "an income")
    building = build(trial, kind)
    for node in game.nodes(us) if kind.stands_on else ():
        covered = dist(at(node), at(building)) < kind.size / 2
        expect(not covered, f"nodes() lists {node.id}, on which {named(building)} stands")
    before = dict(game.stock(us))
    trial.run(WATCHED_SECONDS)
    for item, rate in kind.income.items():
        gain, due = game.stock(us)[item] - before[item], rate * WATCHED_SECONDS
        expect(gain >= due / 2, f"{named(building)} earned {gain:g} {item} in place of {due:g}")


def cancel(trial: Trial) -> None:
    """A site that is cancelled is gone, and at least half of its price comes back."""
    game, us = trial.game, trial.us
    builder, kind = trial.building_to_try()
    trial.earn(us, kind)
    spot = trial.site(kind)
    game.place(us, builder.id, kind.id, *spot)
    site = trial.until(lambda: trial.standing(kind, spot), f"no site of a {kind.id} shows")
    if site.progress >= 1:
        raise Untried("this game's buildings stand at once")
    before = dict(game.stock(us))
    game.cancel_production(us, site.id)
    trial.tick()
    expect(not trial.find(site), f"{named(site)} still stands")
    for item, price in kind.cost.items():
        gain = game.stock(us)[item] - before[item]
        expect(gain >= price / 2, f"{gain:g} of {price:g} {item} came back")


def garrisons(trial: Trial) -> None:
    """A unit that boards a building is listed as `aboard` until the building unloads."""
    game, us = trial.game, trial.us
    shelter = obtain(trial, lambda k: k.carries and k.role == "building", "room in a building")
    unit = trial.unit(us)
    game.board_transport(us, [unit.id], shelter.id)
    trial.until(lambda: trial.now(unit).aboard == shelter.id, f"{named(unit)} is not aboard")
    game.unload_transport(us, shelter.id, *at(unit))
    trial.until(lambda: trial.now(unit).aboard is None, f"{named(unit)} is still aboard")


def stealth(trial: Trial) -> None:
    """`enemies` leaves out a `hidden` unit that no detector is near."""
    game = trial.game
    trial.needs_one_island()
    spy, watcher = obtain(trial, lambda kind: kind.hidden, "stealth"), trial.unit(trial.them)
    game.move(trial.us, [spy.id], *at(watcher))

    def is_close() -> bool:
        return dist(at(trial.now(spy)), at(trial.now(watcher))) <= trial.near / 2

    trial.until(is_close, f"{named(spy)} has not come near {named(watcher)}")
    listed, place = any(e.id == spy.id for e in game.enemies(trial.them)), at(trial.now(spy))
    trial.go_home(spy)
    for other in game.entities(trial.them):
        kind = trial.kinds[other.type]
        if kind.detects and dist(at(other), place) <= kind.detects + kind.size + trial.near / 4:
            raise Untried(f"{named(other)} detects it")
    expect(not listed, f"{trial.them} sees {named(spy)}")


def points(trial: Trial) -> None:
    """A soldier alone at a point takes it for its team, which then scores."""
    game, us, rules = trial.game, trial.us, trial.catalogue.points
    if not (rules and game.capture_points(us)):
        raise Untried("this map has no points")
    soldier = trial.fighter()
    if soldier.type not in trial.rules.soldiers:
        raise Untried("no soldier can be trained this early")
    goal = nearest_first(game.capture_points(us), Point(*trial.seats[0].start))[0]
    game.move(us, [soldier.id], goal.x, goal.z)

    def is_taken() -> bool:
        now = nearest(game.capture_points(us), goal)
        return now is not None and now.team == trial.seats[0].team

    trial.until(is_taken, f"{named(soldier)} has not taken the point at {goal.x:g}, {goal.z:g}")
    if rules.victory:
        before = game.scores(us).get(us, 0)
        trial.until(lambda: game.scores(us).get(us, 0) > before, f"{us} has not scored")
