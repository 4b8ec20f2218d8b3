// What is being looked at, and keeping the map, the roster, the tree and the story in step with it.

const HINT = "Click a unit to follow it. Or Tab to the map, point with the arrows and press Enter.";

const looking = { seat: null, tree: { seat: 0, unit: null }, area: null };
const player = new Player({
  start: 1,
  end: data.turns.length,
  speeds: [1, 2, 4, 8],
  speed: 2,
  label: (time) => `turn ${Math.floor(time)}`,
});
const treePanel = new TreePanel($("#tree"), player, { followAction: true });
const swatch = (name) => el("span", { class: "swatch", style: `--colour: var(--${name})` });
const seatsShown = () => [...data.factions.keys()].filter((seat) => (looking.seat ?? seat) === seat);
const turnShown = () => Math.floor(player.time);
const deaths = new Map(data.story.filter((line) => "destroyed" in line).map((line) => [line.destroyed, line]));
const nameOf = (unit) => `${data.units[unit].kind} ${unit}`;
const rosterRows = data.factions.flatMap((_, seat) =>
  [null, ...Object.values(data.units).filter((unit) => unit.seat === seat).map((unit) => unit.id)].map((unit) => rosterRow(seat, unit)),
);
const roster = new Choices($(".roster"));
let scene = composeScene();
const paintMap = painter($("#map"), (...canvas) => drawScene(...canvas, { ...scene, pointed: looking.area }));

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
  const { seat } = looking;
  setText($("#whose"), seat === null ? "The whole map" : `The map as ${data.factions[seat].id} knows it`);
  setText($("#moment"), seat === null ? `at the end of turn ${turnShown()}` : `after its move in turn ${data.turns[turnShown() - 1].views[seat]?.turn ?? 1}`);
  [...$("#views").children].forEach((tab, index) => (tab.ariaPressed = index - 1 === (seat ?? -1)));
  showRoster();
  showTree();
  showStory();
  point(looking.area);
}

function chooseTree(seat, unit) {
  looking.tree = { seat, unit };
  refresh();
}

function chooseView(seat) {
  looking.seat = seat;
  if (seat === null || seat === looking.tree.seat) refresh();
  else chooseTree(seat, null);
}

/** What a faction (`unit` is null) or a unit did in the turn shown: its `mission`, or the reason that it is `absent`. */
function turnOf(seat, unit) {
  const turn = turnShown();
  const view = data.turns[turn - 1].views[seat];
  const [death, since] = [deaths.get(unit), data.units[unit]?.since];
  const mission = view?.turn === turn && (unit === null ? {} : view.units.find((each) => each.id === unit));
  const destroyed = death?.turn <= turn;
  if (mission) return { mission, destroyed };
  if (destroyed) return { destroyed, absent: `It was destroyed in turn ${death.turn}: ${death.text}.` };
  if (since > turn) return { absent: `It is not raised until turn ${since}.` };
  return { absent: view?.turn === turn ? "It has just been raised, and moves in the next turn." : "The game was won before its move." };
}

/** What others did to a unit in the turn shown, which its own tree does not know. */
function befell(unit) {
  return data.story.filter((line) => line.turn === turnShown() && [line.destroyed, line.wounded, line.displaced].includes(unit)).map((line) => line.text);
}

function rosterRow(seat, unit) {
  const button = el("button", {}, swatch(`c${seat}`), unit === null ? el("b", {}, data.factions[seat].id) : nameOf(unit));
  const [state, why] = [el("td"), el("td", { class: "muted" })];
  const element = el("tr", { onclick: () => chooseTree(seat, unit) }, el("td", {}, button), state, why);
  $("#units").append(element);
  return { seat, unit, element, button, state, why };
}

/** The units that are on the map in this turn, and the one that is followed wherever it is. */
function showRoster() {
  const [turn, seats] = [turnShown(), seatsShown()];
  const followed = rosterRows.find(({ seat, unit }) => seat === looking.tree.seat && unit === looking.tree.unit);
  for (const row of rosterRows) {
    const away = data.units[row.unit]?.since > turn || deaths.get(row.unit)?.turn < turn;
    row.element.hidden = row !== followed && (away || !seats.includes(row.seat));
    if (row.element.hidden) continue;
    const { mission, destroyed, absent } = turnOf(row.seat, row.unit);
    const why = befell(row.unit).at(-1) ?? absent ?? mission.why ?? "the faction's own tree";
    setText(row.state, destroyed ? "destroyed" : (mission?.state ?? ""));
    setText(row.why, (row.element.title = why));
  }
  roster.mark(followed.button);
}

function showTree() {
  const { seat, unit } = looking.tree;
  const { absent } = turnOf(seat, unit);
  const news = absent ? [] : befell(unit);
  setText($("#tree h2"), `${unit === null ? data.factions[seat].id : nameOf(unit)}, as it moved in turn ${turnShown()}`);
  setText($("#befell"), `Also in this turn, ${news.join("; ")}.`);
  $("#befell").hidden = !news.length;
  treePanel.show(absent ? null : unit === null ? data.factions[seat].tree : data.trees[unit], absent);
}

/** A unit's story so far, the latest first; or else all that happened in this turn but the many wounds. */
function showStory() {
  const { unit } = looking.tree;
  const turn = turnShown();
  const seatOf = (line) => data.factions.findIndex((faction) => faction.id === line.faction);
  const lines = unit === null
    ? data.story.filter((line) => line.turn === turn && !("wounded" in line) && seatsShown().includes(seatOf(line)))
    : data.story.filter((line) => line.turn <= turn && line.units.includes(unit)).reverse();
  const item = (line) => el("li", {}, swatch(`c${seatOf(line)}`), `${unit === null ? line.faction : `turn ${line.turn}`}: ${line.text}`);
  setText($("#story-title"), unit === null ? `Turn ${turn}` : `${nameOf(unit)} so far`);
  $("#story").replaceChildren(...lines.map(item));
}

function point(area) {
  looking.area = area;
  setText($("#pointed"), area === null ? HINT : describe(area));
  paintMap();
}

/** Follow the unit on a hex, if there is one whose tree may be shown. */
function followAt(area) {
  const unit = scene.units.find((each) => each.at === area && seatsShown().includes(each.seat));
  if (unit) chooseTree(unit.seat, unit.id);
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

const within = (value, count) => Math.max(0, Math.min(count - 1, value));
$("#map").onpointermove = (event) => areaUnder(event) === looking.area || point(areaUnder(event));
$("#map").onpointerleave = $("#map").onblur = () => point(null);
$("#map").onclick = (event) => followAt(areaUnder(event));
// A click leaves the focus where it is, so that the arrows go on stepping through time.
$("#map").onmousedown = (event) => event.preventDefault();
$("#map").onfocus = () => point(looking.area ?? scene.chosen?.at ?? 0);
$("#map").onkeydown = (event) => {
  if (event.key === "Enter") return followAt(looking.area);
  const by = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!by) return;
  event.preventDefault();
  const [column, row] = hexOf(looking.area ?? 0);
  point(within(row + by[1], ROWS) * COLUMNS + within(column + by[0], COLUMNS));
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
player.onChange(() => {
  if (lastTurn !== turnShown()) refresh();
  lastTurn = turnShown();
});
