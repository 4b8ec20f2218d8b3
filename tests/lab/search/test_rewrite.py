import pytest
from attrs import evolve

from rtsai import load_plans
from rtsai.lab.documents.readable import spelled
from rtsai.lab.search.knobs import turned
from rtsai.lab.search.rewrite import write_tuned
from rtsai.skirmish.plan.library import shipped_plans

WRITTEN = """\
# My best so far.
id: mine
name: "Mine"
think: 1.5          # seconds
workers: 10
gather: {ore: 65%, wood: 35%}
Supply_Margin: 3    # two was too few
build: [barracks]
army:
  # Only soldiers, for now.
  - {unit: soldier, weight: 1}
waves:
  - {at: 3:30, size: 4}  # the first
every: 60
growth: 1
defend: yes
"""
CHANGES = {("think",): 2.5, ("supplyMargin",): 5, ("waves", 0, "at"): 200.0}


@pytest.fixture
def rewrite(tmp_path):
    def run(content, changes=CHANGES, name="tuned.yaml"):
        (tmp_path / "mine.yaml").write_bytes(content)
        original = load_plans(tmp_path / "mine.yaml", bases=shipped_plans())[-1]
        tuned = evolve(turned(original, changes), id="tuned")
        write_tuned(tmp_path / name, tuned, "Tuned.", tmp_path / "mine.yaml", original.id)
        assert list(map(spelled, load_plans(tmp_path / name))) == [spelled(tuned)]
        return (tmp_path / name).read_text(encoding="utf-8")

    return run


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_only_the_tuned_numbers_and_the_id_change(rewrite, encoding, ending):
    expected = WRITTEN.replace("mine", "tuned").replace("1.5", "2.5")
    expected = expected.replace("Margin: 3", "Margin: 5").replace("3:30", "3:20")
    text, _, _ = rewrite(WRITTEN.replace("\n", ending).encode(encoding)).partition("# Checksum")
    assert text == "# Tuned.\n" + expected


def test_shares_written_as_bare_percentages_are_all_rewritten(rewrite):
    changes = {("gather", "ore"): 0.7, ("gather", "wood"): 0.3}
    assert "{ore: 70%, wood: 30%}" in rewrite(WRITTEN.replace("%", "").encode(), changes)


def test_a_plan_that_extends_another_is_written_out_in_full(rewrite):
    text = rewrite(f"{WRITTEN}---\nid: kin\nextends: mine\nworkers: 4  # lazy\n".encode())
    assert "workers: 4  # lazy" in text
    assert "extends" not in text


def test_numbers_tied_by_an_anchor_still_come_out_right(rewrite):
    tied = b"{id: mine, extends: easy, army: [&a {unit: soldier, weight: 1}, *a]}"
    assert "weight: 2" in rewrite(tied, {("army", 0, "weight"): 2.0})


def test_a_json_name_gets_json(rewrite):
    assert rewrite(WRITTEN.encode(), name="tuned.json").startswith('{\n  "id": "tuned"')


TREE = """\
id: mine
name: Mine
think: 1
tree:
  each:
    - {use: SupplyGuard, with: {margin: 3}}  # houses first
    - {when: time > 1:00 and alarm, want: {worker: 9}}
    - squad: {name: watch, units: {any: 2}, do: [{hold: [3, 4], for: 1:30}]}
"""


def test_in_a_tree_only_the_tuned_numbers_change(rewrite):
    changes = {("tree", "each", 0, "with", "margin"): 5, ("tree", "each", 1, "want", "worker"): 7}
    expected = TREE.replace("mine", "tuned").replace("n: 3", "n: 5").replace("r: 9", "r: 7")
    text = rewrite(TREE.encode(), changes).partition("# Checksum")[0]
    assert text.replace("'", "") == "# Tuned.\n" + expected
