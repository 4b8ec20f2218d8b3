"""Telling a plan that asks for things, none of which its game lets it make."""

from collections.abc import Iterator

from rtsai.core.located import Faults
from rtsai.skirmish.army.recruiting import Recruit, types_for
from rtsai.skirmish.economy.build_order import BuildOrder
from rtsai.skirmish.economy.units import ArmyWeights, TrainWorkers
from rtsai.skirmish.economy.wants import Have
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.nodes import Blueprint


def makes_nothing(tree: Blueprint, rules: Rules) -> Faults:
    have, causes = rules.starting(), dict[str, str]()
    for node in tree.walk():
        for name, types in _wanted(node, rules):
            ways = [way for id in types if (way := rules.missing(id, have)) is not None]
            if [] in ways or (ways and node.settings.prerequisites is not False):
                return
            causes[name] = f"{name} needs {ways[0][-1]}" if ways else f"nothing makes {name}"
    if causes:
        yield ("id",), f"this plan can build and train nothing: {', '.join(causes.values())}"


def _wanted(node: Blueprint, rules: Rules) -> Iterator[tuple[str, list[str]]]:
    settings, names = node.settings, list[str]()
    if node.kind is TrainWorkers and settings.count:
        yield "a worker", list(rules.workers)
    elif node.kind is Recruit:
        yield from ((name, types_for(name, rules)) for name in settings.units)
    elif node.kind is Have:
        names = [name for name, count in settings.want.items() if count]
    elif node.kind is BuildOrder:
        names = [step.type for step in settings.steps]
    elif node.kind is ArmyWeights:
        names = [troop.unit for troop in settings.army if troop.weight]
    yield from ((name, rules.named(name)) for name in names)
