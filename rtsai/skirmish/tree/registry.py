"""Every node that a document can name: built in, a stock subtree, or the game's own.

The reader, the schema, `rtsai nodes` and the reference page all read this.
"""

import inspect
from collections.abc import Callable, Mapping
from functools import cache, partial
from types import ModuleType
from typing import Any

from attrs import frozen
from py_trees.behaviour import Behaviour

from rtsai.core.blackboard import ports_of
from rtsai.core.files import stock_trees
from rtsai.core.located import Located, locate
from rtsai.core.settings import fields_of
from rtsai.core.yamlfiles import document_files, read_yaml
from rtsai.skirmish.army import (
    alarms,
    allies,
    attack,
    defence,
    defenders,
    distractions,
    finishing,
    marching,
    reserve,
    scouting,
    tactics,
    targets,
    tasks,
    waves,
)
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.economy import (
    build_order,
    construction,
    gathering,
    needs,
    producer,
    units,
    wants,
)
from rtsai.skirmish.forecast import greed, investing, looking, mix, support, timing, upkeep
from rtsai.skirmish.mechanics import (
    abilities,
    cancelling,
    capacities,
    crossings,
    effects,
    garrisons,
    income,
    overseas,
    points,
    raids,
    research,
    splash,
    stealth,
    transport,
    walls,
)
from rtsai.skirmish.nodes import SQUAD, Blueprint, PlanNode, Subtree, Variable
from rtsai.skirmish.tree import handicap, signals, variants
from rtsai.skirmish.tree.game_nodes import GameNode
from rtsai.skirmish.tree.squads import GamesSquads

NodeTypes = Mapping[str, Callable[[str], Behaviour]]
"""A game's behaviours by the names that plans use. Each is built with its name alone."""


@frozen
class NodeType:
    name: str
    about: str
    group: str
    """The part of the game that it is for."""
    settings: Any
    memory: type | None
    variables: tuple[Variable, ...]
    uses: frozenset[str]
    """The keys of the blackboard that it reads or changes."""
    gives: frozenset[str]
    key: str
    make: Callable[[Blueprint], Behaviour] | None
    """None for a stock subtree."""

    @property
    def needs(self) -> frozenset[str]:
        """The keys that a node before it, or a squad round it, must give."""
        return self.uses & (GIVEN | {SQUAD.name, MUSTER.name})

    @property
    def keys(self) -> list[str]:
        """Those of its settings."""
        return [field.key for field in fields_of(self.settings)] if self.settings else []

    @property
    def body(self) -> Located:
        """A stock subtree's document."""
        return _stock_bodies()[self.name]


def _described(name: str, kind: Any, group: str, make: Any) -> NodeType:
    ports = ports_of(kind) if isinstance(kind, type) else []
    own = getattr(kind, "__doc__", None) or ""
    return NodeType(
        name,
        " ".join(inspect.cleandoc(own).partition("\n\n")[0].split()),
        group,
        getattr(kind, "Settings", None),
        getattr(kind, "Memory", None),
        getattr(kind, "offers", ()) if group != GAMES else (),
        frozenset(port.key for port in ports if not port.gives),
        frozenset(port.key for port in ports if port.gives),
        getattr(kind, "key", "") if group != GAMES else "",
        make,
    )


def _registered(group: str, *modules: ModuleType) -> dict[str, NodeType]:
    """Each public class of node in these modules, except the bases and the parts of others."""
    return {
        name: _described(name, kind, group, kind if issubclass(kind, PlanNode) else None)
        for module in modules
        for name, kind in vars(module).items()
        if isinstance(kind, type) and issubclass(kind, PlanNode | Subtree)
        if kind.__module__ == module.__name__ and not name.startswith("_")
        if not (inspect.isabstract(kind) or vars(kind).get("internal"))
    }


GAMES = "the game's own"
BUILT_IN: Mapping[str, NodeType] = {
    **_registered("signals", signals, variants, handicap),
    **_registered("economy", wants, units, build_order, needs, gathering, construction, producer),
    "GamesSquads": _described("GamesSquads", GamesSquads, "squads", GamesSquads),
    **_registered("squads", tasks, marching, scouting, reserve),
    **_registered("attack", attack, targets, waves, finishing),
    **_registered("defence", alarms, defence, defenders, allies),
    **_registered("tactics", tactics, distractions, splash),
    **_registered("forecast", looking, greed, mix, investing, support, upkeep, timing),
    **_registered("abilities", abilities, effects),
    **_registered("water", transport, overseas, crossings),
    **_registered("mechanics", capacities, income, raids, points, stealth),
    **_registered("mechanics", garrisons, walls, research, cancelling),
}
VERBS = {kind.key: kind for kind in BUILT_IN.values() if kind.key}
"""The nodes that a document names by a key of their own."""
GIVEN = frozenset[str]().union(*(kind.gives for kind in BUILT_IN.values()))
"""The keys that nodes put on the blackboard for those after them."""
OURS = "rtsai."
"""Before a name, it means the built-in node even if the game or the plan has taken that name."""


def games_own(nodes: NodeTypes) -> dict[str, NodeType]:
    return {
        name: _described(name, make, GAMES, partial(GameNode.built, make))
        for name, make in nodes.items()
    }


@cache
def _stock_bodies() -> dict[str, Located]:
    """They have no places, so that each of their nodes shows the line of the plan that uses it."""
    files = (read_yaml(file)[0].data() for file in document_files(stock_trees()))
    return {name: locate(body) for file in files for name, body in file["trees"].items()}
