"""Squads that a game forms and dismisses from its own code. Each call acts at the next think."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.core.settings import Seconds
from rtsai.skirmish.agent import Agent
from rtsai.skirmish.host.capabilities import places_of
from rtsai.skirmish.plan.library import names_in, variants_of
from rtsai.skirmish.plan.own_names import with_own_names
from rtsai.skirmish.plan.squads import SquadPlan
from rtsai.skirmish.registry import NodeTypes, Registry
from rtsai.skirmish.state import GamesSquad

ASKED = "Asked to help"
"""The name of the squad that answers an ally's request."""


def form_squad(agent: Agent, nodes: NodeTypes, squad: object, members: Iterable[int]) -> None:
    state, document = agent.state, locate(squad, "squad")
    names = dict(
        with_own_names(names_in(agent.rules.catalogue), [agent.plan], places_of(agent.host))
    )
    names["squad or type"] = [*names["squad or type"], *state.games_squads]
    plan = read(SquadPlan, document, names)
    Registry(nodes).check_tasks(plan, document, ())
    units = read(list[int], locate(_listed(members), "members"))
    if any(plan.name == s.name for each in variants_of(agent.plan).values() for s in each.squads):
        raise RtsaiError(f"the plan has a squad called {plan.name!r} already")
    dismiss_squad(agent, plan.name)
    state.set_out.pop(plan.name, None)
    state.games_squads[plan.name] = GamesSquad(plan, units)


def dismiss_squad(agent: Agent, name: str) -> bool:
    state = agent.state
    out = [s for s in state.squads if (s.kind, s.name) == ("plan", name) and not s.duty.dismissed]
    for squad in out:
        squad.duty.dismissed = True
        state.count_as_set_out(squad, agent.host.clock())
    if given := state.games_squads.pop(name, None):
        state.set_out.pop(name, None)
    return bool(out or given)


def request(
    action: str, place: str | Sequence[float], seconds: float, now: float
) -> Mapping[str, Any]:
    """The squad that answers an ally who asks for an attack or a defence."""
    tasks = {"attack": "attack", "defend": "hold"}
    if not isinstance(action, str) or action not in tasks:
        raise RtsaiError(unknown("request", action, tasks))
    end = now + read(Seconds, locate(seconds, "seconds"))
    until = {"var": "time", "op": ">=", "value": end}
    return {"name": ASKED, "do": {tasks[action]: place}, "until": until, "lend": True}


def _listed(members: object) -> object:
    return (
        list(members) if isinstance(members, Iterable) and not isinstance(members, str) else members
    )
