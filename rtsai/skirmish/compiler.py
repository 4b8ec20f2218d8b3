"""From a plan to its tree. The functions here read like the picture."""

from collections.abc import Iterator

from py_trees.behaviour import Behaviour

from rtsai.core.nodes import Each, Node, Selector, Sequence
from rtsai.skirmish.army.attack import FallBack, Rally, Retarget
from rtsai.skirmish.army.defence import DefendReaction
from rtsai.skirmish.army.scouting import SendScouts
from rtsai.skirmish.army.waves import StrikeGate, WaveGate
from rtsai.skirmish.economy.build_order import BuildOrderStep
from rtsai.skirmish.economy.construction import Build, ConfirmSites, ManSites, Repair
from rtsai.skirmish.economy.gathering import Breach, Gather, MoveBusyWorkers, TiltShares
from rtsai.skirmish.economy.needs import BuildingLost, FarmsShort, HaulTooLong, SupplyGuard
from rtsai.skirmish.economy.training import ArmyWeights, KeepPace, TrainWorkers
from rtsai.skirmish.game_nodes import NodeTypes, game_node
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import variants_of
from rtsai.skirmish.plan.parts import Stage
from rtsai.skirmish.variants import ChooseOpening, OpeningIs, TakeUp
from rtsai.skirmish.view.memory import RememberEnemies, SortUnits, guarded


def compile_plan(plan: Plan, nodes: NodeTypes | None = None) -> Behaviour:
    """The plan's py_trees tree. `nodes` are the game's own."""
    lookout = [ConfirmSites(plan), RememberEnemies(plan)]
    steps = _variants if plan.openings or plan.stances else _steps
    return _at(plan, Each(plan.id, [*lookout, *steps(plan, nodes or {})]), "id")


def _variants(plan: Plan, nodes: NodeTypes) -> Iterator[Behaviour]:
    plans = variants_of(plan)

    def branch(title: str, name: str, guards: list[Node]) -> Sequence:
        return Sequence(
            title, [*guards, TakeUp(name, plans), Each("Play", _steps(plans[name], nodes))]
        )

    stances = [
        _at(plan, branch(f"Stance {s.name}", s.name, [*guarded(s.when)]), "stances", index)
        for index, s in enumerate(plan.stances)
    ]
    openings = [
        _at(plan, branch(f"Opening {o.name}", o.name, [OpeningIs(o.name)]), "openings", index)
        for index, o in enumerate(plan.openings)
    ]
    if openings:
        yield _at(plan, ChooseOpening(plan), "openings")
    yield Selector("Variants", [*stances, *openings, branch("Otherwise", "", [])])


def _steps(plan: Plan, nodes: NodeTypes) -> Iterator[Behaviour]:
    def own(stage: Stage) -> Iterator[Behaviour]:
        for index, use in enumerate(plan.nodes):
            if use.before == stage:
                steps = [*guarded(use.when), game_node(plan, index, nodes)]
                yield _at(plan, Sequence(f"Game's {use.use}", steps), "nodes", index)

    yield SortUnits(plan)
    if adapt := plan.adapt:
        yield _at(plan, Sequence("Adapt", [*guarded(adapt.when), KeepPace(plan, adapt)]), "adapt")
    yield from own("defence")
    yield _at(plan, DefendReaction(plan), "guard" if plan.guard else "defend")
    yield from own("economy")
    yield EconomyBranch(plan)
    yield from own("build")
    if plan.build:
        yield _at(plan, Selector("BuildOrder", _build_order(plan)), "build")
    yield from own("army")
    yield _at(plan, ArmyWeights(plan), "army")
    yield from own("waves")
    yield from _war(plan)
    yield from own("end")


class EconomyBranch(Each):
    def __init__(self, plan: Plan) -> None:
        super().__init__("EconomyBranch", _economy(plan))


def _economy(plan: Plan) -> Iterator[Behaviour]:
    if plan.rebuild:
        yield _at(plan, Sequence("Rebuild", [BuildingLost(plan), Build(plan)]), "rebuild")
    if plan.rebalance and plan.gather:
        yield _at(plan, Each("Rebalance", [TiltShares(plan), MoveBusyWorkers(plan)]), "rebalance")
    yield _at(plan, Gather(plan), "gather")
    if plan.breach:
        yield _at(plan, Breach(plan), "breach")
    yield _at(plan, ManSites(plan), "builders")
    yield _at(plan, SupplyGuard(plan), "supplyMargin")
    if farms := plan.farms:
        steps = [*guarded(farms.when), FarmsShort(plan, farms), Build(plan)]
        yield _at(plan, Sequence("Farms", steps), "farms")
    if sites := plan.drop_sites:
        steps = [*guarded(sites.when), HaulTooLong(plan, sites), Build(plan)]
        yield _at(plan, Sequence("DropSites", steps), "dropSites")
    if plan.repair:
        yield _at(plan, Repair(plan, f"(under {plan.repair:.0%})"), "repair")
    yield _at(plan, TrainWorkers(plan, f"(up to {plan.workers})"), "workers")


def _build_order(plan: Plan) -> Iterator[Behaviour]:
    for index in range(len(plan.build)):
        yield _at(plan, BuildOrderStep(plan, index + 1), "build", index)


def _war(plan: Plan) -> Iterator[Behaviour]:
    if plan.retreat:
        yield _at(plan, FallBack(plan, f"(under {plan.retreat:g} to 1)"), "retreat")
    if plan.retarget:
        yield _at(plan, Retarget(plan, f"(after {plan.retarget:g} s)"), "retarget")
    if plan.scout:
        yield _at(plan, SendScouts(plan, plan.scout), "scout")
    yield _at(plan, WaveGate(plan), "waves")
    for index, strike in enumerate(plan.strikes):
        yield _at(plan, StrikeGate(plan, strike), "strikes", index)
    if plan.rally is not None:
        yield _at(plan, Rally(plan, f"({plan.rally:.0%} of the way)"), "rally")


def _at(plan: Plan, node: Node, *path: str | int) -> Node:
    return node.written_at(plan.origin.place_of(*path))
