const STATUS_WORDS = { success: "succeeded", running: "running", failure: "failed", skipped: "not reached" };
const KIND_WORDS = {
  each: "runs every child",
  sequence: "runs its children until one fails",
  selector: "runs its children until one succeeds",
};

const QUOTED_LINES = 3;
const ROOMY_ROWS = 24;
const BIG_BRANCH_ROWS = 8;

/** Shows a `TreeLog` at the player's time: each node's status, reason and line in its document. */
class TreePanel {
  #log = null;
  #tree = null;
  #rows = [];
  #chosen = null;

  constructor(element, player) {
    this.player = player;
    this.list = el("div", { class: "nodes", role: "tree", tabindex: 0, "aria-label": "Behaviour tree" });
    this.list.onkeydown = (event) => this.#press(event);
    this.why = el("p", { class: "why" });
    this.source = el("pre");
    const history = el("canvas", { class: "history", title: "This node over time: tall where it succeeded" });
    this.detail = el("div", { hidden: "" }, this.why, history, this.source);
    const key = (status) => el("span", { "data-status": status }, el("span", { class: "mark" }), STATUS_WORDS[status]);
    this.legend = el("p", { class: "legend" }, ...Object.keys(STATUS_WORDS).map(key), "Click one for more.");
    element.classList.add("tree");
    element.append(this.list, el("div", { class: "detail" }, this.legend, this.detail));
    this.paintHistory = painter(history, (...canvas) => this.#drawHistory(...canvas));
    player.scrubOn(history);
    player.onChange(() => this.#update());
  }

  /** Show another agent's log; null shows none. */
  show(log) {
    this.#log = log;
    this.#update();
  }

  #update() {
    const tree = this.#log?.trees[Math.max(0, indexAt(this.#log.times, this.player.time))];
    if (tree !== this.#tree) this.#build(tree);
    let foldedAt = Infinity;
    for (const row of this.#rows) {
      const hidden = row.node.depth > foldedAt;
      if (row.element.hidden !== hidden) row.element.hidden = hidden;
      if (hidden) continue;
      const [status, reason] = this.#state(row.node);
      // A big branch that was not reached, such as another opening, folds by itself.
      const folded = row.folded ?? (status === "skipped" && row.below.length >= BIG_BRANCH_ROWS);
      foldedAt = folded ? row.node.depth : Infinity;
      if (row.element.dataset.status !== status) row.element.dataset.status = status;
      if (row.branch && row.fold.ariaExpanded !== String(!folded)) row.fold.ariaExpanded = !folded;
      // An open branch would only repeat the reason of the child that decided it.
      setText(row.reason, row.branch && !folded ? "" : reason);
    }
    if (!this.#chosen) return;
    const { node } = this.#chosen;
    const [status, reason] = this.#state(node);
    const kind = node.kind in KIND_WORDS ? ` (${KIND_WORDS[node.kind]})` : "";
    this.why.replaceChildren(el("b", {}, node.name), `${kind} ${STATUS_WORDS[status]}${reason && ": "}${reason}`);
    this.paintHistory();
  }

  #state(node) {
    return node.states[indexAt(node.times, this.player.time)] ?? ["skipped", ""];
  }

  #build(tree) {
    const name = this.#chosen?.node.name;
    this.#tree = tree;
    this.#rows = (tree?.nodes ?? []).map((node, index) => this.#row(node, tree.nodes.slice(index + 1)));
    this.list.replaceChildren(...this.#rows.map((row) => row.element));
    if (!tree) this.list.append(el("p", { class: "node muted", style: "--depth: 0" }, "No tree was recorded here."));
    this.#choose(this.#rows.find((row) => row.node.name === name));
  }

  #row(node, following) {
    const end = following.findIndex((other) => other.depth <= node.depth);
    const below = end < 0 ? following : following.slice(0, end);
    const row = { node, below, branch: below.length > 0, reason: el("span", { class: "reason" }) };
    // In a long tree, a single rule starts out as one row, with the reason that decided it.
    const rule = row.branch && node.depth > 0 && node.kind !== "each" && below.every((child) => child.kind === "leaf");
    if (rule && this.#tree.nodes.length > ROOMY_ROWS) row.folded = true;
    const fold = (event) => (event.stopPropagation(), this.#fold(row));
    row.fold = row.branch
      ? el("button", { class: "fold", tabindex: -1, "aria-label": "Fold", "aria-expanded": true, onclick: fold })
      : el("span", { class: "fold" });
    row.element = el(
      "div",
      {
        class: row.branch ? "node branch" : "node",
        style: `--depth: ${node.depth}`,
        role: "treeitem",
        "aria-level": node.depth + 1,
        onclick: () => this.#choose(row === this.#chosen ? null : row),
      },
      row.fold,
      el("span", { class: "mark" }),
      el("span", { class: "name", title: node.name }, node.name),
      row.reason,
      el("span", { class: "place", title: this.#place(node) }, node.line && this.#tree.files.length === 1 ? `:${node.line}` : this.#place(node)),
    );
    return row;
  }

  #place(node) {
    return node.line ? `${this.#tree.files[node.file].name}:${node.line}` : "";
  }

  /** The node's line in its document, and the first few that are indented under it. */
  #quote({ file, line }) {
    const lines = line ? this.#tree.files[file].lines.slice(line - 1, line + QUOTED_LINES - 1) : [];
    const indent = (text) => text.search(/\S/);
    const end = lines.findIndex((text, index) => index > 0 && indent(text) <= indent(lines[0]));
    return (end < 0 ? lines : lines.slice(0, end)).map((text) => text.slice(indent(lines[0]))).join("\n");
  }

  #fold(row) {
    row.folded = row.fold.ariaExpanded === "true";
    this.#update();
  }

  #choose(row) {
    this.#chosen?.element.classList.remove("chosen");
    this.#chosen = row;
    this.legend.hidden = Boolean(row);
    this.detail.hidden = !row;
    if (!row) return;
    this.source.replaceChildren(el("span", { class: "muted" }, this.#place(row.node)), `  ${this.#quote(row.node)}`);
    row.element.classList.add("chosen");
    this.#update();
    this.list.scrollTop += this.#overhang(row.element);
  }

  /** How far a row sticks out of the list. `scrollIntoView` would move the page as well. */
  #overhang(element) {
    const [row, list] = [element, this.list].map((box) => box.getBoundingClientRect());
    return Math.min(0, row.top - list.top) + Math.max(0, row.bottom - list.bottom);
  }

  #press(event) {
    const shown = this.#rows.filter((row) => !row.element.hidden);
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (by) this.#choose(shown[shown.indexOf(this.#chosen) + by] ?? this.#chosen);
    else if (event.key === "Enter" && this.#chosen?.branch) this.#fold(this.#chosen);
    else return;
    event.preventDefault();
  }

  #drawHistory(pen, width, height) {
    if (!this.#chosen) return;
    const { times, states } = this.#chosen.node;
    const end = this.#log.times[this.#log.trees.indexOf(this.#tree) + 1] ?? this.player.end;
    const x = (time) => this.player.fraction(time) * width;
    // A success may last a single tick, so successes go on top and are a pixel wide at least.
    for (const [status, tall] of [["skipped", 1], ["failure", 4], ["running", 8], ["success", height]]) {
      pen.fillStyle = colour(status);
      states.forEach((state, index) => {
        const [from, to] = [x(times[index]), x(times[index + 1] ?? end)];
        if (state[0] === status) pen.fillRect(from, height - tall, Math.max(1, to - from), tall);
      });
    }
    pen.fillStyle = colour("text");
    pen.fillRect(x(this.player.time) - 1, 0, 2, height);
  }
}
