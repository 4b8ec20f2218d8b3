"""What happens once a second, in a game that has any of it: income, shortages and points."""

from collections.abc import Collection

from rtsai.hosts.sandbox.ground import Plot
from rtsai.hosts.sandbox.rules import POINT_RADIUS, Points, Rules, Unit
from rtsai.hosts.sandbox.state import Flag
from rtsai.hosts.sandbox.world import FIGHTER, World


def has_upkeep(rules: Rules) -> bool:
    return bool(rules.points) or any(k.income or k.needs for k in rules.bodies())


def pass_a_second(world: World, teams: Collection[int]) -> None:
    """`teams` are those of the seats. Creeps keep others off a point, but do not take it."""
    for thing in world.things.values():
        if thing.kind.needs and world.is_stopped(thing):
            thing.due = thing.due and thing.due + 1
        elif thing.kind.income and thing.progress == 1:
            stock, factor = world.players[thing.seat].stock, world.factor(thing, "load")
            for item, amount in thing.kind.income.items():
                stock[item] = round(stock[item] + amount * factor, 9)
    if points := world.rules.points:
        for flag in world.flags:
            _pay(world, points, flag)
            _contest(world, points, flag, teams)
        _end_at_victory(world, points)


def _pay(world: World, points: Points, flag: Flag) -> None:
    for team, player in zip(world.teams, world.players, strict=True):
        if team == flag.team:
            player.score += 1
            for item, amount in points.income.items():
                player.stock[item] = round(player.stock[item] + amount, 9)


def _contest(world: World, points: Points, flag: Flag, seated: Collection[int]) -> None:
    there = world.things_within(POINT_RADIUS, Plot(flag.x, flag.z))
    teams = {t.team for t in there if isinstance(t.kind, Unit) and t.rank == FIGHTER}
    taker = teams.pop() if len(teams) == 1 and teams.issubset(seated) else None
    if taker != flag.taker:
        flag.taker, flag.since = taker, world.now
    if taker is not None and world.now - flag.since >= points.seconds:
        flag.team = taker


def _end_at_victory(world: World, points: Points) -> None:
    """Teams that get there level have drawn."""
    scores = {t: p.score for t, p in zip(world.teams, world.players, strict=True) if not p.defeated}
    if points.victory and (best := max(scores.values(), default=0)) >= points.victory:
        first = [team for team, score in scores.items() if score == best]
        for team, player in zip(world.teams, world.players, strict=True):
            player.defeated |= [team] != first
        world.defeats += 1
