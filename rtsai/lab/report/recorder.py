"""Recording a match on any host, through the services that a player has."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Self
from weakref import ref

from rtsai.core.errors import HostError, RtsaiError
from rtsai.core.events import Payload, log
from rtsai.core.files import write_whole
from rtsai.core.geometry import Point
from rtsai.hosts.game import winner_of
from rtsai.lab.report.blackboard import (
    casts_of,
    hold_on_a_wave,
    orders_of,
    passed_in,
    places_of,
    squads_of,
    wanted_by,
)
from rtsai.lab.report.economy import read_economy
from rtsai.lab.report.evidence import Finding
from rtsai.lab.report.fights import FightLog
from rtsai.lab.report.history import History
from rtsai.lab.report.recording import Recording
from rtsai.lab.report.replay import Replay
from rtsai.lab.report.symptoms.scene import Scene
from rtsai.lab.report.symptoms.watch import Watch
from rtsai.lab.report.world import territory_of
from rtsai.skirmish.events import MATCH_EVENTS
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Hit
from rtsai.skirmish.opponent import RtsAi

FRAME_SECONDS = 1.0


class Recorder:
    """Records what an `RtsAi` plays inside a `with` block. It only looks, and gives no order.

    `names` says what to call the factions that no plan plays. With `findings_of`, it keeps only
    what the findings of those factions need, and can write no report.
    """

    def __init__(
        self,
        ai: RtsAi,
        names: Mapping[str, str] | None = None,
        findings_of: Collection[str] | None = None,
    ) -> None:
        self._ai, self._host = ai, ai.host
        self._names = dict(names or {})
        self._rules, self._only = Rules(ai.host.catalogue()), findings_of
        self._watch, self._things = Watch(findings_of), dict[int, Entity]()
        self._orders: dict[str, list[tuple[str, int]]] = {}
        self._recording: Recording | None = None
        self._last_frame = -1.0
        self._has_gaps = False
        self._stops: list[Callable[[], None]] = []
        self._hits: list[Hit] = []
        # A host keeps its listeners for good, and must not keep a recording alive.
        alive = ref(self)
        self._host.on("combat.damaged", lambda hit: me._hit(hit) if (me := alive()) else None)

    def __enter__(self) -> Self:
        on = self._ai.on
        self._stops = [
            on("rts.ai.update", self._updating),
            on("rts.ai.think", self._thought),
            on("rts.ai.forecast", lambda told: self._history(told).forecasts.append(told)),
            *(on(event, partial(self._note, event)) for event in MATCH_EVENTS),
        ]
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        # After a failure the host may be dead, and what was recorded until then is still of use.
        if failure is None:
            self._catch_up()
        while self._stops:
            self._stops.pop()()

    def findings(self, faction: str) -> list[Finding]:
        """What held that faction's plan back, with an edit for each that has a known cure."""
        return self._so_far().findings(faction)

    def write_report(self, path: str | PathLike[str], opens_at: float | None = None) -> None:
        """Write the match so far as one page, which works offline."""
        if self._only is not None:
            raise RtsaiError("a recorder with `findings_of` keeps too little for a report")
        write_whole(Path(path), self._so_far().page(self._names, opens_at))

    def _so_far(self) -> Recording:
        self._catch_up()
        if self._recording is None or not self._recording.replay.times:
            if self._has_gaps:
                raise HostError("there is no report, since the host failed at every moment")
            raise RtsaiError("nothing was recorded: play the match inside `with Recorder(ai)`")
        self._recording.symptoms = self._watch.symptoms()
        return self._recording

    def _catch_up(self) -> None:
        if self._stops and self._host.started() and self._host.clock() > self._last_frame:
            self._add_frame()

    def _updating(self, update: Payload) -> None:
        if update["at"] // FRAME_SECONDS != self._last_frame // FRAME_SECONDS:
            self._add_frame()

    def _thought(self, think: Payload) -> None:
        history, at, faction = self._history(think), think["at"], think["faction"]
        if self._only is None:
            history.tree.add(at, self._ai.explain(faction))
            history.casts.set(at, casts_of(self._ai, faction))
            history.places.set(at, places_of(self._ai, faction))
        elif faction not in self._only:
            return
        history.squads.set(at, squads_of(self._ai, faction))
        history.holds |= hold_on_a_wave(self._ai, faction)
        self._orders.setdefault(faction, []).extend(orders_of(self._ai, faction))
        if history.plan and history.plan.tree:
            history.wanted.set(at, wanted_by(self._ai, faction))

    def _hit(self, hit: Hit) -> None:
        if self._stops:
            self._hits.append(hit)

    def _note(self, event: str, payload: Payload) -> None:
        self._history(payload).note(
            event, payload, partial(passed_in, self._ai, payload["faction"])
        )

    def _history(self, payload: Payload) -> History:
        """The history of an event's faction, brought up to date with the plan that it plays."""
        assert self._recording is not None, "an update comes ahead of every other event"
        history = self._recording.histories.setdefault(payload["faction"], History())
        history.follow(payload["at"], self._ai.plan(payload["faction"]))
        return history

    def _add_frame(self) -> None:
        try:
            self._read_frame()
        except HostError as error:
            if not self._has_gaps:
                log.warning("the report leaves out the moments at which the host fails: %s", error)
            self._has_gaps = True

    def _read_frame(self) -> None:
        """All is read before anything is kept, so a host that fails leaves no half of a frame."""
        host, now = self._host, self._host.clock()
        # The clock runs back only when the game has loaded a save, which is another match.
        if self._recording is None or now < self._last_frame:
            terrain = host.terrain() if hasattr(host, "terrain") else ()
            catalogue, replay = host.catalogue(), Replay(host.map_size())
            places = dict(host.named_places()) if hasattr(host, "named_places") else {}
            fights = FightLog(self._rules, {each.id: each.team for each in host.factions()})
            self._recording = Recording(catalogue, terrain, places, replay, fights)
            self._watch, self._things = Watch(self._only), {}
            self._hits.clear()
        recording, factions = self._recording, list(host.factions())
        self._last_frame, recording.factions = now, factions

        armies = {faction: host.entities(faction.id) for faction in factions}
        seen_by, seats = Counter[int](), {faction.id for faction in factions}
        creeps: dict[int, Entity] = {}
        watched = [f for f in factions if self._only is None or f.id in self._only]
        economies = [read_economy(host, f.id, armies[f], self._rules.types) for f in watched]
        for seat, faction in enumerate(factions):
            if self._ai.plan(faction.id) and faction in watched and not faction.defeated:
                enemies = host.enemies(faction.id)
                seen_by.update({enemy.id: 1 << seat for enemy in enemies})
                creeps |= {enemy.id: enemy for enemy in enemies if enemy.faction not in seats}
                hostile = (e for f, own in armies.items() if f.team != faction.team for e in own)
                recording.fog = recording.fog or any(
                    e.aboard is None and not seen_by[e.id] >> seat & 1 for e in hostile
                )
        drawn = factions if self._only is None else ()
        nodes = [node for faction in drawn for node in host.nodes(faction.id)]
        territory = territory_of(host) if drawn and recording.catalogue.points else None

        for faction, economy in zip(watched, economies, strict=True):
            history = recording.histories.setdefault(faction.id, History())
            history.start, history.race = Point(*faction.start), faction.race
            history.economies.append(economy)
            if faction.defeated and history.defeated_at is None:
                history.defeated_at = now
                history.squads.set(now, [])
                history.casts.set(now, [])
        everyone = creeps | {entity.id: entity for own in armies.values() for entity in own}
        recording.replay.add(now, everyone.values() if drawn else (), nodes, seen_by)
        recording.territory.set(now, territory)
        recording.fights.add(now, everyone, self._hits)
        scene = Scene(
            host, self._rules, now, factions, everyone, self._things, self._hits, self._orders
        )
        self._things, self._hits, self._orders = everyone, [], {}

        recording.over = host.over()
        if recording.over:
            recording.winner = winner_of(host)
        else:
            self._watch.look(scene)
