"""The matches of a page: the clock, a person's orders, going back, and starting again."""

import time
from collections import deque
from copy import deepcopy
from typing import Any, NamedTuple

from attrs import asdict

from rtsai.core.events import Payload
from rtsai.core.geometry import Point
from rtsai.core.located import DocumentError, locate
from rtsai.core.reader import read
from rtsai.core.saves import damaged
from rtsai.core.scalars import clock
from rtsai.core.settings import plain
from rtsai.hosts.sandbox import Sandbox
from rtsai.lab.documents.nodes import nodes_of
from rtsai.lab.live.live_tree import LiveTree
from rtsai.lab.live.order_book import Entries, OrderBook
from rtsai.lab.live.orders import Answer, Click
from rtsai.lab.live.screen import Notice, Screen, setting_of
from rtsai.lab.match.edits import Edit, Edits
from rtsai.lab.match.playing import Match
from rtsai.lab.report.blackboard import casts_of, danger_of, places_of, squads_of
from rtsai.lab.report.recorder import Recorder

LONGEST_TURN_SECONDS = 0.04
"""The match is played for this much real time at most before the page gets its answers."""
MOMENT_SECONDS = 5
MOST_MOMENTS = 60
"""How often the match is kept, to go back to, and how many such moments there are."""
NOTICE_SECONDS = 12
MOST_NOTICES = 4


class LiveRecorder(Recorder):
    def page(self) -> str:
        return self._so_far().page(self._names)


class Moment(NamedTuple):
    at: float
    world: Any
    ai: Any
    events: int
    orders: Entries
    seen: Any


class Session:
    """It begins paused. `you` is the person's faction, or None if they only watch."""

    def __init__(self, match: Match, speed: float) -> None:
        self.speed, self.edits = speed, Edits(match)
        self.number = 0
        """Counts the matches."""
        self.takes = 0
        """Counts the matches, and each time that one has gone back."""
        self.pause_at: tuple[str, str] | None = None
        """The faction and the row of its tree whose next success pauses the match."""
        self._told = 0
        self._begin(match)
        self.played = match, self.recorder
        """The latest match whose clock has run, with its recording."""

    def _begin(self, match: Match) -> None:
        assert isinstance(match.game, Sandbox)
        self.match, self.game = match, match.game
        seated = zip(match.game.factions(), match.fixture.players, strict=True)
        self.you = next((faction.id for faction, player in seated if player.is_person), None)
        match.ai.on("rts.ai.think", self._thought)
        self._screen, self._moments = Screen(match.game, self.you), deque[Moment]([], MOST_MOMENTS)
        self.number += 1
        try:
            self._take_up(read(Entries, locate(match.notes.get("orders", {}))))
        except DocumentError as error:
            raise damaged(error.problems[0]) from error
        lost = (f"{name} cannot be read, so it plays as it was saved." for name in self.edits.lost)
        behind = ["The plans' files differ from what is played. Save one, and they are applied."]
        self.tell(Edit("\n".join([*lost, *behind * self.edits.behind, *match.ai.warnings])))

    def _take_up(self, orders: Entries) -> None:
        """Go on from where the match stands, with a new recording."""
        match, self._orders = self.match, orders
        names = match.names | ({self.you: "You"} if self.you else {})
        self.recorder, kinds = (
            LiveRecorder(match.ai, names).__enter__(),
            nodes_of(match.fixture.host),
        )
        self._trees = {id: LiveTree(match.ai, id, kinds) for id in names}
        self._book = OrderBook(self.game, self.you, orders) if self.you else None
        self._notices = deque[Notice]([], MOST_NOTICES)
        self.paused, self._gave_up, self._owed = True, False, 0.0
        self.takes += 1

    def again(self) -> None:
        """The same map and seed, with the plans as they have been edited."""
        match = Match(self.match.fixture, self.match.limit / 60)
        match.notes = {key: note for key, note in self.match.notes.items() if key != "orders"}
        self._keep_orders()
        self._begin(match)

    def go_back(self) -> Answer:
        """To the latest moment that is 5 seconds ago or more, with the plans as they are now."""
        match, moments, now = self.match, self._moments, self.game.clock()
        while len(moments) > 1 and moments[-1].at > now - MOMENT_SECONDS:
            moments.pop()
        if not moments or moments[-1].at == now:
            return Answer(False, "It cannot go back any further.")
        moment = moments[-1]
        self.recorder.__exit__(None)
        self.game.load(moment.world)
        match.load_opponent(moment.ai)
        del match.events[moment.events :]
        self._screen.go_back(moment.seen)
        self._take_up(deepcopy(moment.orders))
        self.played = match, self.recorder
        return Answer(True, f"Back at {clock(moment.at)}.")

    def last_match(self) -> tuple[Match, Recorder]:
        self._keep_orders()
        return self.played

    def _keep_orders(self) -> None:
        self.match.notes |= {"orders": plain(self._orders)} if self.you else {}

    def give_up(self) -> None:
        self._gave_up = True

    def order(self, click: Click) -> Answer:
        if self.outcome or not self._book:
            return Answer(False, "The match is over." if self.outcome else "You only watch.")
        return self._book.give(click)

    def tell(self, edit: Edit, more: str = "") -> None:
        """Each has a number, since the same words may be news twice."""
        self._told += 1
        first, *others = edit.text.split("\n")
        text = "\n".join([f"{first} {more}".strip(), *others])
        self.edit = {"text": text, "failed": edit.failed, "number": self._told} if text else None

    def _thought(self, think: Payload) -> None:
        faction, at = think["faction"], think["at"]
        self._trees[faction].note(at)
        watched, key = self.pause_at or ("", "")
        if watched == faction and (name := self._trees[faction].succeeded(key)):
            self.paused, self.pause_at = True, None
            start = next(each.start for each in self.game.factions() if each.id == faction)
            self._notices.append(Notice(f"Paused: {name} has succeeded.", *start, at, bad=False))

    def advance(self, seconds: float) -> None:
        """Play for that much real time. A machine that cannot keep up owes nothing afterwards."""
        if edit := self.edits.apply(self.match):
            self.tell(edit)
        if self.paused or self.outcome:
            return
        self.played = self.match, self.recorder
        self._owed += seconds * self.speed
        stop_at = time.monotonic() + LONGEST_TURN_SECONDS
        while self._owed > 0 and not (self.outcome or self.paused):
            before = self.game.clock()
            self._step()
            self._owed -= self.game.clock() - before
            if time.monotonic() > stop_at:
                self._owed = min(self._owed, 0)

    def _step(self) -> None:
        match, now = self.match, self.game.clock()
        if not self._moments or now >= self._moments[-1].at + MOMENT_SECONDS:
            saves = self.game.save(), match.ai.save(), len(match.events)
            self._moments.append(Moment(now, *saves, deepcopy(self._orders), self._screen.seen()))
        match.step()
        self._notices += [*(self._book.follow() if self._book else ()), *self._screen.news()]

    @property
    def outcome(self) -> str | None:
        """How the match has ended. For a person, it goes on for as long as an ally stands."""
        factions = self.game.factions()
        team = next((faction.team for faction in factions if faction.id == self.you), None)
        beaten = self.you and all(faction.defeated for faction in factions if faction.team == team)
        if not (beaten or self._gave_up or self.match.finished):
            return None
        now, winner = clock(self.game.clock()), self.game.winner()
        winning = next((faction.team for faction in factions if faction.id == winner), None)
        others = [f.id for f in factions if f.team == winning and f.id != self.you]
        winners = [f"{self.match.names[id]} ({id})" for id in others]
        if self.you and winning == team:
            return f"{' and '.join(['You', *winners])} win at {now}."
        if winners:
            who = f"{' and '.join(winners)} {'win' if winners[1:] else 'wins'} at {now}."
            return f"You lose: {who}" if self.you else who
        if self._gave_up:
            return f"You gave up at {now}." if self.you else f"Stopped at {now}."
        return f"You are defeated at {now}." if beaten else f"Time is up at {now}, with no winner."

    def setting(self) -> dict[str, Any]:
        return setting_of(self.match, self.game, self.you)

    def status(self) -> dict[str, Any]:
        """The part of a frame that is cheap to make. The rest changes with it, or by an order."""
        return {
            "match": self.number,
            "take": self.takes,
            "time": self.game.clock(),
            "paused": self.paused,
            "speed": self.speed,
            "outcome": self.outcome,
            "edit": self.edit,
            "version": self.edits.version,
            "pauseAt": self.pause_at,
        }

    def frame(self, side: str | None, since: float) -> dict[str, Any]:
        """With `side`, that faction's squads too, and what its tree has done from `since` on."""
        ai, opponent, now = self.match.ai, None, self.game.clock()
        if side:
            opponent = {
                "faction": side,
                "defeated": any(each.defeated for each in self.game.factions() if each.id == side),
                "tree": self._trees[side].data(now, since),
                "squads": squads_of(ai, side),
                "places": places_of(ai, side),
                "danger": danger_of(ai, side),
            }
        own = self._book.shown() if self._book else {"routes": {}, "cooling": {}, "casts": []}
        notices = [asdict(each) for each in self._notices if now < each.at + NOTICE_SECONDS]
        extras = {"opponent": opponent, "casts": own["casts"] + self._casts(side)}
        return self.status() | self._screen.frame(side) | own | extras | {"notices": notices}

    def _casts(self, side: str | None) -> list[dict[str, Any]]:
        """The abilities that plans aim at places in the person's sight, and all of that side's."""
        ai, standing = self.match.ai, (f.id for f in self.game.factions() if not f.defeated)
        casts: list[dict[str, Any]]
        casts = [cast | {"faction": id} for id in standing for cast in casts_of(ai, id)]
        if not self.you:
            return casts
        seen = self.game.in_sight(self.you, [Point(cast["x"], cast["z"]) for cast in casts])
        return [c for c, shown in zip(casts, seen, strict=True) if shown or c["faction"] == side]
