"""The signs of needless losses: `feeding`, `ignoring` and `friendlyFire`."""

from math import inf

from attrs import Factory, define

from rtsai.core.geometry import Point, distance, nearest, point, within
from rtsai.lab.match.account import counted
from rtsai.lab.report.symptoms.scene import Outlook
from rtsai.lab.report.symptoms.signs import Sign
from rtsai.skirmish.host.services import Entity, Hit

LEAST_DEATHS = 4
LESSON_SECONDS = 15
"""A unit that sets out for a place this long after a death there could have known better."""
MEMORY_SECONDS = 90
"""A place at which nobody has died for this long is forgotten."""
FEW_AT_A_TIME = 4
LULL_SECONDS = 10
UNANSWERED_SECONDS = 4
SAFE_ODDS = 2
LEAST_SPLASHED = 8


@define
class _Grave:
    """A place where the faction's units have died."""

    place: Point
    since: float
    last: float
    dead: list[tuple[float, Entity]] = Factory(list)
    latecomers: int = 0
    gain: float = 0.0
    away: set[int] = Factory(set)
    """The units that have been elsewhere, or at work, well after the first death."""


class Trickle(Sign):
    """Units keep going to one place, a few at a time, and die there for little gain."""

    kind = "feeding"

    def __init__(self) -> None:
        super().__init__()
        self._graves: list[_Grave] = []

    def look(self, side: Outlook) -> None:
        now, near = side.at, side.near
        self._graves = [grave for grave in self._graves if now - grave.last <= MEMORY_SECONDS]
        for grave in (grave for grave in self._graves if now - grave.since >= LESSON_SECONDS):
            for unit in side.own:
                if distance(unit, grave.place) > 1.5 * near or unit.order == "gather":
                    grave.away.add(unit.id)
        for victim in side.scene.dead:
            close = [g for g in self._graves if distance(g.place, victim) <= near]
            if victim.faction not in side.team:
                for grave in _within(self._graves, victim, 1.5 * near):
                    grave.gain += side.price([victim])
            elif victim.type in side.rules.buildings:  # A base that is overrun teaches nothing.
                overrun = _within(self._graves, victim, 2 * near) * (victim.progress >= 1)
                self._graves = [grave for grave in self._graves if grave not in overrun]
            elif victim.faction == side.faction.id:
                if not close:
                    self._graves.append(_Grave(point(victim), now, now))
                self._bury(side, (close or self._graves[-1:])[0], victim)

    def _bury(self, side: Outlook, grave: _Grave, victim: Entity) -> None:
        grave.last = side.at
        grave.dead.append((side.at, victim))
        together = sum(side.at - at <= LULL_SECONDS for at, _ in grave.dead)
        grave.latecomers += victim.id in grave.away
        if together > FEW_AT_A_TIME:  # That is a battle.
            grave.latecomers = 0
            grave.away.clear()
        dead = [unit for _, unit in grave.dead]
        if (
            len(dead) >= LEAST_DEATHS
            and grave.latecomers >= LEAST_DEATHS - 1
            and side.at - grave.since >= 2 * LESSON_SECONDS
            and grave.gain < side.price(dead) / 3
            and not self._is_overrun(side, grave.place)
        ):
            workers = all(unit.type in side.rules.workers for unit in dead)
            who = counted(len(dead), "worker" if workers else "unit")
            title = "{} died in one place, at {:.0f}, {:.0f}".format(who, *grave.place)
            self.tell(title, grave.since, side.at, dead, place=grave.place)

    def _is_overrun(self, side: Outlook, place: Point) -> bool:
        """Whether an army that it cannot beat is in its base, so that there is nowhere to go."""
        raiders = [
            e for e in within(side.threats, 2 * side.near, place) if e.type in side.rules.units
        ]
        at_home = bool(within(side.buildings, 1.5 * side.near, place))
        return at_home and bool(raiders) and side.odds(side.fighters, raiders) < 1


def _within(graves: list[_Grave], of: Entity, radius: float) -> list[_Grave]:
    return [grave for grave in graves if distance(grave.place, of) <= radius]


class SittingDucks(Sign):
    """Soldiers stand idle under fire until they die, and neither fight nor flee."""

    kind = "feeding"

    def __init__(self) -> None:
        super().__init__()
        self._under_fire: dict[int, float] = {}
        self._dead: list[tuple[float, Entity]] = []

    def look(self, side: Outlook) -> None:
        scene, now = side.scene, side.at
        for hit in side.blows_taken:
            if hit.type in side.rules.fighters:
                self._under_fire.setdefault(hit.target, now)
        for id, since in list(self._under_fire.items()):
            unit, before = scene.things.get(id), scene.before.get(id)
            if not before or before.order != "idle" or side.is_fighting(before):
                del self._under_fire[id]
            elif unit is None:
                del self._under_fire[id]
                if now - since >= UNANSWERED_SECONDS and before in scene.dead:
                    self._bury(side, since, before)

    def _bury(self, side: Outlook, since: float, victim: Entity) -> None:
        if self._dead and since - self._dead[-1][0] > MEMORY_SECONDS:
            self._dead = []
        self._dead.append((since, victim))
        if len(dead := [unit for _, unit in self._dead]) >= LEAST_DEATHS - 1:
            title = f"{counted(len(dead), 'soldier')} stood under fire and died without a fight"
            self.tell(title, self._dead[0][0], side.at, dead, place=point(victim))


@define
class _Assault:
    """Blows on the faction's buildings and workers, with no lull between them."""

    since: float
    last: Hit
    lost: list[Entity] = Factory(list)


class StandingBy(Sign):
    """A building or several workers are destroyed, while soldiers who would have won stand idle."""

    kind = "ignoring"

    def __init__(self) -> None:
        super().__init__()
        self._idle_since: dict[int, float] = {}
        self._assaults: list[_Assault] = []

    def look(self, side: Outlook) -> None:
        now, earlier, rules = side.at, self._idle_since, side.rules
        self._idle_since = {
            unit.id: earlier.get(unit.id, now)
            for unit in side.fighters
            if unit.order == "idle" and not side.is_fighting(unit)
        }
        self._assaults = [each for each in self._assaults if now - each.last.at <= LULL_SECONDS]
        dead = {victim.id: victim for victim in side.scene.dead if victim.progress >= 1}
        for hit in (hit for hit in side.blows_taken if hit.type not in rules.soldiers):
            close = (a for a in self._assaults if distance(a.last, hit) <= side.near)
            if not (assault := next(close, None)):
                self._assaults.append(assault := _Assault(now, hit))
            assault.last = hit
            if (victim := dead.pop(hit.target, None)) and side.is_at_home(victim):
                assault.lost.append(victim)
                if victim.type in rules.buildings or len(assault.lost) >= LEAST_DEATHS - 1:
                    self._judge(side, assault, victim)

    def _judge(self, side: Outlook, assault: _Assault, victim: Entity) -> None:
        types, attacker = side.rules.types, side.scene.things.get(assault.last.attacker or 0)
        if not (attacker := attacker or nearest(side.threats, victim)):
            return

        def had_time(unit: Entity) -> bool:
            waited = side.at - max(self._idle_since.get(unit.id, side.at), assault.since)
            way = inf if side.ground.is_carried(unit, attacker) else distance(unit, attacker)
            return (waited - LULL_SECONDS) * types[unit.type].speed >= way

        helpers = [u for u in side.fighters if had_time(u) and side.can_get_at(u, attacker)]
        foes = [attacker, *(e for e in within(side.threats, side.near, attacker) if e != attacker)]
        if helpers and side.odds(helpers, foes) >= SAFE_ODDS:
            workers = victim.type in side.rules.workers
            what = counted(len(assault.lost), "worker") if workers else f"its {victim.type}"
            title = f"It lost {what}, while {counted(len(helpers), 'soldier')} stood by"
            self.tell(title, assault.since, side.at, helpers, place=point(victim))


@define
class _Barrage:
    since: float
    last: float
    friends: int = 0
    cost: float = 0.0
    gain: float = 0.0


class FriendlyFire(Sign):
    """Its blasts fall on more worth of friends than of enemies.

    Hosts report no blow on a friend, so one counts who is hurt beside an enemy that a blast hits.
    """

    kind = "friendlyFire"
    _barrage: _Barrage | None = None

    def look(self, side: Outlook) -> None:
        scene, rules, shots = side.scene, side.rules, dict[tuple[int, float], list[Hit]]()
        for hit in side.blows_dealt:
            gun = scene.before.get(hit.attacker or 0)
            if gun and gun.faction == side.faction.id and _blast(side, gun):
                shots.setdefault((gun.id, hit.at), []).append(hit)
        if not shots:
            return
        if not (barrage := self._barrage) or side.at - barrage.last > 2 * LULL_SECONDS:
            barrage = self._barrage = _Barrage(side.at, side.at)
        barrage.last, explained = side.at, {hit.target for hit in scene.hits}
        hurt = [
            friend
            for friend in scene.before.values()
            if friend.faction in side.team
            if friend.id not in scene.things or scene.things[friend.id].health < friend.health
        ]
        for (id, _), hits in shots.items():
            attacker = scene.before[id]
            splashed = within(hurt, _blast(side, attacker), hits[0])
            if not rules.types[attacker.type].splash:  # Most of a caster's blows are no spell.
                splashed = [friend for friend in splashed if friend.id not in explained]
            barrage.friends += len(splashed)
            barrage.cost += sum(_worth_of_a_blow(side, friend.type) for friend in splashed)
            barrage.gain += sum(_worth_of_a_blow(side, hit.type) for hit in hits)
        if barrage.friends >= LEAST_SPLASHED and barrage.cost > barrage.gain:
            title = (
                f"Its {attacker.type} hit friends {barrage.friends} times, for less harm to enemies"
            )
            self.tell(title, barrage.since, side.at, [attacker], place=point(hits[0]))


def _blast(side: Outlook, unit: Entity) -> float:
    kind = side.rules.types[unit.type]
    radius = max([kind.splash, *(a.radius for a in kind.abilities if a.effect == "damage")])
    return radius and radius + side.rules.catalogue.cell / 4


def _worth_of_a_blow(side: Outlook, type: str) -> float:
    return (side.rules.price(type) or 1) / side.rules.types[type].hp
