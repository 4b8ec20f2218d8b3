"""Plant a fault in each of some odd games, and see whether `rtsai balance` names it.

`python tools/planted_faults.py DIR` tries 20 games with a fault. `--faults none` tries games whose
two races are alike, in which no race or seat should be accused. The files and answers stay in DIR.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from random import Random
from typing import Any

from odd_games import TROOPS, Data, OddGame

from rtsai.hosts.sandbox.maps import seeded_map
from rtsai.hosts.sandbox.rules import rules_from

FAULTS = ("cheap", "dear", "race", "seat")
OTHER_FAULTS = ("tough", "deadly", "ranged", "locked", "none")
RACES = ("east", "west")
SECTIONS = ("buildings", "units", "research")

Accusation = tuple[str, str, str]
"""A verdict's `kind`, `subject` and `is`."""


def with_two_races(rules: Data) -> Data:
    """Each race has its own copy of every type."""
    ids = {kind["id"] for section in SECTIONS for kind in rules[section]}

    def renamed(value: Any, race: str) -> Any:
        if isinstance(value, list):
            return [renamed(each, race) for each in value]
        if not isinstance(value, dict):
            return f"{race}-{value}" if value in ids else value
        copy = {renamed(key, race): renamed(each, race) for key, each in value.items()}
        bonus = {renamed(id, r): n for id, n in value.get("bonus", {}).items() for r in RACES}
        return copy | ({"bonus": bonus} if bonus else {})

    start = {"base": rules.pop("base"), "start": rules.pop("start")}
    races = [{"id": race} | renamed(start, race) for race in RACES]
    copies = {s: [kind for race in RACES for kind in renamed(rules[s], race)] for s in SECTIONS}
    return rules | copies | {"races": races}


def drawn(rules: Data, seed: int) -> list[list[str]]:
    """The cells of a map file, from a seeded map."""
    land = seeded_map("plains", 2, rules_from(rules).items, seed)
    cells = [list(row) for row in land.rows]
    for item, (x, z, _) in land.nodes:
        cells[z][x] = item.id[0]
    for seat, (x, z, _) in enumerate(land.starts, 1):
        cells[z][x] = str(seat)
    return cells


def plant(fault: str, seed: int) -> tuple[Data, Data | None, Accusation | None]:
    """The rules, the map if it needs one, and the verdict that names the fault."""
    game, dice = OddGame(seed), Random(f"fault {seed}")
    # A map's marks are the items' initials, and salt has that of spice.
    rules = json.loads(json.dumps(game.rules()).replace('"spice"', '"pepper"'))
    sound = [unit for unit in rules["units"] if unit["id"] in set(TROOPS) - set(game.junk)]
    unit = dice.choice(sound)
    if fault == "none":
        return with_two_races(rules), None, None
    if fault == "race":
        rules, race = with_two_races(rules), dice.choice(RACES)
        for kind in rules["units"]:
            if kind["id"].startswith(race):
                _scale(kind, *dice.choice([("hp", 1.5), ("damage", 1.5), ("cost", 0.7)]))
        return rules, None, ("race", race, "strong")
    if fault == "seat":
        cells, seat = drawn(rules, seed), dice.randint(1, 2)
        z, row = next((z, row) for z, row in enumerate(cells) if str(seat) in row)
        gift = {"type": "serf", "at": [row.index(str(seat)), z], "seat": seat, "count": 6}
        land = {"rows": list(map("".join, cells)), "things": [gift]}
        return rules, land, ("seat", f"p{seat}", "strong")
    if fault == "locked":
        for hall in rules["buildings"]:
            hall["makes"] = [id for id in hall.get("makes", ()) if id != unit["id"]]
    elif fault == "ranged":
        unit |= {"range": 14, "sight": 14}
    else:
        figures = {"cheap": ("cost", 1 / 3), "dear": ("cost", 3), "tough": ("hp", 4)}
        _scale(unit, *figures.get(fault, ("damage", 4)))
    return rules, None, ("unit", unit["id"], "weak" if fault in ("dear", "locked") else "strong")


def _scale(kind: Data, figure: str, factor: float) -> None:
    old = kind[figure]
    kind[figure] = {i: n * factor for i, n in old.items()} if figure == "cost" else old * factor


def ask(folder: Path, rules: Data, land: Data | None, more: list[str]) -> Data:
    folder.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "rtsai", "balance", "--json", *more]
    for name, data in (("rules", rules), ("map", land)):
        if data:
            (folder / f"{name}.json").write_text(json.dumps(data, indent=1), encoding="utf-8")
            command += [f"--{name}", str(folder / f"{name}.json")]
    command += ["--results", str(folder / "games.jsonl")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    (folder / "balance.json").write_text(done.stdout, encoding="utf-8")
    answer: Data = json.loads(done.stdout)
    return answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `balance`.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=1000, metavar="SEED", help="of the odd games")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--faults", nargs="+", choices=FAULTS + OTHER_FAULTS, default=FAULTS)
    options, more = parser.parse_known_args()
    right = 0
    for seed in range(options.first, options.first + options.count):
        fault = options.faults[seed % len(options.faults)]
        rules, land, wanted = plant(fault, seed)
        answer = ask(options.folder / f"{seed}-{fault}", rules, land, more)
        found = [(each["kind"], each["subject"], each["is"]) for each in answer["verdicts"]]
        is_right = wanted in found if wanted else all(kind == "unit" for kind, *_ in found)
        right += is_right
        others = ", ".join(" ".join(each) for each in found if each != wanted) or "none"
        result = f"{'right' if is_right else 'WRONG'} in {answer['matches']} matches"
        print(f"{seed} {fault}: {result}; other verdicts: {others}", flush=True)
    print(f"It is right about {right} of {options.count} games.")


if __name__ == "__main__":
    main()
