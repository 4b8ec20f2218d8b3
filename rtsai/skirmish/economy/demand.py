"""How the gatherers would best be shared among the items, for the wants that are open."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf

from rtsai.skirmish.economy.prices import Prices, seconds_for
from rtsai.skirmish.economy.wants import Books, Want
from rtsai.skirmish.host.rules import UNITS, Rules
from rtsai.skirmish.view.sight import View

WINDOW_SECONDS = 40
"""It plans this much of the gatherers' time."""
AVERAGE_SECONDS = 6


def note_demand(
    books: Books,
    wants: Sequence[Want],
    rules: Rules,
    view: View,
    stock: Mapping[str, float],
    seconds: float,
) -> None:
    """Buildings are paid for first. The rest goes where it lets the most units be trained."""
    if len(books.takings) < 1 or len(rules.items) < 2:
        books.demand = dict.fromkeys(rules.items, 1.0)
        return
    rates = Prices.measured(rules, books.takings).rates
    lack, flow = {i: -stock.get(i, 0) / rates[i] for i in rates}, dict.fromkeys(rates, 0.0)
    placed = {project.type for project in books.projects if project.placement}
    for want in wants:
        is_unit = want.kind.role in UNITS
        bought = _trained(want, rules, view) if is_unit else [(want.kind.id, 1.0)]
        for id, count in (each for each in bought if each[0] not in placed or is_unit):
            for item, cost in rules.types[id].cost.items():
                (flow if is_unit else lack)[item] += cost and cost * count / rates[item]
    work = WINDOW_SECONDS * max(sum(each.staff for each in books.takings.values()), 1)
    needs, weight = _filled(lack, flow, work), min(seconds / AVERAGE_SECONDS, 1)
    total = sum(needs.values()) or inf
    for item, need in needs.items():
        before = books.demand.get(item, 0)
        books.demand[item] = round(before + (need / total - before) * weight, 6)


def _trained(want: Want, rules: Rules, view: View) -> Iterator[tuple[str, float]]:
    """What its makers could train in the window, and the houses for that."""
    mix = want.options
    makers = sum(view.done[maker] for maker in {m for id in mix for m in rules.makers[id]})
    count = min(want.count, max(makers, 1) * WINDOW_SECONDS / seconds_for(want.kind))
    # The types that are under their shares are trained first.
    due = (count + sum(o.have for o in mix.values())) / (sum(o.weight for o in mix.values()) or 1)
    weights = {id: max(option.weight * due - option.have, 0) for id, option in mix.items()}
    each = count / (sum(weights.values()) or 1) / (4 if want.patience else 1)
    for id, weight in weights.items():
        yield id, each * weight
        for house in rules.houses(None)[:1]:
            yield house.id, each * weight * rules.types[id].supply / house.provides


def _filled(lack: Mapping[str, float], flow: Mapping[str, float], work: float) -> dict[str, float]:
    """Each item's part of the work, if as much of the `flow` is bought as that allows."""
    short: Iterable[str] = [item for item in lack if flow[item] or lack[item] > 0]
    times = 0.0
    for _ in lack:
        spare = work - sum(lack[item] for item in short)
        times = max(spare / (sum(flow[item] for item in short) or inf), 0)
        short = [item for item in short if lack[item] + times * flow[item] > 0]
    return {item: max(lack[item] + min(times, 1) * flow[item], flow[item] / 20) for item in lack}
