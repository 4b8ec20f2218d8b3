"""Taking an enemy capital: choose it, mass out of its reach, and go in together."""

from math import inf

from rtsai.missions.board import Offensive, State
from rtsai.missions.keys import BOARD, KNOWLEDGE, TELL
from rtsai.missions.nodes.bases import FactionLeaf, Finder, head_count
from rtsai.missions.services import Unit
from rtsai.missions.view import strength

MOST_OF_THE_ARMY = 0.75
"""The share of the field army whose arrival makes it pointless to wait for the rest."""


class _Planner(FactionLeaf):
    board = BOARD.write()
    knowledge = KNOWLEDGE.read()
    tell = TELL.write()

    @property
    def offensive(self) -> Offensive:
        assert self.board.offensive, "the tree chooses a target first"
        return self.board.offensive

    def field_army(self) -> list[Unit]:
        scouts = self.board.offensive.scouts if self.board.offensive else []
        busy = {*self.board.guards, *scouts}
        return [unit for unit in self.view.own.values() if unit.id not in busy]

    def massed(self) -> list[Unit]:
        rally, room = self.view.distances(self.offensive.rally), self.offensive.rally_room
        return [unit for unit in self.field_army() if rally.of(unit.at) <= room]

    def announce(self, stage: str, reason: str, *values: object) -> bool:
        target, cause = self.offensive.target, reason.format(*values)
        self.tell("missions.offensive", {"stage": stage, "target": target, "cause": cause})
        return self.succeed(reason, *values)


class EndOffensive(_Planner):
    """Ends the offensive once its target is taken or out of reach, or its force is spent."""

    def act(self) -> bool:
        view, offensive = self.view, self.board.offensive
        if offensive is None:
            return self.fail("there is none")
        left = strength(view.own[unit] for unit in offensive.force if unit in view.own)
        if view.holds(offensive.target):
            reason = "the capital at {} is taken"
        elif offensive.force and left <= offensive.strength * self.priorities.break_off:
            reason = "the assault on {} is spent"
        elif view.distances(offensive.target).of(offensive.rally) == inf:
            reason = "there is no way to {} after all"
        else:
            return self.fail("it goes on")
        self.announce("ended", reason, view.name(offensive.target))
        self.board.offensive = None
        return True


class ChooseTarget(_Planner):
    """Keeps the target, or takes the enemy capital that is nearest to the middle of the army."""

    def act(self) -> bool:
        view = self.view
        if self.board.offensive:
            return self.succeed("the capital at {}", view.name(self.offensive.target))
        army, least = self.field_army(), self.priorities.assault_size
        if len(army) < least:
            return self.fail("{} of the {} units that an assault needs", len(army), least)
        approaches = []
        for area, site in self.knowledge.sites.items():
            if site.kind == "capital" and site.owner != view.faction:
                starts = sorted((view.distances(area).of(unit.at), unit.at) for unit in army)
                approaches.append((*starts[len(starts) // 2], area))
        distance, start, target = min(approaches, default=(inf, 0, 0))
        if distance == inf:
            return self.fail("it knows the way to no enemy capital")
        way = view.distances(target)
        rally = next(a for a in way.way_from(start) if way.of(a) <= self.priorities.rally_range)
        self.board.offensive = Offensive(target, rally, view.turn)
        reason = "masses at {} against the capital at {}"
        return self.announce("massing", reason, view.name(rally), view.name(target))


class SpareScouts(_Planner):
    def act(self) -> bool:
        missions = self.board.missions
        exploring = [unit for unit in self.view.own if missions[unit].state is State.EXPLORE]
        self.offensive.scouts = exploring[: self.priorities.scouts]
        return self.succeed("spares {} to explore", head_count(len(self.offensive.scouts)))


class AssaultUnderWay(_Planner):
    def act(self) -> bool:
        if self.offensive.force:
            return self.succeed("{} set out", head_count(len(self.offensive.force)))
        return self.fail("not yet")


class Mass(_Planner):
    """Makes room at the rally, and passes when enough are there or waiting has gone on too long."""

    def act(self) -> bool:
        view, priorities, offensive = self.view, self.priorities, self.offensive
        army = self.field_army()
        offensive.rally_room = view.room_for(len(army), offensive.rally)
        massed = self.massed()
        near_target = view.around(offensive.target, priorities.danger_range)
        known = (contact.unit for contact in self.knowledge.contacts.values())
        wanted = priorities.odds * strength(enemy for enemy in known if enemy.at in near_target)
        if len(massed) >= priorities.assault_size and strength(massed) >= wanted:
            reason = "a strength of {:g} has massed, and it needs {:g}"
            return self.succeed(reason, strength(massed), wanted)
        waited = view.turn - offensive.since
        most = len(massed) >= min(priorities.assault_size, len(army) * MOST_OF_THE_ARMY)
        if massed and most and waited >= priorities.mass_for:
            return self.succeed("{} turns of massing are enough", waited)
        reason = "{} of {} units, and {:g} of {:g} in strength"
        return self.fail(reason, len(massed), priorities.assault_size, strength(massed), wanted)


class Launch(_Planner):
    def act(self) -> bool:
        offensive, massed = self.offensive, self.massed()
        offensive.force, offensive.strength = [unit.id for unit in massed], strength(massed)
        reason = "a force of {} sets out for the capital at {}"
        target = self.view.name(offensive.target)
        return self.announce("launched", reason, head_count(len(massed)), target)


class OffensiveNeedsIt(Finder):
    board = BOARD.read()

    def act(self) -> bool:
        view, offensive = self.view, self.board.offensive
        if offensive is None or view.holds(offensive.target):
            return self.fail("there is no offensive")
        if self.unit in offensive.scouts:
            return self.fail("it is spared to explore")
        target = view.name(offensive.target)
        if view.distances(offensive.target).of(self.me.at) == inf:
            return self.fail("it knows no way to {}", target)
        if offensive.force:
            return self.propose(offensive.target, "assaults the capital at {}", target)
        reason, rally = "masses at {} against the capital at {}", view.name(offensive.rally)
        return self.propose(offensive.rally, reason, rally, target, near=offensive.rally_room)
