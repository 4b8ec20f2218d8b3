"""A person's matches: the clock, their orders, edits to the plans, and starting again."""

import time
from typing import Any

from attrs import asdict

from rtsai.core.geometry import Point
from rtsai.core.scalars import clock
from rtsai.hosts.sandbox import Sandbox
from rtsai.lab.live.orders import Answer, Click, Orders
from rtsai.lab.live.screen import Screen, setting_of
from rtsai.lab.match.edits import Edit, Edits
from rtsai.lab.match.playing import Match
from rtsai.lab.report.blackboard import casts_of, danger_of, places_of, squads_of
from rtsai.lab.report.history import History
from rtsai.lab.report.recorder import Recorder

LONGEST_TURN_SECONDS = 0.04
"""The match is played for this much real time at most before the page gets its answers."""


class LiveRecorder(Recorder):
    def history(self, faction: str) -> History:
        return self._recording.histories[faction] if self._recording else History()

    def page(self) -> str:
        return self._so_far().page(self._names)


class Session:
    """It begins paused. `played` is the latest match whose clock has run, with its recording."""

    def __init__(self, match: Match, edits: Edits, speed: float) -> None:
        self.speed, self._edits = speed, edits
        self.edit: Edit | None = None
        self.number = 0
        """Counts the matches."""
        self._begin(match)
        self.played = match, self.recorder

    def _begin(self, match: Match) -> None:
        assert isinstance(match.game, Sandbox)
        self.match, self._game = match, match.game
        seated = zip(match.game.factions(), match.fixture.players, strict=True)
        self.you = next(faction.id for faction, player in seated if player.is_person)
        self.recorder = LiveRecorder(match.ai, {**match.names, self.you: "You"}).__enter__()
        self._orders, self._screen = Orders(match.game, self.you), Screen(match.game, self.you)
        self.paused, self._gave_up, self._owed = True, False, 0.0
        self.number += 1

    def again(self) -> None:
        """The same map and seed, with the plans as they have been edited."""
        self._begin(Match(self.match.fixture, self.match.limit / 60))

    def give_up(self) -> None:
        self._gave_up = True

    def order(self, click: Click) -> Answer:
        return Answer(False, "The match is over.") if self.outcome else self._orders.give(click)

    def advance(self, seconds: float) -> None:
        """Play for that much real time. A machine that cannot keep up owes nothing afterwards."""
        self.edit = self._edits.apply(self.match) or self.edit
        if self.paused or self.outcome:
            return
        self.played = self.match, self.recorder
        self._owed += seconds * self.speed
        stop_at = time.monotonic() + LONGEST_TURN_SECONDS
        while self._owed > 0 and not self.outcome:
            before = self._game.clock()
            self.match.step()
            self._owed -= self._game.clock() - before
            if time.monotonic() > stop_at:
                self._owed = min(self._owed, 0)

    @property
    def outcome(self) -> str | None:
        """How the match has ended for the person. It goes on for as long as an ally stands."""
        factions = self._game.factions()
        team = next(faction.team for faction in factions if faction.id == self.you)
        beaten = all(faction.defeated for faction in factions if faction.team == team)
        if not (beaten or self._gave_up or self.match.finished):
            return None
        now, winner = clock(self._game.clock()), self._game.winner()
        winning = next((faction.team for faction in factions if faction.id == winner), None)
        others = [f.id for f in factions if f.team == winning and f.id != self.you]
        winners = [f"{self.match.names[id]} ({id})" for id in others]
        if winning == team:
            return f"{' and '.join(['You', *winners])} win at {now}."
        if winners:
            return f"You lose: {' and '.join(winners)} {'win' if winners[1:] else 'wins'} at {now}."
        if self._gave_up:
            return f"You gave up at {now}."
        return f"You are defeated at {now}." if beaten else f"Time is up at {now}, with no winner."

    def setting(self) -> dict[str, Any]:
        files = [file.name for file in self._edits.files]
        return setting_of(self.match, self._game, self.you) | {"files": files}

    def status(self) -> dict[str, Any]:
        """The part of a frame that is cheap to make. The rest changes with it, or by an order."""
        return {
            "match": self.number,
            "time": self._game.clock(),
            "paused": self.paused,
            "speed": self.speed,
            "outcome": self.outcome,
            "edit": self.edit and asdict(self.edit),
        }

    def frame(self, side: str | None, since: float) -> dict[str, Any]:
        """With `side`, that faction's squads too, and what its tree has done from `since` on."""
        ai, opponent = self.match.ai, None
        if side:
            history = self.recorder.history(side)
            opponent = {
                "faction": side,
                "defeated": history.defeated_at is not None,
                "tree": history.tree.data(since),
                "squads": squads_of(ai, side),
                "places": places_of(ai, side),
                "danger": danger_of(ai, side),
            }
        extras = {"opponent": opponent, "casts": self._casts(side)}
        return self.status() | self._screen.frame(side) | extras

    def _casts(self, side: str | None) -> list[dict[str, Any]]:
        """The abilities that plans aim at places in the person's sight, and all of that side's."""
        ai, standing = self.match.ai, (f.id for f in self._game.factions() if not f.defeated)
        casts: list[dict[str, Any]]
        casts = [cast | {"faction": id} for id in standing for cast in casts_of(ai, id)]
        seen = self._game.in_sight(self.you, [Point(cast["x"], cast["z"]) for cast in casts])
        return [c for c, shown in zip(casts, seen, strict=True) if shown or c["faction"] == side]
