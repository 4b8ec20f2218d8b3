"""For each unit and technology: how it was used, what it is worth, and what a ban on it costs."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import exp, log
from statistics import median
from typing import Any

from rtsai.lab.balance.duels import Duel
from rtsai.lab.balance.matches import Series
from rtsai.lab.balance.prices import PriceList
from rtsai.lab.tournament.census import Record
from rtsai.skirmish.host.rules import Rules

USUAL_SPREAD = 2.0
"""A usual soldier's price for each second of its making is within this factor of a worker's..."""
OUTLIER = 1.7
"""...and its worth within this factor of the other usual ones'."""

Row = dict[str, Any]


def unit_rows(series: Series, prices: PriceList, duels: Sequence[Duel]) -> list[Row]:
    rules, sides = series.rules, series.records
    rivals = _rivals(rules, duels)
    usual = _usual(rules, prices, rivals)
    predicted = {frozenset((duel.unit, duel.against)) for duel in duels if not duel.played}
    obstacles = _obstacles(rules, [record for _, record in sides])
    rows = []
    for id in rules.catalogue.ids("worker", "soldier", "research"):
        own = [r for race, r in sides if id in rules.of_race(race) or id in r.made]
        if not own and id not in obstacles:
            continue  # Its race has not played.
        measures = _measures(id, rivals, usual)
        unplayed = sum(frozenset((id, rival)) in predicted for rival in measures)
        rows.append(
            {"id": id, "role": rules.types[id].role, "price": float(f"{prices.of(id):.3g}")}
            | _use(id, own, rules, prices)
            | {
                "worth": round(_middle(measures.values()), 2) if measures else None,
                "rivals": {rival: round(worth, 2) for rival, worth in measures.items()},
                "predicted": 2 * unplayed > len(measures),
                "banned": series.ban(id),
                "obstacle": obstacles.get(id),
            }
        )
    return rows


def _use(id: str, records: Sequence[Record], rules: Rules, prices: PriceList) -> Row:
    """By the sides whose race has it."""
    makers = [record for record in records if id in record.made]
    made = sum(record.made[id] for record in makers)
    army = sum(r.made.get(each, 0) * prices.of(each) for r in records for each in rules.soldiers)
    destroyed = sum(prices.of_all(record.destroyed.get(id, {})) for record in records)
    lost = prices.of(id) * sum(record.lost.get(id, 0) for record in records)
    return {
        "sides": len(records),
        "madeBy": len(makers),
        "made": round(made),
        "first": median(record.first[id] for record in makers) if makers else None,
        "share": round(made * prices.of(id) / army, 3) if army and id in rules.soldiers else None,
        "destroyed": round(destroyed, 1),
        "lost": round(lost, 1),
        "trade": round(destroyed / lost, 2) if lost else None,
    }


def _rivals(rules: Rules, duels: Sequence[Duel]) -> dict[str, dict[str, float]]:
    """Each type's worth against each other. A flier is not judged by those that cannot hit it."""
    fair: dict[str, dict[str, float]] = defaultdict(dict)
    every: dict[str, dict[str, float]] = defaultdict(dict)
    for duel in (*duels, *map(Duel.reversed, duels)):
        every[duel.unit][duel.against] = duel.worth
        if rules.damage(duel.unit, duel.against) and rules.damage(duel.against, duel.unit):
            fair[duel.unit][duel.against] = duel.worth
    return every | fair


def _usual(rules: Rules, prices: PriceList, rivals: dict[str, dict[str, float]]) -> list[str]:
    """The soldiers that the others are measured by, so that one bad price does not accuse them all.

    Duels cannot tell one cheap type from several dear ones. The time that they take to make can.
    """
    rates = {id: prices.of(id) / k.seconds for id, k in rules.types.items() if k.seconds}
    norm = median([rates[id] for id in rules.workers if id in rates] or [0])
    usual = [id for id in rivals if norm / USUAL_SPREAD < rates.get(id, 0) < norm * USUAL_SPREAD]
    usual = usual or list(rivals)
    while len(usual) > 2:
        away = {id: abs(log(_middle(_measures(id, rivals, usual).values()))) for id in usual}
        if away[furthest := max(usual, key=away.__getitem__)] < log(OUTLIER):
            break
        usual.remove(furthest)
    return usual


def _measures(
    id: str, rivals: dict[str, dict[str, float]], usual: Collection[str]
) -> dict[str, float]:
    """Its worth against each usual soldier. The only usual one is measured by itself."""
    met = rivals.get(id, {})
    return {other: n for other, n in met.items() if other in usual} or (
        {id: 1.0} if id in usual else met
    )


def _middle(worths: Collection[float]) -> float:
    return exp(median(map(log, worths)))


def _obstacles(rules: Rules, records: Sequence[Record]) -> dict[str, str]:
    """Why nobody can buy a type that has a price."""
    catalogue, kinds = rules.catalogue, rules.catalogue.types
    had = {id for record in records for id in (*record.began, *record.made)}
    had |= {id for race in catalogue.races for id in race.starts}
    routes = {
        kind.id for kind in kinds if kind.limit != 0 and rules.missing(kind.id, had) is not None
    }
    earned = {item for kind in kinds for item in (*kind.gathers, *kind.income)}
    earned |= {item for record in records for item, n in record.earned.items() if n}
    earned |= set(catalogue.points.income if catalogue.points else ())
    summoned = {ability.summons for kind in kinds for ability in kind.abilities}
    found = {}
    for kind in kinds:
        if kind.id in had or kind.id in summoned or not any(kind.cost.values()):
            continue
        if lacking := [item for item, n in kind.cost.items() if n and item not in earned]:
            found[kind.id] = f"nothing earns the {lacking[0]} that it costs"
        elif not rules.makers[kind.id]:
            found[kind.id] = "nothing makes it"
        elif kind.limit == 0:
            found[kind.id] = "its limit is 0"
        elif kind.id not in routes:
            needs = (*kind.requires, *rules.makers[kind.id])
            need = next((id for id in needs if id not in routes and id not in had), kind.id)
            found[kind.id] = f"it needs {need}, which nobody can come to have"
    return found
