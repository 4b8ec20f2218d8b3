"""What a faction starts with, and how fast it gathers: the facts that no catalogue holds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

from attrs import field, frozen

from rtsai.core.geometry import nearest, within
from rtsai.lab.match.playing import Match
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.rules import Rules

TRIAL_SECONDS = 90
"""How long a gatherer is timed for."""
HOME_NEARS = 1.5
"""Nodes within this many of the game's `near` are at home."""
USUAL_UNITS = 4
TRIAL_BATCH = 3
BATCH_GAIN = 0.9
"""A batch is worth ordering if it takes at most this share of the time of its units one by one."""


@frozen(kw_only=True)
class Start:
    """Whatever is not known is left out."""

    owned: Mapping[str, int]
    stock: Mapping[str, float] | None = None
    rates: Mapping[str, float] = field(factory=dict)
    """What one gatherer brings home in a second."""
    home: Mapping[str, float] = field(factory=dict)
    """What the nodes at home hold."""
    absent: frozenset[str] = frozenset()
    """The items that have no node anywhere."""
    supply_cap: int | None = None
    batches: bool = False
    """Whether units that are ordered together are trained faster."""

    @classmethod
    def assumed(cls, catalogue: Catalogue, race: str | None = None) -> Self:
        """For a game that cannot be started: its first gatherer, and where that is trained."""
        rules = Rules(catalogue)
        gatherers = [id for id in rules.workers if rules.types[id].gathers] or rules.workers
        bases = [maker for id in gatherers[:1] for maker in rules.makers[id][:1]]
        unbuilt = [id for id in catalogue.ids("building") if not rules.makers[id]]
        usual = (*(bases or unbuilt), *gatherers[:1])
        starts = next((each.starts for each in catalogue.races if each.id == race), usual)
        return cls(owned={id: USUAL_UNITS if id in rules.workers else 1 for id in starts})


def observe(match: Match) -> Start:
    """Look at the first seat of a match that nobody plays, and time its workers."""
    game: Any = match.game
    match.step()
    while not game.started():
        match.step()
    rules, (own, enemy, *_) = Rules(game.catalogue()), game.factions()
    nodes = list(game.nodes(own.id))
    home = within(nodes, HOME_NEARS * rules.near, own.start)
    fog = hasattr(game, "in_sight") and not game.in_sight(own.id, [enemy.start])[0]
    # Under fog an item may lie out of sight, and is taken to unless it can be farmed.
    hidden = set(rules.items) - {kind.yields for kind in rules.types.values()} if fog else set()
    return Start(
        owned=Counter(entity.type for entity in game.entities(own.id)),
        stock=dict(game.stock(own.id)),
        home={item: sum(n.amount for n in home if n.item == item) for item in rules.items},
        absent=frozenset(rules.items) - {node.item for node in nodes} - hidden,
        supply_cap=game.supply(own.id).cap
        if any(k.provides for k in rules.types.values())
        else None,
        batches=_batches_are_faster(match, rules),
        rates=_rates(match, rules),
    )


def _batches_are_faster(match: Match, rules: Rules) -> bool:
    game, faction = match.game, match.game.factions()[0].id

    def count(type: str) -> int:
        return sum(entity.type == type for entity in game.entities(faction))

    for building in game.entities(faction):
        for id in rules.types[building.type].makes:
            if id in rules.workers and building.type in rules.buildings:
                before = count(id)
                game.train(faction, building.id, id, TRIAL_BATCH)
                due = game.clock() + BATCH_GAIN * TRIAL_BATCH * rules.types[id].seconds
                while game.clock() < due and not match.finished:
                    match.step()
                return count(id) >= before + TRIAL_BATCH
    return False


def _rates(match: Match, rules: Rules) -> dict[str, float]:
    """One worker is sent to each item. With too few workers, the items take turns."""
    rates: dict[str, float] = {}
    waiting = list(rules.items)
    while sent := _send_gatherers(match, rules, waiting):
        waiting = [item for item in waiting if item not in sent]
        rates |= _timed(match, sent)
    return rates


def _send_gatherers(match: Match, rules: Rules, items: Sequence[str]) -> list[str]:
    game, own = match.game, match.game.factions()[0]
    free = sorted(game.entities(own.id), key=lambda entity: entity.type not in rules.workers)
    sent = []
    for item in items:
        unit = next((unit for unit in free if item in rules.types[unit.type].gathers), None)
        if unit and (node := nearest([n for n in game.nodes(own.id) if n.item == item], own.start)):
            game.gather(own.id, [unit.id], node.id)
            free.remove(unit)
            sent.append(item)
    return sent


def _timed(match: Match, items: Sequence[str]) -> dict[str, float]:
    """The rates from the first delivery to the last, which leaves out the first walk."""
    game, faction = match.game, match.game.factions()[0].id
    began, stock = game.clock(), game.stock(faction)
    changes = {item: [(began, stock.get(item, 0))] for item in items}
    while game.clock() < began + TRIAL_SECONDS and not match.finished:
        match.step()
        stock = game.stock(faction)
        for item, seen in changes.items():
            if stock.get(item, 0) > seen[-1][1]:
                seen.append((game.clock(), stock[item]))
    spans = {item: seen[len(seen) > 2 :] for item, seen in changes.items() if len(seen) > 1}
    return {
        item: (last - first) / (end - start)
        for item, seen in spans.items()
        for (start, first), (end, last) in [(seen[0], seen[-1])]
        if end > start
    }
