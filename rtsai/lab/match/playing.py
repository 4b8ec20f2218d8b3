"""One match: all that decides it, and playing it frame by frame."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self, cast

from attrs import evolve, field, frozen

from rtsai.core.errors import HostError
from rtsai.core.events import Payload
from rtsai.core.located import DocumentError, locate
from rtsai.core.reader import read
from rtsai.core.saves import EXACT, digest
from rtsai.core.settings import plain, setting
from rtsai.hosts.engines import close, find_engine, node_types
from rtsai.hosts.game import Game, Seat, Setup
from rtsai.lab.match.plan_names import uses_any, why_unread
from rtsai.lab.match.story import Cue, WithStory
from rtsai.skirmish.events import MATCH_EVENTS
from rtsai.skirmish.opponent import RtsAi
from rtsai.skirmish.plan.checking import off_the_map
from rtsai.skirmish.plan.extending import JOINT
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.mods import Mod

STALLED_FRAMES = 10_000
"""A game whose clock stands still for this many frames in a row would never end."""


@frozen
class Player:
    """A plan, one of the engine's own bots, or with neither a person."""

    label: str
    source: str
    """The id or the file by which it was asked for."""
    plan: Plan | None = None
    bot: str | None = None
    by_race: dict[str, Plan] = setting("What it plays instead, as these races.", factory=dict)

    @property
    def is_person(self) -> bool:
        return self.plan is None and self.bot is None

    @property
    def plans(self) -> list[Plan]:
        return [self.plan, *self.by_race.values()] if self.plan else []


@frozen
class Fixture:
    """All that decides a match. It names no file, so it plays the same anywhere."""

    host: str
    players: tuple[Player, ...]
    teams: tuple[int, ...] = ()
    """Each seat's team. Without them it is each against all."""
    map: str | None = None
    seed: int = 0
    fog: bool | None = None
    rules: Any = field(default=None, repr=False)
    mods: tuple[Mod, ...] = ()
    map_data: Any = setting("What the file holds, if `map` names one.", default=None)
    races: tuple[str, ...] = setting("Each seat's race, or else the game decides.", default=())
    story: tuple[Cue, ...] = setting("The story variables that are set from outside.", default=())

    @property
    def plans(self) -> list[Plan]:
        return [plan for player in self.players for plan in player.plans]

    def why_unread(self, cue: Cue, *later: Plan) -> str | None:
        """The complaint about a cue that nothing reads. A game's own node may read any."""
        plans = [*self.plans, *later]
        if uses_any(plans, node_types(self.host)):
            return None
        return why_unread(cue.name, plans, self.mods)

    def text(self) -> str:
        """As one piece of text, which keeps the order of keys: `gather` favours its first item."""
        return json.dumps(plain(self), separators=(",", ":"))

    @classmethod
    def from_text(cls, text: str) -> Self:
        return read(cls, locate(json.loads(text)))


class Match:
    """A started game and the opponent that plays in it. Leaving a `with` block closes the game."""

    def __init__(
        self,
        fixture: Fixture,
        minutes: float | None = None,
        replay: Path | None = None,
        start: Callable[[Setup], Game] | None = None,
        resumed: bool = False,
    ) -> None:
        """`start` makes the game, in place of the host's own engine.

        The plans of a match that is `resumed` are taken as they were saved.
        """
        engine = find_engine(fixture.host)
        self.fixture = fixture
        self.events: list[Payload] = []
        self.notes: dict[str, Any] = {}
        """Plain data that a command saves with it: the plans' files, and a person's orders."""
        self.limit = 60 * (engine.minutes(fixture.map) if minutes is None else minutes)
        """The match second at which it stops."""
        self._stalled = 0
        self._ids = _seat_ids(fixture.players)
        teams = fixture.teams or range(1, len(fixture.players) + 1)
        races = fixture.races or [None] * len(teams)
        seats = tuple(
            Seat(f"p{number}", team, id, player.bot, race)
            for number, (player, team, id, race) in enumerate(
                zip(fixture.players, teams, self._ids, races, strict=True), 1
            )
        )
        setup = Setup(
            seats, fixture.seed, fixture.map, fixture.fog, fixture.rules, replay, fixture.map_data
        )
        self.game = (start or engine.start)(setup)
        try:
            plans, nodes = self._plans(fixture.players, self._ids), node_types(fixture.host)
            if not resumed:
                check_places(plans, self.game)
            host = cast(Game, WithStory(self.game, fixture.story)) if fixture.story else self.game
            self.ai = RtsAi(host, plans, fixture.mods, seed=fixture.seed, nodes=nodes)
        except BaseException:
            close(self.game)
            raise
        for event in MATCH_EVENTS:
            self.ai.on(event, partial(self._note, event))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        close(self.game)

    @property
    def names(self) -> dict[str, str]:
        """Each faction's player."""
        seated = zip(self.game.factions(), self.fixture.players, strict=False)
        return {faction.id: player.label for faction, player in seated}

    @property
    def finished(self) -> bool:
        return self.game.over() or self.game.clock() >= self.limit

    def step(self) -> None:
        self.ai.update()
        self.advance()

    def advance(self) -> None:
        """The game's half of a step."""
        before = self.game.clock()
        self.game.step()
        self._stalled = 0 if self.game.clock() > before else self._stalled + 1
        if self._stalled >= STALLED_FRAMES:
            raise HostError(
                f"{self.fixture.host}: clock() has stood at {before:g} for {STALLED_FRAMES:,}"
                " frames; step() must advance it"
            )

    def run(self) -> None:
        while not self.finished:
            self.step()

    def reload(self, players: Sequence[Player]) -> None:
        """Go on with the same players, their plans edited. One may now play a copy of its plan."""
        self.check(players)
        sources = [[player.source for player in each] for each in (players, self.fixture.players)]
        ids = self._ids if sources[0] == sources[1] else _seat_ids(players)
        plans = self._plans(players, ids)
        self.ai.warnings.clear()  # They are about the plans as they were.
        self.ai.reload(plans)
        self.fixture, self._ids = evolve(self.fixture, players=tuple(players)), ids
        self._seat_plans()

    def check(self, players: Sequence[Player]) -> None:
        check_places(self._plans(players, self._ids), self.game)

    def load_opponent(self, data: object) -> None:
        """From an earlier moment of this match, with the plans as they are now."""
        self.ai.load(data)
        self._seat_plans()

    def _seat_plans(self) -> None:
        """Of two seats that began with one plan, one plays it under another id once they differ."""
        for faction, id in zip(self.game.factions(), self._ids, strict=False):
            if id != faction.ai:
                self.ai.set_plan(faction.id, id)

    def result(self) -> dict[str, Any]:
        """How the match stands, as JSON data."""
        game = self.game
        roles = {kind.id: kind.role for kind in game.catalogue().types}
        players = []
        for player, faction in zip(self.fixture.players, game.factions(), strict=False):
            forces = Counter(roles.get(entity.type) for entity in game.entities(faction.id))
            players.append(
                {
                    "faction": faction.id,
                    "player": player.label,
                    "team": faction.team,
                    "defeated": faction.defeated,
                    "workers": forces["worker"],
                    "soldiers": forces["soldier"],
                    "buildings": forces["building"],
                }
            )
        return {
            "winner": game.winner() if game.over() else None,
            "seconds": game.clock(),
            "over": game.over(),
            "hash": digest(self._state()),
            "host": self.fixture.host,
            "map": self.fixture.map,
            "seed": self.fixture.seed,
            "players": players,
            "events": self.events,
        }

    def _state(self) -> object:
        game = self.game
        if save := getattr(game, "save", None):
            try:
                state = json.loads(json.dumps(save()))
            except (TypeError, ValueError) as error:
                cause = f"save() must give plain JSON data: {error}"
                raise HostError(f"{self.fixture.host}: {cause}") from error
            if isinstance(state, dict):
                state.pop(EXACT, None)  # It only repeats what the state holds.
            return state
        # Without ids, which an engine may count on from one match to the next.
        return [
            game.clock(),
            *(
                [
                    game.stock(faction.id),
                    sorted((e.type, e.x, e.z, e.health) for e in game.entities(faction.id)),
                ]
                for faction in game.factions()
            ),
        ]

    def _plans(self, players: Sequence[Player], ids: Sequence[str | None]) -> list[Plan]:
        plans, races = {}, {faction.race for faction in self.game.factions()}
        for id, player in zip(ids, players, strict=True):
            if id and player.plan:
                plans[id] = player.plan
                plans |= {id + JOINT + r: plan for r, plan in player.by_race.items() if r in races}
        return [evolve(plan, id=id) for id, plan in plans.items()]

    def _note(self, event: str, payload: Payload) -> None:
        self.events.append({"event": event, **payload})


def check_places(plans: Iterable[Plan], game: Game) -> None:
    size = game.map_size()
    if problems := [problem for plan in plans for problem in off_the_map(plan, size)]:
        raise DocumentError(problems)


def _seat_ids(players: Sequence[Player]) -> list[str | None]:
    """The id under which each seat's plan plays. Two files may give their plans the same one."""
    sources: dict[str, str] = {}
    ids: list[str | None] = []
    for player in players:
        id = player.plan.id if player.plan else None
        while id and sources.setdefault(id, player.source) != player.source:
            id += "-2"
        ids.append(id)
    return ids
