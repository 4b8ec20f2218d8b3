// Who is chosen, and keeping the map, the log, the read-out and the tree in step with the time.

const player = new Player({ end: Math.ceil(data.times.at(-1)), speed: 4 });
const trees = new TreePanel($("#tree"), player, { followAction: true });
const frameNow = () => data.frames[Math.max(0, indexAt(data.times, player.time))];
const swatch = (role) => el("i", { class: "swatch", style: `--colour: var(--c${ROLE_COLOURS[role]})` });
let chosen = 0;
/** The line of the log that was clicked. Others may have the same time. */
let clicked = null;
const paintMap = painter($("#map"), (...canvas) => drawTown(...canvas, frameNow(), chosen));

const rows = data.people.map((id, index) => {
  const cells = Array.from({ length: 8 }, (_, column) => el("td", { class: column === 7 ? "number" : "" }));
  $("#readout").append(el("tr", { onclick: () => choose(index) }, el("td", {}, el("button", {}, swatch(roleOf(index)), id)), ...cells));
  return cells;
});
const sheet = new Choices($("#sheet"));

const eventTimes = data.events.map((event) => event.at);
$("#log").append(...data.events.map((event, line) => el("button", { onclick: () => showLine(line) }, el("span", {}, clock(event.at)), event.text)));
const log = new Choices($("#log"));

function choose(index) {
  chosen = index;
  const name = data.people[index];
  const why = roleOf(index) === "player" ? "The player follows the script, and has no tree." : "In so large a town, only the first NPCs' trees are recorded.";
  sheet.mark(sheet.buttons[index]);
  trees.show(Object.hasOwn(data.trees, name) ? data.trees[name] : null, why);
  paintMap();
}

function showLine(line) {
  const { npc } = data.events[line];
  clicked = line;
  player.goTo(data.heeded[line]);
  if (npc) choose(data.people.indexOf(npc));
}

function showReadout({ people, readout }) {
  rows.forEach((cells, index) => {
    const row = readout[index] ?? {};
    const flags = [row.threatened, row.safe, row.arrived].map((flag) => (flag ? "yes" : ""));
    const texts = [row.role, stateOf(people[index]), ...flags, row.leader, row.riding, row.raceProgress && `${Math.round(row.raceProgress)} m`];
    texts.forEach((text, column) => setText(cells[column], text ?? ""));
  });
}

$("#map").onclick = ({ offsetX, offsetY }) => choose(personAt(offsetX, offsetY, chosen) ?? chosen);
const hour = el("b");
$("#legend").append(hour, ...Object.keys(ROLE_COLOURS).map((role) => el("span", {}, swatch(role), role)), el("span", {}, "A bar across a road: a red light"));

player.onChange((time) => {
  paintMap();
  setText(hour, `${clock(frameNow().hour * 60)} in town`);
  showReadout(frameNow());
  const latest = indexAt(eventTimes, time);
  log.buttons.forEach((button, line) => button.classList.toggle("ahead", line > latest));
  log.mark(log.buttons[data.heeded[clicked] === time ? clicked : latest]);
});
if (rows.length) choose(0);
