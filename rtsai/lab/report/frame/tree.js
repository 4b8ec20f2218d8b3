const STATUS_WORDS = { success: "succeeded", running: "running", failure: "failed", skipped: "not reached" };
/** A step or a task that is behind it. */
const DONE = "done";
const ACTIVE = ["success", "running"];
const KIND_WORDS = {
  each: "runs every child",
  sequence: "runs its children until one fails",
  decorator: "decides whether its child runs",
  selector: "runs its children until one succeeds",
};

const QUOTED_LINES = 3;
const ROOMY_ROWS = 24;
const BIG_BRANCH_ROWS = 8;
const BIG_STOCK_ROWS = 4;

/** A line of one of a `TreeLog`'s files, after its place, with the first few lines that are indented under it. */
function quotation(files, { file, line }) {
  if (!line) return [];
  const lines = files[file].lines.slice(line - 1, line + QUOTED_LINES - 1);
  const indent = (text) => text.search(/\S/);
  const end = lines.findIndex((text, index) => index > 0 && indent(text) <= indent(lines[0]));
  const text = (end < 0 ? lines : lines.slice(0, end)).map((text) => text.slice(indent(lines[0]))).join("\n");
  return [el("span", { class: "muted" }, `${files[file].name}:${line}`), `  ${text}`];
}

/** Shows a `TreeLog` at the player's time: each node's status, reason and line in its document. */
class TreePanel {
  #log = null;
  /** A row for each node that has been shown. It outlives the node, and so keeps its folding. */
  #known = new Map();
  /** The rows of the nodes that exist at the player's time, in order. */
  #rows = [];
  #chosen = null;
  #chosenAt = 0;
  #actingPlace = null;
  /** It is called with the row that the reader has chosen, or with nothing. */
  onChoose = () => {};

  /** With `followAction`, the branches that did nothing are folded, and the node that acted last is kept in view. */
  constructor(element, player, { followAction = false } = {}) {
    Object.assign(this, { player, followAction });
    this.list = el("div", { class: "nodes", role: "tree", tabindex: 0, "aria-label": "Behaviour tree" });
    this.list.onkeydown = (event) => this.#press(event);
    this.empty = el("p", { class: "note muted" });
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

  get log() {
    return this.#log;
  }

  /** Whether the chosen node is not in the tree at this time. */
  get hasLostChoice() {
    return Boolean(this.#chosen) && !this.#chosen.element.isConnected;
  }

  /** Show another agent's log, or with null a `note` that says why there is none. A node of the chosen name stays chosen. */
  show(log, note = "No tree was recorded here.") {
    setText(this.empty, note);
    if (log === this.#log) return this.#update();
    const name = this.#chosen?.name;
    this.#log = log;
    this.#known.clear();
    this.#actingPlace = null;
    this.#choose(null);
    this.#update();
    this.#choose(this.#rows.find((row) => row.name === name));
  }

  /** Choose the row that passes a test and is nearest to the chosen one, and unfold the way to it. Says whether there is one. */
  reveal(test) {
    const gap = (row) => Math.abs(this.#rows.indexOf(row) - this.#chosenAt);
    const [row] = this.#rows.filter(test).sort((a, b) => gap(a) - gap(b));
    for (let above = row?.parent; above; above = above.parent) above.folded = false;
    if (row) this.#choose(row);
    return Boolean(row);
  }

  #update({ byReader = false } = {}) {
    this.#rows = this.#log?.nodes.length ? this.#subtree(0, 0) : [];
    this.#arrange(this.#rows.length ? this.#rows.map((row) => row.element) : [this.empty]);
    let foldedAt = Infinity;
    // A tree that has not run yet, such as one that has just been edited, stays folded as it was.
    const fresh = this.#rows.length > 0 && this.#state(this.#rows[0])[0] === "skipped";
    for (const row of this.#rows) {
      const hidden = row.depth > foldedAt;
      if (row.element.hidden !== hidden) row.element.hidden = hidden;
      if (hidden) continue;
      const [status, reason] = this.#state(row);
      if (!fresh || row.byItself === undefined) row.byItself = this.#foldsByItself(row, status, fresh);
      const folded = row.folded ?? row.byItself;
      foldedAt = folded ? row.depth : Infinity;
      if (row.element.dataset.status !== status) row.element.dataset.status = status;
      if (row.branch && row.fold.ariaExpanded !== String(!folded)) row.fold.ariaExpanded = !folded;
      // An open branch does not repeat the reason of the child that decided it.
      const repeated = row.branch && !folded && row.below.some((child) => this.#state(child)[1] === reason);
      setText(row.reason, repeated ? "" : reason || (folded ? this.#summary(row) : ""));
    }
    if (this.#chosen) this.#describe(this.#chosen);
    else if (this.followAction) this.#revealActing(byReader);
  }

  /** Scrolls only when the acting node has moved by itself, so that the reader is free to look at the rest. */
  #revealActing(byReader) {
    const acting = this.#rows.findLast((row) => !row.element.hidden && ACTIVE.includes(row.element.dataset.status));
    const place = acting && [acting.element.offsetTop, this.list.clientHeight].join();
    if (place && place !== this.#actingPlace && !byReader) {
      this.list.scrollTop = 0;
      this.list.scrollTop = this.#overhang(acting.element);
    }
    this.#actingPlace = place;
  }

  /** The rows of a node and of all that is below it at the player's time. */
  #subtree(number, depth, parent) {
    if (!this.#known.has(number)) this.#known.set(number, this.#row(number, depth, parent));
    const row = this.#known.get(number);
    const { times, values } = row.node.shape;
    const shape = values[Math.max(0, indexAt(times, this.player.time))];
    if (shape !== row.shape) this.#reshape(row, shape);
    row.below = row.children.flatMap((child) => this.#subtree(child, depth + 1, row));
    return [row, ...row.below];
  }

  /** Adds and removes only the elements that differ, so the list keeps its scroll position. */
  #arrange(elements) {
    const wanted = new Set(elements);
    for (const element of [...this.list.children]) if (!wanted.has(element)) element.remove();
    let next = this.list.firstChild;
    for (const element of elements) {
      if (element === next) next = next.nextSibling;
      else this.list.insertBefore(element, next);
    }
  }

  #foldsByItself(row, status, fresh) {
    if (this.followAction && row.depth > 0 && !ACTIVE.includes(status)) return true;
    if (row.below.length >= BIG_STOCK_ROWS && this.#isStock(row)) return true;
    if (!fresh && status === "skipped" && row.below.length >= BIG_BRANCH_ROWS) return true;
    // In a long tree, a single rule is one row, with the reason that decided it. The length counts
    // every node of the log, so that rules do not open and close as other branches come and go.
    const isRule = row.kind !== "each" && row.below.every((child) => child.kind === "leaf");
    const isIdle = !fresh && row.below.every((child) => this.#state(child)[0] === "skipped");
    return row.branch && row.depth > 0 && (isRule || isIdle) && this.#log.nodes.length > ROOMY_ROWS;
  }

  /** A stock subtree is folded, unless it only holds one that the document has replaced. */
  #isStock(row) {
    const { names, replaced } = this.#log.stock;
    const bare = ({ name }) => name.split(" (")[0];
    return names.includes(bare(row)) && !row.below.some((child) => replaced.includes(bare(child)));
  }

  /** A folded branch that gives no reason itself shows that of the last node in it to act. */
  #summary(row) {
    const states = row.below.map((child) => this.#state(child)).filter(([, reason]) => reason);
    return (states.findLast(([status]) => ACTIVE.includes(status)) ?? states[0])?.[1] ?? "";
  }

  #state({ node: { state } }) {
    return state.values[indexAt(state.times, this.player.time)] ?? ["skipped", ""];
  }

  #describe(row) {
    const [status, reason] = this.#state(row);
    const kind = row.kind in KIND_WORDS ? ` (${KIND_WORDS[row.kind]})` : "";
    const outcome = status === DONE ? "is done" : `${STATUS_WORDS[status]}${reason && ": "}${reason}`;
    this.why.replaceChildren(el("b", {}, row.name), `${kind} ${row.element.isConnected ? outcome : "is not in the tree at this time"}`);
    this.source.replaceChildren(...quotation(this.#log.files, row));
    this.paintHistory();
  }

  #row(number, depth, parent) {
    const row = { number, node: this.#log.nodes[number], depth, parent, reason: el("span", { class: "reason" }) };
    row.element = el("div", {
      class: "node",
      style: `--depth: ${depth}`,
      role: "treeitem",
      "aria-level": depth + 1,
      onclick: () => this.#choose(row === this.#chosen ? null : row),
    });
    return row;
  }

  #reshape(row, shape) {
    row.shape = shape;
    [row.name, row.kind, row.file, row.line, row.children] = shape;
    row.branch = row.children.length > 0;
    const fold = (event) => (event.stopPropagation(), this.#fold(row));
    row.fold = row.branch
      ? el("button", { class: "fold", tabindex: -1, "aria-label": "Fold", "aria-expanded": true, onclick: fold })
      : el("span", { class: "fold" });
    const { files } = this.#log;
    const file = row.line ? files[row.file].name : "";
    // The root's file goes without saying. Another file's name gives way before the node's does.
    const place = row.line ? [el("span", {}, file === files[0].name ? "" : file), `:${row.line}`] : [];
    row.element.classList.toggle("branch", row.branch);
    row.element.dataset.kind = row.kind;
    row.element.replaceChildren(
      row.fold,
      el("span", { class: "mark" }),
      el("span", { class: "name", title: row.name }, row.name),
      row.reason,
      el("span", { class: "place", title: row.line ? `${file}:${row.line}` : "" }, ...place),
    );
  }

  #fold(row) {
    row.folded = row.fold.ariaExpanded === "true";
    this.#update({ byReader: true });
  }

  #choose(row) {
    this.#chosen?.element.classList.remove("chosen");
    this.#chosen = row;
    this.legend.hidden = Boolean(row);
    this.detail.hidden = !row;
    this.onChoose(row);
    if (!row) return;
    this.#chosenAt = this.#rows.indexOf(row);
    row.element.classList.add("chosen");
    this.#update();
    if (row.element.isConnected) this.list.scrollTop += this.#overhang(row.element);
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
    else if (event.key === "Enter" && shown.includes(this.#chosen) && this.#chosen.branch) this.#fold(this.#chosen);
    else return;
    event.preventDefault();
  }

  #drawHistory(pen, width, height) {
    if (!this.#chosen) return;
    const { times, values: states } = this.#chosen.node.state;
    const x = (time) => this.player.fraction(time) * width;
    // A success may last a single tick, so successes go on top and are a pixel wide at least.
    for (const [status, tall] of [["skipped", 1], [DONE, 1], ["failure", 4], ["running", 8], ["success", height]]) {
      pen.fillStyle = colour(status);
      states.forEach((state, index) => {
        const [from, to] = [x(times[index]), x(times[index + 1] ?? this.player.end)];
        if (state?.[0] === status) pen.fillRect(from, height - tall, Math.max(1, to - from), tall);
      });
    }
    pen.fillStyle = colour("text");
    pen.fillRect(x(this.player.time) - 1, 0, 2, height);
  }
}
