"""Whether the findings' advice works: `python tools/measure_advice.py [MATCHES [FIRST_SEED]]`.

Each match has its own seed, from which it draws a game, a map, fog, races and two shipped plans.
Most plans get a slip or two such as a designer makes, and some are written out as a tree. Each edit
that the plan is advised to make is laid over it alone, and the match is played again. The edit has
worked if no finding with the same key is left, and the plan has lived long enough to show one.
A win scores 1, and a match with no winner a half.
"""

import logging
import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from attrs import evolve

from rtsai.core.settings import plain
from rtsai.lab import Recorder
from rtsai.lab.documents.ejecting import ejected, read_back
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Fixture, Match, Player
from rtsai.lab.report.evidence import Finding
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import laid_together, layer_from
from rtsai.skirmish.tree.registry import BUILT_IN

FIRST_SEED = 2000
"""The advice was chosen on lower seeds."""
MINUTES = 12
ENOUGH = 0.8
HOSTS = ("sandbox",) * 7 + ("dustbowl", "frontline", "isles")
PLANS = ("easy", "normal", "normal", "hard", "hard", "hard", "expert", "auto")
OPPONENTS = ("easy", "easy", "normal", "normal", "hard", "expert")
MAPS = ("plains", "arena", "canyons", "basins", "steppe")


class Outcome(NamedTuple):
    findings: list[Finding]
    score: float
    defeated_at: float


class Trial(NamedTuple):
    finding: Finding
    removed: bool
    before: float
    after: float


def overlaid(plan: Plan, edit: dict[str, Any]) -> Plan:
    return laid_together(plan.id, [plan, layer_from({"id": "edit", **edit})])


def slips(plan: Plan, items: Sequence[str], dice: random.Random) -> list[dict[str, Any]]:
    """Mistakes that a designer might make in a plan's shorthand."""

    def some(entries: Sequence[object]) -> Any:
        return plain(dice.sample(entries, dice.randint(min(1, len(entries)), len(entries))))

    wave = {"at": dice.randint(20, 200), "size": dice.randint(3, 20)}
    parts = dict.fromkeys(items, 1) | {dice.choice(items): dice.choice([2, 4, 15])}
    return [
        {"supplyMargin": 0},
        {"gather": {item: part / sum(parts.values()) for item, part in parts.items()}},
        {"build": some(plan.build)},
        {"army": some(plan.army)},
        {"think": dice.choice([8, 15, 30])},
        {"workers": round(plan.workers * dice.choice([0.3, 0.5, 1.5, 2]))},
        {"perNode": 1},
        {"defend": False},
        {"strikes": [{"size": dice.randint(1, 3)}]},
        {"waves": [{"at": dice.randint(600, 900), "size": 10}], "every": 120},
        {"waves": [wave], "every": dice.randint(40, 150), "growth": dice.randint(0, 8)},
    ]


def draw(seed: int) -> tuple[Fixture, int]:
    """A match, and the seat of the plan that takes advice."""
    dice = random.Random(seed)
    loaded = Players(Sources(host := dice.choice(HOSTS)))
    names, seat = [dice.choice(OPPONENTS)], dice.randrange(2)
    names.insert(seat, dice.choice(PLANS))
    players = list(loaded.players(names))
    races = tuple(dice.choice(loaded.catalogue.races).id for _ in names if loaded.catalogue.races)
    shipped = players[seat].by_race.get(races[seat] if races else "") or players[seat].plan
    assert shipped
    plan = evolve(shipped, id="mine")
    if not plan.tree:
        for slip in dice.sample(slips(plan, loaded.catalogue.items, dice), dice.randint(0, 2)):
            plan = overlaid(plan, slip)
        if dice.random() < 0.15:
            [plan] = read_back(ejected(Player("mine", "mine", plan), BUILT_IN), Path("mine.yaml"))
    players[seat] = Player("mine", "mine", plan)
    fog, map = dice.random() < 0.3, dice.choice(MAPS) if host == "sandbox" else None
    return evolve(loaded.fixture(players, fog, map), seed=seed, races=races), seat


def play(fixture: Fixture, seat: int) -> Outcome:
    faction = f"p{seat + 1}"
    with Match(fixture, MINUTES) as match, Recorder(match.ai, findings_of=[faction]) as recorder:
        match.run()
        winner = match.result()["winner"]
        score = 0.5 if winner is None else float(winner == faction)
        return Outcome(recorder.findings(faction), score, inf if score else match.game.clock())


def trials(fixture: Fixture, seat: int) -> Iterator[Trial]:
    before = play(fixture, seat)
    for finding in (finding for finding in before.findings if finding.edit):
        players = list(fixture.players)
        plan = players[seat].plan
        assert plan
        players[seat] = evolve(players[seat], plan=overlaid(plan, dict(finding.edit)))
        after = play(evolve(fixture, players=tuple(players)), seat)
        gone = all(each.key != finding.key for each in after.findings)
        lived = after.defeated_at >= finding.spans[0][1]
        yield Trial(finding, gone and lived, before.score, after.score)


def line(name: str, some: list[Trial]) -> str:
    removed = sum(trial.removed for trial in some)
    before, after = fmean(trial.before for trial in some), fmean(trial.after for trial in some)
    share = f"{removed:>3} of {len(some):>3} ({removed / len(some):4.0%})"
    return f"{name:<16} removed in {share}; score {before:.2f} before, {after:.2f} after"


def main(matches: int = 100, first_seed: int = FIRST_SEED) -> bool:
    logging.getLogger("rtsai").setLevel(logging.ERROR)  # The slips draw warnings.
    by_key = defaultdict[str, list[Trial]](list)
    for seed in range(first_seed, first_seed + matches):
        for trial in trials(*draw(seed)):
            by_key[trial.finding.key.split()[0]].append(trial)
            result = f"{'gone' if trial.removed else 'LEFT'}, {trial.before:g} to {trial.after:g}"
            print(f"seed {seed}, {result}: {trial.finding}", file=sys.stderr, flush=True)
    every = [trial for some in by_key.values() for trial in some]
    print(*(line(*each) for each in sorted(by_key.items())), line("all", every), sep="\n")
    gain = sum(trial.after - trial.before for trial in every)
    return fmean(trial.removed for trial in every) >= ENOUGH and gain >= 0


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
