// Puts the match page together, and shows one faction at a time in every part of it.

const { times } = data.replay;
const player = new Player({ start: times[0], end: times.at(-1), speed: 8, speeds: [1, 2, 4, 8, 16, 32, 64] });
const map = new MapView($("#map"), player);
const tree = new TreePanel($("#tree"), player);
const timeline = new Timeline($("#timeline"), player);

const own = (faction, name, key, dashed = false) => ({ name, values: faction.economy[key], colour: data.factions.indexOf(faction), dashed });
const looksAhead = ({ forecast }) => forecast.due[0] <= player.end;
const SERIES = {
  Stock: ({ economy }) => data.world.items.map((item) => ({ name: item, values: economy.stock[item], colour: map.field.itemColour(item) })),
  Workers: (faction) => [own(faction, "all", "workers"), { ...own(faction, "idle", "idleWorkers", true), colour: 6 }],
  Supply: (faction) => [own(faction, "used", "supplyUsed"), { ...own(faction, "capacity", "supplyCapacity", true), colour: 6 }],
  Army: armies,
  Enemies: enemiesOf,
};
const charts = Object.entries(SERIES).map(([title, series]) => [new Chart($("#charts").appendChild(el("div")), player, title), series]);

function armies(chosen) {
  const shown = looksAhead(chosen) ? data.factions.filter(({ team }) => team === chosen.team) : data.factions;
  const lines = shown.map((faction) => own(faction, faction.id, "soldiers", faction !== chosen));
  return looksAhead(chosen) ? [...lines, foreseen(chosen, "expected", "soldiers")] : lines;
}

/** A faction foresees the most soldiers that all its enemies could have. */
function enemiesOf(chosen) {
  const enemies = data.factions.filter(({ team }) => team !== chosen.team);
  if (!looksAhead(chosen) || !enemies.length) return [];
  const values = chosen.economy.soldiers.map((_, index) => enemies.reduce((sum, { economy }) => sum + economy.soldiers[index], 0));
  return [{ ...own(enemies[0], "soldiers", "soldiers"), values }, foreseen(chosen, "feared", "enemy")];
}

/** Each figure of a forecast stands at the moment that it was about. */
function foreseen({ forecast }, name, key) {
  const times = forecast.due.filter((time) => time <= player.end);
  return { name, times, colour: 6, dashed: true, values: forecast[key].slice(0, times.length).map(Math.round) };
}

function findingButton({ title, cause, advice, place, at }) {
  const words = (text) => text.split("`").map((part, index) => (index % 2 ? el("code", {}, part) : part));
  const parts = [cause, advice].filter(Boolean).map((text) => el("span", {}, ...words(text)));
  const where = el("small", {}, `from ${clock(at)}${place && ", "}${place}`);
  return el("button", { class: "finding", onclick: () => player.goTo(at) }, el("b", {}, title), ...parts, where);
}

const tabs = [...document.querySelectorAll("#factions button")].map((tab) => [tab, data.factions[tab.dataset.seat]]);
const isDefeated = ({ defeatedAt }) => defeatedAt !== null && player.time >= defeatedAt;
let chosen;

/** A faction that is defeated thinks no more, so its last tree would mislead. */
function showTree() {
  for (const [tab, faction] of tabs) tab.classList.toggle("defeated", isDefeated(faction));
  if (isDefeated(chosen)) tree.show(null, `${chosen.id} was defeated at ${clock(chosen.defeatedAt)}. Go back in time to see its tree.`);
  else if (tree.log !== chosen.tree || !chosen.tree) tree.show(chosen.tree, chosen.tree ? undefined : "No plan plays this faction.");
}

function choose(faction) {
  chosen = faction;
  for (const [tab, own] of tabs) tab.ariaPressed = own === faction;
  const none = faction.tree ? "No fault was found in its economy, steps, waves or fights." : "No plan plays this faction.";
  const findings = faction.findings.length ? faction.findings.map(findingButton) : [el("p", { class: "muted" }, none)];
  setText($("#findings h2"), faction.findings.length > 1 ? `${faction.findings.length} findings` : "Findings");
  $("#findings div").replaceChildren(...findings);
  map.show(faction);
  showTree();
  timeline.show(faction);
  for (const [chart, series] of charts) chart.show(faction.economy.times, series(faction));
}

for (const [tab, faction] of tabs) tab.onclick = () => choose(faction);
addEventListener("keydown", (event) => {
  const faction = data.factions[event.key - 1];
  if (faction && isShortcut(event)) choose(faction);
});
choose(data.factions.find((faction) => faction.tree) ?? data.factions[0]);
player.onChange(showTree);
if (data.opensAt != null && !location.hash) player.goTo(data.opensAt);
