"""The cause of each sign of a symptom, and any cure. None: the plan plays as it is meant to."""

from collections.abc import Callable

from rtsai.core.geometry import within
from rtsai.core.settings import OFF
from rtsai.lab.match.plan_names import nodes_of_plan
from rtsai.lab.report.evidence import Evidence
from rtsai.lab.report.remedies import Remedy, change
from rtsai.lab.report.symptoms import losses, standstill, wandering, waste
from rtsai.lab.report.symptoms.signs import Sign, Symptom
from rtsai.lab.report.symptoms.wandering import LEAST_TURNS

UNEXPLAINED = Remedy()
NO_GATHER = Remedy("Its tree has no `Gather`, so no worker is sent to gather.", ("tree",))


def remedy_for(symptom: Symptom, case: Evidence) -> Remedy | None:
    return _ADVISERS.get(symptom.sign, lambda *_: UNEXPLAINED)(symptom, case)


def _no_recovery(symptom: Symptom, case: Evidence) -> Remedy | None:
    plan, role = case.plan, case.types[symptom.types[0]].role
    if plan.tree:
        wanted = role == "building" or any(kind.role == role for kind in case.wanted())
    else:
        wanted = {"worker": plan.workers > len(symptom.units), "soldier": bool(plan.army)}.get(
            role, True
        )
    if not wanted:
        return None
    if plan.rebuild is False:
        return change("rebuild", None, "It is forbidden to replace a building.")
    return NO_GATHER if plan.tree and not case.node("Gather") else UNEXPLAINED


def _no_attack(symptom: Symptom, case: Evidence) -> Remedy | None:
    """A plan that never attacks is a guard. That is a fault only once it has won."""
    plan = case.plan
    attacks = any(node.name in ("Attack", "Wave") for node in nodes_of_plan(plan))
    attacks = attacks or bool(plan.strikes) or plan.waves != OFF
    if symptom.sign is standstill.Standstill and (plan.waves_after or not attacks):
        return None
    strike = {"size": 3, "when": "odds >= 1.5"}
    return Remedy("", ("strikes",), {("strikes", len(plan.strikes)): strike})


def _idle_workers(symptom: Symptom, case: Evidence) -> Remedy | None:
    plan, squad = case.plan, case.history.squad_with(_ids(symptom), symptom.plain_at)
    workers = max(now.workers for now in case.history.economies if now.at <= symptom.plain_at)
    if (squad and squad["kind"] == "plan") or _enlists_workers(case, workers):
        return None
    if case.thinks_slowly:
        return case.think_faster
    if plan.tree and not case.node("Gather"):
        return NO_GATHER
    if most := case.written("perNode"):
        return change("perNode", None, f"It sends only {most} to a node.")
    return UNEXPLAINED


def _enlists_workers(case: Evidence, workers: int) -> bool:
    """Whether some of them count as soldiers, who stand idle until their wave."""
    plan, named = case.plan, case.rules.all_named
    if not plan.tree:
        return workers > plan.workers and bool(named((t.unit for t in plan.army), "worker"))
    nodes = (node for node in nodes_of_plan(plan) if node.name == "EnlistSpareWorkers")
    armies = ((node.given or {}).get("army") for node in nodes)
    return any(not army or named(army, "worker") for army in armies)


def _to_and_fro(symptom: Symptom, case: Evidence) -> Remedy | None:
    history = case.history
    events = [e["event"] for e in history.events if symptom.start - 1 <= e["at"] <= symptom.end]
    squad = history.squad_with(_ids(symptom), symptom.start)
    if squad and (planned := case.planned(squad)):
        own, path = planned
        tasks = [task for _, task in own.tasks()]
        if own.repeat or any(task.verb in ("patrol", "escort", "scout") for task in tasks):
            return None
        return Remedy(f"{squad['name']} kept changing its task.", (*path, "do"))
    if squad and squad["kind"] in ("plan", "claim", "scout"):
        return None
    if events.count("rts.ai.retreat") >= 2:
        return Remedy("Its attacks left, and fell back at once.", ("retreat",))
    if events.count("rts.ai.variant") >= LEAST_TURNS - 1:
        return Remedy("It kept changing its stance.", ("stances",))
    if events.count("rts.ai.defend") >= 2:
        return Remedy("They answered an enemy who came and went.", ("guard",))
    return UNEXPLAINED


def _trickle(symptom: Symptom, case: Evidence) -> Remedy:
    workers = [unit for unit in symptom.units if unit.type in case.rules.workers]
    if 2 * len(workers) <= len(symptom.units):
        return UNEXPLAINED
    squads = (squad for each in case.history.squads.values for squad in each)
    scouts = {id for squad in squads if squad["kind"] == "scout" for id in squad["units"]}
    if 2 * len(scouts.intersection(_ids(symptom))) > len(symptom.units):
        return Remedy("They were scouts.", ("scout",))
    at_home = within(symptom.units, case.rules.near, case.history.start)
    return _no_help(case) if at_home else UNEXPLAINED


def _no_defence(symptom: Symptom, case: Evidence) -> Remedy | None:
    squad = case.history.squad_with(_ids(symptom), symptom.start)
    if squad and (planned := case.planned(squad)):
        lend = *planned[1], "lend"
        cause = f"They were in the squad {squad['name']}."
        return Remedy(cause, lend, {} if planned[0].lend else {lend: True})
    if squad and squad["kind"] in ("plan", "claim"):
        return None
    return _no_help(case)


def _no_help(case: Evidence) -> Remedy:
    if case.plan.tree or case.plan.defend:
        return UNEXPLAINED
    return change("defend", True, "Its idle soldiers do not answer an attack.")


def _ids(symptom: Symptom) -> list[int]:
    return [unit.id for unit in symptom.units]


_ADVISERS: dict[type[Sign], Callable[[Symptom, Evidence], Remedy | None]] = {
    standstill.NoRecovery: _no_recovery,
    standstill.Standstill: _no_attack,
    standstill.Unfinished: _no_attack,
    waste.IdleWorkers: _idle_workers,
    wandering.ToAndFro: _to_and_fro,
    losses.Trickle: _trickle,
    losses.SittingDucks: _no_defence,
    losses.StandingBy: _no_defence,
}
