"""What each type is worth in a fight with what the enemies have and can have."""

from collections.abc import Iterable, Mapping
from math import inf, sqrt

from rtsai.skirmish.forecast.reach import SHARED_AMONG
from rtsai.skirmish.forecast.sides import Side
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.view.fights import EVEN, Edge, outcome_in_the_open

TRIAL_UNITS = 6
"""Types are tried against an army of this many at least."""
MOST_TYPES, MOST_EXPECTED = 7, 4
"""How many of a side's soldiers are weighed, and how many an enemy is expected to train."""
MOST_ODDS = 4.0
DOUBT = 5
"""How much less likely a type is for each thing that its side must buy first."""
SHREWD = 3
"""An enemy is expected to train a type by this power of its strength for its price."""
UNDRILLED = 0.7
"""What is left of a prediction for workers, who fight in crowds that cannot all reach."""
REACH = 0.3
"""What a range as long as `near` adds to a prediction, for focused fire and choosing fights."""


def shortlist(
    side: Side, among: tuple[str, ...], enemy: Mapping[str, float] = {}, most: int = MOST_TYPES
) -> list[str]:
    """The armed types that look best for their price. What it can make soonest is not left out."""
    rules, types, ranked = side.rules, side.rules.types, []
    flak = any(types[id].moves == "air" for id in enemy)
    within = (
        2 ** int(min(0.7 * side.horizon, 1e6)).bit_length()
    )  # Rounded, so that the answer is kept.
    for id in side.reach.armed(among, within, flak):
        if (types[id].limit or inf) >= TRIAL_UNITS and (route := side.route(id)) is not None:
            price = side.price(types[id]) + sum(side.price(types[s]) for s in route) / SHARED_AMONG
            ranked.append((-_promise(rules, id, enemy) / price, len(route), id))
    soonest = sorted(ranked, key=lambda each: (each[1], each))[: most // 2]
    return list(dict.fromkeys(id for *_, id in [*soonest, *sorted(ranked)]))[:most]


def _promise(rules: Rules, id: str, enemy: Mapping[str, float]) -> float:
    """Its power, corrected for bonuses and armour."""
    types, foes = rules.types, [(foe, n) for foe, n in enemy.items() if rules.types[foe].dps]
    dealt = sum(n * rules.damage(id, foe) / types[id].dps for foe, n in foes)
    taken = sum(n * rules.damage(foe, id) / types[foe].dps for foe, n in foes)
    return rules.power[id] * sqrt((dealt + 0.1) / (taken + 0.1))


def expected(army: Mapping[str, float], sides: Iterable[Side]) -> dict[str, float]:
    """An army that has been seen, with half as much again of what these sides can train."""
    able: dict[str, float] = {}
    for side in sides:
        for id in side.trains:
            price = side.price(side.rules.types[id])
            liked = (side.strength_of(id) / price) ** SHREWD / DOUBT ** len(side.route(id) or ())
            able[id] = able.get(id, 0) + liked / price
    likely = dict(sorted(able.items(), key=lambda each: -each[1])[:MOST_EXPECTED])
    known = sum(army.values())
    more = max(known / 2, TRIAL_UNITS - known) / (sum(likely.values()) or 1)
    return {id: army.get(id, 0) + more * likely.get(id, 0) for id in {**army, **likely}}


def _led(rules: Rules, id: str) -> float:
    kind = rules.types[id]
    return UNDRILLED if kind.role == "worker" else 1 + REACH * min(kind.range / rules.near, 1)


def weigh(
    rules: Rules, id: str, enemy: Mapping[str, float], guess: float, edge: Edge = EVEN
) -> float:
    """The strength of one, from a trial of as many as would be a match if the guess were right."""
    if not (power := sum(n * rules.power.get(type, 0) for type, n in enemy.items())):
        return guess
    theirs = sum(n * rules.power.get(type, 0) * _led(rules, type) for type, n in enemy.items())
    led, plain = _led(rules, id) * power / theirs, rules.power[id]
    count = max(power * led / guess, 1)
    watched = {**enemy, **dict.fromkeys(sorted(rules.detectors)[: id in rules.hidden], 1)}
    edge = edge._replace(detected=bool(rules.detectors))  # Either side can get a detector.
    odds = outcome_in_the_open(rules, {id: count}, watched, edge=edge).odds
    each = power * led / count * odds * sqrt(odds)  # Near a match, odds change less than numbers.
    return round(min(max(each, plain / MOST_ODDS), plain * MOST_ODDS), 6)
