"""Who leads a tournament, and whether its games prove it."""

from itertools import combinations
from math import comb
from typing import Any

from rtsai.lab.match.account import counted


def verdict(standings: dict[str, Any]) -> str:
    ahead = [_of_a_race(row, standings) for row in standings["races"] if row["score"] > 0.5]
    return " ".join([_of_the_players(standings), *ahead])


def _of_a_race(row: dict[str, Any], standings: dict[str, Any]) -> str:
    if len({g["race" if g["seat"] == "p1" else "opponentRace"] for g in standings["games"]}) < 2:
        meaning = "may be due to its seat, as the races never changed seats"
    else:
        meaning = "proves it the stronger" if row["interval"][0] > 0.5 else "may be chance"
    score = f"{row['score']:.2f} against {row['opponentRace']}"
    return f"The race {row['race']} scores {score}, which {meaning}."


def _of_the_players(standings: dict[str, Any]) -> str:
    """A lead is proved when the leader's interval against each of the others is above 0.5."""
    leader, *others = standings["ratings"]
    name, games = leader["player"], counted(len(standings["games"]), "game")
    if (distinct := sum(pair["distinct"] for pair in standings["pairs"])) < len(standings["games"]):
        games = f"{counted(distinct, 'distinct game')} of {len(standings['games'])}"
    if not others:
        return f"{name} played only itself, so nobody leads."
    least = {}
    for pair in standings["pairs"]:
        if pair["player"] == name:
            least[pair["opponent"]] = pair["interval"][0]
        elif pair["opponent"] == name:
            least[pair["player"]] = 1 - pair["interval"][1]
    if level := [row["player"] for row in others if row["rating"] == leader["rating"]]:
        return f"Nobody leads after {games}: {_of_equals([name, *level], standings)}."
    rivals = [row["player"] for row in others]
    doubts = []
    if close := [rival for rival in rivals if rival in least and least[rival] <= 0.5]:
        doubts.append(f"it may be no better than {listed(close)}")
    if unmet := [rival for rival in rivals if rival not in least]:
        doubts.append(f"it has not played {listed(unmet)}")
    if doubts:
        return f"{name} leads, but that is not proved by {games}: {', and '.join(doubts)}."
    sure = f"{standings['confidence']:.0%} confidence"
    return f"{name} leads, and the {games} prove it: it beats {listed(rivals)} with {sure}."


def _of_equals(names: list[str], standings: dict[str, Any]) -> str:
    """The same results against others do not make two players level with each other."""
    met = [{pair["player"], pair["opponent"]} for pair in standings["pairs"]]
    unmet = [list(two) for two in combinations(names, 2) if set(two) not in met]
    if not unmet:
        return f"{listed(names)} are level"
    some = len(unmet) < comb(len(names), 2)
    who = ", and ".join(map(listed, unmet)) if some else "they"
    return f"{listed(names)} have the same rating, but {who} never met"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
