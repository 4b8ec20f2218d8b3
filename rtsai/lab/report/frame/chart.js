/**
 * A card with lines over the player's time, and their values at that time. A click seeks.
 * Each of `series` is `{name, values, colour, dashed}`, with a value for each of `times`.
 */
class Chart {
  #times = [];
  #series = [];

  constructor(element, player, title) {
    this.player = player;
    this.legend = el("div", { class: "legend" });
    const canvas = el("canvas", { role: "img", "aria-label": `${title} over time` });
    const picture = el("div", { class: "picture" }, canvas, player.cursor());
    element.classList.add("chart");
    element.append(el("header", {}, el("h2", {}, title), this.legend), picture);
    this.paint = painter(canvas, (...canvas) => this.#draw(...canvas));
    player.scrubOn(picture);
    player.onChange(() => this.#readOut());
  }

  show(times, series) {
    this.#times = times;
    this.#series = series.map((line, index) => ({ colour: index, ...line, readout: el("b") }));
    const key = (line) => el("i", { class: line.dashed ? "dashed" : "", style: `--colour: var(${colourVariable(line.colour)})` });
    this.legend.replaceChildren(...this.#series.map((line) => el("span", {}, key(line), `${line.name} `, line.readout)));
    this.#readOut();
    this.paint();
  }

  #readOut() {
    const index = Math.max(0, indexAt(this.#times, this.player.time));
    for (const line of this.#series) setText(line.readout, String(line.values[index] ?? ""));
  }

  #draw(pen, width, height) {
    const highest = this.#series.flatMap((line) => line.values).reduce((a, b) => Math.max(a, b), 1);
    const unit = 10 ** Math.floor(Math.log10(highest));
    const top = Math.ceil(highest / unit) * unit;
    const y = (value) => height - 1 - (value / top) * (height - 2);
    pen.fillStyle = colour("line");
    for (const level of [0, top / 2, top]) pen.fillRect(0, Math.floor(y(level)), width, 1);
    pen.fillStyle = colour("muted");
    pen.fillText(top, 3, 13);
    pen.lineWidth = 1.5;
    pen.lineJoin = "round";
    for (const line of this.#series.toReversed()) {
      pen.strokeStyle = colour(line.colour);
      pen.setLineDash(line.dashed ? [2, 3] : []);
      pen.beginPath();
      this.#times.forEach((time, index) => pen.lineTo(this.player.fraction(time) * width, y(line.values[index])));
      pen.stroke();
    }
  }
}
