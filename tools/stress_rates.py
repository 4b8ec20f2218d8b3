"""How often stress shows a symptom: `python tools/stress_rates.py PLAN FIRST_SEED MATCHES`.

The seeds go round the sandbox's games and odd games, for which `draft --quick` writes the plans.
`--games mechanics` draws odd games with yards, power, points and the like. Their plan is `few`.
"""

import argparse
import gc
import logging
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from odd_games import ECONOMIES, OddGame

from rtsai.hosts.sandbox import EXTENDED_RULES
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.stress.hunt import MOST_MISHAPS, draw, usual_rivals
from rtsai.lab.tournament.schedule import Terms
from rtsai.lab.tournament.worker import YOUNG_OBJECTS, play

GAMES = ("sandbox", "extended", "isles", "odd")


@cache
def shipped(game: str) -> Players:
    return Players(Sources(rules=EXTENDED_RULES) if game == "extended" else Sources(game))


def odd(seed: int, folder: Path) -> Players:
    OddGame(seed).write(folder)
    rules, plans = folder / "rules.json", folder / "plans"
    words = ["draft", "--quick", "--force", "--rules", str(rules), "-o", str(plans)]
    subprocess.run([sys.executable, "-m", "rtsai", *words], check=True, capture_output=True)
    return Players(Sources(plans=[plans], rules=rules))


def with_mechanics(seed: int, folder: Path) -> Players:
    OddGame(seed, mechanics=True, economy=[*ECONOMIES][seed % 3]).write(folder)
    return Players(Sources(plans=[folder / "few.json"], rules=folder / "rules.json"))


DRAWN = {"odd": odd, "mechanics": with_mechanics}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan")
    parser.add_argument("first", type=int)
    parser.add_argument("matches", type=int)
    parser.add_argument("--games", nargs="+", default=GAMES)
    parser.add_argument("--mishaps", type=int, default=MOST_MISHAPS)
    asked = parser.parse_args()
    logging.disable(logging.WARNING)
    gc.set_threshold(YOUNG_OBJECTS)
    kinds, shown = Counter[str](), 0
    for seed in range(asked.first, asked.first + asked.matches):
        game = asked.games[seed % len(asked.games)]
        with TemporaryDirectory() as folder:
            loaded = DRAWN[game](seed, Path(folder)) if game in DRAWN else shipped(game)
            [player] = loaded.players([asked.plan])
            trial = draw(Terms(loaded), player, usual_rivals(loaded, player), seed, asked.mishaps)
        symptoms = play(trial.job, lambda _: None, lambda _: None).symptoms
        shown += bool(symptoms)
        kinds.update({symptom.kind for symptom in symptoms})
        for symptom in symptoms:
            print(
                f"{game} {seed}: {symptom.kind} at {symptom.since:.0f} s: {symptom.title}",
                flush=True,
            )
    print(f"{asked.plan}: {shown} of {asked.matches} matches, {dict(kinds)}")


if __name__ == "__main__":
    main()
