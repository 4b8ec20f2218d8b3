/**
 * A card with lines over the player's time, and their values at that time. A click seeks.
 * Each of `series` is `{name, values, colour, dashed}`, with a value for each of `times`.
 * One that has `times` of its own has a dot for each, and has no value before the first.
 */
class Chart {
  #series = [];

  constructor(element, player, title) {
    Object.assign(this, { element, player });
    this.legend = el("div", { class: "legend" });
    const canvas = el("canvas", { role: "img", "aria-label": `${title} over time` });
    const picture = el("div", { class: "picture" }, canvas, player.cursor());
    element.classList.add("chart");
    element.append(el("header", {}, el("h2", {}, title), this.legend), picture);
    this.paint = painter(canvas, (...canvas) => this.#draw(...canvas));
    player.scrubOn(picture);
    player.onChange(() => this.#readOut());
  }

  /** With nothing to draw, the card is hidden. */
  show(times, series) {
    this.element.hidden = !series.some((line) => line.values.length);
    this.#series = series.map((line, index) => ({ colour: index, times, dots: !!line.times, ...line, readout: el("b") }));
    const key = (line) => el("i", { class: line.dashed ? "dashed" : "", style: `--colour: var(${colourVariable(line.colour)})` });
    this.legend.replaceChildren(...this.#series.map((line) => el("span", {}, key(line), `${line.name} `, line.readout)));
    this.#readOut();
    this.paint();
  }

  #readOut() {
    for (const { times, values, dots, readout } of this.#series) {
      const index = indexAt(times, this.player.time);
      setText(readout, String(values[dots ? index : Math.max(0, index)] ?? "–"));
    }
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
      const points = line.times.map((time, index) => [this.player.fraction(time) * width, y(line.values[index])]);
      pen.strokeStyle = pen.fillStyle = colour(line.colour);
      pen.setLineDash(line.dashed ? [2, 3] : []);
      pen.beginPath();
      for (const point of points) pen.lineTo(...point);
      pen.stroke();
      if (line.dots) for (const [across, down] of points) pen.fillRect(across - 1.5, down - 1.5, 3, 3);
    }
  }
}
