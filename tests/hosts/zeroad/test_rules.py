import pytest

from rtsai.core.errors import RtsaiError
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.zeroad.ground import Ground
from rtsai.hosts.zeroad.names import type_name
from rtsai.hosts.zeroad.rules import recorded_rules
from rtsai.hosts.zeroad.settings import CIVILISATIONS, match_settings
from rtsai.skirmish.host.services import Point

TYPES = recorded_rules().types
DUEL = (Seat("p1", 1), Seat("p2", 2, bot="petra-4"))


@pytest.mark.parametrize(
    ("template", "name"),
    [
        ("units/athen/infantry_spearman_b", "spearman"),
        ("units/athen/infantry_spearman_e", "spearman"),
        ("units/athen/support_female_citizen_house", "woman"),
        ("units/athen/siege_lithobolos_unpacked", "catapult"),
        ("units/athen/infantry_archer_a_dock", "archer_dock"),
        ("structures/athen/house", "house"),
        ("foundation|structures/athen/civil_centre", "centre"),
        ("gather_lumbering_strongeraxes", "axes2"),
        ("phase_town_generic", "town"),
        ("unlock_females_house", "unlock_females_house"),
    ],
)
def test_a_type_keeps_one_short_name(template, name):
    assert type_name(template) == name


def test_the_catalogue_names_nothing_that_it_lacks():
    named = {name for kind in TYPES.values() for name in (*kind.makes, *kind.requires)}
    assert named == set(TYPES)


def test_women_come_from_the_centre_alone():
    assert [kind.id for kind in TYPES.values() if "woman" in kind.makes] == ["centre"]


def test_a_bonus_counts_armour_and_what_cannot_be_hit():
    assert TYPES["spearman"].bonus["javelin_cavalry"] > 2
    assert TYPES["spearman"].bonus["centre"] < 0.1
    assert TYPES["ram"].bonus["woman"] == 0


def test_every_civilisation_is_a_race():
    assert tuple(race.id for race in recorded_rules().catalogue.races) == CIVILISATIONS


def test_mercenaries_are_not_among_the_infantry_that_works():
    assert "rangedInfantry" in TYPES["slinger"].tags
    assert "rangedInfantry" not in TYPES["archer_merc"].tags


def test_a_sea_parts_two_lands_and_is_shallow_at_their_edges():
    heights = [[abs(x - 20) - 6 for x in range(41)] for _ in range(41)]
    ground = Ground(160, heights, [Point(30, 80), Point(130, 80)])
    assert ground.rows()[20] == "###............=~~~~~~~~=............###"
    assert max(beach.x for beach in ground.beaches(Point(30, 80))) < 80


def test_a_bots_name_gives_petras_level():
    ours, petra = match_settings(Setup(DUEL))["settings"]["PlayerData"]
    assert (ours["AI"], petra["AI"], petra["AIDiff"]) == ("", "petra", 4)


def test_only_seats_that_share_a_team_are_allied():
    seats = (Seat("p1", 7), Seat("p2", 2), Seat("p3", 7))
    players = match_settings(Setup(seats))["settings"]["PlayerData"]
    assert [player["Team"] for player in players] == [0, -1, 0]


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        (Setup(DUEL, map="atlantis"), "unknown 0 A.D. map 'atlantis'; choose from mainland"),
        (Setup((DUEL[0], Seat("p2", 2, bot="petra-9"))), "unknown 0 A.D. bot 'petra-9'"),
        (Setup((DUEL[0], Seat("p2", 2, race="goth"))), "unknown 0 A.D. civilisation 'goth'"),
        (Setup(DUEL[:1]), "seats 2 to 8 players, not 1"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(setup, message):
    with pytest.raises(RtsaiError, match=message):
        match_settings(setup)


def test_a_plateau_is_out_of_reach_and_the_gap_between_two_is_left_open():
    def height(x, z):
        return 30 if 14 <= z <= 22 and (8 <= x <= 16 or 21 <= x <= 29) else 0

    heights = [[height(x, z) for x in range(41)] for z in range(41)]
    ground = Ground(160, heights, [Point(80, 30)])
    assert ground.reachable(80, 120)
    assert not ground.reachable(48, 72)
    assert ground.plugs_a_pass(Point(74, 72), 10)
    assert not ground.plugs_a_pass(Point(48, 100), 10)
