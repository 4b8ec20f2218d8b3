"""One computer faction: its plan, its tree and its state."""

from math import floor

from rtsai.core.dice import Dice
from rtsai.core.tree import Tree
from rtsai.skirmish import keys
from rtsai.skirmish.army.schedule import Schedule
from rtsai.skirmish.army.squads import Squads
from rtsai.skirmish.army.targets import Targets
from rtsai.skirmish.compiler import compile_plan, slots_of, tactics_of
from rtsai.skirmish.economy.ledger import Ledger
from rtsai.skirmish.economy.progress import join_build_order, steps_done
from rtsai.skirmish.events import Events, News
from rtsai.skirmish.hooks import Hooks
from rtsai.skirmish.host.orders import Orders
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.screening import Warn, with_finite
from rtsai.skirmish.host.services import Faction, Hit, Host
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import digest_of, variants_of
from rtsai.skirmish.plan.variables import Variables
from rtsai.skirmish.registry import NodeTypes
from rtsai.skirmish.squad_state import SQUADS_OWN
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.variants import join_waves
from rtsai.skirmish.view.danger import Danger
from rtsai.skirmish.view.places import Places
from rtsai.skirmish.view.sight import View

MOST_HITS = 32
"""How many unanswered hits are kept: the latest, one for each victim."""
ROUNDING = 1e-6
"""A clock that adds up frames may fall this short of a time that it has reached."""


class Agent:
    def __init__(
        self,
        host: Host,
        rules: Rules,
        plan: Plan,
        nodes: NodeTypes,
        state: FactionState,
        warn: Warn,
    ) -> None:
        self._warn = warn
        self.host, self.rules, self.plan, self.state = host, rules, plan, state
        self.tree = Tree(compile_plan(plan, nodes))
        self._variants = variants_of(plan)
        self._reflexes: dict[str, Tree] = {}
        self._slots = {slot for each in self._variants.values() for slot in slots_of(each)}

    @staticmethod
    def fresh_state(faction: str, seed: str, *, under_way: bool) -> FactionState:
        return FactionState("", "", Dice(f"{seed}/{faction}"), under_way=under_way)

    def adopt_plan(self, faction: Faction) -> None:
        """Bring the state into line with the plan, if it was left by another or by an edit."""
        state, plan = self.state, self.plan
        if (state.plan, state.digest) == (plan.id, mark := digest_of(plan)):
            return
        if state.plan != plan.id:
            state.vetoed = []
        if state.under_way:
            view = View(self.host, self.rules, faction, self.host.clock(), self._warn)
            join_build_order(plan.build, state, view, self.rules)
            join_waves(plan, state, view.now)
        if state.plan != plan.id or state.opening not in self._variants:
            state.opening, state.past_openings = None, []
        state.plan, state.digest, state.variant = plan.id, mark, ""

    def summary(self) -> dict[str, object]:
        state = self.state
        plan = self._variants.get(state.variant, self.plan)
        schedule = Schedule.of(plan).running(state.fired)
        return {
            "plan": self.plan.id,
            "step": steps_done(plan.build, state),
            "wave": state.wave,
            "nextWave": schedule and schedule.wave_after(state.wave).at,
        }

    def record_allys_hit(self, hit: Hit) -> None:
        allies = self._variants.get(self.state.variant, self.plan).allies
        if allies and allies.defend:
            self.state.ally_hits = self._with_hit(self.state.ally_hits, hit)

    def record_hit(self, hit: Hit) -> None:
        self.state.hits = self._with_hit(self.state.hits, hit)

    def _with_hit(self, hits: list[Hit], hit: Hit) -> list[Hit]:
        if not with_finite([hit], "combat.damaged", self._warn):
            return hits
        if hit.type in self.rules.buildings or hit.type in self.rules.workers:
            others = [earlier for earlier in hits if earlier.target != hit.target]
            return [*others[1 - MOST_HITS :], hit]
        return hits

    @property
    def due(self) -> float:
        """When it next has something to do."""
        think, reflex = self.state.next_think or 0.0, self.state.next_reflex
        return think if reflex is None else min(think, reflex)

    def react(self, faction: Faction, now: float) -> None:
        """Between two thinks, tick the tactics alone."""
        variant = self.state.variant
        if variant not in self._reflexes:
            self._reflexes[variant] = Tree(tactics_of(self._variants.get(variant, self.plan)))
        self._look(self._reflexes[variant], faction, now)
        self._reflexes[variant].tick()

    def _look(self, tree: Tree, faction: Faction, now: float) -> tuple[View, Ledger, Orders]:
        state = self.state
        state.next_reflex = None
        tree[keys.HOST], tree[keys.RULES], tree[keys.STATE] = self.host, self.rules, state
        tree[keys.VIEW] = view = View(self.host, self.rules, faction, now, self._warn)
        tree[keys.LEDGER] = ledger = Ledger(view, self.rules)
        tree[keys.ORDERS] = orders = Orders(self.host, faction.id, state, ledger)
        orders.keeps_marches = bool(self._variants.get(state.variant, self.plan).tactics)
        if not orders.keeps_marches:
            state.marches.clear()
        elif state.marches:
            view.hide_tactics(state.marches)
        if not self._variants.get(state.variant, self.plan).transport:
            state.passages.clear()
        elif state.passages:
            view.hide_passages(state.passages)
        return view, ledger, orders

    def think(self, faction: Faction, now: float, news: News, hooks: Hooks) -> None:
        state, tree, interval = self.state, self.tree, self.plan.think
        # The clock moves first, so a host that raises is not asked again on every frame. Whole
        # intervals keep the factions apart, and a long pause gives one think.
        due = now if state.next_think is None else state.next_think
        state.next_think = due + interval * (floor((now - due + ROUNDING) / interval) + 1)
        state.expire(now + ROUNDING)
        view, ledger, orders = self._look(tree, faction, now)
        tree[keys.DANGER] = danger = Danger(self.rules, view, state)
        rally = self._variants.get(state.variant, self.plan).rally or 0
        tree[keys.PLACES] = places = Places(self.rules, view, self.plan.places, rally)
        tree[keys.VARIABLES] = Variables(self.rules, view, ledger, state, places)
        tree[keys.EVENTS] = events = Events(news, hooks, view, self.plan.id)
        tree[keys.TARGETS] = Targets(self.rules, view, state, danger)
        tree[keys.SQUADS] = squads = Squads(state, view, orders, events)
        for claim in squads.of_kind("claim"):
            if claim.name not in self._slots and not claim.name.startswith(SQUADS_OWN):
                squads.end(claim)  # The node that held it has gone from the plan.
        tree.tick()
        state.last_think, state.under_way = now, True
        events.tell("rts.ai.think", plan=self.plan.id)
