import json
from fractions import Fraction as F
from pathlib import Path

import pytest

from rtsai.core.located import DocumentError
from rtsai.grid import load_bestiary
from rtsai.grid.odds import odds_of, supposing
from rtsai.grid.review import review

SAMPLE = Path(__file__).parents[1] / "samples" / "rpgmaker" / "Enemies.json"


def action(kind=0, a=0, b=0, rating=5, skill=1):
    condition = {"conditionType": kind, "conditionParam1": a, "conditionParam2": b}
    return {"skillId": skill, "rating": rating, **condition}


@pytest.fixture
def database(tmp_path):
    """A table as the editor saves it, with an entry on each line after the null."""

    def write(*rows, name="Enemies.json"):
        path = tmp_path / name
        path.write_text("[\nnull,\n" + ",\n".join(map(json.dumps, rows)) + "\n]")
        return path

    return write


@pytest.fixture
def slime(database):
    return lambda *actions: database({"id": 1, "name": "Slime", "actions": actions})


def chances(bestiary, index=0, **situation):
    enemy = bestiary.enemies[index]
    return [each.chance for each in odds_of(bestiary, enemy, supposing(enemy, **situation))]


def refusal(path):
    with pytest.raises(DocumentError) as caught:
        load_bestiary(path)
    return str(caught.value).replace(f"{path.parent}/", "")


def test_the_sample_is_read_with_the_engines_weighting_and_without_its_blank_enemy():
    bestiary = load_bestiary(SAMPLE)
    assert [enemy.name for enemy in bestiary.enemies] == ["Bog Newt", "沼の魔女", "Rust Golem"]
    assert (bestiary.weights, chances(bestiary)) == ("rpgmaker", [0, F(2, 5), F(3, 5)])
    assert [skill.effect for skill in bestiary.skills.values()][:4] == [
        *("attack", "support", "attack", "heal")
    ]


def test_costs_come_from_the_skills_beside_it():
    bestiary = load_bestiary(SAMPLE)
    assert chances(bestiary, mp=0.4) == [0, F(2, 5), F(3, 5)]
    assert chances(bestiary, mp=0.39) == [0, 0, 1]
    assert chances(bestiary, 2, hp=0.1, tp=0.3) == [0, 1, 0]
    assert chances(bestiary, 2, hp=0.1, tp=0.29) == [0, 0, 0]


@pytest.mark.parametrize(
    ("a", "b", "turns"),
    [(0, 0, [0]), (3, 0, [3]), (0, 2, [2, 4, 6, 8]), (2, 3, [2, 5, 8]), (5, 2, [5, 7, 9])],
)
def test_a_turn_condition_holds_on_its_turns_alone(slime, a, b, turns):
    bestiary = load_bestiary(slime(action(1, a, b)))
    assert [turn for turn in range(10) if chances(bestiary, turn=turn) == [1]] == turns


@pytest.mark.parametrize(("kind", "pool"), [(2, "hp"), (3, "mp")])
def test_a_band_includes_both_its_ends(slime, kind, pool):
    bestiary = load_bestiary(slime(action(kind, 0.3, 0.7)))
    held = [chances(bestiary, **{pool: share})[0] for share in (0.299, 0.3, 0.7, 0.701)]
    assert held == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("kind", "holds", "fails"),
    [
        (4, {"states": ["5"]}, {"states": ["4", "6", "55"]}),
        (5, {"game": {"partyLevel": 5}.get}, {"game": {"partyLevel": 4}.get}),
        (6, {"game": {"switch.5": True}.get}, {"game": {"switch.5": False, "switch.6": True}.get}),
    ],
    ids=["state", "party level", "switch"],
)
def test_the_other_conditions_at_their_edges(slime, kind, holds, fails):
    bestiary = load_bestiary(slime(action(kind, 5)))
    assert [chances(bestiary, **each)[0] for each in (holds, fails, {})] == [1, 0, 0]


def test_always_ignores_numbers_left_over_from_another_condition(slime):
    assert chances(load_bestiary(slime(action(0, 9, 0.5))), hp=0.01, mp=0, turn=0) == [1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_a_text_editor_is_the_same(tmp_path, encoding):
    for file in SAMPLE.parent.iterdir():
        text = json.dumps(json.loads(file.read_bytes()), indent="\t", ensure_ascii=False)
        (tmp_path / file.name).write_text(text, encoding, newline="\r\n")
    assert load_bestiary(tmp_path / SAMPLE.name) == load_bestiary(SAMPLE)


def test_a_file_far_past_the_limit_for_yaml_is_read(database):
    rows = [{"id": n, "name": "Bat", "note": "x" * 9000, "actions": [action()]} for n in range(300)]
    assert len(load_bestiary(database(*rows)).enemies) == 300


def test_a_file_past_its_own_limit_is_refused(database):
    path = database({"note": "x" * 2**24})
    assert refusal(path) == "Enemies.json: past the file size limit of 16 MB"


def test_every_fault_is_given_with_its_line_and_column(slime):
    assert refusal(slime(action(rating=12), action(kind=7))).splitlines() == [
        "Enemies.json:3:65: [1].actions[0].rating: must be from 1 to 9, not 12",
        "Enemies.json:3:179: [1].actions[1].conditionType: must be from 0 to 6, not 7",
    ]


@pytest.mark.parametrize(
    ("skill", "cause"), [(2, '"Menu Screen"'), (3, '"Never"'), (9, "unknown skill")]
)
def test_a_skill_that_the_engine_skips_has_no_chance_and_cuts_nothing_off(
    slime, database, skill, cause
):
    occasions = {1: 1, 2: 2, 3: 3, 4: 0}
    database(
        *({"id": n, "mpCost": 0, "occasion": o} for n, o in occasions.items()), name="Skills.json"
    )
    bestiary = load_bestiary(slime(action(skill=skill, rating=9), action(), action(skill=4)))
    assert chances(bestiary) == [0, F(1, 2), F(1, 2)]
    (warning,) = review(bestiary)
    assert warning.message.startswith(f"Slime: skill {skill} is never valid")
    assert cause in warning.message


def test_an_enemy_with_no_full_mp_has_an_mp_rate_of_0(database):
    actions = [action(3, 0, 0), action(3, 0.5, 1)]
    bestiary = load_bestiary(
        database({"id": 1, "name": "Rock", "params": [9, 0], "actions": actions})
    )
    assert chances(bestiary) == [1, 0]
    (warning,) = review(bestiary)
    assert warning.message.endswith("mp >= 0.5 and mp <= 1 can never hold, as full MP is 0")


@pytest.mark.parametrize(
    "actions",
    [
        [action(1, 0, 0), action()],
        [action(rating=1), action(1, 0, 1)],
        [action(1, 0, 1), action(2, 0, 0.5)],
    ],
    ids=["an opening move", "a fallback for the first round", "an action for every later turn"],
)
def test_what_is_right_by_either_count_of_turns_gets_no_warning(slime, actions):
    assert review(load_bestiary(slime(*actions))) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[null,\n{"id": 1, "name": "Reid", "classId": 1}]', "is not RPG Maker's Enemies.json"),
        ('{"gameTitle": "Quest"}', "is neither a bestiary"),
        ("[1, 2]", "is neither a bestiary"),
        ('[null,\n{"id": 1,', "Enemies.json:2:10: not valid JSON"),
        ("[null," + "[" * 9999 + "]" * 10_000, "past the nesting limit"),
        ('[null, {"name": "é"}]', "not UTF-8 text"),
    ],
    ids=["actors", "system", "numbers", "cut short", "nested", "windows-1252"],
)
def test_a_json_file_of_another_kind_is_refused_with_the_cause(tmp_path, text, message):
    path = tmp_path / "Enemies.json"
    path.write_text(text, "cp1252")
    assert message in refusal(path)


def test_the_faults_of_real_files_get_warnings():
    found = [(each.place.line, each.message) for each in review(load_bestiary(SAMPLE))]
    assert [(line, message.split(": ")[1:3]) for line, message in found if line > 3] == [
        (6, ["Guard is never valid", "hp >= 0.4 and hp <= 0 can never hold"]),
        (6, ["there is a gap in its bands", "it has no action with hp between 0.25 and 0.26"]),
    ]
    assert found[0][1].startswith("Bog Newt: Guard is always removed by the cut-off")


@pytest.mark.parametrize(
    ("start", "place"),
    [
        ("// [mine]\n[", "1:1"),
        ("/* two\nlines */ [", "1:1"),
        ("# mine\n[", "1:1"),
        ("[ // mine\n", "1:3"),
    ],
)
def test_a_comment_is_named_as_the_fault(tmp_path, start, place):
    path = tmp_path / "Enemies.json"
    path.write_text(SAMPLE.read_text("utf-8").replace("[", start, 1), "utf-8")
    assert refusal(path) == f"Enemies.json:{place}: JSON allows no comments; remove this one"


def test_a_file_of_blank_enemies_alone_is_refused(database):
    path = database({"id": 1, "name": "", "actions": [action()]})
    assert refusal(path) == "Enemies.json:1:1: must hold an enemy, and each of these is blank"
