/** The bar at the foot of a page. It owns the page's time, which runs from `start` to `end`. */
class Player {
  #listeners = [];
  #frame = null;

  /** `speeds` are in units of time a second, `step` is an arrow key's, and `label` words a time. */
  constructor({ end, start = 0, step = 1, speeds = [1, 2, 4, 8, 16, 32], speed = 4, label = clock }) {
    Object.assign(this, { start, end, step, label, time: start });
    $("#player").hidden = false;
    $("#speed").append(...speeds.map((value) => el("option", { value }, `${value}×`)));
    $("#speed").selectedIndex = Math.max(0, speeds.indexOf(speed));
    $("#play").onclick = () => this.toggle();
    Object.assign($("#scrubber"), { min: start, max: end });
    $("#scrubber").oninput = (event) => this.seek(event.target.valueAsNumber);
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("hashchange", () => this.goTo(this.#linkedTime() ?? this.time));
    this.seek(this.#linkedTime() ?? start);
  }

  /** The time in the address: `#t=200` or `#t=3:20`. */
  #linkedTime() {
    const parts = new URLSearchParams(location.hash.slice(1)).get("t")?.split(":");
    const time = parts?.reduce((sum, part) => sum * 60 + Number(part), 0);
    return Number.isFinite(time) ? time : null;
  }

  /** Call `listener(time)` now and whenever the time changes. It is seldom a whole number. */
  onChange(listener) {
    this.#listeners.push(listener);
    listener(this.time);
  }

  seek(time) {
    this.time = Math.min(this.end, Math.max(this.start, time));
    $("#scrubber").value = this.time;
    $("#scrubber").ariaValueText = this.label(this.time);
    setText($("#time"), `${this.label(this.time)} / ${this.label(this.end)}`);
    for (const listener of this.#listeners) listener(this.time);
  }

  /** Stop at a moment that the reader has asked to see. */
  goTo(time) {
    this.pause();
    this.seek(time);
  }

  /** How far along a time is, from 0 to 1. */
  fraction(time = this.time) {
    return (time - this.start) / (this.end - this.start || 1);
  }

  /** Let a click or a drag across `element`, whose width stands for the whole time, seek. */
  scrubOn(element) {
    element.onpointerdown = element.onpointermove = (event) => {
      if (event.type === "pointerdown") element.setPointerCapture(event.pointerId);
      if (!element.hasPointerCapture(event.pointerId)) return;
      const { left, width } = element.getBoundingClientRect();
      this.seek(this.start + ((event.clientX - left) / width) * (this.end - this.start));
    };
  }

  /** A line that follows the time across its parent. */
  cursor() {
    const line = el("div", { class: "cursor" });
    this.onChange(() => (line.style.left = `calc(${this.fraction()} * (100% - 1px))`));
    return line;
  }

  play() {
    if (this.time >= this.end) this.seek(this.start);
    $("#play").ariaLabel = "Pause";
    let last;
    const advance = (now) => {
      this.seek(this.time + ((now - (last ?? now)) / 1000) * $("#speed").value);
      last = now;
      if (this.time < this.end) this.#frame = requestAnimationFrame(advance);
      else this.pause();
    };
    this.#frame ??= requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    $("#play").ariaLabel = "Play";
  }

  toggle() {
    if (this.#frame === null) this.play();
    else this.pause();
  }

  #changeSpeed(by) {
    const menu = $("#speed");
    menu.selectedIndex = Math.min(menu.length - 1, Math.max(0, menu.selectedIndex + by));
  }

  #press(event) {
    if (!isShortcut(event)) return;
    const stride = this.step * (event.shiftKey ? 10 : 1);
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.seek(this.time - stride),
      ArrowRight: () => this.seek(this.time + stride),
      Home: () => this.seek(this.start),
      End: () => this.seek(this.end),
      "+": () => this.#changeSpeed(1),
      "=": () => this.#changeSpeed(1),
      "-": () => this.#changeSpeed(-1),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
