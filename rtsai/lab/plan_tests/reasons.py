"""Picking, from a faction's whole tree, the nodes that an expectation concerns."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from rtsai.core.conditions import comparisons
from rtsai.core.tree import NodeTrace
from rtsai.lab.plan_tests.fields import Expectation
from rtsai.skirmish.host.rules import Rules

MOST_REASONS = 8

_NODES = {
    "worker": ("TrainWorker",),
    "soldier": ("TrainForSquads", "ArmyWeights", "SupplyGuard"),
    "building": ("BuildOrderStep", "SupplyGuard"),
    "research": ("BuildOrderStep",),
    "build": ("BuildOrderStep", "SupplyGuard"),
    "skip": ("BuildOrderStep",),
    "wave": ("WaveGate", "ArmyWeights"),
    "lapse": ("WaveGate",),
    "attacking": ("WaveGate", "StrikeGate", "Waves"),
    "strike": ("StrikeGate", "ArmyWeights"),
    "retreat": ("Waves",),
    "defend": ("DefendReaction",),
    "alarm": ("DefendReaction",),
    "variant": ("ChooseOpening", "Variants"),
    "trigger": ("Trigger",),
    "squad": ("Squads", "TrainForSquads"),
    "stock": ("Gather",),
    "supply": ("SupplyGuard",),
}
"""How the names of the nodes begin that decide each role, event and family of variables."""
_OTHERWISE = ("BuildOrderStep", "ArmyWeights", "WaveGate")


def reasons(expected: Expectation, traces: Sequence[NodeTrace], rules: Rules) -> list[NodeTrace]:
    """The nodes, of those that ran, whose reasons bear on it. Any that it names come first."""
    names = [expected.squad, expected.payload.get("name")]
    topics = [expected.event_name, expected.units or "", "soldier" * bool(expected.squad)]
    for condition in comparisons(expected.that):
        family, *members = condition.var.split(".")
        names += members[:1] if family == "since" else ()
        topics += [family, *members, *(member.removesuffix("s") for member in members)]
    topics += [rules.types[id].role for id in rules.all_named(topics)]
    starts = tuple(start for topic in topics for start in _NODES.get(topic, ()))
    named = [i for i, t in enumerate(traces) if any(n and str(n) in t.name for n in names)]
    by_kind = [
        i
        for start in starts or _OTHERWISE
        for i, t in enumerate(traces)
        if t.name.startswith(start)
    ]
    found = (trace for index in (*named, *by_kind) for trace in _speaking(traces[index:]))
    return list(dict.fromkeys(found))[:MOST_REASONS]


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
