"""Meeting the enemy: whom to go for, whether to call for support, and when to give ground."""

from rtsai.missions.board import Call, State
from rtsai.missions.keys import BOARD, HOST, MISSION, ODDS, TELL, VIEW, Odds
from rtsai.missions.nodes.bases import Finder, UnitLeaf, head_count
from rtsai.missions.services import Unit
from rtsai.missions.view import strength

HOPELESS_ODDS = 2
"""How many times its own side's strength makes a unit fall back, when no help is coming."""


class SeesEnemy(Finder):
    """Offers the nearest enemy in sight, the weakest of equals; or else the one it was after."""

    def act(self) -> bool:
        view, at, reach = self.view, self.me.at, self.priorities.notice_range
        if in_sight := [e for e in view.enemies_around(at, reach) if e.at in view.visible]:
            steps = view.around(at, reach)
            enemy = min(in_sight, key=lambda enemy: (steps[enemy.at], enemy.strength))
            reason = "sees {} {} at {}"
        elif self.mission.state is State.ATTACK_UNIT and self.mission.quarry in view.enemies:
            enemy = view.enemies[self.mission.quarry]
            if enemy.at not in view.around(at, self.priorities.support_range):
                return self.fail("{} {} has got away", enemy.kind, enemy.id)
            reason = "is after {} {}, last seen at {}"
        else:
            return self.fail("no enemy within {} steps", reach)
        values = enemy.kind, enemy.id, view.name(enemy.at)
        return self.propose(enemy.at, reason, *values, quarry=enemy.id)


class _Fighter(UnitLeaf):
    @property
    def quarry(self) -> Unit:
        assert self.mission.quarry is not None, "the tree finds an enemy first"
        return self.view.enemies[self.mission.quarry]


class HasTheUpperHand(_Fighter):
    """Anything short of the wanted odds is a fight that support would turn."""

    odds = ODDS.write()

    def act(self) -> bool:
        view, reach = self.view, self.priorities.notice_range
        friends = view.friends_around(self.me.at, reach)
        self.odds = Odds(friends, view.enemies_around(self.quarry.at, reach))
        ours, theirs = strength(friends), strength(self.odds.foes)
        odds = self.priorities.odds
        answer = self.succeed if ours >= theirs * odds else self.fail
        reason = "strength {:g} against {:g}; odds of {:g} to 1 need {:g}"
        return answer(reason, ours, theirs, odds, theirs * odds)


class CallForSupport(_Fighter):
    """Asks the nearest free units, and no more of them than the odds need."""

    odds = ODDS.read()
    board = BOARD.write()
    tell = TELL.write()

    def act(self) -> bool:
        view, board, quarry = self.view, self.board, self.quarry
        friends, foes = self.odds
        coming = {unit for f in foes if f.id in board.calls for unit in board.calls[f.id].helpers}
        ours = {friend.id for friend in friends} | (coming & view.own.keys())
        short = self.priorities.odds * strength(foes) - strength(view.own[unit] for unit in ours)
        asked = []
        for friend in view.friends_around(quarry.at, self.priorities.support_range):
            if short > 0 and friend.id not in ours and self.is_free(friend):
                asked.append(friend.id)
                short -= friend.strength
        if asked:
            board.calls.setdefault(quarry.id, Call(self.unit)).helpers.extend(asked)
            cause = f"unit {self.unit} is outmatched by {quarry.kind} {quarry.id}"
            call = {"unit": self.unit, "enemy": quarry.id, "helpers": asked, "cause": cause}
            self.tell("missions.call", call)
        if asked or coming:
            return self.succeed("it is answered by {}", head_count(len(asked) + len(coming)))
        return self.fail("nobody within {} steps is free", self.priorities.support_range)

    def is_free(self, friend: Unit) -> bool:
        board = self.board
        fighting = board.missions[friend.id].quarry in self.view.enemies
        promised = board.call_answered_by(friend.id) is not None
        return not (fighting or promised or friend.id in board.guards)


class _Retreat(_Fighter):
    odds = ODDS.read()
    mission = MISSION.write()
    board = BOARD.read()


class MayGiveGround(_Retreat):
    """Passes for a few turns at most, so that two wary armies cannot stand and stare."""

    def act(self) -> bool:
        view, offensive = self.view, self.board.offensive
        if engaged := [friend for friend in self.odds.friends if view.enemies_beside(friend.at)]:
            return self.fail("{} {} is already in the fight", engaged[0].kind, engaged[0].id)
        if offensive and self.unit in offensive.force:
            return self.fail("an assault gives no ground")
        if view.turn - self.mission.since >= self.priorities.fall_back_for:
            return self.fail("it has held back for long enough")
        return self.succeed("nobody is fighting yet")


class JoinForces(_Retreat):
    """Those in a call meet before they attack, so that they are not beaten one at a time."""

    def act(self) -> bool:
        view, calls = self.view, self.board.calls
        fight = [calls[foe.id] for foe in self.odds.foes if foe.id in calls]
        allies = {unit for call in fight for unit in (call.caller, *call.helpers)}
        away = [u for id, u in view.own.items() if id in allies and u not in self.odds.friends]
        if not away:
            return self.fail("nobody is on the way")
        ally = min(away, key=lambda unit: view.distances(self.me.at).of(unit.at))
        self.mission.goal = ally.at
        return self.succeed("makes for {} {}", ally.kind, ally.id)


class FallBack(_Retreat):
    def act(self) -> bool:
        view, me = self.view, self.me
        if strength(self.odds.foes) < strength(self.odds.friends) * HOPELESS_ODDS:
            return self.fail("the enemy is not {} times as strong", HOPELESS_ODDS)
        home = view.distances(view.capital)
        if not me.moves < home.of(me.at) < home.of(self.quarry.at):
            return self.fail("it has nowhere to fall back to")
        self.mission.goal = view.capital
        return self.succeed("gives ground towards the capital")


class StillOnTheWay(_Fighter):
    def act(self) -> bool:
        # One step more than it notices, or it would have closed in before it counted the enemy.
        if self.quarry.at in self.view.around(self.me.at, self.priorities.notice_range + 1):
            return self.fail("the fight is at hand")
        return self.succeed("the fight is some way off")


class AnswersCall(Finder):
    board = BOARD.read()

    def act(self) -> bool:
        answered = self.board.call_answered_by(self.unit)
        if answered is None:
            return self.fail("nobody has called it")
        enemy = self.view.enemies.get(answered)
        if enemy is None:
            return self.fail("the fight is over")
        caller, where = self.board.calls[enemy.id].caller, self.view.name(enemy.at)
        reason = "answers unit {} against {} {} at {}"
        return self.propose(enemy.at, reason, caller, enemy.kind, enemy.id, where, quarry=enemy.id)


class Strike(UnitLeaf):
    """Whatever its mission, a unit strikes the weakest enemy beside it."""

    host = HOST.write()
    view = VIEW.write()

    def act(self) -> bool:
        view, me = self.view, self.view.own.get(self.unit)
        if me:  # An enemy that it has just walked up to may be only a memory.
            view.confirm(*view.enemies_beside(me.at))
        if me is None or not (beside := view.enemies_beside(me.at)):
            return self.fail("no enemy is beside it")
        enemy = min(beside, key=lambda enemy: enemy.strength)
        self.host.strike(me.id, enemy.id)
        view.confirm(me, enemy)
        if view.enemies.get(enemy.id) == enemy:
            return self.fail("its blow at {} {} has no effect", enemy.kind, enemy.id)
        view.content.add(me.id)
        # If the striker has fallen, its enemy may only be out of sight.
        outcome = "finishes" if enemy.id not in view.enemies and me.id in view.own else "strikes"
        return self.succeed("{} {} {} at {}", outcome, enemy.kind, enemy.id, view.name(enemy.at))
