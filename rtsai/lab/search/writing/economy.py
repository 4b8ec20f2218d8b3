"""The paragraphs of a plan that gather, build and train."""

from collections import Counter
from collections.abc import Iterator
from math import ceil, sqrt
from typing import Any

from rtsai.lab.search.survey.survey import WORTH_ITS_PRICE
from rtsai.lab.search.writing.outfit import Outfit
from rtsai.lab.search.writing.sheet import Entry, Line, listing, rounded, when

WORKERS_A_BUILDER = 8
PILE_PRICES = 3
"""An item is piling up once it would buy this many things of its usual price."""
HAUL_NEARS = 1.2
"""Beyond this many of the game's `near`, a haul is worth a new base. A cheap site needs half."""
SLOW_BUILDING_SECONDS = 40
"""Each time that a building takes this long, it gets another builder."""
BATCH = 5


def gathering(outfit: Outfit, why: str) -> Iterator[Line]:
    """`why` is the reason for the number of workers."""
    survey, types = outfit.survey, outfit.survey.types
    yield Line("workers", outfit.workers, why)
    if len(survey.rules.workers) > 1 and outfit.crew:
        builders = [id for id, share in outfit.crew.items() if not share]
        each = ceil(outfit.workers / WORKERS_A_BUILDER / max(len(builders), 1))
        rest = max(outfit.workers - each * len(builders), 1)
        mix = {id: max(round(rest * n), 1) if n else each for id, n in outfit.crew.items()}
        reason = f"it needs {listing(builders)} to build" if builders else "by what each can gather"
        yield Line("workerMix", mix, reason)
    if len(survey.rules.items) > 1 and outfit.shares:
        percent = {item: max(round(100 * share), 1) for item, share in outfit.shares.items()}
        percent[next(iter(percent))] += 100 - sum(percent.values())
        shares = {item: f"{n}%" for item, n in percent.items()}
        yield Line("gather", shares, "in proportion to the work that pays for this plan")
    if len(outfit.shares) > 1:
        pile = PILE_PRICES * max(survey.prices.usual[item] for item in outfit.shares)
        yield Line("rebalance", max(rounded(pile), 1), "workers leave an item that piles up")
    working = [types[id] for id in outfit.army if id in survey.rules.soldiers]
    if items := [item for item in outfit.shares if any(item in k.gathers for k in working)]:
        wild = [item for item in items if not (outfit.farm and types[outfit.farm].yields == item)]
        yield Line("soldiersGather", wild or items, "soldiers work until they are needed")
    if outfit.farm:
        farms = {"type": outfit.farm, "within": rounded(0.8 * survey.rules.near)}
        yield Line("farms", farms, f"for when the wild {types[outfit.farm].yields} runs out")
    yield from _supply(outfit)
    if outfit.workers >= 2 * WORKERS_A_BUILDER:
        crews = {
            id: min(1 + int(types[id].seconds / SLOW_BUILDING_SECONDS), 4)
            for id in outfit.needs
            if id in survey.rules.buildings and types[id].seconds > SLOW_BUILDING_SECONDS
        }
        if crews:
            yield Line("builders", crews, "one worker would take too long over these")


def _supply(outfit: Outfit) -> Iterator[Line]:
    survey, house = outfit.survey, outfit.house
    if house is None:
        yield Line("supplyMargin", 0, "it can build nothing that adds supply")
        return
    seconds, types = survey.prices.seconds, survey.types
    used = max(types[id].supply / seconds([id]) for id in outfit.army) * len(outfit.producers)
    least = max(types[id].supply for id in (*outfit.army, *outfit.crew))
    margin = min(0.6 * used * seconds([house]), 1.2 * types[house].provides)
    reason = f"about what it uses while one {house} goes up"
    yield Line("supplyMargin", max(round(margin), least + 1), reason)
    if len(survey.rules.houses(None)) > 1:
        yield Line("house", house, "the cheapest supply")


def expanding(outfit: Outfit) -> Iterator[Line]:
    """Drop sites: the cheapest for each item that is not farmed."""
    survey, types = outfit.survey, outfit.survey.types
    have = {*outfit.needs, *survey.start.owned}
    sites = [
        kind.id
        for kind in sorted(types.values(), key=lambda kind: survey.prices.of(kind.id))
        if kind.id in survey.tech.routes
        and have.issuperset(survey.tech.routes[kind.id])
        and outfit.shares.keys() >= {item for item, cost in kind.cost.items() if cost}
        and not kind.limit
    ]
    wild = [i for i in outfit.shares if not (outfit.farm and types[outfit.farm].yields == i)]
    best = (next((id for id in sites if item in types[id].accepts), None) for item in wild)
    if not (chosen := list(dict.fromkeys(filter(None, best)))):
        return
    is_base = survey.base in chosen
    settings = {
        "types": chosen if chosen[1:] else chosen[0],
        "beyond": max(rounded(HAUL_NEARS * survey.rules.near / (1 if is_base else 2)), 1),
        "gatherers": 4 if is_base else 3,
    }
    if not is_base:
        settings["worth"] = rounded(10 * sum(types[chosen[0]].cost.values()))
    reason = "a new base when the nodes at home run dry" if is_base else "shortens long hauls"
    yield Line("dropSites", settings, reason)


def building(outfit: Outfit, *, paced: bool, forward: float = 0) -> Iterator[Line]:
    """If it is `paced`, what the first soldier does not need waits for the economy to grow.

    `forward` is where its towers go.
    """
    survey, types = outfit.survey, outfit.survey.types
    counts = Counter([*outfit.extras, *(() if paced else outfit.producers)])
    built = [
        id
        for id in outfit.needs
        if types[id].role in ("building", "research")
        and (id not in (outfit.house, outfit.farm) or _is_prerequisite(outfit, id))
        and (id not in survey.start.owned or counts[id] > survey.start.owned[id])
    ]
    later = [id for id in built if id not in outfit.urgent]
    steps = []
    for id in sorted(built, key=later.__contains__):
        step: dict[str, Any] = {"type": id}
        if types[id].role == "building":
            step["keep"] = counts[id] or 1
        if forward and id == survey.tower:
            step["forward"] = f"{forward:.0%}"
        if paced and id in later:
            first, share = survey.first_workers, (later.index(id) + 1) / (len(later) + 1)
            workers = min(round(first + (outfit.workers - first) * sqrt(share)), outfit.workers)
            step["when"] = when("own.workers", ">=", workers)
        steps.append(Entry(step if len(step) > 1 else id, _purpose(outfit, id)))
    yield Line("build", steps)
    unit = max(outfit.army, key=outfit.army.__getitem__)
    if paced and (work := survey.prices.by_item({unit: 1})):
        item = max(work, key=work.__getitem__)
        pile = types[survey.producer(unit)].cost.get(item, 0) + 1.5 * types[unit].cost[item]
        reason = "with this much unspent, it adds a building that trains"
        yield Line("surplus", rounded(pile / outfit.production), reason)


def _is_prerequisite(outfit: Outfit, id: str) -> bool:
    types = outfit.survey.types
    return id in outfit.producers or any(id in types[other].requires for other in outfit.needs)


def _purpose(outfit: Outfit, id: str) -> str:
    kind, purpose = outfit.survey.types[id], outfit.needs.get(id, id)
    if trained := [unit for unit in outfit.army if unit in kind.makes]:
        return f"trains {listing(trained)}"
    if purpose != id:
        return f"needed for {purpose}"
    return "shoots" if kind.dps else "worth trying with stock to spare"


def training(outfit: Outfit, *more: Entry) -> Iterator[Line]:
    survey = outfit.survey
    troops = [
        Entry({"unit": id, "weight": weight}, _merit(outfit, id))
        for id, weight in outfit.army.items()
    ]
    best = survey.merit(survey.ranked[0])
    poor = [id for id in survey.ranked if survey.merit(id) < WORTH_ITS_PRICE * best]
    poor = [id for id in poor if id not in outfit.army]
    named = [*poor[:3], f"{len(poor) - 3} more"] if len(poor) > 4 else poor
    yield Line("army", [*troops, *more], f"not worth the price: {listing(named)}" * bool(poor))
    if survey.start.batches:
        yield Line("batch", BATCH, "units that are ordered together are trained faster")


def _merit(outfit: Outfit, id: str) -> str:
    survey = outfit.survey
    others = [other for other in outfit.army if other != id]
    victims = survey.worth.victims(id, survey.worth.enemies)[:2]
    unhit = [
        victim
        for victim in (*survey.rules.catalogue.ids("building"), *survey.worth.enemies)
        if others and not any(survey.rules.can_hit(other, victim) for other in others)
    ]
    reasons = {
        "the best for its price": id == survey.ranked[0],
        f"only it can hit {listing(unhit[:2])}": unhit and survey.rules.can_hit(id, unhit[0]),
        "gathers too": survey.types[id].gathers,
        f"beats {listing(victims)} at equal cost": victims,
        "ready early": id in survey.early,
    }
    return "; ".join([reason for reason, holds in reasons.items() if holds][:2])
