"""Small parties that go for what an enemy has left open: to anybody, or to hidden units."""

from abc import abstractmethod

from attrs import frozen

from rtsai.core.geometry import centre, distance, nearest, point, within
from rtsai.skirmish.army.marching import SquadLeaf
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import DANGER, GROUND, Subtree
from rtsai.skirmish.settings import counted
from rtsai.skirmish.state import Goal, Priority
from rtsai.skirmish.view.sight import Enemy
from rtsai.skirmish.view.worth import stakes

REVIEW_SECONDS = 3
MOST_TRIED = 8
LONGEST_SECONDS = 90
"""A target that has stood for this long is given up."""


@frozen
class Raiding:
    size: int = counted("How many go, once the army is three times that.", 1, default=3)


class Raid(Subtree):
    """Sends a few soldiers at an unguarded building that earns, or that others need."""

    Settings = Raiding


class Infiltrate(Subtree):
    """Sends hidden soldiers at what no known detector covers."""


class _Raiding(Commander):
    muster = MUSTER.read()
    ground = GROUND.read()

    def label(self) -> str:
        return type(self).__name__

    def act(self) -> bool:
        squads, pauses, view = self.squads, self.state.pauses, self.view
        if self.muster in pauses:
            return self.fail("it has just looked")
        pauses[self.muster] = view.now + REVIEW_SECONDS
        squad = squads.first(self.muster)
        if not (party := self.party(squads.members(squad) if squad else [])):
            return self.fail("nobody is free")
        goal = squad.goal if squad else None
        if goal and view.now - goal.progress_at > LONGEST_SECONDS:
            self.state.note_setback("target", goal, self.rules.near / 4, view.now, times=2)
        if not (target := self._target(party, goal.target if goal else None)):
            if squad:
                self.orders.move(squads.members(squad), view.base, standby=True)
                squads.end(squad)
            return self.fail("nothing is open to them")
        squad = squad or squads.form(self.muster, "raid", "Raid", Priority.LENDING, ids(party))
        squads.claim(squad, ids(party))
        if not (goal and goal.target == target.id):
            squad.goal, squad.task.heading = Goal(target.x, target.z, view.now, target.id), None
        return self.succeed("{} go for the {}", len(party), target.type)

    def _target(self, party: list[Entity], present: int | None) -> Enemy | None:
        """The most worth for the walk. The one that it has is kept while it is open."""
        rules, worth, leader = self.rules, self.worth(), nearest(party, centre(party)) or party[0]
        prey = [e for e in self.view.known if e.id in worth and rules.damage(leader.type, e.type)]
        unseen = [e for e in prey if not isinstance(e, Entity) and e.type not in rules.buildings]
        for gone, seen in zip(unseen, self.view.in_sight(list(map(point, unseen))), strict=True):
            if seen:  # It is not where it was last seen.
                prey.remove(gone)
        prey.sort(key=lambda e: (e.id != present, (distance(e, leader) + rules.near) / worth[e.id]))
        clear = (e for e in prey if not self.state.avoids("target", e) and self.is_open(leader, e))
        for _, enemy in zip(range(MOST_TRIED), clear, strict=False):
            if enemy.id == present or self.ground.gets_to(leader, enemy, rules.reach(leader.type)):
                return enemy
        return None

    @abstractmethod
    def party(self, out: list[Entity]) -> list[Entity]: ...

    @abstractmethod
    def worth(self) -> dict[int, float]: ...

    @abstractmethod
    def is_open(self, leader: Entity, enemy: Enemy) -> bool: ...


class ChooseRaid(_Raiding):
    """In a `muster`: picks the quickest free soldiers, and a target with no guard on the way."""

    danger = DANGER.read()
    Settings = Raiding
    settings: Raiding

    def party(self, out: list[Entity]) -> list[Entity]:
        size, types = self.settings.size, self.rules.types
        free = [u for u in self.roster.free(self.roster.soldiers) if types[u.type].dps]
        if out or len(free) < size or len(self.roster.soldiers) < 3 * size:
            return out
        return sorted(free, key=lambda unit: -types[unit.type].speed)[:size]

    def worth(self) -> dict[int, float]:
        return stakes(self.rules, self.view)

    def is_open(self, leader: Entity, enemy: Enemy) -> bool:
        return not self.danger.blocker(leader, enemy, leader.type)


class ChooseUnwatched(_Raiding):
    """In a `muster`: picks the free hidden soldiers, and a target with no detector near."""

    def party(self, out: list[Entity]) -> list[Entity]:
        hidden = self.rules.hidden.intersection(self.rules.fighters)
        return out + [unit for unit in self.roster.free_soldiers() if unit.type in hidden]

    def worth(self) -> dict[int, float]:
        rules, extra = self.rules, stakes(self.rules, self.view)
        prey = (e for e in self.view.known if e.type not in rules.walls)
        return {
            e.id: (rules.price(e.type) + extra.get(e.id, 0) + 1) / rules.types[e.type].hp
            for e in prey
            if isinstance(e, Entity) or e.type in rules.buildings
        }

    def is_open(self, leader: Entity, enemy: Enemy) -> bool:
        rules, margin = self.rules, self.rules.near / 3
        detectors = (e for e in self.view.known if e.type in rules.detectors)
        return not any(
            within([leader, enemy], rules.types[each.type].detects + margin, each)
            for each in detectors
        )


class StrikeTarget(SquadLeaf):
    """Sends a raid at its target, which it attacks before anything else once it is close."""

    def act(self) -> bool | None:
        goal, doing, near = self.squad.goal, self.orders.doing, self.rules.near
        if not (goal and (target := self.view.known_by_id.get(goal.target))):
            return self.wait("its target is gone")
        members, moved = (
            self.members,
            distance(target, goal) > near / 2 or not self.squad.task.heading,
        )
        close = within(members, near, target) if isinstance(target, Entity) else []
        if isinstance(target, Entity):
            self.orders.attack(
                [u for u in close if (doing[u.id], u.target) != ("attack", target.id)], target
            )
        far = [unit for unit in members if unit not in close]
        if moved:
            goal.x, goal.z = self.squad.task.heading = point(target)
        astray = [u for u in far if doing[u.id] == "attack"]
        self.orders.attack_move(far if moved else self.unemployed(far) + astray, target)
        return self.wait("going for the {} at {:.0f}, {:.0f}", target.type, target.x, target.z)
