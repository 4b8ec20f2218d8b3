"""From a plan to its tree. The functions here read like the picture."""

from collections.abc import Iterator

from py_trees.behaviour import Behaviour

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.nodes import Each, Node, Selector, Sequence
from rtsai.skirmish.army import (
    abilities,
    alarms,
    allies,
    attack,
    defence,
    last_stand,
    reserve,
    scouting,
    transport,
    waves,
)
from rtsai.skirmish.army.planned_squads import SquadsBranch
from rtsai.skirmish.army.schedule import Schedule
from rtsai.skirmish.army.squad_trees import Disband, EachSquad, in_phase
from rtsai.skirmish.army.tactics import Tactics
from rtsai.skirmish.economy import (
    army_mix,
    construction,
    gathering,
    needs,
    overseas,
    responses,
    safety,
    training,
)
from rtsai.skirmish.economy.build_order import BuildOrderStep
from rtsai.skirmish.economy.construction import Build, BuildSettings
from rtsai.skirmish.economy.provisions import Provisions
from rtsai.skirmish.economy.recruits import TrainForSquads
from rtsai.skirmish.leaves import guarded
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import variants_of
from rtsai.skirmish.plan.parts import Scout, Stage
from rtsai.skirmish.registry import NodeTypes, Registry
from rtsai.skirmish.squad_state import SquadKind
from rtsai.skirmish.triggers import Trigger
from rtsai.skirmish.variants import ApplyVariant, ChooseOpening, Otherwise, Play, Variant
from rtsai.skirmish.view.memory import RememberEnemies

Steps = Iterator[Behaviour]


def compile_plan(plan: Plan, nodes: NodeTypes | None = None, variant: str = "") -> Behaviour:
    """The plan's py_trees tree. `nodes` are the game's own, and `variant` is shown at first."""
    plans, registry = variants_of(plan), Registry(nodes or {})
    if variant not in plans:
        raise RtsaiError(unknown("stance or opening", variant, [*filter(None, plans)]))
    steps: list[Behaviour] = [construction.ConfirmSites(), RememberEnemies()]
    steps += (
        _at(plan, Trigger(*entry), "triggers", entry[0]) for entry in sorted(plan.triggers.items())
    )
    if len(plans) > 1:
        play = Play(lambda name: _steps(plans[name], registry), variant)
        steps += [*_choosing(plan), ApplyVariant(plans), play]
    else:
        steps += _steps(plan, registry)
    if any(each.nodes for each in plans.values()):
        steps.append(_at(plan, EachSquad("Claims", "claim", tuple), "nodes"))
    return _at(plan, Each(plan.id, steps), "id")


def slots_of(plan: Plan) -> list[str]:
    """For each of the plan's `nodes`, the name under which its memory and its claim are kept."""
    names = [use.use for use in plan.nodes]
    return [f"{name} {names[:index].count(name)}" for index, name in enumerate(names)]


def tactics_of(plan: Plan) -> Behaviour:
    """The branch that is also ticked on its own, between two thinks."""
    return _at(plan, Tactics(plan.tactics, plan.reflex, plan.orders_a_minute), "tactics")


def _choosing(plan: Plan) -> Steps:
    if plan.openings:
        yield _at(plan, ChooseOpening(plan.openings), "openings")
    variants = (_at(plan, Variant(variant), *path) for path, variant in plan.variants())
    yield Selector("Variants", [*variants, Otherwise()])


def _steps(plan: Plan, registry: Registry) -> Steps:
    def own(stage: Stage) -> Steps:
        for index, (use, slot) in enumerate(zip(plan.nodes, slots_of(plan), strict=True)):
            if use.before == stage:
                node = registry.make(use, plan.origin, ("nodes", index), slot)
                branch = Sequence(f"Game's {use.use}", [*guarded(use.when), node])
                yield _at(plan, branch, "nodes", index)

    yield from _sorting(plan)
    yield _at(plan, SquadsBranch(plan.squads, registry, plan.origin), "squads")
    yield from own("defence")
    yield from _defence(plan)
    yield from _helping(plan, "relief", "defend")
    if plan.allies:
        yield _at(plan, allies.RespectAllies(), "allies")
    yield from own("economy")
    if plan.soldiers_first:
        first = Each("PayTheArmy", [*_army(plan), responses.KeepStockForSoldiers()])
        steps = [*guarded(plan.soldiers_first), first]
        yield _at(plan, Sequence("SoldiersFirst", steps), "soldiersFirst")
    yield EconomyBranch(plan)
    yield from own("build")
    if plan.build:
        yield _at(plan, Selector("BuildOrder", _build_order(plan)), "build")
    yield from own("army")
    yield from _army(plan)
    if plan.surplus is not None:
        more = [responses.StockPilesUp(plan.surplus), Build(_building(plan))]
        yield _at(plan, Sequence("Surplus", more), "surplus")
    yield from own("waves")
    yield from _gates(plan)
    if plan.transport:
        carrying = [transport.CanCross(), transport.Carrying()]
        yield _at(plan, Sequence("Transport", carrying), "transport")
    if plan.abilities:
        yield _at(plan, abilities.Abilities(plan.abilities), "abilities")
    if plan.tactics:
        yield tactics_of(plan)
    yield from own("end")


def _army(plan: Plan) -> Steps:
    yield _at(plan, TrainForSquads(plan.batch), "squads")
    yield _at(plan, army_mix.ArmyWeights(plan.army, _mixing(plan)), "army")


def _mixing(plan: Plan) -> Steps:
    if plan.counter:
        yield _at(plan, army_mix.CounterSeenEnemy(plan.counter), "counter")
    if plan.hold_mix:
        yield _at(plan, army_mix.HoldMix(), "holdMix")
    yield army_mix.TrainArmy(plan.batch, plan.save_up)


def _sorting(plan: Plan) -> Steps:
    """Squads that are out go first, so that the units which they free can be used at once."""
    led: set[SquadKind] = {"reserve", "wave", "defence", "militia", "claim", "plan"}
    if plan.allies and plan.allies.defend:
        led.add("relief")
    if plan.allies and plan.allies.join:
        led.add("support")
    if plan.transport:
        led.add("transport")
    yield reserve.SortUnits(plan.workers, plan.army_cap, led | {"scout"} if plan.scout else led)
    if plan.transport:
        yield _at(plan, transport.AllowCrossings(plan.transport.type), "transport")
    if plan.abilities:
        yield _at(plan, abilities.ConfirmCasts(), "abilities")
    if plan.army_supply:
        yield _at(plan, responses.LeaveSupply(plan.army_supply), "armySupply")
    if plan.targets:
        yield _at(plan, attack.PreferTargets(plan.targets), "targets")
    if plan.retarget:
        yield _at(plan, attack.SkipUnhittable(), "retarget")
    if plan.retreat:
        yield _at(plan, attack.SkipStrongholds(plan.retreat), "retreat")
    yield _at(plan, EachSquad("Waves", "wave", lambda: _wave_tree(plan)), "waves")
    yield _at(plan, defence.StandDown(plan.guard), "defend")
    if plan.army:
        yield _at(plan, reserve.EnlistSpareWorkers(plan.army), "army")
    if plan.soldiers_gather:
        yield _at(plan, reserve.SoldiersGather(plan.soldiers_gather), "soldiersGather")
    if adapt := plan.adapt:
        steps = [*guarded(adapt.when), army_mix.KeepPace(adapt, plan.army)]
        yield _at(plan, Sequence("Adapt", steps), "adapt")


def _wave_tree(plan: Plan) -> Steps:
    phases: list[Node] = [in_phase("active", Selector("Lead", _leading(plan)))]
    if plan.assemble:
        phases.append(_at(plan, in_phase("gathering", attack.StillCalled()), "assemble"))
    if plan.retreat:
        returning = in_phase("returning", attack.ReleaseReturned(plan.rally or 0))
        phases.append(_at(plan, returning, "retreat"))
    yield Selector("Phase", [*phases, Disband()])


def _leading(plan: Plan) -> Steps:
    if plan.retreat:
        yield _at(plan, attack.FallBack(plan.retreat, plan.rally or 0), "retreat")
    if plan.retarget:
        lost = Selector("TargetLost", [attack.Stalled(plan.retarget), attack.TargetGone()])
        yield _at(plan, Sequence("Retarget", [lost, attack.NextTarget()]), "retarget")
        yield _at(plan, attack.Disengage(), "retarget")
        yield _at(plan, attack.PressOn(), "retarget")
    else:
        yield attack.ReleaseIdle()


class DefendReaction(Sequence):
    def __init__(self, plan: Plan) -> None:
        super().__init__("DefendReaction", _reaction(plan))


def _reaction(plan: Plan) -> Steps:
    if not plan.defend:
        yield alarms.Ignore("defend is off")
    elif guard := plan.guard:
        yield alarms.NoteLosses()
        yield Selector("Threat", [alarms.IntrudersNear(guard.radius), alarms.RoadBlocked()])
        yield (last_stand.MeetByOdds if guard.odds else defence.MeetInProportion)(guard, plan.think)
    else:
        yield from (alarms.BaseHit(), defence.SendDefenders())


def _defence(plan: Plan) -> Steps:
    field = "guard" if plan.guard else "defend"
    yield _at(plan, DefendReaction(plan), field)
    if plan.defend:
        yield _at(plan, EachSquad("Defenders", "defence", lambda: _defence_tree(plan)), field)
    if plan.defend and plan.guard and plan.guard.militia:
        militia = EachSquad("Armed workers", "militia", lambda: [defence.Engage()])
        yield _at(plan, militia, "guard", "militia")


def _defence_tree(plan: Plan) -> Steps:
    if plan.guard:
        waiting = [last_stand.WaitAtPost()] if plan.guard.odds else []
        yield Selector("Defend", [defence.SearchAround(), *waiting, defence.Engage()])
    else:
        yield defence.AnswerHit()


def _helping(plan: Plan, help: allies.Help, field: str) -> Steps:
    if getattr(plan.allies, field, False):
        squads = EachSquad(help.capitalize(), help, lambda: allies.help_tree(help))
        yield from (_at(plan, node, "allies", field) for node in (allies.HelpGate(help), squads))


class EconomyBranch(Each):
    def __init__(self, plan: Plan) -> None:
        super().__init__("EconomyBranch", _economy(plan))


def _economy(plan: Plan) -> Steps:
    building = _building(plan)
    if plan.rebuild:
        steps = [needs.BuildingLost(Provisions.of(plan)), Build(building)]
        yield _at(plan, Sequence("Rebuild", steps), "rebuild")
    if plan.transport:
        provide = Each("Provide", _overseas(plan, plan.transport.most))
        yield _at(plan, Sequence("Overseas", [transport.CanCross(), provide]), "transport")
    yield _at(plan, Each("Harvest", _harvest(plan)), "gather")
    yield _at(plan, construction.ManSites(plan.builders, building.wary), "builders")
    yield _at(plan, needs.SupplyGuard(plan.supply_margin, plan.house, building), "supplyMargin")
    if farms := plan.farms:
        short = needs.FarmsShort(farms)
        yield _at(plan, Sequence("Farms", [*guarded(farms.when), short, Build(building)]), "farms")
    if sites := plan.drop_sites:
        far = [*guarded(sites.when), needs.HaulTooLong(sites), Build(building)]
        yield _at(plan, Sequence("DropSites", far), "dropSites")
    if plan.repair:
        repair = construction.Repair(construction.Repair.Settings(below=plan.repair))
        yield _at(plan, repair, "repair")
    if plan.worker_mix:
        yield _at(plan, training.TrainWorkerMix(plan.worker_mix, plan.batch), "workerMix")
    else:
        yield _at(plan, training.TrainWorkers(plan.batch, f"up to {plan.workers}"), "workers")


def _overseas(plan: Plan, most: int) -> Steps:
    building, sites = _building(plan), plan.drop_sites.types if plan.drop_sites else ()
    yard = Sequence("Yard", [overseas.YardMissing(), Build(building)])
    provide = Selector("YardOrTransport", [yard, overseas.TrainTransport(1)])
    yield Sequence("Transports", [overseas.TransportsShort(most), provide])
    richer = overseas.RicherIsland(tuple(plan.gather), sites)
    yield Sequence("Settle", [richer, overseas.SendSettler(), Build(building)])


def _harvest(plan: Plan) -> Steps:
    yield gathering.ShareWork(plan.gather, plan.per_node)
    if plan.guard:
        yield _at(plan, safety.AvoidTowers(), "guard")
    if plan.farms:
        yield _at(plan, gathering.PreferFarms(plan.farms), "farms")
    if plan.drop_sites:
        yield _at(plan, gathering.PreferShortHauls(), "dropSites")
    if plan.guard:
        yield _at(plan, safety.AvoidDanger(), "guard")
        yield _at(plan, safety.Evacuate(), "guard")
    if plan.rebalance and plan.gather:
        yield _at(plan, gathering.TiltShares(plan.rebalance), "rebalance")
        yield _at(plan, gathering.MoveBusyWorkers(), "rebalance")
    yield gathering.Gather()
    if plan.breach:
        yield _at(plan, gathering.Breach(), "breach")


def _building(plan: Plan) -> BuildSettings:
    return BuildSettings(plan.save_up, plan.farms.type if plan.farms else None, bool(plan.guard))


def _build_order(plan: Plan) -> Steps:
    provisions = Provisions.of(plan)
    for index in range(len(plan.build)):
        yield _at(plan, BuildOrderStep(index + 1, provisions, _building(plan)), "build", index)


def _gates(plan: Plan) -> Steps:
    if scout := plan.scout:
        yield _at(plan, scouting.SendScouts(scout), "scout")
        yield _at(plan, EachSquad("Scouting", "scout", lambda: _scout_tree(scout)), "scout")
    assembly = waves.Assembly(plan.assemble, plan.rally) if plan.assemble else None
    schedule = Schedule.of(plan)
    if not schedule.off:
        yield _at(plan, waves.WaveGate(schedule, assembly), "waves")
    for index, strike in enumerate(plan.strikes):
        yield _at(plan, waves.StrikeGate(strike, schedule, assembly), "strikes", index)
    yield from _helping(plan, "support", "join")
    yield reserve.FillReserve()
    yield EachSquad("At home", "reserve", lambda: _reserve_tree(plan))


def _scout_tree(scout: Scout) -> Steps:
    if scout.every:
        yield Selector("Errand", [scouting.LookAtBase(scout.every), scouting.Explore()])
    else:
        yield scouting.Explore()


def _reserve_tree(plan: Plan) -> Steps:
    if plan.rally is not None:
        yield _at(plan, reserve.Rally(plan.rally), "rally")


def _at(plan: Plan, node: Node, *path: str | int) -> Node:
    return node.written_at(plan.origin.place_of(*path))
