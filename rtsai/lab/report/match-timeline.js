const TICK_SECONDS = [10, 30, 60, 120, 300, 600, 1800, 3600];
const MOST_TICKS = 14;
const MARK_PIXELS = 16;
const THINNEST_MARK_PIXELS = 4;

/** What a faction did and when, a lane for each kind of thing. A mark tells its story, and a click goes there. */
class Timeline {
  constructor(element, player) {
    this.player = player;
    this.names = el("div", { class: "lane-names" });
    this.lanes = el("div");
    this.axis = this.#axis();
    const ground = el("div", { class: "ground" });
    player.scrubOn(ground);
    this.story = el("output", { id: "story", hidden: "" });
    element.append(this.story, this.names, el("div", { class: "lanes" }, ground, this.lanes, this.axis, player.cursor()));
    new ResizeObserver(() => this.#arrange()).observe(this.axis);
  }

  /** Every faction gets the lanes that any of them uses, so that the page keeps its shape. */
  show(faction) {
    const used = (lane) => data.factions.some(({ moments }) => moments.some((moment) => moment.lane === lane));
    const lanes = data.lanes.filter(used);
    const marks = (lane) => faction.moments.filter((moment) => moment.lane === lane).flatMap((moment) => this.#mark(moment, faction));
    this.story.hidden = true;
    this.names.replaceChildren(...lanes.map((lane) => el("div", { class: "lane" }, lane)));
    this.lanes.replaceChildren(...lanes.map((lane) => el("div", { class: "lane", "data-lane": lane }, ...marks(lane))));
    this.#arrange();
  }

  #percent(time) {
    return Math.max(0, this.player.fraction(time)) * 100;
  }

  #stretch(from, to, extra) {
    const [left, right] = [from, to].map((time) => this.#percent(time));
    return `left: calc(${left}% - ${extra / 2}px); width: calc(${right - left}% + ${extra}px)`;
  }

  /** A button, and a tail back to when it was due. */
  #mark({ at, since, until, label, text, look, lines }, faction) {
    const title = `${clock(at)} ${text}`;
    const style = this.#stretch(at, until ?? at, 5);
    const tell = (mark) => this.#tell(mark, title, lines.map((line) => quotation(faction.tree.files, line)));
    const listeners = {
      // Safari does not give a button the focus when it is clicked.
      onclick: ({ currentTarget }) => (currentTarget.focus(), this.player.goTo(at)),
      onfocus: ({ target }) => tell(target),
      onpointerenter: ({ target }) => tell(target),
      onblur: () => (this.story.hidden = true),
      onpointerleave: ({ target }) => (this.story.hidden ||= target !== document.activeElement),
      onkeydown: ({ key }) => void (key === "Escape" && (this.story.hidden = true)),
    };
    return [
      el("div", { class: `tail ${look}`, style: this.#stretch(since ?? at, at, 0) }),
      el("button", { class: `moment ${look}`, style, "aria-label": title, ...listeners }, el("span", {}, label)),
    ];
  }

  /** Show what happened, and the lines of the plan that caused it, above a mark. */
  #tell(mark, title, quotations) {
    const { story } = this;
    story.replaceChildren(el("b", {}, title), ...quotations.map((parts) => el("pre", {}, ...parts)));
    story.hidden = false;
    const [box, card] = [mark, story.parentElement].map((element) => element.getBoundingClientRect());
    const left = box.left - card.left - story.offsetWidth / 2;
    story.style.left = `${Math.max(0, Math.min(left, card.width - story.offsetWidth))}px`;
  }

  #axis() {
    const { start, end } = this.player;
    const every = TICK_SECONDS.find((seconds) => (end - start) / seconds <= MOST_TICKS) ?? end;
    const axis = el("div", { class: "lane axis" });
    for (let time = Math.ceil(start / every) * every; time < end - every / 3; time += every) {
      axis.append(el("span", { style: `left: ${this.#percent(time)}%` }, clock(time)));
    }
    return axis;
  }

  #arrange() {
    [...this.lanes.children].forEach((lane, index) => {
      const height = `${this.#stack([...lane.querySelectorAll(".moment")]) + 4}px`;
      lane.style.height = this.names.children[index].style.height = height;
    });
    this.#thinLabels();
  }

  /** Marks that would cover each other share their lane's height. Returns the height that they need. */
  #stack(marks) {
    const boxes = marks.map((mark) => ({ mark, ...mark.getBoundingClientRect().toJSON() })).sort((a, b) => a.left - b.left);
    const crowds = [];
    for (const box of boxes) {
      if (!crowds.at(-1)?.ends.some((end) => end > box.left)) crowds.push({ ends: [], boxes: [] });
      const { ends, boxes } = crowds.at(-1);
      box.row = [...ends, -Infinity].findIndex((end) => end <= box.left);
      ends[box.row] = box.right;
      boxes.push(box);
    }
    const height = Math.max(MARK_PIXELS, ...crowds.map(({ ends }) => ends.length * THINNEST_MARK_PIXELS));
    for (const { ends, boxes } of crowds) {
      const share = height / ends.length;
      for (const { mark, row } of boxes) {
        mark.classList.toggle("stacked", ends.length > 1);
        mark.style.setProperty("--share", `${share}px`);
        mark.style.setProperty("--above", `${row * share}px`);
      }
    }
    return height;
  }

  /** Hide each label that would run into another tall mark, or off the end. Its story remains. */
  #thinLabels() {
    for (const lane of this.lanes.children) {
      const marks = [...lane.querySelectorAll(".moment:not(.minor)")];
      const [boxes, end] = [marks.map((mark) => mark.getBoundingClientRect()), lane.getBoundingClientRect().right + 12];
      const fits = marks.map((mark, index) => {
        const { left, right } = mark.firstChild.getBoundingClientRect();
        return right <= end && !boxes.some((box, other) => other !== index && box.left - 1 < right && box.right >= left);
      });
      marks.forEach((mark, index) => (mark.firstChild.style.visibility = fits[index] ? "" : "hidden"));
    }
  }
}
