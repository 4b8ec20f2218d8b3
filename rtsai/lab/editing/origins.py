"""Which fields of the shorthand each of its nodes is made from."""

from rtsai.core.located import FieldPath
from rtsai.lab.editing.outline import Node
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.tree.document import STYLE

_ARMY = "army counter holdMix armyCap adapt saveUp"
_FIELDS = {
    "Trigger": "triggers",
    "ChooseOpening": "openings.*.when openings.*.until openings.*.weight",
    "TakeStance": "stances.#.when stances.#.layer",
    "RallyPoint": "rally",
    "Rally": "rally",
    "EnlistSpareWorkers": "workers army",
    "AllowCrossings": "transport",
    "WantTransports": "transport",
    "Settle": "transport dropSites",
    "Crossings": "transport",
    "Defence": "defend guard",
    "DefendReaction": "defend guard",
    "defend is off": "defend",
    "ReliefGate": "allies",
    "SupportGate": "allies",
    "SoldiersFirst": f"soldiersFirst {_ARMY}",
    "ArmyWeights": _ARMY,
    "Rebuild": "rebuild saveUp",
    "SupplyGuard": "supplyMargin house",
    "TrainWorkers": "workers workerMix armySupply adapt",
    "Gather": "gather rebalance perNode soldiersGather",
    "Evacuate": "guard",
    "Breach": "breach",
    "Farms": "farms",
    "DropSites": "dropSites",
    "Repair": "repair",
    "BuildOrder": "build saveUp",
    "Squads": " ".join(STYLE),
    "Surplus": "surplus",
    "Scouts": "scout",
    "SendScouts": "scout",
    "Wave": " ".join(STYLE),
    "Depart": "assemble targets",
    "No waves": "waves strikes",
    "WaveGate": "waves every growth wavesAfter waveCap",
    "StrikeGate": "strikes.# waveCap",
    "Finish": "waves strikes",
    "FinishGate": "wavesAfter",
    "Produce": "batch builders",
    "Cast": "abilities",
    "Tactics": "tactics reflex ordersAMinute",
}
"""By a node's name. `*` is each entry of a list, and `#` the one that this node is for."""


def fields_behind(node: Node, plan: Plan) -> list[FieldPath]:
    """For a node that shorthand stands for."""
    if node.entry:
        return [node.doc.at("squad").path]
    if node.doc.path:
        return [node.doc.path]
    found: list[FieldPath] = []
    twins = [each for each in (node.parent or node).children if _name(each) == _name(node)]
    for key, *steps in (word.split(".") for word in _FIELDS.get(_name(node), "").split()):
        if not steps:
            found.append((key,))
            continue
        indexes = range(len(getattr(plan, key))) if steps[0] == "*" else [twins.index(node)]
        has = key == "strikes" or max(indexes, default=0) < len(getattr(plan, key))
        found += [(key, index, *steps[1:]) for index in indexes if has]
    return found


def _name(node: Node) -> str:
    own = node.doc.at("name").value or node.doc.at("squad", "name").value
    return str(own or (node.kind.name if node.kind else ""))
