"""Findings about a plan's fights: bad odds and the wrong units."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from rtsai.core.scalars import clock
from rtsai.lab.report.evidence import Evidence, Finding, Remedy, Span
from rtsai.lab.report.fights import Side, listed, price_of
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.view.fights import outcome, outcome_in_the_open

BAD_ODDS = 0.8
LEAST_LOSSES = 3
"""A fight in which fewer units were lost is too small to learn from."""
POOR_MIX = 0.95
"""The odds, against the enemy's mix at the same price, below which a mix is poor."""
BETTER_TYPE = 1.25
"""A type is advised only if its odds are this many times as high, and a win."""


def bad_odds(case: Evidence) -> Iterator[Finding]:
    """The first fight that was lost as predicted, with the later ones that have the same cure."""
    lost = [(side, odds) for side in _defeats(case) if (odds := _odds(case, side)) < BAD_ODDS]
    if not lost:
        yield from _even_odds(case)
        return
    remedies = [_remedy(case, *each) for each in lost]
    (first, odds), (advice, path) = lost[0], remedies[0]
    alike = [side for (side, _), (_, own) in zip(lost, remedies, strict=True) if own == path]
    ours, theirs = map(listed, _armies(case, first, first.fight.opening))
    title = "Lost a fight that it was predicted to lose"
    if alike[1:]:
        title = f"Lost {len(alike)} fights that it was predicted to lose"
    story = f"At {clock(first.fight.first.at)}, {ours} met {theirs}: odds of {odds:.1f} to 1."
    yield case.finding(title, f"{story} {advice}", path, map(_span, alike), combat=True)


def _even_odds(case: Evidence) -> Iterator[Finding]:
    if (lost := _defeats(case))[1:] and not (case.plan.tactics or case.node("Tactics")):
        title = f"Lost {len(lost)} fights that began at fair odds"
        cure, field = (
            ("Add `Tactics` to FIELD", "tree")
            if case.plan.tree
            else ("Set FIELD to true", "tactics")
        )
        advice = f"{cure}, so that its units choose their targets and spare themselves."
        yield case.finding(title, advice, (field,), map(_span, lost), combat=True)


def _defeats(case: Evidence) -> list[Side]:
    """The fights that cost more than they won, unless the other fights made up for them."""
    if sum(side.gain(case.rules) for side in case.fights) >= 0:
        return []
    lost = (side for side in case.fights if side.gain(case.rules) < 0)
    return [side for side in lost if len(_fallen(case, side)) >= LEAST_LOSSES]


def _fallen(case: Evidence, side: Side) -> list[Entity]:
    """The faction's own fighting units that died."""
    units = (e for e in side.lost if e.faction == side.faction and _fights(case, e))
    return [unit for unit in units if unit.type not in case.rules.buildings]


def _fights(case: Evidence, entity: Entity) -> bool:
    kind = case.rules.types[entity.type]
    armed = kind.dps > 0 and entity.progress >= 1
    return armed and (kind.role != "worker" or entity.order in ("attack", "attackMove"))


def _armies(
    case: Evidence, side: Side, there: Iterable[Entity]
) -> tuple[list[Entity], list[Entity]]:
    fighters = [entity for entity in there if _fights(case, entity)]
    return side.ours(fighters), side.theirs(fighters)


def _odds(case: Evidence, side: Side) -> float:
    """As the fight began. If one side had nobody there yet, nothing was predicted."""
    ours, theirs = _armies(case, side, side.fight.opening)
    return outcome(case.rules, ours, theirs).odds if ours and theirs else 1


def _remedy(case: Evidence, side: Side, odds: float) -> Remedy:
    plan, at = case.plan, side.fight.first.at
    ours, _ = _armies(case, side, side.fight.opening)
    squad = case.history.squad_with([unit.id for unit in ours], at)
    if squad and (planned := case.planned(squad)):
        return "Give the squad more in FIELD, or a `when` on `odds`.", (*planned[1], "units")
    if squad and squad["kind"] == "plan":  # A subtree or the game has formed it.
        return f"Give {squad['name']} more units, or a `when` on `odds`.", ("id",)
    if not squad or squad["kind"] != "wave" or squad["phase"] == "gathering":
        return _remedy_at_home(case, at, len(ours))
    if plan.tree:
        return case.in_tree(
            "Have its gate wait, with `when: odds >= 1.2`.", "WaveGate", "StrikeGate"
        )
    if (plan.retreat or 0) <= odds:
        return f"Set FIELD to {BAD_ODDS:g}, so that a wave falls back from that.", ("retreat",)
    sent = [e for e in case.history.events if e["event"] in ("rts.ai.wave", "rts.ai.strike")]
    named = [e for e in sent if squad["name"] in (f"Wave {e['wave']}", _strike(e["at"]))]
    cause = next((event["fields"][0] for event in named if event["fields"]), ("waves",))
    return "It could not get away. Have FIELD wait, with `when: odds >= 1.2`.", cause


def _strike(at: float) -> str:
    return f"Strike at {clock(at)}"


def _remedy_at_home(case: Evidence, at: float, fighters: int) -> Remedy:
    plan = case.plan
    soldiers = max((e.soldiers for e in case.history.economies if abs(e.at - at) <= 1), default=0)
    elsewhere = "Most of its soldiers were elsewhere."
    if soldiers < 2 * fighters:
        if plan.tree:
            return case.in_tree("Its army was too small. Want more soldiers, or sooner, in FIELD.")
        if plan.army_cap is not None and soldiers >= plan.army_cap:
            return f"Its army was too small. Raise FIELD from {plan.army_cap}.", ("armyCap",)
        if not plan.soldiers_first:
            return "Its army was too small. Set FIELD to `odds.home < 0.8`.", ("soldiersFirst",)
        return "Its army was too small. Put what trains soldiers earlier in FIELD.", ("build",)
    if plan.tree:
        return defence_in_tree(case, elsewhere)
    if not plan.defend:
        return f"{elsewhere} Set FIELD to true.", ("defend",)
    if not (plan.guard and plan.guard.recall):
        return f"{elsewhere} Give FIELD `recall: true`.", ("guard",)
    return f"{elsewhere} Raise FIELD, so that they are called sooner.", ("guard", "radius")


def defence_in_tree(case: Evidence, story: str) -> Remedy:
    if case.node("DefendReaction"):
        cure = (
            "See to `watch`, `radius` and `recall` in `DefendReaction`, so that help comes sooner."
        )
    else:
        cure = "Give FIELD a squad that defends the base, as `DefendReaction` forms one."
    return case.in_tree(f"{story} {cure}", "DefendReaction")


def wrong_units(case: Evidence) -> Iterator[Finding]:
    """Its mix would lose to the enemy's even at the same price, and another type would win."""
    rules, lost = case.rules, _defeats(case)
    ours, theirs = Counter[str](), Counter[str]()
    for side in lost:
        armies = _armies(case, side, side.fight.present.values())
        for mix, army in zip((ours, theirs), armies, strict=True):
            mix.update(unit.type for unit in army if unit.type in rules.fighters)
    if not (price_of(ours, rules) and price_of(theirs, rules)):
        return
    price = price_of(theirs, rules) / len(lost)

    def bought(mix: Mapping[str, int]) -> dict[str, float]:
        return {id: count * price / price_of(mix, rules) for id, count in mix.items()}

    def odds_of(mix: Mapping[str, int]) -> float:
        return outcome_in_the_open(rules, bought(mix), bought(theirs)).odds

    others = ((odds_of({id: 1}), id) for id in _trainable(case, ours))
    odds, (best_odds, best) = odds_of(ours), max(others, default=(0, ""))
    if odds >= POOR_MIX or best_odds < max(1, BETTER_TYPE * odds):
        return
    [(own, _)], [(enemy, _)] = ours.most_common(1), theirs.most_common(1)
    title = f"The wrong units: mostly {own} against mostly {enemy}"
    advice = f"For the same price, its mix has odds of {odds:.1f}, and {best} has {best_odds:.1f}."
    if case.plan.tree:
        remedy = case.in_tree(f"{advice} Want more {best}.", "ArmyWeights")
        yield case.finding(title, *remedy, map(_span, lost), combat=True)
        return
    makers, steps = rules.makers[best], {step.type for step in case.plan.build}
    if not any(maker in now.buildings for maker in makers for now in case.history.economies):
        advice += f" Put a {makers[0]} {'earlier ' * (makers[0] in steps)}in `build`."
    if any(troop.unit == best and troop.weight for troop in case.plan.army):
        advice += f" Raise the weight of {best} in FIELD."
    else:
        advice += f" Add {best} to FIELD."
    yield case.finding(title, advice, ("army",), map(_span, lost), combat=True)


def _trainable(case: Evidence, had: Iterable[str]) -> list[str]:
    """A ship is no answer to a fight on land."""
    rules, ways = case.rules, {"ground", "air", *(case.rules.types[id].moves for id in had)}
    own = (id for id in rules.fighters if id in rules.of_race(case.history.race))
    priced = (id for id in own if rules.makers[id] and price_of({id: 1}, rules))
    return [id for id in priced if rules.types[id].moves in ways]


def _span(side: Side) -> Span:
    return side.fight.first.at, side.fight.last.at
