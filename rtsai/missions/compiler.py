"""From priorities to the two trees: one for the faction, and one for each of its units."""

from py_trees.behaviour import Behaviour

from rtsai.core.nodes import Each, Selector, Sequence
from rtsai.missions.board import State
from rtsai.missions.nodes import capital, errands, fighting, moving, offensive, roll, supply
from rtsai.missions.priorities import Priorities


def faction_tree(priorities: Priorities, faction: str = "faction") -> Behaviour:
    return Each(faction, [
        roll.Look("Look", faction),
        roll.CallTheRoll("Call the roll"),
        offensive.EndOffensive("End a finished offensive"),
        Selector("What matters most", [
            *([_retake_capital()] if priorities.capital_defence else []),
            Each("Home, then abroad", [
                *([_guard_capital()] if priorities.capital_defence else []),
                _offensive(),
            ]),
        ]),
        _supply(),
    ])  # fmt: skip


def unit_tree(priorities: Priorities, name: str = "unit") -> Behaviour:
    urgent = {
        "ATTACK_DEPOT": _mission(errands.SeesDepot("Sees an enemy depot?"), State.ATTACK_DEPOT),
        "SUPPORT_ATTACK": _support_attack(priorities),
        "ATTACK_UNIT": _attack_unit(priorities),
        "DEFEND_POINT": _mission(
            errands.SeesVacantPoint("Sees a vacant point?"), State.DEFEND_POINT
        ),
    }
    if not priorities.support:
        del urgent["SUPPORT_ATTACK"]
    return Each(name, [
        Selector("Choose a mission", [
            *([_capital_first()] if priorities.capital_defence else []),
            *(urgent[state] for state in priorities.ranking() if state in urgent),
            _mission(offensive.OffensiveNeedsIt("Needed?"), State.ATTACK_DEPOT, "Offensive"),
            _mission(errands.KnowsOfUnexplored("Anything unexplored?"), State.EXPLORE),
            _mission(errands.KnowsOfStaleIntel("Any stale intel?"), State.PATROL),
            _mission(errands.NothingToDo("Nothing to do"), State.IDLE),
        ]),
        Selector("Move", [
            moving.StandsFast("Stand fast"),
            moving.Advance("Advance"),
            moving.NearEnough("Near enough?"),
            moving.AskToGiveWay("Ask a friend to give way"),
            moving.Swap("Swap with a friend"),
            moving.Wait("Reserve the step and wait"),
        ]),
        fighting.Strike("Strike"),
    ])  # fmt: skip


def _retake_capital() -> Behaviour:
    return Sequence("Retake the capital", [
        capital.CapitalLost("Capital lost?"),
        capital.RecallEveryone("Recall everyone"),
    ])  # fmt: skip


def _guard_capital() -> Behaviour:
    return Selector("Guard the capital", [
        Sequence("Meet a threat", [
            capital.CapitalThreatened("Capital threatened?"),
            capital.RecallEnough("Recall enough"),
        ]),
        capital.KeepGarrison("Keep a garrison"),
    ])  # fmt: skip


def _offensive() -> Behaviour:
    return Sequence("Offensive", [
        offensive.ChooseTarget("Choose a target"),
        offensive.SpareScouts("Spare the scouts"),
        Selector("Assault", [
            offensive.AssaultUnderWay("Under way?"),
            Sequence("Mass first", [offensive.Mass("Enough massed?"), offensive.Launch("Launch")]),
        ]),
    ])  # fmt: skip


def _supply() -> Behaviour:
    return Each("Supply", [
        supply.DropLostSites("Drop lost sites"),
        supply.CloseCutRoutes("Close cut routes"),
        supply.LinkSites("Link sites to the capital"),
        Sequence("Raise a unit", [
            supply.ChooseRecruit("Choose a kind"),
            supply.CanAfford("Can afford it?"),
            supply.Recruit("Recruit"),
        ]),
    ])  # fmt: skip


def _mission(finder: Behaviour, state: State, name: str = "") -> Behaviour:
    return Sequence(name or state.value, [finder, errands.Become(state)])


def _capital_first() -> Behaviour:
    return Sequence("Capital first", [
        capital.CalledHome("Called home?"),
        Selector("At home", [
            _mission(capital.CapitalToRetake("Capital lost?"), State.ATTACK_DEPOT, "Retake it"),
            Sequence("Sally out", [
                capital.MayLeaveCapital("May leave the capital?"),
                capital.SeesIntruder("Sees an intruder?"),
                errands.Become(State.ATTACK_UNIT),
            ]),
            _mission(capital.PlaceAtHome("Take a place"), State.DEFEND_POINT, "Guard it"),
        ]),
    ])  # fmt: skip


def _attack_unit(priorities: Priorities) -> Behaviour:
    return Sequence(State.ATTACK_UNIT.value, [
        fighting.SeesEnemy("Sees an enemy?"),
        errands.Become(State.ATTACK_UNIT),
        Selector("Weigh the odds", _weigh_odds(priorities)),
    ])  # fmt: skip


def _support_attack(priorities: Priorities) -> Behaviour:
    return Sequence(State.SUPPORT_ATTACK.value, [
        fighting.AnswersCall("Called to help?"),
        errands.Become(State.SUPPORT_ATTACK),
        Selector("Weigh the odds", [
            fighting.StillOnTheWay("Still on the way?"),
            *_weigh_odds(priorities),
        ]),
    ])  # fmt: skip


def _weigh_odds(priorities: Priorities) -> list[Behaviour]:
    return [
        fighting.HasTheUpperHand("Has the upper hand?"),
        Each("Outmatched", [
            *([fighting.CallForSupport("Call for support")] if priorities.support else []),
            Sequence("Hold back", [
                fighting.MayGiveGround("May give ground?"),
                Selector("Give ground", [
                    *([fighting.JoinForces("Join forces")] if priorities.support else []),
                    fighting.FallBack("Fall back"),
                ]),
            ]),
        ]),
    ]  # fmt: skip
