"""What needs no match: the catalogue of the installed game, the ground and the settings."""

import json
import os
import sys
from math import prod

import pytest

from rtsai.core.errors import HostError, RtsaiError
from rtsai.hosts.checked import catalogue_faults
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.warzone import ENGINE
from rtsai.hosts.warzone.ground import Ground
from rtsai.hosts.warzone.link import Link
from rtsai.hosts.warzone.settings import match_files
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Point

DUEL = (Seat("p1", 1, bot="cobra"), Seat("p2", 2))


def test_two_trucks_lead_to_everything_in_a_sound_catalogue(rules):
    assert list(catalogue_faults(rules.catalogue)) == []
    known = Rules(rules.catalogue)
    assert [id for id in rules.types if known.missing(id, {"truck"}) is None] == []
    assert len(rules.types) == len(rules.structures) + len(rules.designs) + len(rules.topics)


def test_a_heavier_body_takes_more_modules_and_each_part_its_research(rules):
    makers = Rules(rules.catalogue).makers
    assert makers["light_cannon_viper_wheels"] == ("factory", "factory2", "factory3")
    assert makers["medium_cannon_cobra_half_tracks"] == ("factory2", "factory3")
    assert makers["heavy_cannon_python_tracks"] == ("factory3",)
    assert set(rules.types["heavy_cannon_python_tracks"].requires) == {
        *("r_wpn_cannon3mk1", "r_vehicle_body11", "r_vehicle_prop_tracks", "hq")
    }


def test_a_ladder_of_research_multiplies_to_the_sum_of_the_games_percentages(rules):
    ladder = [rules.types[f"r_wpn_cannon_damage0{step}"] for step in (1, 2, 3, 4)]
    assert {topic.improves for topic in ladder} == {("cannon_weapon",)}
    assert prod(topic.damage for topic in ladder) == pytest.approx(1 + 4 * 0.25, abs=0.001)


def test_machine_guns_are_for_cyborgs_and_cannons_for_tanks(rules):
    damage = Rules(rules.catalogue).damage
    gun, cannon = "heavy_machinegun_viper_wheels", "light_cannon_viper_wheels"
    tank, cyborg = "light_cannon_cobra_tracks", "heavy_gunner_cyborg"
    assert damage(gun, cyborg) > 2 * damage(cannon, cyborg)
    assert damage(cannon, tank) > 1.5 * damage(gun, tank)
    assert damage(cannon, "vtol_heavy_machinegun_viper") == 0


@pytest.mark.parametrize(
    ("parts", "type"),
    [
        ("Body5REC HalfTrack Cannon2A-TMk1", "medium_cannon_cobra_half_tracks"),
        ("Body8MBT HalfTrack Cannon2A-TMk1", "medium_cannon_cobra_half_tracks"),
        ("Body10MBT tracked01 MG3Mk1", "heavy_machinegun_python_tracks"),
        ("Body5REC hover01 construction", "truck"),
        ("CyborgLightBody CyborgLegs construction", "combat_engineer_cyborg"),
        ("CyborgLightBody CyborgLegs repair", "mechanic_cyborg"),
    ],
)
def test_any_design_of_an_enemy_goes_by_the_likest_in_the_catalogue(rules, parts, type):
    assert rules.unit_type(parts) == type


def test_a_hill_hides_what_lies_behind_it_and_a_cliff_is_driven_round():
    heights = [[200 * (x == 5 and z < 8) for x in range(12)] for z in range(12)]
    rows = ["".join(".#"[height > 0] for height in row) for row in heights]
    ground = Ground({"heights": heights, "rows": rows, "starts": [[2, 2]], "oil": [[9, 2]]})
    seen = [ground.is_seen(tile, [((2, 2), 8)]) for tile in ((4, 2), (8, 2), (2, 9), (2, 10))]
    assert seen == [True, False, True, False]
    assert ground.walk(Point(2, 2), Point(8, 2)) > 12


def test_a_bot_keeps_its_seats_place_though_it_plays_second():
    match = json.loads(match_files(Setup(DUEL))["tests/rtsai.json"])
    assert (match["player_0"]["position"], match["player_1"]["position"]) == (1, 0)
    assert match["player_1"]["difficulty"] == "Medium"


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        (Setup(DUEL, map="atlantis"), "unknown Warzone 2100 map 'atlantis'; choose from startup"),
        (Setup((Seat("p1", 1), Seat("p2", 2, bot="petra"))), "unknown Warzone 2100 bot 'petra'"),
        (Setup((DUEL[0], Seat("p2", 2, bot="nexus"))), "one of the two players must be a plan"),
        (Setup((*DUEL, Seat("p3", 3))), "seats two players"),
        (Setup((DUEL[0], Seat("p2", 1))), "in two teams"),
        (Setup(DUEL, fog=False), "always played under fog"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(setup, message):
    with pytest.raises(RtsaiError, match=message):
        ENGINE.start(setup)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Make a script the game. It runs as whoever runs the tests, who alone can read it."""

    def write(version, source=""):
        program = tmp_path / "games" / "warzone2100"
        program.parent.mkdir()
        asked = f"import sys\nif '--version' in sys.argv: sys.exit('Version: {version}, Built')"
        program.write_text(f"#!{sys.executable} -S\n{asked}\n{source}")
        program.chmod(0o755)
        monkeypatch.setenv("RTSAI_WARZONE", str(program))
        monkeypatch.setattr(os, "geteuid", lambda: 1000)

    return write


@pytest.mark.skipif(sys.platform != "linux", reason="the host runs on Linux")
class TestAStandIn:
    def test_another_version_is_refused(self, install):
        install("4.6.1")
        with pytest.raises(HostError, match=r"is Warzone 2100 4\.6\.1, .* 4\.3 or 4\.5 only"):
            Link({})

    def test_a_game_without_its_data_says_where_they_belong(self, install):
        install("4.5.5")
        with pytest.raises(HostError, match=r"has no data: there is no .*warzone2100/mp\.wz"):
            ENGINE.catalogue(None)

    def test_a_game_that_cannot_start_has_its_last_words_quoted(self, install):
        install("4.5.5", "print('no such map', file=sys.stderr); sys.exit(3)")
        with pytest.raises(HostError, match=r"died with exit status 3: no such map$"):
            Link({})

    def test_a_game_that_says_nothing_is_given_up(self, install, monkeypatch):
        install("4.5.5", "import time; time.sleep(600)")
        monkeypatch.setattr("rtsai.hosts.warzone.link.START_SECONDS", 0.2)
        with pytest.raises(HostError, match=r"stopped answering: nothing in 0\.2 s"):
            Link({})
