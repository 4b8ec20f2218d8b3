"""One computer faction: its plan, its tree and its state."""

from collections.abc import Iterable
from math import floor
from typing import Any

from rtsai.core.blackboard import Blackboard, Key
from rtsai.core.dice import Dice
from rtsai.core.errors import RtsaiError
from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.core.settings import plain
from rtsai.core.tree import TREE, Tree
from rtsai.skirmish import nodes
from rtsai.skirmish.army.recruiting import Departures, count_as_set_out
from rtsai.skirmish.command.ledger import LEDGER, Ledger
from rtsai.skirmish.command.orders import ORDERS, Orders, Standing
from rtsai.skirmish.command.roster import ROSTER, Roster
from rtsai.skirmish.command.squads import SQUADS, Squads
from rtsai.skirmish.economy.wants import WANTS
from rtsai.skirmish.events import Events, News
from rtsai.skirmish.hooks import Hooks
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.screening import Warn, with_finite
from rtsai.skirmish.host.services import Faction, Hit, Host
from rtsai.skirmish.nodes import Blueprint, Scheduled, Variables
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import digest_of
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.tree import branches
from rtsai.skirmish.tree.frame import SendOrders
from rtsai.skirmish.tree.squads import GamesSquads, GivenSquad, GivenSquads
from rtsai.skirmish.tree.variables import TABLE
from rtsai.skirmish.tree.variants import Variants, nodes_in_force
from rtsai.skirmish.view.danger import Danger
from rtsai.skirmish.view.ground import Ground
from rtsai.skirmish.view.odds import Odds
from rtsai.skirmish.view.places import Places
from rtsai.skirmish.view.sight import View

MOST_HITS = 32
"""How many of the hits since the last think are kept: the latest, one for each victim."""
ROUNDING = 1e-6
"""A clock that adds up frames may fall this short of a time that it has reached."""


def fresh_state(faction: str, seed: str, *, under_way: bool) -> FactionState:
    return FactionState("", "", Dice(f"{seed}/{faction}"), under_way=under_way)


def look(
    board: Blackboard,
    host: Host,
    rules: Rules,
    view: View,
    state: FactionState,
    plan: Plan | None,
    events: Events,
) -> None:
    """Fill a blackboard for one think. What the nodes gave each other at the last is gone."""
    tree = board.get(TREE.name)
    board.clear()
    ledger, danger = Ledger(view, rules), Danger(rules, view, state)
    orders = Orders(host, view, state.record(Standing), ledger)
    squads = Squads(state, view, orders, events)
    values: dict[Key[Any], object] = {
        TREE: tree,
        nodes.HOST: host,
        nodes.RULES: rules,
        nodes.STATE: state,
        nodes.VIEW: view,
        nodes.GROUND: (ground := Ground(host, rules, view)),
        nodes.PLACES: Places(rules, view, ground, plan.places if plan else {}, state.pauses),
        nodes.DANGER: danger,
        nodes.ODDS: Odds(rules, view, state, danger),
        nodes.EVENTS: events,
        nodes.VARIABLES: Variables(board, TABLE),
        nodes.SKILL: nodes.Skill(),
        LEDGER: ledger,
        ORDERS: orders,
        SQUADS: squads,
        ROSTER: Roster(rules, view, squads, orders),
        WANTS: [],
    }
    board.update((key.name, value) for key, value in values.items())


class Agent:
    def __init__(
        self,
        host: Host,
        rules: Rules,
        plan: Plan,
        blueprint: Blueprint,
        state: FactionState,
        warn: Warn,
    ) -> None:
        self.host, self.rules, self.plan, self.state, self._warn = host, rules, plan, state, warn
        self._blueprint, self.tree = blueprint, Tree(blueprint.build())
        self.tree[nodes.RULES], self.tree[nodes.STATE] = rules, state
        self.tree[nodes.VARIABLES] = Variables(self.tree.blackboard, TABLE)
        self._reflexes: dict[tuple[str, str], Tree] = {}

    def adopt_plan(self, faction: Faction) -> None:
        """Bring the state into line with the plan, if it was left by another or by an edit."""
        state, plan = self.state, self.plan
        if (state.plan, state.digest) == (plan.id, mark := digest_of(plan)):
            for node in self._in_force():
                if node.peek().mark == mark:  # As `migrations` leaves it.
                    node.recalled().mark = node.mark
            return
        if state.plan != plan.id:
            state.shared[Variants.__name__] = Variants()
            for node in self._scheduled() if state.plan else ():
                node.change_plan()
        state.plan, state.digest = plan.id, mark
        if state.under_way:
            self.tree[nodes.VIEW] = self._view(faction, self.host.clock())
            for node in self._in_force():
                node.follow()

    def summary(self) -> dict[str, object]:
        found: dict[str, object] = {"plan": self.plan.id, "step": 0, "wave": 0, "nextWave": None}
        for node in reversed(self._in_force()):
            found |= node.summary()
        return found

    def _scheduled(self) -> list[Scheduled]:
        return [node for node in nodes_in_force(self.tree.root) if isinstance(node, Scheduled)]

    def _in_force(self) -> list[Scheduled]:
        """Of those that share a slot, the one that its memory is about, or else the last."""
        by_slot: dict[str, Scheduled] = {}
        for node in self._scheduled():
            earlier = by_slot.get(node.blueprint.slot)
            if not (earlier and earlier.mark == earlier.peek().mark):
                by_slot[node.blueprint.slot] = node
        return list(by_slot.values())

    def form_squad(self, entry: object, members: Iterable[int]) -> None:
        leader = next(b for b in self._blueprint.walk() if b.kind is GamesSquads)
        plan = leader.settings(locate(entry, "squad")).settings
        is_many = isinstance(members, Iterable) and not isinstance(members, str)
        units = read(list[int], locate(list(members) if is_many else members, "members"))
        if any(each.slot == f"squad {plan.name}" for each in self._blueprint.walk()):
            raise RtsaiError(f"the plan has a squad called {plan.name!r} already")
        self.dismiss_squad(plan.name)
        self.state.record(Departures).forget(plan.name)
        self.state.record(GivenSquads).by_name[plan.name] = GivenSquad(plain(plan), units)

    def dismiss_squad(self, name: str) -> bool:
        state = self.state
        out = [s for s in state.squads if (s.kind, s.name, s.dismissed) == ("plan", name, False)]
        for squad in out:
            squad.dismissed = True
            count_as_set_out(state, squad, self.host.clock())
        if given := state.record(GivenSquads).by_name.pop(name, None):
            state.record(Departures).forget(name)
        return bool(out or given)

    def record_hit(self, hit: Hit) -> None:
        """One on the faction or on an ally."""
        on_the_base = hit.type in self.rules.buildings or hit.type in self.rules.workers
        unseen = hit.attacker is None and self.rules.hidden
        if with_finite([hit], "combat.damaged", self._warn) and (on_the_base or unseen):
            others = [earlier for earlier in self.state.hits if earlier.target != hit.target]
            self.state.hits = [*others[1 - MOST_HITS :], hit]

    @property
    def due(self) -> float:
        """When it next has something to do."""
        think, reflex = self.state.next_think or 0.0, self.state.reflex
        return min(think, reflex[0]) if reflex else think

    def react(self, faction: Faction, now: float, news: News, hooks: Hooks) -> None:
        """Between two thinks, tick the subtree that has asked for it, such as the tactics."""
        slot = self.state.reflex[1] if self.state.reflex else ""
        if (key := (self.state.record(Variants).in_force, slot)) not in self._reflexes:
            named = [
                n.blueprint for n in nodes_in_force(self.tree.root) if n.blueprint.slot == slot
            ]
            steps = [*named[: bool(slot)], Blueprint(SendOrders)]
            self._reflexes[key] = Tree(Blueprint(branches.Each, None, steps).build())
        self._look(tree := self._reflexes[key], faction, now, news, hooks)
        orders = tree[ORDERS]
        orders.still_held.update(id for id, by in orders.held.items() if by != "tactics")
        tree.tick()

    def think(self, faction: Faction, now: float, news: News, hooks: Hooks) -> None:
        state, interval = self.state, self.plan.think
        # The clock moves first, so a host that raises is not asked again on every frame. Whole
        # intervals keep the factions apart, and a long pause gives one think.
        due = now if state.next_think is None else state.next_think
        state.next_think = due + interval * (floor((now - due + ROUNDING) / interval) + 1)
        state.expire(now + ROUNDING)
        self._look(self.tree, faction, now, news, hooks)
        self.tree.tick()
        state.last_think, state.under_way, state.hits = now, True, []
        self.tree[nodes.EVENTS].tell("rts.ai.think", plan=self.plan.id)

    def _view(self, faction: Faction, now: float) -> View:
        return View(self.host, self.rules, faction, now, self._warn)

    def _look(self, tree: Tree, faction: Faction, now: float, news: News, hooks: Hooks) -> None:
        self.state.reflex, view = None, self._view(faction, now)
        events = Events(news, hooks, view, self.plan.id)
        look(tree.blackboard, self.host, self.rules, view, self.state, self.plan, events)
