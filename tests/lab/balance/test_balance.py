"""Studies whose duels are played, and whose matches end as each test says."""

import json
from itertools import count
from pathlib import Path

import pytest

from rtsai.hosts.sandbox import DEFAULT_RULES, read_rules
from rtsai.lab.balance.matches import Series, play
from rtsai.lab.balance.study import study
from rtsai.lab.balance.tables import patch_tables, write_html
from rtsai.lab.match.players import Sources
from rtsai.lab.tournament.census import Record
from rtsai.lab.tournament.results import Results
from rtsai.lab.tournament.schedule import Referee, Terms
from rtsai.lab.tournament.worker import Outcome

RACES = [{"id": id, "base": "hq", "start": {"worker": 4}} for id in ("red", "blue", "green")]
EVENLY = {"soldier": 10, "archer": 10, "knight": 5}


def in_turns(fixture):
    """Neither a seat, nor a race, nor the side that does without."""
    return fixture.seed // 2 % 2


@pytest.fixture
def rules(tmp_path):
    """Write the sandbox's rules with changes to its types or to its own fields."""
    numbers = count()

    def write(**changes):
        data = read_rules(DEFAULT_RULES)
        for kind in (*data["units"], *data["buildings"]):
            kind |= changes.pop(kind["id"], {})
        (file := tmp_path / f"{next(numbers)}.json").write_text(json.dumps(data | changes))
        return file

    return write


def studied(*files, winner=in_turns, made=EVENLY, games=8, maps=None, seconds=600, **facts):
    def runner(jobs):
        for number, job in enumerate(jobs):
            rates = {"earned": {"ore": 100, "wood": 100}, "worked": {"ore": 100, "wood": 100}}
            began, first = {"hq": 1, "worker": 4}, dict.fromkeys(made, 60)
            record = Record(began, made, first, **rates | facts.get("rates", {}))
            fixture = job.fixture
            races = facts.get("races") or fixture.races or (None, None)
            end = {"position": facts.get("position", str(fixture.seed)), "races": races}
            yield number, Outcome(winner(fixture), seconds, "", records=(record, record), **end)

    every = []
    for file in files or [None]:
        terms = Terms.for_comparing(Sources(rules=file), maps, None, None)
        every.append(Series(terms, *terms.loaded.players(["auto"]), seed=0))
    play(every, Referee(every[0].terms, runner, Results()), games)
    return study(every)


def verdicts(found):
    return [(each["kind"], each["subject"], each["is"]) for each in found["verdicts"]]


def banned(found):
    return [game["banned"] for game in found["games"]]


def test_an_even_game_is_not_accused_and_its_soldiers_beat_each_other_in_a_ring():
    found = studied()
    assert found["verdicts"] == []
    assert found["summary"][-1].startswith("This is balance as auto plays, in 8 matches.")
    assert [(d["unit"], d["against"], d["winner"], d["predicted"]) for d in found["duels"]] == [
        ("soldier", "archer", "archer", False),
        ("soldier", "knight", "soldier", False),
        ("archer", "knight", "knight", False),
    ]


def test_a_race_that_always_wins_is_named_and_its_seat_is_not(rules):
    found = studied(rules(races=RACES[:2]), winner=lambda game: game.races.index("blue"))
    assert verdicts(found) == [("race", "red", "weak"), ("race", "blue", "strong")]
    assert found["summary"][0].startswith("The race blue is favoured over red: it scores 1.00 in 8")
    assert found["summary"][1].startswith("No seat is shown to be favoured")


def test_a_seat_that_always_wins_is_named_and_no_race_is(rules):
    found = studied(rules(races=RACES), winner=lambda _: 1, games=24)
    assert verdicts(found) == [("seat", "p1", "weak"), ("seat", "p2", "strong")]
    assert len({tuple(game["races"]) for game in found["games"] if not game["banned"]}) == 6


def test_races_that_keep_their_seats_are_not_told_from_them(rules):
    found = studied(rules(races=RACES[:2]), winner=lambda _: 0, races=("red", "blue"))
    assert found["verdicts"] == []
    assert "did not change seats" in found["summary"][0]


def test_a_seat_is_named_with_the_one_map_that_favours_it():
    def winner(game):
        return 0 if game.map == "arena" else game.seed % 2

    found = studied(winner=winner, maps=["arena", "plains"], made={}, games=20)
    assert [(v["subject"], v["is"], v["map"]) for v in found["verdicts"]] == [
        ("p1", "strong", "arena"),
        ("p2", "weak", "arena"),
    ]


def test_one_match_played_again_and_again_proves_nothing_and_is_soon_given_up():
    found = studied(winner=lambda _: 0, position="the same", made={}, games=100)
    assert (found["verdicts"], found["matches"]) == ([], 8)
    assert "of which 1 distinct" in found["summary"][0]


@pytest.mark.slow
def test_the_matches_go_where_there_is_doubt():
    even, ahead, proved = (
        banned(studied(winner=winner, games=24)).count(None)
        for winner in (in_turns, lambda game: int(game.seed % 4 == 0), lambda _: 0)
    )
    assert (even, ahead, proved) == (12, 20, 8)


@pytest.mark.slow
def test_short_matches_make_for_more_of_them():
    assert [studied(games=None, seconds=n)["matches"] for n in (450, 1440)] == [32, 10]


def test_a_seat_that_is_nearly_proved_ahead_gets_more_matches_unless_their_number_was_given():
    def winner(game):
        return int(game.seed == 3)

    usual, given = (studied(winner=winner, seconds=1440, made={}, games=n) for n in (None, 10))
    assert (usual["matches"], verdicts(usual)[0]) == (18, ("seat", "p1", "strong"))
    assert (given["matches"], verdicts(given)) == (10, [])


@pytest.mark.parametrize(("needs", "accused"), [([], ["blades"]), (["blades"], [])])
def test_an_upgrade_that_no_side_can_do_without_is_named_unless_it_unlocks_a_type(
    rules, needs, accused
):
    def winner(game):
        bans = [player.plan.never for player in game.players]
        return bans.index(()) if any(bans) else in_turns(game)

    blades = {"id": "blades", "cost": {"ore": 9}, "seconds": 9, "improves": ["archer"], "damage": 5}
    file = rules(research=[blades], forge={"makes": ["blades"]}, knight={"requires": needs})
    found = studied(file, winner=winner, made={"blades": 1}, games=24)
    assert verdicts(found) == [("unit", id, "strong") for id in accused]


def test_a_soldier_that_no_side_can_do_without_is_too_strong_and_one_never_made_is_not_banned():
    def winner(game):
        bans = [player.plan.never for player in game.players]
        return bans.index(()) if ("archer",) in bans else in_turns(game)

    found = studied(winner=winner, made={"archer": 20, "soldier": 5}, games=32)
    assert verdicts(found) == [("unit", "archer", "strong")]
    assert set(banned(found)) == {None, "archer", "soldier"}
    assert "Never made: worker and knight." in found["summary"]
    assert len({game["seed"] for game in found["games"]}) == found["matches"]


@pytest.mark.parametrize(
    ("changes", "leans", "why"),
    [
        ({"knight": {"cost": {"ore": 45}}}, "strong", "against soldier and archer it is worth 3"),
        ({"knight": {"cost": {"ore": 450}}}, "weak", "it is worth 0.3"),
        ({"knight": {"hp": 1200}}, "strong", "it is worth 2"),
        ({"knight": {"damage": 0, "speed": 2}}, "weak", "it has no weapon"),
        ({"stable": {"makes": []}}, "weak", "can never be made: nothing makes it"),
        ({"forge": {"requires": ["stable"]}}, "weak", "it needs stable, which nobody can come to"),
    ],
)
def test_a_fault_in_one_soldier_accuses_that_one_alone(rules, changes, leans, why):
    found = studied(rules(**changes), made={"soldier": 10, "archer": 10}, games=2)
    assert verdicts(found) == [("unit", "knight", leans)]
    assert why in found["summary"][0]


def test_a_soldier_that_is_fair_in_duels_and_better_banned_may_only_be_badly_used(tmp_path):
    def winner(game):
        bans = [bool(player.plan.never) for player in game.players]
        return bans.index(True) if any(bans) else in_turns(game)

    found = studied(winner=winner, made={"soldier": 10}, games=20)
    assert [(v["subject"], v["is"], v["sure"]) for v in found["verdicts"]] == [
        ("soldier", "weak", False)
    ]
    assert "how it is used" in found["summary"][0]
    write_html(page := tmp_path / "page.html", found)
    assert "too weak in the matches" in page.read_text("utf-8")


@pytest.mark.slow
def test_the_page_shows_every_duel_of_ten_soldiers(rules, tmp_path, open_page):
    soldiers = [
        {"id": f"halberdier{n}", "cost": {"ore": 60}, "seconds": 15, "hp": 20, "damage": 8}
        for n in range(7)
    ]
    file = rules(units=[*read_rules(DEFAULT_RULES)["units"], *soldiers])
    write_html(path := tmp_path / "page.html", studied(file, games=2))
    card = open_page(path).locator(".card:has(.duels)")
    assert card.locator("th[scope=col]").count() == 10
    assert card.evaluate("card => card.scrollWidth <= card.clientWidth")


def test_a_soldier_that_only_archers_can_hit_may_lose_to_them(rules):
    immune = rules(knight={"hp": 30, "bonus": {}}, soldier={"bonus": {"knight": 0}})
    found = studied(immune, made={"soldier": 10, "archer": 10}, games=2)
    assert 1 / 3 < found["units"][-1]["worth"] <= 0.5
    assert found["verdicts"] == []


def test_a_healer_is_not_judged_by_its_duels_which_are_predicted(rules):
    monk = {"damage": 1, "abilities": [{"id": "mend", "effect": "heal", "cooldown": 2}]}
    found = studied(rules(knight=monk), made={"soldier": 10, "archer": 10}, games=2)
    assert found["verdicts"] == []
    assert [duel["predicted"] for duel in found["duels"]] == [False, True, True]


def test_a_caster_that_wins_its_duels_and_fills_the_army_is_probably_too_strong(rules):
    mage = {"cost": {"ore": 45}, "abilities": [{"id": "mend", "effect": "heal", "cooldown": 20}]}
    found = studied(rules(knight=mage), made={"knight": 30, "archer": 5}, games=2)
    assert verdicts(found) == [("unit", "knight", "strong")]
    assert "probably too strong: against soldier and archer it is predicted" in found["summary"][0]


def test_an_item_counts_by_the_work_that_it_takes():
    found = studied(rates={"earned": {"ore": 100, "wood": 10}}, games=2)
    assert found["exchange"] == {"ore": 1, "wood": 10}
    assert {row["id"]: row["price"] for row in found["units"]}["archer"] == 40 + 300


@pytest.mark.slow
def test_a_patch_is_worse_if_it_brings_a_fault_or_deepens_one(rules):
    fair, dear, dearer = (rules(knight={"cost": {"ore": ore}}) for ore in (140, 350, 500))
    broken, deepened, eased, mended = (
        studied(*files, games=2)["compare"]
        for files in ((dear, fair), (dearer, dear), (dear, dearer), (fair, dear))
    )
    assert broken["changes"] == [{"field": "units.knight.cost.ore", "from": 140, "to": 350}]
    worse = [[v["subject"] for v in each["worse"]] for each in (broken, deepened, eased, mended)]
    assert worse == [["knight"], ["knight"], [], []]
    assert [each["subject"] for each in mended["better"]] == ["knight"]
    assert Path(mended["before"]["rules"]) == dear


@pytest.mark.slow
def test_both_sides_of_a_patch_play_the_same_seeds_though_only_one_is_in_doubt(rules):
    def winner(game):
        return int(game.seed % 4 == 0) if game.rules["supplyCap"] == 90 else in_turns(game)

    found = studied(rules(supplyCap=80), rules(supplyCap=90), winner=winner, games=16)
    now, before = (
        [game["seed"] for game in s["games"]] for s in (found, found["compare"]["before"])
    )
    assert now == before
    assert patch_tables(found)[1].rows[0][2].endswith("which may be chance")
    assert banned(found).count(None) == 14
