"""From an NPC's spec to its tree. Of a role's rows, the first that applies wins."""

from collections.abc import Callable

from py_trees.behaviour import Behaviour

from rtsai.core.nodes import Each, Selector, Sequence
from rtsai.roles.cast import Npc, Role
from rtsai.roles.nodes import driving, errands, following, lanes, threats, witnessing
from rtsai.roles.nodes.body import At, Down, GoTo, Is, KeepSchedule, LieStill, Stand, WalkRoute


def compile_npc(npc: Npc) -> Behaviour:
    hang_up = [witnessing.DropCall("make no call")] if npc.role == "witness" else []
    down = Sequence("down", [Down("asleep, knocked out or dead"), *hang_up, LieStill("lie still")])
    root = Selector(f"{npc.id}, {npc.role}", [down, *_ROLES[npc.role](npc)])
    return root.written_at(npc.origin.place)


def _driver(npc: Npc) -> list[Behaviour]:
    rows: list[Behaviour] = [errands.Flee("flee, if ordered to"), errands.RunRace("race")]
    if npc.follow is not None:
        rows.append(errands.Tail(npc.follow, npc.distance))
    if npc.route:
        rows.append(errands.DriveRoute(npc.route, loop=npc.loop))
    controls = [
        Selector("lane", [lanes.PullOver("pull over"), lanes.ChooseLane("choose a lane")]),
        driving.Steer("steer"),
        driving.SlowForCorners("slow for corners"),
        driving.StopAtRed("stop at red lights"),
        driving.GiveWay("give way at crossings"),
        driving.KeepDistance("keep behind other cars"),
        Selector(
            "pedals",
            [
                Sequence("back out", [lanes.Stuck("stuck"), lanes.BackOut("reverse")]),
                driving.WorkPedals("throttle or brake"),
            ],
        ),
    ]
    drive = [
        Selector("errand", rows),
        errands.NotParked("not parked"),
        driving.FindWay("find the way"),
        Each("at the wheel", controls),
    ]
    return [
        Sequence("dragged out", [errands.OutOfCar("out of its car"), Stand("stand still")]),
        Sequence("drive", drive),
        errands.StayParked("stay parked"),
    ]


def _target(npc: Npc) -> list[Behaviour]:
    rows = [Sequence("take cover", [_threatened("threatened"), _hide_or_run(npc)]), _routine(npc)]
    return [Each("look and act", [_threat(npc), Selector("act", rows)])]


def _witness(npc: Npc) -> list[Behaviour]:
    alarm = _threat(npc, witnessing.SeesBody("sees a body"))
    look = Sequence("look", [alarm, witnessing.NoteSuspect("note who did it")])
    held = [
        witnessing.HeldUpOrTied("held up or tied"),
        witnessing.DropCall("make no call"),
        witnessing.Submit("keep still"),
    ]
    called = [witnessing.CallGoneThrough("call has gone through"), witnessing.ReportOnce("report")]
    phone = Sequence("phone", [At(npc.shelter), witnessing.Phone("phone the police")])
    run = Sequence("run", [witnessing.DropCall("make no call"), GoTo(npc.shelter, run=True)])
    rows = [
        Sequence("held", held),
        Sequence("called", [*called, _hide_or_run(npc)]),
        Sequence(
            "raise the alarm", [_threatened("alarmed"), Selector("phone or run", [phone, run])]
        ),
        _routine(npc),
    ]
    return [Each("look and act", [witnessing.NoteBlows("note blows"), look, Selector("act", rows)])]


def _vip(npc: Npc) -> list[Behaviour]:
    led = [following.HasLeader("has a leader"), following.WalkedUpTo("a player walks up")]
    return [
        Sequence("led", [Selector("leader", led), _follow()]),
        following.GetOut("get out"),
        Stand("wait"),
    ]


def _hostage(npc: Npc) -> list[Behaviour]:
    untie = Selector("wait to be untied", [following.Untied("untied"), Stand("wait", "tied")])
    shelter = [
        following.WalkedUpTo("a player walks up"),
        following.GetOut("get out"),
        Sequence("shelter", [At(npc.shelter), following.Cower("cower")]),
        _run(npc),
    ]
    return [
        Sequence("tied up", [Is("tied", lambda state: state.tied), untie]),
        Sequence("left", [following.Abandoned("abandoned"), Selector("seek shelter", shelter)]),
        Sequence("led", [following.HasLeader("has a leader"), _follow()]),
        following.TakenAtGunpoint("taken at gunpoint"),
        Stand("wait"),
    ]


def _threat(npc: Npc, *more: Behaviour) -> Behaviour:
    guards = [threats.GuardAlert(npc.guards)] if npc.guards else []
    return Selector(
        "notice a threat",
        [
            *more,
            threats.AimedAt("aimed at"),
            threats.HearsNoise("hears a shot or a blast"),
            threats.Damaged("damaged"),
            *guards,
        ],
    )


def _threatened(name: str) -> Behaviour:
    return Is(name, lambda state: state.threatened_at is not None)


def _hide_or_run(npc: Npc) -> Behaviour:
    hide = Sequence("shelter", [At(npc.shelter), threats.Hide("hide")])
    return Selector("hide or run", [hide, _run(npc)])


def _run(npc: Npc) -> Behaviour:
    return Sequence("run", [threats.BreakCover("out of hiding"), GoTo(npc.shelter, run=True)])


def _routine(npc: Npc) -> Behaviour:
    if npc.route:
        return WalkRoute(npc.route).written_at(npc.origin.place_of("route"))
    return KeepSchedule(npc.day) if npc.day else GoTo(npc.at, run=False)


def _follow() -> Behaviour:
    return Selector(
        "follow",
        [
            following.RideAlong("ride along"),
            following.GetOut("get out"),
            following.GetIn("get in beside its leader"),
            following.WalkBehind("walk behind its leader"),
        ],
    )


_ROLES: dict[Role, Callable[[Npc], list[Behaviour]]] = {
    "driver": _driver,
    "target": _target,
    "resident": _target,
    "vip": _vip,
    "hostage": _hostage,
    "witness": _witness,
}
