// What is being looked at, and keeping the map, the roster, the tree and the story in step with it.

const looking = { seat: null, tree: { seat: 0, unit: null }, area: null };
const player = new Player({
  start: 1,
  end: data.turns.length,
  speeds: [1, 2, 4, 8],
  speed: 2,
  label: (time) => `turn ${Math.floor(time)}`,
});
const treePanel = new TreePanel($("#tree"), player);
const swatch = (name) => el("span", { class: "swatch", style: `--colour: var(--${name})` });
const seatsShown = () => [...data.factions.keys()].filter((seat) => (looking.seat ?? seat) === seat);
const turnShown = () => Math.floor(player.time);
let scene = composeScene();
const paintMap = painter($("#map"), (...canvas) => drawScene(...canvas, scene));

/** The world at the end of the turn, or what one faction knew at the end of its own move. */
function composeScene() {
  const { units, sites, views } = data.turns[turnShown() - 1];
  const { seat, tree } = looking;
  const view = views[seat];
  const known = seat === null ? { units, sites } : {
    units: view ? [...view.contacts, ...view.units] : [],
    sites: view?.sites ?? [],
    ages: view?.ages ?? GROUND.map(() => null),
    staleAfter: data.factions[seat].staleAfter,
  };
  const isChosen = (unit) => unit.id === tree.unit;
  const own = views[tree.seat];
  const chosen = known.units.some(isChosen) && { ...own?.units.find(isChosen), ...known.units.find(isChosen) };
  const reach = chosen && own && $("#reach").checked && turnsToReach(chosen, own.ages);
  return { ...known, chosen, reach, showRoutes: $("#routes").checked };
}

function refresh() {
  scene = composeScene();
  paintMap();
  const { seat } = looking;
  setText($("#whose"), seat === null ? "The whole map" : `The map as ${data.factions[seat].id} knows it`);
  [...$("#views").children].forEach((tab, index) => (tab.ariaPressed = index - 1 === (seat ?? -1)));
  showRoster();
  showStory();
  showPointed();
}

function chooseTree(seat, unit) {
  looking.tree = { seat, unit };
  treePanel.show(unit === null ? data.factions[seat].tree : (data.trees[unit] ?? null));
  refresh();
}

function chooseView(seat) {
  looking.seat = seat;
  if (seat === null || seat === looking.tree.seat) refresh();
  else chooseTree(seat, null);
}

function showRoster() {
  const { views } = data.turns[turnShown() - 1];
  const focused = document.activeElement.dataset.key;
  const row = (seat, unit, name, state, why) => {
    const choose = () => chooseTree(seat, unit);
    const attributes = {
      tabindex: 0,
      title: why,
      "data-key": `${seat}/${unit}`,
      "aria-selected": seat === looking.tree.seat && unit === looking.tree.unit,
      onclick: choose,
      onkeydown: (event) => event.key === "Enter" && choose(),
    };
    return el("tr", attributes, el("td", {}, swatch(`c${seat}`), name), el("td", {}, state), el("td", { class: "muted" }, why));
  };
  const rows = seatsShown().flatMap((seat) => [
    row(seat, null, el("b", {}, data.factions[seat].id), "", "the faction's own tree"),
    ...(views[seat]?.units ?? []).map((unit) => row(seat, unit.id, `${unit.kind} ${unit.id}`, unit.state, unit.why)),
  ]);
  $("#units").replaceChildren(...rows);
  rows.find((each) => each.dataset.key === focused)?.focus({ preventScroll: true });
}

/** A unit's story so far, the latest first; or else all that happened in this turn. */
function showStory() {
  const { unit } = looking.tree;
  const turn = turnShown();
  const seatOf = (line) => data.factions.findIndex((faction) => faction.id === line.faction);
  const lines = unit === null
    ? data.story.filter((line) => line.turn === turn && seatsShown().includes(seatOf(line)))
    : data.story.filter((line) => line.turn <= turn && line.unit === unit).reverse();
  const item = (line) => el("li", {}, swatch(`c${seatOf(line)}`), `${unit === null ? line.faction : `turn ${line.turn}`}: ${line.text}`);
  setText($("#story-title"), unit === null ? `Turn ${turn}` : `Unit ${unit} so far`);
  $("#story").replaceChildren(...lines.map(item));
}

function showPointed() {
  const { area } = looking;
  setText($("#pointed"), area === null ? "Click a unit for its tree and the turns that it needs to reach each hex." : describe(area));
}

function describe(area) {
  const name = `[${hexOf(area).join(", ")}]`;
  const age = scene.ages?.[area];
  if (age === null) return `${name} unexplored`;
  const site = scene.sites.find((each) => each.at === area);
  const unit = scene.units.find((each) => each.at === area);
  return [
    `${name} ${GROUND[area].name}`,
    site && `${site.kind} of ${data.factions[site.owner]?.id ?? "nobody"}`,
    unit && `${unit.kind} ${unit.id} of ${data.factions[unit.seat].id}, strength ${unit.strength}`,
    age !== undefined && (age ? `last seen in turn ${data.turns[turnShown() - 1].views[looking.seat].turn - age}` : "in sight"),
    scene.reach && scene.reach.has(area) && `turns to reach: ${scene.reach.get(area)}`,
  ].filter(Boolean).join(" · ");
}

function areaUnder({ offsetX, offsetY, target }) {
  return layout(target.clientWidth, target.clientHeight).areaAt(offsetX, offsetY);
}

$("#map").onpointermove = (event) => ((looking.area = areaUnder(event)), showPointed());
$("#map").onpointerleave = () => ((looking.area = null), showPointed());
$("#map").onclick = (event) => {
  const area = areaUnder(event);
  const unit = scene.units.find((each) => each.at === area && seatsShown().includes(each.seat));
  chooseTree(unit?.seat ?? looking.tree.seat, unit?.id ?? null);
  const row = $("#units [aria-selected=true]");
  if (row) $(".roster").scrollTop = row.offsetTop - row.offsetHeight;
};
$("#routes").onchange = $("#reach").onchange = refresh;
$("#views").append(
  el("button", { onclick: () => chooseView(null) }, "Everything"),
  ...data.factions.map(({ id }, seat) => el("button", { onclick: () => chooseView(seat) }, swatch(`c${seat}`), id)),
);
$("#key").append(
  ...[...new Set(GROUND)].map((terrain) => el("span", {}, swatch(groundColour(terrain)), `${terrain.name}${terrain.cost ? ` ${terrain.cost}` : ""}`)),
  el("span", {}, swatch("fog"), "unexplored"),
  ...Object.entries(SITE_MARKS).map(([kind, mark]) => el("span", {}, `${mark} ${kind}`)),
  ...["▲ transport", "○ enemy out of sight", "· stale intel"].map((text) => el("span", {}, text)),
);

for (const [id, title, measure] of [
  ["#strength", "Strength", (turn, seat) => turn.units.reduce((sum, unit) => sum + (unit.seat === seat) * unit.strength, 0)],
  ["#sites", "Sites held", (turn, seat) => turn.sites.filter((site) => site.owner === seat).length],
]) {
  const series = data.factions.map(({ id: name }, seat) => ({ name, values: data.turns.map((turn) => measure(turn, seat)) }));
  new Chart($(id), player, title).show(data.turns.map((_, index) => index + 1), series);
}

let lastTurn = null;
treePanel.show(data.factions[0].tree);
player.onChange(() => {
  if (lastTurn !== turnShown()) refresh();
  lastTurn = turnShown();
});
