"""A tree whose branches come and go, in the log and on the page."""

import json

import pytest

from rtsai.core.tree import NodeTrace
from rtsai.lab.report.page import write_page
from rtsai.lab.report.traces import TreeLog

TEMPLATE = """{% extends "frame.html.jinja" %}
{% block main %}<section class="card" id="tree" style="height: 400px"></section>{% endblock %}"""
SCRIPT = 'new TreePanel($("#tree"), new Player({ end: 100 })).show(data.tree);'


def tree(file, squads=(), play=("Economy", "Army"), line=1):
    def node(depth, name, kind="leaf", reason="", line=1):
        return NodeTrace(depth, name, kind, "success", reason, str(file), line)

    traces = [node(0, "Plan", "each")]
    for name in squads:
        traces += [
            node(1, name, "each", "active, 8 units"),
            node(2, "FallBack", reason="not outmatched"),
            node(2, "Fight", reason=f"{name} fights"),
        ]
    traces += [node(1, "Play", "each"), *(node(2, name, line=line) for name in play)]
    return traces + [node(1, f"Step {n}") for n in range(30)]


@pytest.fixture
def plan(tmp_path):
    (tmp_path / "plan.yaml").write_text("id: mine\nstances: [siege]\n")
    return tmp_path / "plan.yaml"


def test_a_change_of_shape_stores_neither_the_text_nor_the_other_nodes_again(plan):
    log = TreeLog()
    for second in range(100):
        log.add(second, tree(plan, ["Defence"] * (second % 2)))
    root, *others = log.data()["nodes"]
    assert len(others) + 1 == len(tree(plan, ["Defence"]))
    assert len(root["shape"]["times"]) == 100
    assert {len(node["shape"]["times"]) for node in others} == {1}
    assert json.dumps(log.data()).count("id: mine") == 1


def test_a_files_text_is_stored_again_only_after_an_edit(plan):
    log = TreeLog()
    for second, text in enumerate(["id: a", "id: a", "id: b", "id: a"]):
        plan.write_text(text)
        log.reread()
        log.add(second, tree(plan))
    assert [file["lines"] for file in log.data()["files"]] == [["id: a"], ["id: b"]]
    assert [file for _, _, file, *_ in log.data()["nodes"][0]["shape"]["values"]] == [0, 1, 0]


def test_siblings_of_one_name_are_separate_nodes(plan):
    log = TreeLog()
    log.add(0, tree(plan, play=["Build", "Build"]))
    log.add(5, tree(plan, play=["Build"]))
    first, second = log.data()["nodes"][2:4]
    assert first["state"]["times"] == [0]
    assert (second["state"]["times"], second["state"]["values"][-1]) == ([0, 5], None)


@pytest.fixture
def page(plan, tmp_path, open_page):
    log = TreeLog()
    log.add(0, tree(plan))
    log.add(20, tree(plan, ["Defence"]))
    log.add(40, tree(plan, ["Wave 3"], play=["Army", "Towers", "Economy"], line=2))
    log.add(60, tree(plan, ["Wave 3", "Defence"]))
    log.add(80, tree(plan))
    (tmp_path / "own.html.jinja").write_text(TEMPLATE)
    (tmp_path / "own.js").write_text(SCRIPT)
    write_page(tmp_path / "page.html", tmp_path / "own.html.jinja", {"tree": log.data()})
    return open_page(tmp_path / "page.html")


def row(page, name):
    return page.locator(".node", has=page.get_by_title(name, exact=True))


def shown_at(page, second):
    page.fill("#scrubber", str(second))
    names = page.locator(".node:visible .name").all_inner_texts()
    return " ".join(name for name in names[1:] if not name.startswith("Step"))


@pytest.mark.slow
def test_the_page_shows_the_nodes_of_the_moment_in_their_order(page):
    assert shown_at(page, 40) == "Wave 3 FallBack Fight Play Army Towers Economy"
    assert row(page, "Wave 3").locator(".reason").inner_text() == "active, 8 units"
    assert shown_at(page, 20) == "Defence FallBack Fight Play Economy Army"
    assert shown_at(page, 90) == shown_at(page, 0) == "Play Economy Army"


@pytest.mark.slow
def test_a_squad_that_comes_back_is_still_chosen_and_folded_and_has_its_history(page):
    page.fill("#scrubber", "20")
    row(page, "Defence").click()
    page.keyboard.press("Enter")
    page.fill("#scrubber", "45")
    assert page.inner_text(".why").endswith("is not in the tree at this time")
    assert shown_at(page, 65) == "Wave 3 FallBack Fight Defence Play Economy Army"
    assert page.inner_text(".chosen .name") == "Defence"
    painted = page.locator("canvas.history").evaluate(
        """(canvas) => [0.1, 0.3, 0.5, 0.7, 0.9].map((share) =>
            canvas.getContext("2d").getImageData(share * canvas.width, 2, 1, 1).data[3] > 0)"""
    )
    assert painted == [False, True, False, True, False]


@pytest.mark.slow
def test_a_chosen_node_quotes_the_line_of_the_stance_in_force(page):
    row(page, "Army").click()
    assert page.inner_text(".detail pre") == ""  # No line asks for it yet.
    page.fill("#scrubber", "40")
    assert page.inner_text(".detail pre") == "plan.yaml:2  stances: [siege]"


@pytest.mark.slow
def test_the_rows_in_view_stay_still_while_squads_come_and_go_above_them(page):
    page.locator(".nodes").evaluate("(list) => { list.scrollTop = 200 }")
    before = row(page, "Step 15").bounding_box()
    for second in (20, 40, 60, 80):
        page.fill("#scrubber", str(second))
        assert row(page, "Step 15").bounding_box() == before
