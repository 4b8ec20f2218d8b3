"""`rtsai demo roles`: a few minutes in a town, with a player who goes by a script."""

from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from rtsai.core.located import Located, Problem
from rtsai.core.nodes import Each
from rtsai.core.reader import load
from rtsai.core.scalars import clock
from rtsai.core.settings import plain
from rtsai.hosts.demos.roles.document import load_town
from rtsai.hosts.demos.roles.story import STEP_SECONDS, Story
from rtsai.lab.demos.roles_log import TownLog
from rtsai.lab.report.page import write_page
from rtsai.lab.report.traces import TreeLog
from rtsai.roles.cast import DEMO_KEYS, Cast, load_cast
from rtsai.roles.compiler import compile_npc

KEYS = frozenset({"npcs", "places"})

STEPS_A_FRAME = 5
MOST_FRAMES = 1200
MOST_TREES = 40
"""A larger town's page has the trees of its first NPCs only, to stay small enough to open."""


def run(file: Path | None = None, seed: int = 0, report: Path | None = None) -> dict[str, Any]:
    story = Story(load_town(file), seed)
    log = TownLog(story)
    steps = round(story.plan.seconds / STEP_SECONDS)
    film, every = _Film(story), max(STEPS_A_FRAME, steps // MOST_FRAMES)
    for step in range(steps):
        now, eventful = story.town.time(), log.step()
        if report and (step % every == 0 or eventful or step == steps - 1):
            film.shoot(now)
    result = {
        "seconds": story.town.time(),
        "hash": story.hash(),
        "events": log.events,
        "readout": plain(story.ai.readout()),
    }
    if report:
        template = Path(__file__).with_name("roles.html.jinja")
        data = film.data() | {"events": log.events, "heeded": log.heeded}
        write_page(report, template, data, seed=seed, **result)
    return result


def account(result: dict[str, Any]) -> str:
    lines = [f"{clock(event['at']):>5}  {event['text']}" for event in result["events"]]
    return "\n".join([*lines, f"{len(result['readout'])} NPCs, {clock(result['seconds'])} played."])


def check(path: Path) -> tuple[Any, list[Problem]]:
    return plain(cast_in(path)), []


def tree(path: Path | None = None) -> Behaviour:
    return Each("npcs", map(compile_npc, cast_in(path).npcs))


def cast_in(path: Path | None) -> Cast:
    """A file without the demo's keys may be for another game, whose people are not the town's."""
    if path is None or any(map(load(Located, path).get, DEMO_KEYS)):
        return load_town(path)
    return load_cast(path)


class _Film:
    """The town and its trees, frame by frame."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.times: list[float] = []
        self.frames: list[dict[str, Any]] = []
        self.logs = {npc.id: TreeLog() for npc in story.plan.npcs[:MOST_TREES]}
        ends = story.town.roads.exits
        self.lights = [(place, end) for place in story.plan.lights for end in ends.get(place, ())]

    def shoot(self, now: float) -> None:
        town, ai = self.story.town, self.story.ai
        poses = {name: input.pose for name, input in town.street.inputs.items()}
        people = [
            [round(p.x, 1), round(p.z, 1), p.car, p.condition, poses.get(p.id, "stand"), p.aiming]
            for p in town.street.people
        ]
        self.times.append(now)
        self.frames.append(
            {
                "hour": round(town.hour(), 3),
                "people": people,
                "cars": [
                    [round(c.x, 1), round(c.z, 1), round(c.heading, 2)] for c in town.street.cars
                ],
                "red": [town.red_light(*light) for light in self.lights],
                "readout": [
                    {key: value for key, value in row.items() if value}
                    for row in plain(ai.readout())
                ],
            }
        )
        for name, log in self.logs.items():
            log.add(now, ai.explain(name))

    def data(self) -> dict[str, Any]:
        plan, street = self.story.plan, self.story.town.street
        return {
            "places": plan.places,
            "roads": plan.roads,
            "buildings": plan.buildings,
            "lights": self.lights,
            "people": [person.id for person in street.people],
            "cars": [car.id for car in street.cars],
            "times": self.times,
            "frames": self.frames,
            "trees": {name: log.data() for name, log in self.logs.items()},
        }
