"""Seeing a crime, and phoning it in."""

from collections.abc import Iterator
from itertools import product

from rtsai.core.geometry import distance
from rtsai.core.nodes import Leaf
from rtsai.roles.keys import HOST, INPUT, NEWS, RULES, SENSES, STATE
from rtsai.roles.nodes.threats import Alarm, gunman, has_run_out
from rtsai.roles.services import Person, Stimulus


class SeesBody(Alarm):
    """A body alarms it once, or it would never come out of hiding."""

    host = HOST.read()

    def act(self) -> bool:
        me, state, fallen = self.senses.me, self.state, self.host.fallen()
        if state.bodies_seen:
            state.bodies_seen = [body.id for body in fallen if body.id in state.bodies_seen]
        for body in fallen:
            new = body.id not in state.bodies_seen and distance(me, body) <= self.rules.sight_range
            if new and self.host.sees(me.id, body.id):
                state.bodies_seen.append(body.id)
                state.suspect = state.suspect or state.struck_by.pop(body.id, None)
                return self.alarm(f"{body.id}'s body")
        return self.fail("none that is new")


class _Watches(Leaf):
    senses = SENSES.read()
    rules = RULES.read()
    host = HOST.read()
    state = STATE.write()

    def deeds(self) -> Iterator[tuple[Stimulus, Person]]:
        """What has just been done by a player in its sight."""
        me = self.senses.me
        for deed, player in product(self.state.noticed, self.senses.players):
            theirs = deed.by == player.id and not deed.tranquilizer
            near = theirs and distance(me, player) <= self.rules.sight_range
            if near and self.host.sees(me.id, player.id):
                yield deed, player


class NoteBlows(_Watches):
    """A blow to another alarms nobody, but its victim may fall a moment later."""

    def act(self) -> bool:
        for deed, player in self.deeds() if self.state.noticed else ():
            if deed.kind == "damage" and deed.target is not None:
                self.state.struck_by[deed.target] = player.id
        return self.succeed("{} so far", len(self.state.struck_by))


class NoteSuspect(_Watches):
    """Remembers the first player whom it sees at a deed."""

    def act(self) -> bool:
        state, seen = self.state, (player for _, player in self.deeds())
        if not state.suspect and (player := next(seen, None) or gunman(self.senses, self.rules)):
            state.suspect = player.id
        return self.succeed("{}", state.suspect) if state.suspect else self.fail("it saw nobody")


class HeldUpOrTied(Leaf):
    senses = SENSES.read()
    rules = RULES.read()
    state = STATE.read()

    def act(self) -> bool:
        if self.state.tied:
            return self.succeed("tied")
        if player := gunman(self.senses, self.rules):
            return self.succeed("held up by {}", player.id)
        return self.fail("no")


class Submit(Leaf):
    state = STATE.write()
    input = INPUT.write()

    def act(self) -> bool:
        self.state.hiding_since = None
        self.input.pose = "tied" if self.state.tied else "handsUp"
        return self.succeed("tied" if self.state.tied else "hands up")


class DropCall(Leaf):
    state = STATE.write()
    news = NEWS.write()

    def act(self) -> bool:
        if self.state.calling_since is None:
            return self.succeed("no call is under way")
        self.state.calling_since = None
        self.news.append(("npc.callLost", {}))
        return self.succeed("the call is lost")


class CallGoneThrough(Leaf):
    senses = SENSES.read()
    rules = RULES.read()
    state = STATE.write()

    def act(self) -> bool:
        state, since = self.state, self.state.calling_since
        if state.reported:
            return self.succeed("yes")
        if since is not None and has_run_out(
            state, since, self.rules.call_seconds, self.senses.now
        ):
            return self.succeed("just now")
        return self.fail("no")


class ReportOnce(Leaf):
    state = STATE.write()
    news = NEWS.write()

    def act(self) -> bool:
        state = self.state
        if not state.reported:
            state.reported, state.calling_since = True, None
            self.news.append(("npc.report", {"player": state.suspect}))
        return self.succeed("has named {}", state.suspect or "nobody")


class Phone(Leaf):
    senses = SENSES.read()
    rules = RULES.read()
    state = STATE.write()
    input = INPUT.write()
    news = NEWS.write()

    def act(self) -> bool:
        state, now = self.state, self.senses.now
        if state.calling_since is None:
            state.calling_since, state.arrived = now, True
            self.news.append(("npc.calling", {}))
        through = state.calling_since + self.rules.call_seconds
        state.next_think = min(state.next_think, through)
        self.input.pose = "phone"
        return self.succeed("{:.0f} s to go", through - now)
