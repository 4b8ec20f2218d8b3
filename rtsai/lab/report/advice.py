"""What a plan should change, for each sign of a symptom. None: it plays as it is meant to."""

from collections.abc import Callable

from rtsai.core.geometry import within
from rtsai.core.settings import OFF
from rtsai.lab.match.plan_names import nodes_of_plan
from rtsai.lab.report.combat import defence_in_tree
from rtsai.lab.report.evidence import Evidence, Remedy
from rtsai.lab.report.symptoms import losses, standstill, wandering, waste
from rtsai.lab.report.symptoms.signs import Sign, Symptom
from rtsai.lab.report.symptoms.wandering import LEAST_TURNS

NO_FIELD: Remedy = "No field is known to cure this. The tree shows what it was doing.", ("id",)


def remedy_for(symptom: Symptom, case: Evidence) -> Remedy | None:
    return _ADVISERS.get(symptom.sign, lambda *_: NO_FIELD)(symptom, case)


def gathering(case: Evidence, advice: str) -> Remedy:
    if not case.plan.tree:
        return advice, ("gather",)
    if not case.node("Gather"):
        return case.in_tree("Add `Gather` to FIELD, or no worker is sent to gather.")
    return case.in_tree(advice.replace("FIELD", "the `shares` of `Gather`"), "Gather")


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
        return "Take FIELD out, so that it replaces what it cannot do without.", ("rebuild",)
    if plan.tree and not case.node("Gather"):
        return gathering(case, "")
    if plan.tree:
        return case.in_tree(f"Have FIELD want {symptom.types[0]} whenever it has too few.")
    return NO_FIELD


def _no_attack(symptom: Symptom, case: Evidence) -> Remedy | None:
    """A plan that never attacks is a guard. That is a fault only once it has won."""
    plan = case.plan
    attacks = any(node.name in ("Attack", "Wave") for node in nodes_of_plan(plan))
    attacks = attacks or bool(plan.strikes) or plan.waves != OFF
    if symptom.sign is standstill.Standstill and (plan.waves_after or not attacks):
        return None
    if plan.tree:
        return case.in_tree("Give FIELD a squad that attacks `when: odds >= 1.5`.")
    return "Add `{size: 3, when: odds >= 1.5}` to FIELD.", ("strikes",)


def _idle_workers(symptom: Symptom, case: Evidence) -> Remedy | None:
    plan, squad = case.plan, case.history.squad_with(_ids(symptom), symptom.plain_at)
    workers = max(now.workers for now in case.history.economies if now.at <= symptom.plain_at)
    if (squad and squad["kind"] == "plan") or _enlists_workers(case, workers):
        return None
    if case.thinks_slowly:
        return case.think_faster, ("think",)
    if plan.tree:
        return gathering(case, "No node had room for them. Want fewer workers, or check `perNode`.")
    if plan.per_node:
        advice = f"The nodes were full. Raise FIELD from {plan.per_node}, or keep fewer `workers`."
        return advice, ("perNode",)
    return NO_FIELD


def _enlists_workers(case: Evidence, workers: int) -> bool:
    """Whether some of them count as soldiers, who stand idle until their wave."""
    plan, named = case.plan, case.rules.all_named
    if not plan.tree:
        return workers > plan.workers and bool(named((t.unit for t in plan.army), "worker"))
    nodes = (node for node in nodes_of_plan(plan) if node.name == "EnlistSpareWorkers")
    armies = ((node.given or {}).get("army") for node in nodes)
    return any(not army or named(army, "worker") for army in armies)


def _to_and_fro(symptom: Symptom, case: Evidence) -> Remedy | None:
    plan, history = case.plan, case.history
    events = [e["event"] for e in history.events if symptom.start - 1 <= e["at"] <= symptom.end]
    squad = history.squad_with(_ids(symptom), symptom.start)
    if squad and (planned := case.planned(squad)):
        own, path = planned
        tasks = [task for _, task in own.tasks()]
        if own.repeat or any(task.verb in ("patrol", "escort", "scout") for task in tasks):
            return None
        advice = f"{squad['name']} keeps changing tasks. In FIELD, give one `start` and `until`."
        return advice, (*path, "do")
    if squad and squad["kind"] in ("plan", "claim", "scout"):
        return None
    if plan.tree:
        return NO_FIELD
    if events.count("rts.ai.retreat") >= 2:
        advice = "Waves leave, and fall back at once. Lower FIELD, or give them a `when` on `odds`."
        return advice, ("retreat",)
    if events.count("rts.ai.variant") >= LEAST_TURNS - 1:
        advice = "It keeps changing its stance. In FIELD, use a trigger, which stays fired."
        return advice, ("stances",)
    if events.count("rts.ai.defend") >= 2 and plan.guard:
        advice = "They chase an enemy who comes and goes. Raise FIELD, so that they stay there."
        return advice, ("guard", "linger")
    if events.count("rts.ai.defend") >= 2:
        advice = "They chase each attacker. Set FIELD, so that only as many go as are needed."
        return advice, ("guard",)
    if plan.retarget and squad and squad["kind"] == "wave":
        return f"{squad['name']} keeps changing its target. Raise FIELD.", ("retarget",)
    return NO_FIELD


def _pounding(symptom: Symptom, case: Evidence) -> Remedy:
    if case.plan.tree or case.plan.retarget:
        return NO_FIELD
    return "Set FIELD to 30, so that a wave leaves such a target.", ("retarget",)


def _trickle(symptom: Symptom, case: Evidence) -> Remedy:
    plan = case.plan
    workers = [unit for unit in symptom.units if unit.type in case.rules.workers]
    if 2 * len(workers) > len(symptom.units):
        return _dying_workers(symptom, case)
    if plan.tree:
        return case.in_tree("Have its attacks wait for more units.", "WaveGate", "StrikeGate")
    if plan.retreat is None:
        return "Set FIELD to 0.8, so that it keeps out of fights that it would lose.", ("retreat",)
    return "Raise the sizes in FIELD.", ("strikes" if plan.strikes else "waves",)


def _dying_workers(symptom: Symptom, case: Evidence) -> Remedy:
    plan, squads = case.plan, (squad for each in case.history.squads.values for squad in each)
    scouts = {id for squad in squads if squad["kind"] == "scout" for id in squad["units"]}
    if 2 * len(scouts.intersection(_ids(symptom))) > len(symptom.units):
        advice = "They were scouts. Send a faster unit in FIELD, or raise its `every`."
        return case.in_tree(advice, "SendScouts") if plan.tree else (advice, ("scout",))
    at_home = within(symptom.units, case.rules.near, case.history.start)
    if plan.tree:
        return defence_in_tree(case, "Nobody protected them.")
    if not plan.defend and (at_home or plan.guard):
        return "Set FIELD to true, so that soldiers come to their help.", ("defend",)
    if not plan.guard:
        cure = "soldiers meet raiders on their way" if at_home else "gatherers avoid danger"
        return f"Set FIELD, so that {cure}.", ("guard",)
    if plan.drop_sites and not at_home:
        return "It cannot protect so distant a place. Raise FIELD.", ("dropSites", "beyond")
    return "Raise FIELD, so that soldiers meet the raiders sooner.", ("guard", "radius")


def _no_defence(symptom: Symptom, case: Evidence) -> Remedy | None:
    squad = case.history.squad_with(_ids(symptom), symptom.start)
    if squad and (planned := case.planned(squad)):
        return "Set FIELD to true, so that the defence may borrow them.", (*planned[1], "lend")
    if squad and squad["kind"] in ("plan", "claim"):
        return None
    if case.plan.tree:
        return defence_in_tree(case, "Nobody sent them.")
    if not case.plan.defend:
        return "Set FIELD to true, so that idle soldiers answer an attack.", ("defend",)
    return NO_FIELD


def _ids(symptom: Symptom) -> list[int]:
    return [unit.id for unit in symptom.units]


_ADVISERS: dict[type[Sign], Callable[[Symptom, Evidence], Remedy | None]] = {
    standstill.NoRecovery: _no_recovery,
    standstill.Standstill: _no_attack,
    standstill.Unfinished: _no_attack,
    waste.IdleWorkers: _idle_workers,
    waste.Pounding: _pounding,
    wandering.ToAndFro: _to_and_fro,
    losses.Trickle: _trickle,
    losses.SittingDucks: _no_defence,
    losses.StandingBy: _no_defence,
}
