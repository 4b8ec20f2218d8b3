"""`rtsai demo grid`: a battle between two copies of a bestiary."""

from itertools import chain, count
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from rtsai.core.located import Problem
from rtsai.core.saves import digest
from rtsai.core.settings import plain
from rtsai.grid import Bestiary, Decision, GridAi, load_bestiary
from rtsai.grid.compiler import compile_bestiary
from rtsai.grid.nodes import percent
from rtsai.grid.review import review
from rtsai.hosts.demos import grid as world
from rtsai.lab.report.page import write_page
from rtsai.lab.report.traces import TreeLog

KEYS = frozenset({"enemies", "skills"})


class Demo:
    def __init__(self, bestiary: Bestiary, seed: int) -> None:
        self.bestiary = bestiary
        self.world = world.GridWorld(bestiary, world.starting_battlers(bestiary, seed))
        self.ai = GridAi(self.world, bestiary, seed)

    def save(self) -> dict[str, Any]:
        return {"world": self.world.save(), "ai": self.ai.save()}

    def load(self, data: dict[str, Any]) -> None:
        self.world.load(data["world"])
        self.ai.load(data["ai"])


def run(file: Path | None = None, seed: int = 0, report: Path | None = None) -> dict[str, Any]:
    demo = Demo(load_bestiary(file), seed)
    events: list[dict[str, Any]] = []
    logs: dict[str, TreeLog] = {}
    for battler in demo.world.turns():
        before = plain(demo.world.battlers())
        for decision in demo.ai.decisions(battler):
            logs.setdefault(battler, TreeLog()).add(len(events), decision.trace)
            after = plain(demo.world.battlers())
            events.append(_event(demo, decision, before, after) | {"board": before})
            before = after
    result = {
        "winner": demo.world.winner(),
        "turns": demo.world.turn(),
        "weights": demo.bestiary.weights,
        "hash": digest(demo.save()),
        "events": [{k: v for k, v in event.items() if k != "board"} for event in events],
    }
    if report:
        board = {"width": world.WIDTH, "height": world.HEIGHT, "walls": world.WALLS}
        data = board | {
            "steps": [*map(_with_percentages, events)],
            "usesTp": any(skill.tp for skill in demo.bestiary.skills.values()),
            "end": plain(demo.world.battlers()),
            "names": {enemy.id: enemy.title for enemy in demo.bestiary.enemies},
            "marks": _marks(demo.bestiary),
            "trees": {battler: log.data() for battler, log in logs.items()},
        }
        template = Path(__file__).with_name("grid.html.jinja")
        write_page(report, template, data, outcome=_outcome(result), seed=seed, **result)
    return result


def account(result: dict[str, Any]) -> str:
    lines = [f"turn {event['turn']:2}  {event['text']}" for event in result["events"]]
    return "\n".join([*lines, f"{_outcome(result)} Weighting: {result['weights']}."])


def check(path: Path) -> tuple[Any, list[Problem]]:
    bestiary = load_bestiary(path)
    return plain(bestiary), review(bestiary)


def tree(path: Path | None = None) -> Behaviour:
    return compile_bestiary(load_bestiary(path))


def _event(demo: Demo, decision: Decision, before: Any, after: Any) -> dict[str, Any]:
    bestiary = demo.bestiary
    names = {enemy.id: enemy.title for enemy in bestiary.enemies}
    called = {each["id"]: f"{each['side']} {names[each['type']]}" for each in before}
    hp = {each["id"]: each["hp"] for each in after}
    event: dict[str, Any] = {
        "event": f"grid.{decision.kind}",
        "turn": demo.world.turn(),
        "battler": decision.battler,
        "odds": [
            {"skill": bestiary.skill_name(each.skill), **each.facts()} for each in decision.odds
        ],
    }
    text = "waits"
    if decision.path:
        text = "moves to ({}, {})".format(*decision.path[-1])
        event["path"] = plain(decision.path)
    elif decision.action is not None and decision.cell:
        skill = decision.odds[decision.action].skill
        changes = [
            f"{called[each['id']]} "
            + (f"{hp[each['id']] - each['hp']:+g} HP" if each["id"] in hp else "falls")
            for each in before
            if hp.get(each["id"]) != each["hp"]
        ]
        text = "uses {} at ({}, {})".format(bestiary.skill_name(skill), *decision.cell)
        text += f": {', '.join(changes)}" if changes else ""
        event |= {
            "skill": skill,
            "action": decision.action,
            "roll": decision.roll,
            "cell": plain(decision.cell),
            "area": bestiary.skills[skill].area,
            "aims": [[*cell, chance] for cell, chance in decision.aims.items()],
        }
    return event | {"text": f"{called[decision.battler]} {text}"}


def _marks(bestiary: Bestiary) -> dict[str, str]:
    """Two letters for each enemy, and no two alike: "Goblin archer" is Ga. Else one is numbered."""
    marks: dict[str, str] = {}
    for enemy in bestiary.enemies[: world.MAX_A_SIDE]:
        first, *others = enemy.title.split() or ["?"]
        seconds = chain((word[0] for word in others), first[1:2], map(str, count(2)))
        options = ((first[0] + second).capitalize() for second in seconds)
        marks[enemy.id] = next(mark for mark in options if mark not in marks.values())
    return marks


def _with_percentages(event: dict[str, Any]) -> dict[str, Any]:
    """The page's chances are worded here, so that they agree with the tree's."""
    return event | {
        "odds": [each | {"percent": percent(each["chance"])} for each in event["odds"]],
        "aims": [[x, z, percent(chance)] for x, z, chance in event.get("aims", ())],
    }


def _outcome(result: dict[str, Any]) -> str:
    ending = f"{result['winner']} wins" if result["winner"] else "Nobody has won"
    return f"{ending} in turn {result['turns']}."
