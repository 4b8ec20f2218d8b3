const MOVE_KEYS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "out", ArrowRight: "in" };

/** The panel under the tree: the chosen node's form, and the ways to add, move and remove nodes. */
class Editor {
  /** What the server last said of the chosen node. */
  #node = null;
  #row = null;
  #form = null;
  #version = null;
  #pauseAt = null;
  /** The homes of the node to choose when the tree has caught up with an edit, and of those above it. */
  #seeking = null;
  #queue = Promise.resolve();

  /** `ask(request)` promises the server's reply, and `pick(then)` has a place chosen on the map. */
  constructor(side, { ask, pick, send }) {
    Object.assign(this, { side, ask, pick });
    side.tree.onChoose = (row) => this.#choose(row && side.about(row));
    for (const button of document.querySelectorAll("#editor [data-way]")) button.onclick = () => this.#reshape({ do: "move", way: button.dataset.way });
    $("#add-after").onclick = () => this.#offer(false);
    $("#add-inside").onclick = () => this.#offer(true);
    $("#switch").onclick = () => this.#reshape({ do: "switch" });
    $("#remove").onclick = () => this.#reshape({ do: "remove" }).then(() => side.tree.list.focus());
    $("#undo").onclick = () => this.#reshape({ do: "undo" });
    $("#redo").onclick = () => this.#reshape({ do: "redo" });
    $("#reload").onclick = () => this.#request({ do: "reload" });
    $("#pause-at").onclick = () => send({ do: "pauseAt", side: side.faction, row: this.#isWatched() ? "" : this.#row.key });
    side.tree.list.addEventListener("keydown", (event) => this.#press(event), true);
    addEventListener("keydown", (event) => this.#pressAnywhere(event));
  }

  show({ version, undo, redo, pauseAt }) {
    [$("#undo").disabled, $("#redo").disabled, this.#pauseAt] = [!undo, !redo, pauseAt];
    $("#pause-at").ariaPressed = this.#isWatched();
    const saved = version !== this.#version && this.#row?.home;
    this.#version = version;
    if (saved) this.#inTurn(() => this.#node?.version >= version || this.#open(true));
    if (this.#seeking && version >= this.#node?.version) this.#seek();
    // A squad's rows are new ones whenever it forms or ends.
    else if (this.side.tree.hasLostChoice && this.#node?.version === version) this.side.tree.reveal((row) => this.side.about(row)?.key === this.#row.key);
  }

  #isWatched() {
    return this.#pauseAt?.[0] === this.side.faction && this.#pauseAt?.[1] === this.#row?.key;
  }

  /** One at a time, since each is about the plan as the one before has left it. */
  #inTurn(deed) {
    return (this.#queue = this.#queue.then(deed, deed));
  }

  #about() {
    return { faction: this.side.faction ?? "", home: this.#row?.home ?? "", version: this.#node?.version ?? 0 };
  }

  #request(request) {
    return this.#inTurn(() => this.ask({ ...this.#about(), ...request }));
  }

  #choose(row) {
    $("#editor").hidden = !row;
    // A line that was being typed in has been sent by now, and still belongs to the old node.
    this.#inTurn(async () => {
      const same = row && row.home === this.#node?.homes[0] && this.side.faction === this.#node.faction;
      this.#row = row;
      $("#pause-at").ariaPressed = this.#isWatched();
      if (same) return this.#describe();
      this.#node = this.#form = null;
      if (row?.home) await this.#open();
      else this.#present({ error: "" });
    });
  }

  async #open(edited = false) {
    this.#present(await this.ask({ ...this.#about(), do: "open" }), edited);
  }

  async #reshape(request) {
    return this.#inTurn(async () => {
      const reply = await this.ask({ ...this.#about(), ...request });
      if (reply.error) this.#refuse(reply);
      else this.#present(reply, true);
      return reply;
    });
  }

  #refuse({ error = "", behind }) {
    setText($("#refusal"), error);
    $("#reload").hidden = !behind;
  }

  /** Show a node, as the server has described it. After an edit its row is sought, since that may have another name or place. */
  #present(reply, edited = false) {
    const node = reply.lines ? reply : null;
    const kept = node && this.#form?.hasLines(node.lines) && node.homes[0] === this.#node?.homes[0] && $("#settings").contains(this.#form.element);
    const focused = $("#settings").contains(document.activeElement) && document.activeElement.name;
    this.#node = node;
    this.#refuse(reply);
    if (node && this.side.faction !== node.faction) this.side.choose(node.faction);
    if (node && edited) [this.#seeking, this.#row] = [node.homes, { ...this.#row, home: node.homes[0] }];
    this.#describe();
    if (kept) this.#form.update(node.lines);
    else this.#showSettings();
    if (focused && !kept) this.#form?.focus(focused);
    if (this.#seeking && this.#version >= node?.version) this.#seek();
  }

  #describe() {
    const node = this.#node;
    setText($("#about"), [this.#row?.about, node?.about ?? (this.#row?.home ? "" : "Every tree has this node.")].filter(Boolean).join(" "));
    setText($("#goes"), node?.note ?? "");
    for (const button of document.querySelectorAll("#editor [data-way], #switch, #remove, #add-after")) button.disabled = !node || node.fixed;
    $("#add-inside").disabled = !node?.holds;
    setText($("#switch"), node?.off ? "Switch on" : "Switch off");
  }

  #seek() {
    const homes = this.#seeking;
    this.#seeking = null;
    homes.some((home) => this.side.tree.reveal((row) => this.side.about(row)?.key === home));
  }

  #showSettings() {
    const set = (label, trying) => {
      const typed = form.typed([label]);
      this.#inTurn(async () => {
        if (form !== this.#form) return;
        const reply = await this.ask({ ...this.#about(), do: "set", typed, trying });
        form.blame(label, reply.error, reply.lines && typed[label]);
        if (reply.lines) this.#present(reply, true);
      });
    };
    const form = (this.#form = this.#node && new Form(this.#node.lines, this.#node.names, { check: (label) => set(label, true), enter: (label) => set(label, false), pick: this.pick }));
    $("#settings").replaceChildren(form?.element ?? "");
  }

  #stopAdding() {
    this.#showSettings();
    this.side.tree.list.focus();
  }

  /** The list of the nodes that can stand there, with a field to search it. */
  async #offer(inside) {
    const { offers, ...refusal } = await this.#request({ do: "offers", inside });
    if (!offers) return this.#refuse(refusal);
    const search = el("input", { type: "search", placeholder: "Search the nodes", "aria-label": "Search the nodes" });
    const list = el("div", { class: "offers" });
    const filter = () => {
      const word = search.value.trim().toLowerCase();
      const rank = ({ name, about }) => [name.toLowerCase() === word, name.toLowerCase().includes(word), about.toLowerCase().includes(word)].indexOf(true);
      const found = offers.filter((offer) => rank(offer) >= 0).sort((a, b) => rank(a) - rank(b));
      list.replaceChildren(...found.map((offer) => el("button", { onclick: () => this.#fillIn(offer, inside) }, el("b", {}, offer.name), ` ${offer.about}`)));
      if (!found.length) list.append(el("p", { class: "muted" }, "No node that can stand here has that word."));
    };
    search.oninput = filter;
    const onkeydown = (event) => {
      const stops = [search, ...list.querySelectorAll("button")];
      const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (by) stops[stops.indexOf(event.target) + by]?.focus();
      else if (event.key === "Enter" && event.target === search) stops[1]?.click();
      else if (event.key === "Escape") this.#stopAdding();
      else return;
      event.preventDefault();
    };
    filter();
    $("#settings").replaceChildren(el("div", { class: "adding", onkeydown }, search, list));
    search.focus();
  }

  #fillIn({ name, about, lines }, inside) {
    const request = () => ({ do: "add", name, inside, typed: form.typed() });
    const verdict = el("p", { class: "error", role: "alert" });
    const check = async () => setText(verdict, (await this.#request({ ...request(), trying: true })).error ?? "");
    const form = new Form(lines, this.#node.names, { check, enter: check, pick: this.pick });
    const onsubmit = async (event) => {
      event.preventDefault();
      const { error } = await this.#reshape(request());
      if (error) setText(verdict, error), this.#refuse({});
      else this.side.tree.list.focus();
    };
    const onkeydown = (event) => void (event.key === "Escape" && (event.preventDefault(), this.#stopAdding()));
    const buttons = el("p", { class: "tabs" }, el("button", { id: "add" }, `Add ${name}`), el("button", { type: "button", onclick: () => this.#stopAdding() }, "Cancel"));
    $("#settings").replaceChildren(el("form", { class: "adding", onsubmit, onkeydown }, el("p", {}, el("b", {}, name), ` ${about}`), form.element, verdict, buttons));
    form.focus();
    if (!$("#settings").contains(document.activeElement)) $("#add").focus();
  }

  #press(event) {
    const way = event.altKey && MOVE_KEYS[event.key];
    const button = way ? `[data-way=${way}]` : { Delete: "#remove", Insert: this.#node?.holds ? "#add-inside" : "#add-after" }[event.key];
    if (!button) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.#inTurn(() => void $(button).click());
  }

  /** In a text field, these keys are the field's own. */
  #pressAnywhere(event) {
    const button = { z: event.shiftKey ? "#redo" : "#undo", y: "#redo" }[event.key.toLowerCase()];
    if (!button || !(event.ctrlKey || event.metaKey) || event.target.closest?.("input, textarea")) return;
    event.preventDefault();
    $(button).click();
  }
}
