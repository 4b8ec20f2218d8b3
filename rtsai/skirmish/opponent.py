"""`RtsAi`: the computer's side of a match, as a game sees it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import inf, isfinite
from typing import Any, TypeVar
from weakref import ref

from py_trees.behaviour import Behaviour

from rtsai.core.dice import Dice
from rtsai.core.errors import RtsaiError, SaveError, unknown
from rtsai.core.events import Listener, Listeners, log
from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.core.saves import digest
from rtsai.core.settings import Seconds
from rtsai.core.tree import NodeTrace
from rtsai.skirmish.agent import ROUNDING, Agent, fresh_state
from rtsai.skirmish.events import EVENTS, News
from rtsai.skirmish.hooks import Hook, HookFunction, Hooks
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Faction, Hit, Host
from rtsai.skirmish.plan.extending import JOINT
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer
from rtsai.skirmish.plan.library import digest_of
from rtsai.skirmish.plan.mods import Mod, difficulty_of
from rtsai.skirmish.plan.playbook import Playbook
from rtsai.skirmish.saves import Saved, unsealed
from rtsai.skirmish.setup import check_host, plan_checker, playable_plans
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.tree.registry import NodeTypes

T = TypeVar("T")

ASKED = "Asked to help"
"""The name of the squad that answers an ally's request."""
LATE_START_SECONDS = 10
"""An opponent that is made later than this in a match takes over a game in progress."""


class RtsAi:
    """Plays every computer faction of one match. Call `update` on each frame."""

    def __init__(
        self,
        host: Host,
        plans: Iterable[Plan | Layer] | None = None,
        mods: Iterable[Mod] = (),
        difficulty: str | None = None,
        seed: int = 0,
        nodes: NodeTypes | None = None,
    ) -> None:
        self.host = host
        self.warnings: list[str] = []
        """What has been logged about plans that cannot work and a host's slips, each once."""
        self._warn = partial(_warn_once, self.warnings)  # No cycle keeps a dropped opponent alive.
        self._rules = Rules(check_host(host))
        self._mods = _all(mods, "load_mod", Mod)
        self._nodes, self._seed = dict(nodes or {}), str(seed)
        if not isinstance(difficulty, str | None):
            raise RtsaiError(f"the difficulty must be a plan's id, not {type(difficulty).__name__}")
        self._difficulty = difficulty_of(self._mods, difficulty)
        self._events, self._hooks = Listeners(EVENTS), Hooks()
        self._agents: dict[str, Agent] = {}
        self._teams: dict[str, list[Agent]] = {}
        """For each faction, the agents of its team."""
        self._states: dict[str, FactionState] = {}
        self._seats: list[Faction] | None = None
        """The factions as last read; None when something has changed who plays what."""
        self._begun = host.started() and host.clock() > LATE_START_SECONDS
        self._thinking = False
        self._next_think = 0.0
        self._clock = 0.0
        """The time of the last update."""
        self._plans = self._playable(plans)
        for hook in (hook for mod in self._mods for hook in mod.hooks):
            self._hooks.add(hook.hook, hook)
        self._cast()
        # The host may outlive this opponent, and must not keep it alive.
        alive = ref(self)
        host.on("combat.damaged", lambda hit: ai._record_hit(hit) if (ai := alive()) else None)

    def update(self) -> None:
        """Let each faction think whose time has come."""
        host = self.host
        if self._thinking or not host.started() or host.over():
            return
        now = round(host.clock(), 6)  # A clock that adds up frames falls short of whole times.
        if not isfinite(now):
            self._warn("the host's clock() gave NaN or infinity; that frame is skipped")
            return
        if now < self._clock:
            self._follow_clock_back(now)
        self._clock = now
        self._events.emit("rts.ai.update", {"at": now})
        self._cast()
        self._begun = True
        if now + ROUNDING < self._next_think:
            return
        playing = [seat for seat in self._seats or () if seat.id in self._agents]
        news: News = []
        self._thinking = True
        try:
            for index, seat in enumerate(playing):
                agent = self._agents[seat.id]
                if agent.state.next_think is None:
                    # To think a moment later is worth something in a mirror match, so the seed
                    # says who does, and not the seat.
                    turn = (index + Dice(self._seed).choice(range(len(playing)))) % len(playing)
                    agent.state.next_think = now + agent.plan.think * turn / len(playing)
                if seat.defeated or now + ROUNDING < agent.due:
                    continue
                if now + ROUNDING >= agent.state.next_think:
                    agent.think(seat, now, news, self._hooks)
                else:
                    agent.react(seat, now, news, self._hooks)
        finally:
            self._thinking = False
            self._next_think = self._earliest_think()
            for event, payload in news:
                self._events.emit(event, payload)

    def next_think(self) -> float:
        """The match time before which `update` has nothing to do, unless the factions change."""
        self._cast()
        return self._next_think

    def on(self, event: str, listener: Listener) -> Callable[[], None]:
        """Call `listener` with each such event's payload, until the returned function is called."""
        return self._events.on(event, listener)

    def hook(self, name: str, hook: HookFunction | Mapping[str, Any]) -> Callable[[], None]:
        """Run a function or a hook document before each such action, until it is removed."""
        if isinstance(hook, Mapping):
            return self._hooks.add(name, read(Hook, locate({**hook, "hook": name}, "hook")))
        return self._hooks.add(name, hook)

    def factions(self) -> list[dict[str, Any]]:
        """Where each computer faction stands: `faction`, `plan`, `step`, `wave` and `nextWave`."""
        self._cast()
        planless = {"plan": None, "step": 0, "wave": 0, "nextWave": None}
        return [
            {"faction": seat.id}
            | (agent.summary() if (agent := self._agents.get(seat.id)) else planless)
            for seat in self.host.factions()
            if seat.ai
        ]

    def plan(self, faction: str) -> Plan | None:
        """The plan that a faction plays; None unless it is the computer's."""
        return agent.plan if (agent := self._agent(faction)) else None

    def set_plan(self, faction: str, id: object) -> bool:
        """Have a computer faction play another plan from its next think. False if it cannot."""
        seat = next((seat for seat in self.host.factions() if seat.id == faction), None)
        if not (seat and seat.ai and isinstance(id, str) and self._plans.get(id, seat.race)):
            return False
        self._state_of(faction).chosen = id
        self._recast()
        return True

    setPlan = set_plan

    def reload(self, plans: Iterable[Plan | Layer]) -> None:
        """Apply edited plans in a running match. If they are at fault, nothing changes."""
        in_use = {state.chosen or state.plan for state in self._states.values()}
        self._plans = self._playable(plans, in_use - {""})
        self._recast()

    def form_squad(
        self, faction: str, squad: Mapping[str, Any], members: Iterable[int] = ()
    ) -> None:
        """Give a faction a squad, written as an entry of a plan's `squads`, with these units in it.

        It takes the place of any squad of that name which the game has formed.
        """
        self._playing(faction).form_squad(squad, members)

    def dismiss_squad(self, faction: str, name: str) -> bool:
        """Free the units of the squads of this name. False if there is none."""
        return self._playing(faction).dismiss_squad(name)

    def ask_ally(
        self, faction: str, action: str, place: str | Sequence[float], seconds: float = 120
    ) -> None:
        """Have a faction's free soldiers `attack` or `defend` a place, for this long at most."""
        tasks = {"attack": "attack", "defend": "hold"}
        if not isinstance(action, str) or action not in tasks:
            raise RtsaiError(unknown("request", action, tasks))
        end = self.host.clock() + read(Seconds, locate(seconds, "seconds"))
        until = {"var": "time", "op": ">=", "value": end}
        self.form_squad(
            faction, {"name": ASKED, "do": {tasks[action]: place}, "until": until, "lend": True}
        )

    def tree(self, faction: str) -> Behaviour | None:
        """The root of the faction's py_trees tree."""
        return agent.tree.root if (agent := self._agent(faction)) else None

    def explain(self, faction: str) -> list[NodeTrace]:
        """Each node's status and reason at the faction's last think."""
        return agent.tree.explain() if (agent := self._agent(faction)) else []

    def save(self) -> dict[str, Any]:
        """All that shapes a later order, as plain JSON data."""
        return self._saved().sealed()

    def checksum(self) -> str:
        """The checksum that a save would have now. Peers in lockstep compare it."""
        return digest(self._saved())

    def _saved(self) -> Saved:
        self._refuse_in_mid_think()
        self._cast()
        return Saved(self._seed, self._difficulty, self._begun, self._states)

    def load(self, data: object) -> None:
        """Load a save, or raise a `SaveError` and change nothing."""
        self._refuse_in_mid_think()
        saved = unsealed(data)
        states = [saved.factions[faction] for faction in sorted(saved.factions)]
        for id in filter(None, [saved.difficulty, *(s.chosen or s.plan for s in states)]):
            if not (self._plans.is_layers(id) or self._plans.get(id)):
                raise SaveError(f"the save needs a plan that this game no longer has: {id!r}")
        for state in states:
            if (plan := self._plans.get(state.plan)) and state.digest != digest_of(plan):
                self._warn(f"plan {plan.id!r} has been edited since the save; applying it afresh")
        self._seed, self._difficulty, self._begun = saved.seed, saved.difficulty, saved.begun
        self._states, self._seats, self._clock = saved.factions, None, 0.0

    def _playable(
        self, plans: Iterable[Plan | Layer] | None, in_use: Iterable[str] = ()
    ) -> Playbook:
        plans = None if plans is None else _all(plans, "load_plans", Plan, Layer)
        named = {self._difficulty or seat.ai or "" for seat in self.host.factions()}
        check = plan_checker(self.host, self._rules.catalogue, self._nodes, named)
        race = next((seat.race for seat in self.host.factions() if seat.ai), None)
        playbook = playable_plans(plans, self._mods, {*named, self._difficulty}, check, race)
        if self._difficulty and not playbook.is_layers(self._difficulty):
            playbook.find(self._difficulty, "difficulty")
        for seat in self.host.factions() if self._difficulty else ():
            if seat.ai and playbook.get(seat.ai, seat.race):
                name = playbook.at_difficulty(self._difficulty, seat, self.host.factions())
                playbook.find(name, "difficulty", seat.race)
        for name in sorted(in_use):
            if JOINT not in name and not playbook.get(name):
                raise RtsaiError(f"plan {name!r} is being played, and is not among the new plans")
            playbook.find(name)
        for warning in [*playbook.warnings, *(d for mod in self._mods for d in mod.doubts())]:
            self._warn(str(warning))
        return playbook

    def _follow_clock_back(self, now: float) -> None:
        """Think again at once, and not when the clock has caught up."""
        self._warn(
            "the host's clock() went back, so waves and pauses will be late;"
            " call load() when the game loads a save"
        )
        for state in self._states.values():
            state.next_think = None
            state.last_think = state.last_think and min(state.last_think, now)
        self._next_think = now

    def _refuse_in_mid_think(self) -> None:
        if self._thinking:
            raise SaveError("a hook or a node cannot save or load in mid-think; a listener can")

    def _agent(self, faction: str) -> Agent | None:
        self._cast()
        return self._agents.get(faction) if isinstance(faction, str) else None

    def _playing(self, faction: str) -> Agent:
        if not (agent := self._agent(faction)):
            raise RtsaiError(unknown("computer faction", faction, self._agents))
        return agent

    def _state_of(self, faction: str) -> FactionState:
        if faction not in self._states:
            self._states[faction] = fresh_state(faction, self._seed, under_way=self._begun)
        return self._states[faction]

    def _recast(self) -> None:
        self._seats = None
        self._cast()

    def _cast(self) -> None:
        """Work out who plays what, if that may have changed. A think in progress goes first."""
        if (seats := list(self.host.factions())) == self._seats or self._thinking:
            return
        agents = {}
        for seat in seats:
            if not seat.ai:
                self._states.pop(seat.id, None)
            elif plan := self._plan_for(seat):
                state, agent = self._state_of(seat.id), self._agents.get(seat.id)
                if not (agent and agent.plan is plan and agent.state is state):
                    blueprint = self._plans.blueprint(plan)
                    agent = Agent(self.host, self._rules, plan, blueprint, state, self._warn)
                    agent.adopt_plan(seat)
                agents[seat.id] = agent
        for faction, agent in self._agents.items():
            if agents.get(faction) is not agent:
                agent.tree.close()
        self._agents, self._seats = agents, seats
        self._teams = {
            seat.id: [agents[s.id] for s in seats if s.team == seat.team and s.id in agents]
            for seat in seats
        }
        self._next_think = self._earliest_think()

    def _plan_for(self, seat: Faction) -> Plan | None:
        state = self._states.get(seat.id)
        chosen = state and state.chosen
        id = chosen or self._plans.at_difficulty(self._difficulty, seat, self.host.factions())
        try:
            return self._plans.find(id, race=seat.race)
        except RtsaiError as error:
            self._warn(f"faction {seat.id!r} does nothing: {error}")
            return None
        finally:
            for warning in self._plans.warnings:
                self._warn(str(warning))

    def _earliest_think(self) -> float:
        agents = (self._agents.get(seat.id) for seat in self._seats or () if not seat.defeated)
        return min((agent.due for agent in agents if agent), default=inf)

    def _record_hit(self, hit: Hit) -> None:
        if self._seats is None:
            self._cast()
        for agent in self._teams.get(hit.faction, ()):
            agent.record_hit(hit)


def _warn_once(warnings: list[str], message: str) -> None:
    if message not in warnings:
        warnings.append(message)
        # JSON can spell half of a surrogate pair, which no log file can hold.
        log.warning("%s", message.encode(errors="backslashreplace").decode())


def _all(given: Iterable[T], loader: str, *kinds: type) -> tuple[T, ...]:
    if isinstance(given, Iterable):
        items = tuple(given)
        if all(isinstance(item, kinds) for item in items):
            return items
    raise RtsaiError(f"expected a list of {kinds[0].__name__} objects; read them with {loader}()")
