"""Picking, from a faction's whole tree, the nodes that an expectation concerns."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from rtsai.core.conditions import comparisons
from rtsai.core.tree import NodeTrace
from rtsai.lab.plan_tests.fields import Expectation
from rtsai.skirmish.host.rules import Rules

MOST_REASONS = 8

_ARMY, _SUPPLY = ("ArmyWeights", "ChooseArmy"), ("SupplyGuard", "SupplyAhead")
_BUILDING = ("BuildOrderStep", "ChooseProducers", *_SUPPLY)
_NODES = {
    "worker": ("TrainWorker", "ChooseWorkers"),
    "soldier": ("Recruit", *_ARMY, *_SUPPLY),
    "building": _BUILDING,
    "research": ("BuildOrderStep", "ChooseResearch"),
    "build": _BUILDING,
    "skip": ("BuildOrderStep",),
    "wave": ("WaveGate", *_ARMY),
    "lapse": ("WaveGate",),
    "attacking": ("WaveGate", "Muster"),
    "strike": ("Muster", "StrikeGate", "ChanceGate", *_ARMY),
    "retreat": ("FallBack",),
    "defend": ("DefendReaction",),
    "alarm": ("DefendReaction",),
    "variant": ("ChooseOpening", "Stances"),
    "trigger": ("Trigger",),
    "signal": ("Emit",),
    "squad": ("FormSquad", "Recruit"),
    "stock": ("Gather",),
    "supply": _SUPPLY,
}
"""How the names of the nodes begin that decide each role, event and family of variables."""
_GATES = ("WaveDue", "StrikeGate", "ChanceGate")
_OTHERWISE = ("BuildOrderStep", *_ARMY, "WaveGate", "ChanceGate", "Want")


def reasons(
    expected: Expectation, traces: Sequence[NodeTrace], rules: Rules, squads: Sequence[str]
) -> list[NodeTrace]:
    """The nodes, of those that ran, whose reasons bear on it. Any that it names come first.

    `squads` are the names of the squads that it is about.
    """
    if expected.symptom:  # Its finding has the advice.
        return []
    names = [expected.squad, expected.payload.get("name")]
    topics = [expected.event_name, expected.units or "", "soldier" * bool(expected.squad)]
    for condition in comparisons(expected.that):
        family, *members = condition.var.split(".")
        names += members[:1] if family == "since" else ()
        topics += [family, *members, *(member.removesuffix("s") for member in members)]
    types = rules.all_named(topics)
    topics += [rules.types[id].role for id in types]
    starts = tuple(start for topic in topics for start in _NODES.get(topic, ()))
    named = [i for i, t in enumerate(traces) if any(n and str(n) in t.name for n in names)]
    named += (
        i
        for i, t in enumerate(traces)
        if t.name.startswith("Want ") and any(f" {id}" in t.name for id in types)
    )
    by_kind = [
        i
        for start in starts or _OTHERWISE
        for i, t in enumerate(traces)
        if t.name.startswith(start)
    ]
    indexes = (_stopped_at(index, traces) for index in (*named, *by_kind))
    found = (trace for index in indexes for trace in _speaking(traces[index:]))
    # Where soldiers are, and who wins, is up to the waves that are out and the gate of the next.
    of_waves = (expected.near or expected.winner) and not squads
    gates = (t for t in traces if of_waves and t.name.startswith(_GATES) and t.reason)
    roots = (i for i, t in enumerate(traces) if t.name in squads or (of_waves and _is_a_wave(t)))
    tasks = (trace for index in roots for trace in _task_of(traces[index:]))
    return list(dict.fromkeys([*tasks, *gates, *found]))[:MOST_REASONS]


def _is_a_wave(trace: NodeTrace) -> bool:
    return bool(re.fullmatch(r"Wave \d+|Strike at [\d:]+", trace.name))


def _task_of(traces: Sequence[NodeTrace]) -> list[NodeTrace]:
    """The root of a squad's tree, and the last of its leaves that is running."""
    root, *rest = traces
    below = [*takewhile(lambda trace: trace.depth > root.depth, rest)]
    leaves = (t for t, after in pairwise([*below, root]) if after.depth <= t.depth)
    running = [leaf for leaf in leaves if leaf.status == "running" and leaf.reason]
    return [root, *running[-1:]] if running and root.reason else running[-1:]


def _stopped_at(index: int, traces: Sequence[NodeTrace]) -> int:
    """The node itself, or else the `when` or the like that kept it from running."""
    own = index
    for above in reversed(range(index)):
        if traces[index].status == "skipped" and traces[above].depth < traces[index].depth:
            index = above
    return index if traces[index].kind == "decorator" else own


def _speaking(traces: Sequence[NodeTrace]) -> Iterator[NodeTrace]:
    """The first node if it gives a reason, and otherwise the topmost below it that do."""
    first, *rest = traces
    depth = None
    for trace in (first, *takewhile(lambda below: below.depth > first.depth, rest)):
        if depth is None or trace.depth <= depth:
            speaks = trace.reason and trace.kind != "each"
            depth = trace.depth if speaks else None
            if speaks and trace.reason != "done":
                yield trace
