"""The faction's own capital comes first: who is called home, and what they do there."""

from math import inf

from rtsai.missions.keys import BOARD, TELL
from rtsai.missions.nodes.bases import FactionLeaf, Finder, UnitLeaf, head_count
from rtsai.missions.services import Unit
from rtsai.missions.view import strength


class CapitalLost(FactionLeaf):
    def act(self) -> bool:
        if self.view.holds(self.view.capital):
            return self.fail("the capital is ours")
        return self.succeed("the capital is in enemy hands")


class CapitalThreatened(FactionLeaf):
    def act(self) -> bool:
        reach = self.priorities.danger_range
        if intruders := self.view.enemies_around(self.view.capital, reach):
            return self.succeed("enemies within {} steps: {}", reach, len(intruders))
        return self.fail("no enemy within {} steps", reach)


class _Summons(FactionLeaf):
    board = BOARD.write()
    tell = TELL.write()

    def nearest_first(self) -> list[Unit]:
        home = self.view.distances(self.view.capital)
        able = (unit for unit in self.view.own.values() if home.of(unit.at) < inf)
        return sorted(able, key=lambda unit: home.of(unit.at))

    def summon(self, units: list[Unit], reason: str, *values: object) -> bool:
        guards = [unit.id for unit in units]
        if len(guards) > max(len(self.board.guards), self.priorities.garrison):
            self.tell("missions.capital", {"units": guards, "cause": reason.format(*values)})
        self.board.guards = guards
        self.board.guard_room = self.view.room_for(len(guards), self.view.capital) if guards else 0
        self.board.withdraw(guards)
        return self.succeed(reason, *values)


class RecallEveryone(_Summons):
    def act(self) -> bool:
        self.board.offensive = None
        return self.summon(self.nearest_first(), "every unit turns back to retake the capital")


class RecallEnough(_Summons):
    def act(self) -> bool:
        priorities = self.priorities
        threat = strength(self.view.enemies_around(self.view.capital, priorities.danger_range))
        wanted = threat * priorities.odds
        guards: list[Unit] = []
        gathered = 0.0
        for unit in self.nearest_first():
            if gathered >= wanted and len(guards) >= priorities.garrison:
                break
            guards.append(unit)
            gathered += unit.strength
        reason = "calls {} home: strength {:g} against {:g}, and it wants {:g}"
        return self.summon(guards, reason, head_count(len(guards)), gathered, threat, wanted)


class KeepGarrison(_Summons):
    def act(self) -> bool:
        size = self.priorities.garrison
        guards = self.nearest_first()[:size] if size else []
        return self.summon(guards, "keeps {} at home", head_count(len(guards)))


class CalledHome(UnitLeaf):
    board = BOARD.read()

    def act(self) -> bool:
        if self.unit in self.board.guards:
            return self.succeed("the capital needs it")
        return self.fail("the capital can spare it")


class CapitalToRetake(Finder):
    def act(self) -> bool:
        view = self.view
        if view.holds(view.capital):
            return self.fail("the capital is ours")
        where = view.name(view.capital)
        return self.propose(view.capital, "its own capital at {} is in enemy hands", where)


class MayLeaveCapital(UnitLeaf):
    """The nearest guard keeps to the capital until others have met every intruder."""

    board = BOARD.read()

    def act(self) -> bool:
        view = self.view
        if self.unit != self.board.guards[0]:
            return self.succeed("unit {} keeps the capital", self.board.guards[0])
        for enemy in view.enemies_around(view.capital, self.priorities.danger_range):
            if all(friend.id == self.unit for friend in view.friends_around(enemy.at, 1)):
                return self.fail("nobody else has met {} {}", enemy.kind, enemy.id)
        return self.succeed("no intruder is at large")


class SeesIntruder(Finder):
    """An enemy that is already beside it counts, since to walk away is to be struck for nothing."""

    def act(self) -> bool:
        view, at, reach = self.view, self.me.at, self.priorities.danger_range
        at_home = view.around(view.capital, reach)
        intruders = [enemy for enemy in view.enemies_around(at, reach) if enemy.at in at_home]
        if not (enemies := view.enemies_beside(at) or intruders):
            return self.fail("no intruder is near it")
        enemy = enemies[0]
        deed = "threatens the capital" if enemy.at in at_home else "holds it up on its way home"
        values = enemy.kind, enemy.id, view.name(enemy.at), deed
        return self.propose(enemy.at, "{} {} at {} {}", *values, quarry=enemy.id)


class PlaceAtHome(Finder):
    board = BOARD.read()

    def act(self) -> bool:
        capital = self.view.capital
        near = 0 if self.unit == self.board.guards[0] else self.board.guard_room
        return self.propose(capital, "guards the capital at {}", self.view.name(capital), near=near)
