import re
from fractions import Fraction

import pytest
from attrs import evolve

from rtsai.core.errors import HostError
from rtsai.hosts.checked import checked
from rtsai.hosts.game import Game, Seat, Setup
from rtsai.hosts.sandbox import Sandbox
from rtsai.skirmish.host.services import Entity, Faction, ResourceNode

SETUP = Setup((Seat("p1", 1), Seat("p2", 2)))


def host_with(**methods):
    return checked(type("MyGame", (Sandbox,), methods)(SETUP))


def test_a_sound_host_answers_as_it_does_unchecked():
    game = Sandbox(SETUP)
    guarded = checked(game)
    guarded.step()
    assert guarded.clock() == game.clock() > 0
    assert guarded.entities("p1") == game.entities("p1")
    assert guarded.refused is game.refused


def test_a_service_that_the_host_lacks_stays_missing():
    assert not hasattr(checked(Sandbox(SETUP)), "allows")


def test_every_missing_or_misshapen_method_is_named_at_once():
    with pytest.raises(HostError) as error:
        host_with(nodes=None, over=False, move=lambda self, units, x, z: None, researched=None)
    assert [line.split(":")[0] for line in str(error.value).splitlines()] == [
        "MyGame.move must take the arguments of move(faction, units, x, z)",
        "MyGame lacks the method nodes(faction)",
        "MyGame.over must be the method over(), not False",
        "MyGame lacks the method researched(faction)",
    ]


def test_the_empty_methods_of_a_protocol_count_as_missing():
    with pytest.raises(HostError, match=r"Bare lacks the method clock\(\)"):
        checked(type("Bare", (Game,), {})())


def worker(**changes):
    return [evolve(Entity(1, "worker", "p1", 2, 3), **changes)]


@pytest.mark.parametrize(
    ("method", "answer", "message"),
    [
        ("entities", None, "entities() must be a list of Entity, not None"),
        ("entities", iter([]), "entities() must be a list of Entity, not <list_it"),
        ("entities", [{"id": 1}], "entities()[...] must be an instance of Entity, not {'id': 1}"),
        ("entities", worker(x="2"), "entities()[...].x must be a number, not '2'"),
        ("entities", worker(z=float("nan")), ".z must be a number, not nan"),
        ("entities", worker(z=10**400), ".z must be a number, not 1000"),
        ("entities", worker(x=Fraction(1, 2)), "not Fraction(1, 2); convert it with int() or"),
        ("entities", worker(target="3"), ".target must be an int or None, not '3'"),
        ("entities", worker(order="mining"), ".order must be one of 'idle', 'gather'"),
        ("entities", worker(queue="worker"), ".queue must be a tuple of str, not 'worker'"),
        ("entities", worker(type="Worker"), "unknown type 'Worker'; did you mean 'worker'?"),
        ("nodes", [ResourceNode(1, "gold", 0, 0, 5)], "unknown item 'gold'"),
        ("stock", {"ore": 5}, "stock() must give every item, and lacks 'wood'"),
        ("stock", {"ore": "5"}, "stock()[...] must be a number, not '5'"),
        ("factions", [Faction("p1", 1, (2, 3))], ".start must be an instance of Point, not (2, 3)"),
    ],
)
def test_a_wrong_answer_says_what_was_expected(method, answer, message):
    host = host_with(**{method: lambda *_: answer})
    with pytest.raises(HostError, match=f"^MyGame.*{re.escape(message)}"):
        getattr(host, method)("p1")


def test_a_catalogue_that_names_what_it_does_not_define_is_refused():
    def catalogue(self):
        sound = Sandbox.catalogue(self)
        return evolve(sound, types=sound.types[1:], near=0)

    with pytest.raises(HostError, match=r"near must be above 0; .* worker: unknown type 'hq'"):
        host_with(catalogue=catalogue)


@pytest.mark.parametrize("figure", [{"hp": -1}, {"dps": -0.5}, {"cost": {"ore": -1}}])
def test_a_negative_figure_in_a_catalogue_is_named(figure):
    def catalogue(self):
        sound = Sandbox.catalogue(self)
        return evolve(sound, types=(evolve(sound.types[0], **figure), *sound.types[1:]))

    with pytest.raises(HostError, match=f"hq: {next(iter(figure))} must be 0 or more"):
        host_with(catalogue=catalogue)


def test_a_negative_lane_is_named():
    with pytest.raises(HostError, match="lane must be 0 or more"):
        host_with(catalogue=lambda self: evolve(Sandbox.catalogue(self), lane=-1))


def test_an_exception_in_the_host_is_one_line_with_its_place():
    host = host_with(step=lambda _: 1 / 0)
    with pytest.raises(HostError, match=r"step\(\) raised ZeroDivisionError.*test_checked.py:\d+"):
        host.step()


def test_a_hit_of_the_wrong_shape_is_refused():
    host = host_with(on=lambda self, event, listener: listener({"target": 1}))
    with pytest.raises(HostError, match="hit must be an instance of Hit"):
        host.on("combat.damaged", print)


def test_only_a_faction_that_a_plan_plays_must_keep_to_our_orders_and_the_catalogue():
    strange = worker(type="dragon", order="patrol")
    methods = {"entities": lambda *_: strange, "enemies": lambda *_: worker(type="dragon")}
    host = checked(
        type("MyGame", (Sandbox,), methods)(Setup((Seat("p1", 1, "hard"), Seat("p2", 2))))
    )
    assert host.entities("p2") == strange
    assert host.enemies("p1")[0].type == "dragon"
    with pytest.raises(HostError, match="order must be one of"):
        host.entities("p1")
    strange[0].x = "2"
    with pytest.raises(HostError, match="x must be a number"):
        host.entities("p2")
