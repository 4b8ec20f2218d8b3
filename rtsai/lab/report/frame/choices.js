/** The buttons in a box that scrolls, of which one is current. Tab stops at that one, and ↑ and ↓ press its neighbours. */
class Choices {
  #current;

  constructor(box) {
    this.box = box;
    this.buttons = [...box.querySelectorAll("button")];
    box.onkeydown = (event) => this.#press(event);
    this.mark(null);
  }

  /** The box scrolls only to a button that is out of sight, so that none moves under the pointer. */
  mark(current) {
    if (current === this.#current) return;
    this.#current = current;
    for (const button of this.buttons) {
      button.ariaPressed = button === current;
      button.tabIndex = button === (current ?? this.buttons[0]) ? 0 : -1;
    }
    if (!current) return;
    if (this.box.contains(document.activeElement)) current.focus({ preventScroll: true });
    const [row, box] = [current, this.box].map((element) => element.getBoundingClientRect());
    const top = box.top + (this.box.querySelector("thead")?.offsetHeight ?? 0);
    const middle = (row.top + row.bottom) / 2;
    if (middle < top || middle > box.bottom) this.box.scrollTop += middle - (top + box.bottom) / 2;
  }

  #press(event) {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const shown = this.buttons.filter((button) => !button.closest("[hidden]"));
    shown[shown.indexOf(event.target) + by]?.click();
  }
}
