import pytest

from rtsai.core.tree import NodeTrace
from rtsai.lab.report.page import write_page
from rtsai.lab.report.traces import TreeLog, statuses

HOSTILE = "</script><b>x"

TEMPLATE = """{% extends "frame.html.jinja" %}
{% block title %}{{ name }}{% endblock %}
{% block main %}
<section class="card" id="tree"></section><section class="card" id="chart"></section>
{% endblock %}"""

SCRIPT = """const player = new Player({ end: 100 });
new TreePanel($("#tree"), player).show(data.tree);
new Chart($("#chart"), player, "Stock").show([0, 50], [{ name: "ore", values: [5, 70] }]);"""


def tick(reason, status="failure", name="Build", file=""):
    return [
        NodeTrace(0, "Plan", "selector", status, reason, file, 1),
        NodeTrace(1, name, "leaf", status, reason, file, 2),
    ]


@pytest.fixture
def report(tmp_path):
    plan = tmp_path / "plan.yaml"
    plan.write_text(f"id: mine\nbuild: [barracks]  # {HOSTILE}\n")
    log = TreeLog()
    log.add(0, tick("40 wood short", file=str(plan)))
    log.add(20, tick(HOSTILE, "success", file=str(plan)))
    log.add(60, tick("reloaded", name="Train"))
    (tmp_path / "own.html.jinja").write_text(TEMPLATE)
    (tmp_path / "own.js").write_text(SCRIPT)
    path = tmp_path / "page.html"
    write_page(path, tmp_path / "own.html.jinja", {"tree": log.data()}, name=HOSTILE)
    return path


def test_a_node_is_stored_only_when_it_changes():
    log = TreeLog()
    for second in range(100):
        log.add(second, tick("short" if second < 70 else "placed"))
    assert log.data()["nodes"][1]["state"]["times"] == [0, 70]


def test_a_page_names_a_plans_file_without_its_folder(report, page_data):
    assert page_data(report)["tree"]["files"][0]["name"] == "plan.yaml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_is_quoted_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "plan.yaml").write_bytes("name: Zoë\r\nid: z\r\n".encode(encoding))
    log = TreeLog()
    log.add(0, tick("", file=str(tmp_path / "plan.yaml")))
    assert log.data()["files"][0]["lines"] == ["name: Zoë", "id: z"]


def test_a_users_text_reaches_the_page_escaped(report):
    assert HOSTILE not in report.read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_keyboard_steps_plays_and_changes_speed(report, open_page):
    page = open_page(report)
    for key, time in [("ArrowRight", "0:01"), ("Shift+ArrowRight", "0:11"), ("End", "1:40")]:
        page.keyboard.press(key)
        assert page.inner_text("#time") == f"{time} / 1:40"
    page.keyboard.press("Home")
    page.keyboard.press("+")
    assert page.input_value("#speed") == "8"
    page.keyboard.press("Space")
    page.wait_for_function("document.querySelector('#scrubber').value > 1")
    page.click("#play")
    paused = page.input_value("#scrubber")
    page.wait_for_timeout(100)
    assert page.input_value("#scrubber") == paused


@pytest.mark.slow
def test_the_tree_and_the_chart_follow_the_scrubber(report, open_page):
    page = open_page(report)
    leaf = page.locator(".node").last
    leaf.click()
    assert page.inner_text(".why") == "Build failed: 40 wood short"
    assert page.inner_text(".detail pre") == f"plan.yaml:2  build: [barracks]  # {HOSTILE}"
    page.fill("#scrubber", "20")
    assert leaf.get_attribute("data-status") == "success"
    assert leaf.locator(".reason").inner_text() == page.inner_text("h1") == HOSTILE
    page.fill("#scrubber", "60")
    assert leaf.locator(".name").inner_text() == "Train"
    assert page.inner_text("#chart .legend") == "ore 70"


@pytest.mark.slow
def test_a_folded_branch_gives_its_childs_reason(report, open_page):
    page = open_page(report)
    page.click("button.fold")
    assert page.locator(".node:visible .reason").all_inner_texts() == ["40 wood short"]


@pytest.mark.slow
def test_a_link_opens_at_its_moment_in_the_readers_theme(report, open_page):
    page = open_page(report, "dark", "#t=65")
    assert page.inner_text("#time") == "1:05 / 1:40"
    assert page.get_attribute("html", "data-theme") == "dark"
    page.click("#theme")
    assert page.get_attribute("html", "data-theme") == "light"


@pytest.mark.slow
def test_a_link_may_give_minutes_and_may_change_while_the_page_is_open(report, open_page):
    page = open_page(report, fragment="#t=1:20")
    assert page.inner_text("#time") == "1:20 / 1:40"
    page.evaluate("location.hash = 't=0'")
    page.wait_for_selector("#time:text('0:00 / 1:40')")


@pytest.mark.slow
def test_space_presses_the_control_that_has_the_focus(report, open_page):
    page = open_page(report)
    page.press("#theme", "Space")
    assert page.get_attribute("html", "data-theme") == "dark"
    assert page.get_attribute("#play", "aria-label") == "Play"


def test_a_finished_step_is_marked_as_done():
    steps = [("success", "done"), ("success", "it holds"), ("failure", "waiting for time > 60")]
    traces = [NodeTrace(1, "Step", "leaf", status, reason, "", 0) for status, reason in steps]
    assert statuses(traces) == ["done", "success", "failure"]
