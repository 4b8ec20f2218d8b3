"""The brain that a game calls every frame, and the calls that its missions make."""

import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import floor, inf
from typing import Any

from attrs import Factory, define, evolve, frozen
from py_trees.behaviour import Behaviour

from rtsai.core.dice import Dice
from rtsai.core.errors import RtsaiError, SaveError, require_methods, unknown
from rtsai.core.events import Listener, Listeners
from rtsai.core.geometry import distance
from rtsai.core.located import DocumentError, Located, locate
from rtsai.core.reader import read
from rtsai.core.saves import damaged, digest, seal, unseal
from rtsai.core.settings import plain
from rtsai.core.tree import NodeTrace, Tree
from rtsai.roles import keys
from rtsai.roles.cast import Cast, Npc, Role
from rtsai.roles.compiler import compile_npc
from rtsai.roles.roads import Roads
from rtsai.roles.services import Host, HostOnFoot, Input, Person, Stimulus
from rtsai.roles.state import Entry, NpcState, Trip

SAVE_KIND, SAVE_FORMAT = "roles", 1
_GOLDEN_RATIO = 0.6180339887498949
"""Its multiples fall evenly over an interval, however many NPCs there are."""


@frozen
class Row:
    """An NPC in the read-out."""

    id: str
    role: Role
    threatened: bool
    safe: bool
    arrived: bool
    leader: str | None
    riding: str | None
    """The car in which it is a passenger."""
    race_progress: float | None
    """Its metres along a race."""


@define
class _Saved:
    seed: int
    map: str
    """A digest of the places, roads and races that the NPCs' records name."""
    spawned: int = 0
    npcs: list[NpcState] = Factory(list)


class RolesAi:
    """Gives the input of the cast's NPCs, and of any that are spawned later."""

    def __init__(self, host: HostOnFoot, cast: Cast, seed: int = 0) -> None:
        require_methods(host, HostOnFoot, "the roles brain")
        self.host = typing.cast(Host, host)  # The rest is required when a driver is added.
        self.cast = cast
        self._roads = Roads(cast.places, cast.roads)
        self._events = Listeners(keys.EVENTS)
        self._state = _Saved(seed, digest([cast.places, cast.roads, cast.races]))
        self._npcs: dict[str, NpcState] = {}
        self._trees: dict[str, Tree] = {}
        for spec in cast.npcs:
            self._add(spec)

    def update(self) -> None:
        """Call this every frame. Each NPC thinks when its time has come."""
        now, players = self.host.time(), self.host.players()
        for player in players:
            for name in (player.aiming, player.interacting):
                if name in self._npcs:  # A slow pace must not make it miss a hold-up.
                    npc = self._npcs[name]
                    npc.next_think = min(npc.next_think, now + self.cast.rules.think_seconds)
        news: dict[str, keys.News] = {}
        try:
            for npc in [npc for npc in self._npcs.values() if npc.next_think <= now]:
                self._think(npc, now, players, news.setdefault(npc.spec.id, []))
        finally:  # What an NPC has done stays done when the host raises, and is never told later.
            for name, events in news.items():
                for event, details in events:
                    self._events.emit(event, {"npc": name, "at": now, **details})

    def notice(self, stimulus: Stimulus) -> None:
        """Tell of a shot, a blast or a blow. Those it may concern think at the next update."""
        reach = max(self.cast.rules.noise_range, self.cast.rules.sight_range)
        for name, npc in self._npcs.items():
            me = self.host.person(name) if npc.spec.role != "driver" else None
            if me and (name == stimulus.target or distance(me, stimulus) <= reach):
                npc.noticed.append(stimulus)
                npc.next_think = 0.0

    def spawn(self, spec: Mapping[str, Any]) -> None:
        """Give a role to a person of the game. The spec is an entry of `npcs`, as plain data."""
        npc = self._read(locate(spec, "spawn"))
        if npc.id in self._npcs:
            raise RtsaiError(f"{npc.id!r} has a role already; remove it first")
        self._add(npc)

    def remove(self, npc: str) -> None:
        """Stop giving its input."""
        del self._npcs[self._npc(npc).spec.id], self._trees[npc]

    def set_pace(self, npc: str, seconds: float | None) -> None:
        """Have it think this seldom, or with None as the rules say. Its timers keep their time."""
        if seconds is not None and not 0 <= seconds < inf:
            raise RtsaiError(f"a pace is a number of seconds from 0, not {seconds}")
        state = self._npc(npc)
        if state.pace != seconds:
            state.pace, state.next_think = seconds, 0.0

    def start_race(self, race: str, drivers: Iterable[str]) -> None:
        """Enter these drivers for one of the cast's races, from its first gate."""
        self._require_race(race)
        for driver in [self._npc(name, "driver") for name in drivers]:
            driver.entry = Entry(race)
            if driver.getaway is None:
                driver.trip, driver.arrived = Trip(), False

    def standings(self, race: str) -> list[str]:
        """Its drivers, the leader first."""
        self._require_race(race)
        ranks = {
            name: (inf if entry.finished_at is None else entry.finished_at, -entry.metres)
            for name, npc in self._npcs.items()
            if (entry := npc.entry) and entry.race == race
        }
        return sorted(ranks, key=ranks.__getitem__)

    def order_flight(self, driver: str, getaway: str | None = None) -> None:
        """Send a driver to a place on the roads; by default, to the getaway of its spec."""
        state = self._npc(driver, "driver")
        getaway = getaway or state.spec.getaway
        if getaway is None:
            raise RtsaiError(f"{driver!r} has no getaway, so the order must name one")
        if getaway not in self._roads:
            raise RtsaiError(unknown("place on a road", getaway, self._roads.exits))
        if getaway != state.getaway:
            state.getaway, state.trip, state.arrived = getaway, Trip(), False

    def take_hostage(self, npc: str, player: str) -> None:
        """Make any NPC an untied hostage that follows the player. It keeps its refuge."""
        old = self._npc(npc).spec
        if self.host.person(player) is None:
            raise RtsaiError(f"there is no player {player!r} to take {npc!r} hostage")
        spec = Npc(id=npc, role="hostage", at=old.at, refuge=old.shelter, tied=False)
        self._add(evolve(spec, origin=old.origin)).leader = player

    def tie(self, npc: str, tied: bool = True) -> None:
        """Tie or free a witness or a hostage."""
        state = self._npc(npc, "witness", "hostage")
        state.tied, state.next_think = tied, 0.0
        if tied:
            state.hiding_since = None

    def readout(self) -> list[Row]:
        return [
            Row(
                id=name,
                role=npc.spec.role,
                threatened=npc.threatened_at is not None,
                safe=npc.hiding_since is not None,
                arrived=npc.arrived,
                leader=npc.leader,
                riding=npc.riding,
                race_progress=npc.entry.metres if npc.entry else None,
            )
            for name, npc in self._npcs.items()
        ]

    def on(self, event: str, listener: Listener) -> Callable[[], None]:
        """Call `listener` with each such event's payload, until the returned function is called."""
        return self._events.on(event, listener)

    def tree(self, npc: str) -> Behaviour:
        """The root of the NPC's py_trees tree."""
        return self._trees[self._npc(npc).spec.id].root

    def explain(self, npc: str) -> list[NodeTrace]:
        """Each node's status and reason at the NPC's last think."""
        return self._trees[self._npc(npc).spec.id].explain()

    def hash(self) -> str:
        """A digest of every NPC's record, to hold against another machine's."""
        return digest(self._record())

    def save(self) -> dict[str, Any]:
        """Every NPC's record, as plain JSON data."""
        return seal(SAVE_KIND, SAVE_FORMAT, self._record())

    def load(self, data: object) -> None:
        """Load a save, or raise a `SaveError` or a `HostError` and change nothing."""
        state = unseal(SAVE_KIND, SAVE_FORMAT, _Saved, data)
        if state.map != self._state.map:
            raise SaveError("the save was made with other places, roads or races")
        written = {spec: spec for spec in self.cast.npcs}  # Only these know their lines.
        for npc in state.npcs:
            try:
                npc.spec = written.get(npc.spec) or self._read(locate(plain(npc.spec)))
            except DocumentError as error:
                raise damaged(error.problems[0]) from error
            if not npc.fits(self.cast, self._roads):
                raise damaged(f"{npc.spec.id!r} does not fit the map")
            self._require_services(npc.spec)
        self._state, self._npcs, self._trees = evolve(state, npcs=[]), {}, {}
        for npc in state.npcs:
            self._adopt(npc)

    def _read(self, spec: Located) -> Npc:
        npc = read(Npc, spec, {"place": self.cast.places})
        if faults := [npc.origin.problem(*fault) for fault in npc.off_road(self._roads)]:
            raise DocumentError(faults)
        return npc

    def _think(self, npc: NpcState, now: float, players: Sequence[Person], news: keys.News) -> None:
        rules, name = self.cast.rules, npc.spec.id
        usual = rules.drive_seconds if npc.spec.role == "driver" else rules.think_seconds
        pace = usual if npc.pace is None else npc.pace
        phase = npc.number * _GOLDEN_RATIO % 1
        npc.next_think = (floor(now / pace - phase) + 1 + phase) * pace if pace else now
        if me := self.host.person(name):
            tree, input = self._trees[name], Input()
            tree[keys.SENSES], tree[keys.INPUT] = keys.Senses(now, me, players), input
            tree[keys.NEWS] = news
            npc.riding = None if me.at_wheel else me.car
            tree.tick()
            self.host.control(name, input)
        npc.noticed.clear()

    def _add(self, spec: Npc) -> NpcState:
        self._require_services(spec)
        state = self._state
        tied = spec.role == "hostage" if spec.tied is None else spec.tied
        npc = NpcState(spec, state.spawned, Dice(f"{state.seed}/{spec.id}"), tied=tied)
        npc.arrived = spec.role in ("target", "resident", "witness")  # At its own place.
        state.spawned += 1
        self._adopt(npc)
        return npc

    def _adopt(self, npc: NpcState) -> None:
        tree = Tree(compile_npc(npc.spec))
        tree[keys.HOST], tree[keys.STATE] = self.host, npc
        tree[keys.CAST], tree[keys.RULES] = self.cast, self.cast.rules
        tree[keys.ROADS] = self._roads
        self._npcs[npc.spec.id], self._trees[npc.spec.id] = npc, tree

    def _npc(self, name: str, *roles: Role) -> NpcState:
        if name not in self._npcs:
            raise RtsaiError(unknown("NPC", name, self._npcs))
        npc = self._npcs[name]
        if roles and npc.spec.role not in roles:
            raise RtsaiError(f"{name!r} is a {npc.spec.role}, not a {' or a '.join(roles)}")
        return npc

    def _require_services(self, npc: Npc) -> None:
        if npc.role == "driver":
            require_methods(self.host, Host, f"the driver {npc.id!r}")

    def _require_race(self, race: str) -> None:
        if race not in self.cast.races:
            raise RtsaiError(unknown("race", race, self.cast.races))

    def _record(self) -> _Saved:
        return evolve(self._state, npcs=list(self._npcs.values()))
