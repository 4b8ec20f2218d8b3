const RULER = 13;
const { steps } = data;
const player = new Player({ end: steps.length, speeds: [0.5, 1, 2, 4], speed: 1, label: (time) => String(Math.floor(time)) });
const trees = new TreePanel($("#tree"), player, { followAction: true });
const current = () => steps[Math.floor(player.time)];

const entries = steps.map((step, index) =>
  el("button", { onclick: () => player.goTo(index) }, el("span", {}, `turn ${step.turn}`), step.text),
);
$("#log").append(...entries);
const log = new Choices($("#log"));

function drawBoard(pen, width, height) {
  const step = current();
  const size = Math.floor(Math.min((width - 2 * RULER) / data.width, (height - RULER) / data.height));
  pen.translate(Math.floor((width - size * data.width) / 2), Math.floor((height + RULER - size * data.height) / 2));
  const cells = Array.from({ length: data.width * data.height }, (_, n) => [n % data.width, Math.floor(n / data.width)]);
  const box = ([x, z]) => [x * size + 1, z * size + 1, size - 2, size - 2];
  const centre = ([x, z]) => [(x + 0.5) * size, (z + 0.5) * size];
  const fill = (name, some) => ((pen.fillStyle = colour(name)), some.forEach((cell) => pen.fillRect(...box(cell))));
  fill("ground", cells);
  fill("blocked", data.walls);
  pen.globalAlpha = 0.28;
  fill(2, step?.aims ?? []);
  pen.globalAlpha = 1;

  pen.fillStyle = colour("muted");
  for (let x = 0; x < data.width; x++) pen.fillText(x, (x + 0.5) * size - 3, -3);
  for (let z = 0; z < data.height; z++) pen.fillText(z, -10, (z + 0.5) * size + 4);

  const board = step?.board ?? data.end;
  const actor = board.find((battler) => battler.id === step?.battler);
  pen.strokeStyle = colour("text");
  pen.lineWidth = 2;
  if (step?.cell) {
    const hit = ([x, z]) => Math.abs(x - step.cell[0]) + Math.abs(z - step.cell[1]) <= step.area;
    for (const cell of cells.filter(hit)) pen.strokeRect(...box(cell));
  }
  if (actor) {
    pen.setLineDash(step.path ? [3, 4] : []);
    pen.beginPath();
    for (const cell of [actor.cell, ...(step.path ?? [step.cell ?? actor.cell])]) pen.lineTo(...centre(cell));
    pen.stroke();
    pen.setLineDash([]);
  }
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const battler of board) drawBattler(pen, battler, centre(battler.cell), size, battler === actor);
  pen.font = `600 10px ${pageFont}`;
  pen.fillStyle = colour("text");
  for (const [x, z, percent] of step?.aims ?? []) pen.fillText(percent, (x + 0.5) * size, z * size + 8);
}

function drawBattler(pen, battler, [x, y], size, acting) {
  const radius = Math.max(size * 0.27, Math.min(9, size * 0.36));
  const side = battler.side === "p1" ? 0 : 1;
  pen.fillStyle = colour(side);
  pen.beginPath();
  pen.roundRect(x - radius, y - radius + 2, 2 * radius, 2 * radius, side ? 3 : radius);
  pen.fill();
  if (acting) pen.stroke();
  pen.fillRect(x - size * 0.4, y + size * 0.37, size * 0.8 * (battler.hp / battler.maxHp), 3);
  pen.fillStyle = colour("card");
  pen.font = `700 ${Math.max(radius, 10)}px ${pageFont}`;
  pen.fillText(data.marks[battler.type], x, y + 3, 2 * radius);
}

/** Everyone who began the battle, with what they have left. */
function showBattlers(step) {
  const figure = (text) => el("td", { class: "number" }, text);
  const share = (left, full) => (full ? `${Number(left.toFixed(2))}/${full}` : "");
  const row = ({ id, side, type }) => {
    const now = (step?.board ?? data.end).find((battler) => battler.id === id);
    const pools = now && [share(now.hp, now.maxHp), share(now.mp, now.maxMp), ...(data.usesTp ? [String(now.tp)] : [])];
    const name = el("td", {}, `${side} ${data.names[type]}`, ...(now?.states ?? []).map((state) => el("i", {}, ` ${state}`)));
    return el("tr", { class: id === step?.battler ? "acting" : now ? "" : "muted" }, el("th", {}, data.marks[type]), name, ...(pools ? pools.map(figure) : [el("td", { colspan: 3, class: "number" }, "fallen")]));
  };
  $("#battlers").replaceChildren(...(steps[0]?.board ?? data.end).toSorted((a, b) => a.side.localeCompare(b.side)).map(row));
}

function showOdds(step) {
  const kind = (odds, index) => (index === step.action ? "drawn" : odds.chance ? "" : "out");
  const row = (odds, index) =>
    el(
      "tr",
      { class: kind(odds, index) },
      el("td", {}, odds.skill),
      el("td", { class: "number" }, String(odds.rating)),
      el("td", { class: "number" }, odds.chance ? `${odds.exact} = ${odds.percent}` : "0"),
      el("td", {}, odds.reason ? `out: ${odds.reason}` : index === step.action ? "drawn" : "in the draw"),
    );
  const slice = (odds, index) => (odds.chance ? el("span", { class: kind(odds, index), style: `flex: ${odds.chance}` }, odds.skill) : "");
  $("#odds").replaceChildren(...step.odds.map(row));
  $("#wheel").replaceChildren(...step.odds.map(slice), step.cell ? el("i", { style: `left: ${step.roll * 100}%` }, "▼") : "");
  setText($("#draw"), step.cell ? `The roll was ${step.roll.toFixed(3)}.` : "No action was valid, so nothing was drawn.");
}

$("#tp").hidden = !data.usesTp;
const paintBoard = painter($("#board"), drawBoard);
let shown = null;
player.onChange(() => {
  const step = current();
  if (step === shown) return;
  shown = step;
  paintBoard();
  setText($("#turn"), step ? `Turn ${step.turn}` : "The end");
  setText($("#deed"), step?.text ?? `${data.end.length} still standing`);
  for (const part of ["#wheel", "#draw", "#table"]) $(part).hidden = !step;
  trees.show(step ? data.trees[step.battler] : null, "The battle is over.");
  log.mark(entries[steps.indexOf(step)]);
  showBattlers(step);
  if (step) showOdds(step);
});
