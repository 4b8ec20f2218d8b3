"""One computer faction: its plan, its tree and its state."""

from math import floor

from rtsai.core.dice import Dice
from rtsai.core.tree import Tree
from rtsai.skirmish import board
from rtsai.skirmish.census import Census
from rtsai.skirmish.compiler import compile_plan
from rtsai.skirmish.events import Herald, News
from rtsai.skirmish.hooks import Hooks
from rtsai.skirmish.ledger import Ledger
from rtsai.skirmish.library import digest_of, variants_of
from rtsai.skirmish.nodes.custom import NodeTypes
from rtsai.skirmish.orders import Orders
from rtsai.skirmish.plan import Plan
from rtsai.skirmish.rules import Rules
from rtsai.skirmish.schedule import join_build_order, join_waves, steps_behind, wave_after
from rtsai.skirmish.services import Faction, Hit, Host
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.variables import Variables

MOST_HITS = 32
"""How many unanswered hits are kept: the latest, one for each victim."""
ROUNDING = 1e-6
"""A clock that adds up frames may fall this short of a time that it has reached."""


class Agent:
    def __init__(
        self, host: Host, rules: Rules, plan: Plan, nodes: NodeTypes, state: FactionState
    ) -> None:
        self.host, self.rules, self.plan, self.state = host, rules, plan, state
        self.tree = Tree(compile_plan(plan, nodes))
        self._variants = variants_of(plan)

    @staticmethod
    def fresh_state(faction: str, seed: str, *, under_way: bool) -> FactionState:
        return FactionState("", "", Dice(f"{seed}/{faction}"), under_way=under_way)

    def take_up(self, faction: Faction) -> None:
        """Bring the state into line with the plan, if it was left by another or by an edit."""
        state, plan = self.state, self.plan
        if (state.plan, state.digest) == (plan.id, mark := digest_of(plan)):
            return
        if state.plan != plan.id:
            state.vetoed = []
        if state.under_way:
            census = Census(self.host, self.rules, faction, self.host.clock())
            join_build_order(plan, state, census)
            join_waves(plan, state, census.now)
        if state.plan != plan.id or state.opening not in self._variants:
            state.opening, state.past_openings = None, []
        state.plan, state.digest, state.variant = plan.id, mark, ""

    def summary(self) -> dict[str, object]:
        state = self.state
        plan = self._variants.get(state.variant, self.plan)
        return {
            "plan": self.plan.id,
            "step": steps_behind(plan, state),
            "wave": state.wave,
            "nextWave": wave_after(plan, state.wave).at,
        }

    def suffer(self, hit: Hit) -> None:
        if hit.type in self.rules.buildings or hit.type in self.rules.workers:
            others = [earlier for earlier in self.state.hits if earlier.target != hit.target]
            self.state.hits = [*others[1 - MOST_HITS :], hit]

    def think(self, faction: Faction, now: float, news: News, hooks: Hooks) -> None:
        state, tree, interval = self.state, self.tree, self.plan.think
        # The clock moves first, so a host that raises is not asked again on every frame. Whole
        # intervals keep the factions apart, and a long pause gives one think.
        due = now if state.next_think is None else state.next_think
        state.next_think = due + interval * (floor((now - due + ROUNDING) / interval) + 1)
        state.expire(now + ROUNDING)
        tree[board.HOST], tree[board.RULES], tree[board.STATE] = self.host, self.rules, state
        tree[board.CENSUS] = census = Census(self.host, self.rules, faction, now)
        tree[board.LEDGER] = ledger = Ledger(census, self.rules)
        tree[board.ORDERS] = Orders(self.host, faction.id, state, ledger)
        tree[board.VARIABLES] = Variables(self.rules, census, ledger, state)
        tree[board.HERALD] = herald = Herald(news, hooks, census, self.plan.id)
        tree.tick()
        state.last_think, state.under_way = now, True
        herald.tell("rts.ai.think", plan=self.plan.id)
