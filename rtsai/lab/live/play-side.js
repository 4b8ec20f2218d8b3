/** The opponent's side: which faction's is shown, and its tree, which grows by a frame's changes. */
class Side {
  /** The faction to show, or null while the switch is off. */
  faction = null;
  #logs = new Map();
  #time = 0;

  /** `changed()` is called when `faction` has changed. */
  constructor(changed) {
    // In place of a report's player, the tree gets a clock that always stands at its end.
    this.clock = { time: 0, end: 0, fraction: (time) => time / (this.#time || 1), scrubOn() {}, onChange() {} };
    this.tree = new TreePanel($("#tree"), this.clock);
    const tabs = [...document.querySelectorAll("#side nav button[value]")];
    const choose = (this.choose = (faction) => {
      this.faction = faction;
      for (const tab of tabs) tab.ariaPressed = tab.value === faction;
      $("#reveal").ariaPressed = Boolean(faction);
      $("#side").hidden = !faction;
      changed();
    });
    const first = tabs.find((tab) => factionOf(tab.value).team !== factionOf(data.you)?.team) ?? tabs[0];
    for (const tab of tabs) tab.onclick = () => choose(tab.value);
    $("#reveal").onclick = () => choose(this.faction ? null : (first?.value ?? null));
  }

  reset() {
    this.#logs.clear();
  }

  /** What the server has said of a row: its node's `home`, its `key`, and what it is `about`. */
  about(row) {
    return this.tree.log?.rows[row.number];
  }

  show({ time, opponent }) {
    if (!opponent) return;
    this.#time = this.clock.time = this.clock.end = time;
    const log = this.#extend(opponent);
    if (opponent.defeated) this.tree.show(null, `${opponent.faction} is defeated.`);
    else this.tree.show(log);
  }

  #extend({ faction, tree }) {
    if (!this.#logs.has(faction)) this.#logs.set(faction, { nodes: [], rows: {} });
    const log = this.#logs.get(faction);
    if (tree.rows) Object.assign(log, { files: tree.files, stock: tree.stock, rows: { ...log.rows, ...tree.rows } });
    tree.nodes.forEach((news, number) => {
      const node = (log.nodes[number] ??= { state: { times: [], values: [] }, shape: { times: [], values: [] } });
      for (const part of ["state", "shape"]) {
        node[part].times.push(...news[part].times);
        node[part].values.push(...news[part].values);
      }
    });
    return log;
  }
}
