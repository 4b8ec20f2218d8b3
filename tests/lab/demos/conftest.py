import pytest

WRITING = """(selector) => {
  const [pen, written] = [document.querySelector(selector).getContext("2d"), []];
  pen.fillText = (text, x, y) => {
    written.push({ text: String(text), x, y, width: pen.measureText(text).width });
    CanvasRenderingContext2D.prototype.fillText.call(pen, text, x, y);
  };
  dispatchEvent(new Event("theme"));
  delete pen.fillText;
  return written;
}"""
HIDDEN_ACTION = """(times) => times.filter((time) => {
  const scrubber = document.querySelector("#scrubber");
  scrubber.value = time;
  scrubber.dispatchEvent(new Event("input"));
  const active = document.querySelectorAll("#tree .node[data-status=success]:not([hidden])");
  const boxes = [[...active].at(-1), document.querySelector("#tree .nodes")];
  const [row, list] = boxes.map((box) => box.getBoundingClientRect());
  return row.top < list.top - 1 || row.bottom > Math.min(list.bottom, innerHeight) + 1;
})"""


@pytest.fixture
def writing():
    """Paint a canvas again, and give each text on it with its `x`, `y` and `width`."""
    return lambda page, canvas: page.evaluate(WRITING, canvas)


@pytest.fixture
def hidden_action():
    """Those of the times at which the last node to succeed is out of the tree's view."""
    return lambda page, times: page.evaluate(HIDDEN_ACTION, list(times))


@pytest.fixture
def tab_to():
    def press_tab(page, selector):
        for _ in range(15):
            page.keyboard.press("Tab")
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    return press_tab
