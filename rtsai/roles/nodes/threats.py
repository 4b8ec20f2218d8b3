"""What frightens an NPC, and hiding from it."""

from collections.abc import Sequence

from rtsai.core.geometry import distance
from rtsai.core.nodes import Leaf
from rtsai.roles.keys import HOST, INPUT, NEWS, RULES, SENSES, STATE, Senses
from rtsai.roles.rules import Rules
from rtsai.roles.services import Person
from rtsai.roles.state import NpcState


def gunman(senses: Senses, rules: Rules) -> Person | None:
    """A player who holds the NPC at gunpoint."""
    me = senses.me
    for player in senses.players:
        aiming = player.aiming == me.id and not player.tranquilizer and player.condition == "up"
        if aiming and distance(me, player) <= rules.aim_range:
            return player
    return None


def has_run_out(state: NpcState, since: float, seconds: float, now: float) -> bool:
    """Whether a timer is up. If not, the NPC will think when it is, however slow its pace."""
    if now >= since + seconds:
        return True
    state.next_think = min(state.next_think, since + seconds)
    return False


class Alarm(Leaf):
    """A node that can leave the NPC threatened."""

    senses = SENSES.read()
    rules = RULES.read()
    state = STATE.write()
    news = NEWS.write()

    def alarm(self, cause: str) -> bool:
        if self.state.threatened_at is None:
            self.news.append(("npc.threatened", {"cause": cause}))
        self.state.threatened_at = self.senses.now
        return self.succeed("{}", cause)


class AimedAt(Alarm):
    def act(self) -> bool:
        senses, rules = self.senses, self.rules
        if player := gunman(senses, rules):
            return self.alarm(f"{player.id}'s weapon")
        for each in self.state.noticed:
            aimed = each.kind == "aim" and each.target == senses.me.id and not each.tranquilizer
            if aimed and distance(senses.me, each) <= rules.aim_range:
                return self.alarm("a weapon")
        return self.fail("no")


class HearsNoise(Alarm):
    def act(self) -> bool:
        self.fail("no")
        for each in self.state.noticed:
            if each.kind not in ("shot", "blast"):
                continue
            metres, cap = distance(self.senses.me, each), self.rules.noise_range
            carries = cap if each.hearing is None else min(each.hearing, cap)
            if each.tranquilizer:
                self.fail("a dart is no threat")
            elif metres > carries:
                self.fail("a {} {:.0f} m away carries only {:g} m", each.kind, metres, carries)
            else:
                return self.alarm(f"a {each.kind}")
        return False


class Damaged(Alarm):
    def act(self) -> bool:
        for each in self.state.noticed:
            if each.kind == "damage" and each.target == self.senses.me.id and not each.tranquilizer:
                return self.alarm("damage")
        return self.fail("no")


class GuardAlert(Alarm):
    host = HOST.read()

    def __init__(self, guards: Sequence[str]) -> None:
        super().__init__(f"alert from {', '.join(guards)}")
        self.guards = guards

    def act(self) -> bool:
        for guard in map(self.host.person, self.guards):
            alert = guard and guard.alert and guard.condition == "up"
            if guard and alert and distance(self.senses.me, guard) <= self.rules.guard_range:
                return self.alarm(f"{guard.id}'s alert")
        return self.fail("no guard nearby is alert")


class Hide(Leaf):
    """Cowers until `hideSeconds` have gone by without a threat, and then forgets it all."""

    senses = SENSES.read()
    rules = RULES.read()
    state = STATE.write()
    input = INPUT.write()
    news = NEWS.write()

    def act(self) -> bool:
        state, now = self.state, self.senses.now
        if state.hiding_since is None:
            state.hiding_since, state.arrived = now, True
            self.news.append(("npc.hiding", {}))
        since = max(state.hiding_since, state.threatened_at or 0)
        if not has_run_out(state, since, self.rules.hide_seconds, now):
            self.input.pose = "cower"
            return self.succeed("{:.0f} s to go", since + self.rules.hide_seconds - now)
        state.threatened_at = state.hiding_since = state.suspect = None
        state.reported = False
        self.news.append(("npc.calm", {}))
        return self.succeed("the threat is forgotten")


class BreakCover(Leaf):
    state = STATE.write()

    def act(self) -> bool:
        self.state.hiding_since = None
        return self.succeed("not hiding")
