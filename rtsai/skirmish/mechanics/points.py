"""Points on the map, which soldiers take by standing there."""

from collections.abc import Sequence
from math import ceil, inf

from attrs import define, frozen

from rtsai.core.geometry import centre, distance, nearest, nearest_first, within
from rtsai.core.settings import Share, setting
from rtsai.skirmish.army.marching import SquadLeaf
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import CapturePoint, Entity
from rtsai.skirmish.nodes import DANGER, GROUND, ODDS, RULES, VIEW, Subtree, Variable
from rtsai.skirmish.state import Priority, Squad, recall
from rtsai.skirmish.view.sight import Enemy, View

REVIEW_SECONDS = 3
LAST_SECONDS = 120
"""With less time than this before it loses on points, it calls back its waves."""
SURE_ODDS, FAIR_ODDS = 1.5, 1.1
"""A squad is sent at the first, and stays or is sent as a last resort at the second."""


@define
class Post:
    point: int = 0
    """Its place in the host's list."""


def seconds_left(rules: Rules, view: View) -> float:
    """Until an enemy has the winning score, if it will be the first. Otherwise infinite."""
    victory = rules.catalogue.points and rules.catalogue.points.victory

    def needed(faction: str, team: int) -> float:
        held = sum(point.team == team for point in view.points)
        return (victory - view.scores.get(faction, 0)) / held if victory and held else inf

    theirs = min((needed(rival.id, rival.team) for rival in view.rivals), default=inf)
    return theirs if theirs <= needed(view.faction.id, view.faction.team) else inf


@frozen
class Taking:
    share: Share = setting(
        "The most of the army to use, unless it is losing on points.",
        default=0.5,
        minimum=0,
        maximum=1,
    )


class TakePoints(Subtree):
    """Takes, holds and retakes points with small squads."""

    Settings = Taking


class ChoosePoints(Commander):
    """In a `muster`: gives each point, the easiest first, as few soldiers as will win it."""

    muster = MUSTER.read()
    odds = ODDS.read()
    ground = GROUND.read()
    danger = DANGER.read()
    Settings = Taking
    settings: Taking
    offers = (
        Variable(
            "losingIn",
            "The seconds until it loses on points, if it will.",
            lambda board: (
                None if (left := seconds_left(RULES(board), VIEW(board))) == inf else left
            ),
        ),
    )

    def label(self) -> str:
        return "ChoosePoints"

    def act(self) -> bool:
        view, squads, pauses = self.view, self.squads, self.state.pauses
        if self.muster in pauses or not view.points:
            return self.fail("it has just chosen" if view.points else "this map has no points")
        pauses[self.muster] = view.now + REVIEW_SECONDS
        left, out = seconds_left(self.rules, view), squads.led_by(self.muster)
        posted = {recall(squad.memories, "post", Post).point: squad for squad in out}
        spare = squads.members(*out) + self.roster.free_soldiers()
        spare += squads.members(*squads.of_kind("wave", "active")) if left < LAST_SECONDS else ()
        spare = [u for u in spare if u.type in self.rules.fighters and u.aboard is None]
        most = ceil(self.settings.share * len(self.roster.soldiers)) if left == inf else len(spare)
        teams: dict[int, list[Entity]] = {}
        members, opposed, team_id = {i: s.units for i, s in posted.items()}, {}, view.faction.team
        for index, point, foes in self._by_urgency(posted):
            opposed[index] = len(foes)
            team = self._team(point, foes, spare, posted.get(index), most, left)
            if team:
                teams[index], most, taken = team, most - len(team), set(ids(team))
                spare = [unit for unit in spare if unit.id not in taken]
        front = [index for index in teams if opposed[index] or view.points[index].team != team_id]
        for unit in spare[: max(most, 0)] if front else ():
            own = next((index for index in front if unit.id in members.get(index, ())), None)
            if own is not None or left < inf:
                teams[max(front, key=opposed.__getitem__) if own is None else own].append(unit)
        self._assign(teams, posted)
        held = sum(point.team == view.faction.team for point in view.points)
        return self.succeed(
            "it holds {} of {}, with {} squads out", held, len(view.points), len(teams)
        )

    def _by_urgency(self, posted: dict[int, Squad]) -> list[tuple[int, CapturePoint, list[Enemy]]]:
        """Each with the enemies at it or on the way. Those that it holds in peace come last."""
        rules, view = self.rules, self.view
        armed = [
            e for e in view.known if e.type in rules.combatants and e.type not in rules.workers
        ]
        ranked = []
        for index, point in enumerate(view.points):
            foes = [e for e in within(armed, 2 * rules.near, point) if self._covers(e, point)]
            there = self.squads.members(posted[index]) if index in posted else []
            way = distance(start := nearest(there, point) or view.base, point) / rules.near
            if there or foes or point.team != view.faction.team:
                on_the_way = (e for t in self.danger.along(start, point) for e in t.enemies)
                foes += [enemy for enemy in on_the_way if enemy not in foes]
            is_safe = point.team == view.faction.team and not foes
            ranked.append((is_safe, way + len(foes) - 100 * (index in posted), index, point, foes))
        return [each[2:] for each in sorted(ranked, key=lambda each: each[:3])]

    def _covers(self, enemy: Enemy, point: CapturePoint) -> bool:
        rules, mobile = self.rules, self.rules.types[enemy.type].speed > 0
        return distance(enemy, point) <= max(rules.reach(enemy.type) + 1, rules.near * mobile)

    def _team(
        self,
        point: CapturePoint,
        foes: Sequence[Enemy],
        spare: list[Entity],
        squad: Squad | None,
        most: int,
        left: float,
    ) -> list[Entity]:
        """The nearest who are enough, or nobody. A squad that is there has the first call."""
        there = set(squad.units if squad else ())
        able = [u for u in nearest_first(spare, point) if self.ground.can_reach(u, point)]
        able = sorted(able, key=lambda unit: unit.id not in there)[: max(most, 0)]
        if not (able and foes):
            return able[:1] if there or point.team != self.view.faction.team else []
        size, need = 1, SURE_ODDS * self.rules.strength(foes)
        while size < len(able) and self.rules.strength(able[:size]) < need:
            size += 1
        if self.odds.in_the_open(able[:size], foes) >= SURE_ODDS:
            return able[:size]
        least = 0 if left < LAST_SECONDS / 2 else FAIR_ODDS if there or left < inf else SURE_ODDS
        return able if self.odds.in_the_open(able, foes) >= least else []

    def _assign(self, teams: dict[int, list[Entity]], posted: dict[int, Squad]) -> None:
        squads, used = self.squads, {unit.id for team in teams.values() for unit in team}
        for index, squad in posted.items():
            leaving = [u for u in squads.members(squad) if u not in teams.get(index, ())]
            self.orders.move([u for u in leaving if u.id not in used], self.view.base, standby=True)
            squads.release(ids(leaving))
        for index, team in teams.items():
            if (old := posted.get(index)) and old.phase != "ended":
                squads.claim(old, ids(team))
            else:
                new = squads.form(self.muster, "points", "Points", Priority.LENDING, ids(team))
                new.memories["post"] = Post(index)


class HoldPoint(SquadLeaf):
    """Takes a squad to its point and keeps it there. Those in front wait if they would lose."""

    odds = ODDS.read()

    def act(self) -> bool | None:
        index, rules, members = (
            recall(self.squad.memories, "post", Post).point,
            self.rules,
            self.members,
        )
        if not (rules.catalogue.points and index < len(self.view.points)):
            return self.succeed("there is no such point")
        point, radius = self.view.points[index], rules.catalogue.points.radius
        front = nearest(members, point) or members[0]
        together = within(members, rules.near, front)
        foes = self.view.enemy_grid.within(1.5 * rules.near, front)
        hit = any(hit.target in self.squad.units for hit in self.state.hits)
        waits = len(together) < len(members) and (hit or distance(front, point) > radius)
        if waits and self.odds.between(together, foes) < FAIR_ODDS:
            self.orders.move(together, centre(members), standby=True)
            return self.wait("{} wait for the others", len(together))
        progress = self.go(point, radius=radius / 2)
        return self.wait("{}, at the point at {:.0f}, {:.0f}", progress, point.x, point.z)
