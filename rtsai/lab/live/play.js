// Puts the page together, and keeps it in step with the match over a WebSocket.

const SPEEDS = [0.5, 1, 2, 4, 8, 16];
const ALARM_SECONDS = 15;
const RETRY_MILLISECONDS = 500;
/** Why the server has closed the socket, by its code. */
const FAREWELLS = { 4000: "The match is open in another tab. Reload to play it here.", 4001: "rtsai play has ended. You can close this tab." };
const CUT_OFF = { error: "The connection is lost." };
const GREETINGS = [`Press Start when you are ready.${data.you ? " Your units have no orders yet." : ""}`, "The match is paused where you left it."];

const factionOf = (id) => data.factions.find((faction) => faction.id === id);
const seatOf = (id) => (factionOf(id) ? data.factions.indexOf(factionOf(id)) : NEUTRAL);
const isBuilding = ({ type }) => data.kinds[type].role === "building";
const isSoldier = ({ type }) => data.kinds[type].role === "soldier";
const isIdleWorker = ({ type, order }) => data.kinds[type].role === "worker" && order === "idle";

let socket = null;
const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
const look = () => send({ do: "look", side: side.faction });

let frame = null;
let animation = null;
/** The number of the last edit's notice that has been hidden. */
let dismissed = 0;
const board = new Board();
const controls = new Controls(board, { give: (click) => send({ do: "click", click }), say, changed: animate });
const side = new Side(look);
/** Those that wait for the editor's replies, which come in order. */
const asking = [];
const ask = (edit) => new Promise((then) => (send({ do: "edit", edit }) === false ? then(CUT_OFF) : asking.push(then)));
const editor = new Editor(side, { ask, send, pick: (then, input) => controls.pick(then, input) });

function say(text, done = true) {
  setText($("#answer"), text);
  $("#answer").className = done ? "" : "refused";
  $("#answer").animate([{ opacity: 0.3 }, { opacity: 1 }], 150);
}

/** Paint at the screen's rate for as long as anything moves. */
function animate() {
  let last = performance.now();
  animation ??= requestAnimationFrame(function step(now) {
    const seconds = Math.max(0.001, (now - last) / 1000);
    const busy = [board.glide(seconds * (frame?.speed ?? 1)), controls.scroll(seconds)];
    board.paint();
    last = now;
    animation = busy.includes(true) ? requestAnimationFrame(step) : null;
  });
}

function show(next) {
  if (next.match !== frame?.match) {
    for (const part of [board, controls]) part.reset();
    say(GREETINGS[next.time ? 1 : 0]);
    if (!frame) recall(next.match);
  }
  if (next.take !== frame?.take) {
    side.reset();
    board.pieces = [];
  }
  if (frame?.paused && !next.paused) $("#help").open = false;
  frame = next;
  for (const part of [board, controls, side, editor]) part.show(frame);
  showStatus();
  if (!frame.paused && GREETINGS.includes($("#answer").textContent)) say("");
  showNotices();
}

/** The view is kept over a reload: groups, the selection, the camera, the side and the theme. */
function remember() {
  if (!frame) return;
  const [{ x, z, scale }, theme] = [board.camera, document.documentElement.dataset.theme];
  const view = { run: data.run, match: frame.match, camera: { x, z, scale }, controls: controls.view, side: side.faction, theme, help: $("#help").open, dismissed };
  localStorage.setItem("view", JSON.stringify(view));
}

function recall(match) {
  const view = JSON.parse(localStorage.getItem("view"));
  if (view?.run !== data.run) return data.you || $("#reveal").click();
  setTheme(view.theme === "dark");
  side.choose(view.side);
  [$("#help").open, dismissed] = [view.help, view.dismissed];
  if (view.match !== match) return;
  Object.assign(board.camera, view.camera);
  controls.view = view.controls;
}

function showStatus() {
  const { time, paused, speed, stock, supply, capacities, outcome } = frame;
  setText($("#clock"), clock(time));
  for (const [item, figure] of figures) setText(figure, String(stock[item]));
  setText(supplyFigure, `${supply.used}/${supply.capacity}`);
  supplyFigure.parentElement.hidden = !supply.capacity && !supply.used;
  supplyFigure.className = supply.used >= supply.capacity ? "full" : "";
  const capacity = ([name, [needed, given]]) => el("span", {}, `${name} `, el("b", { class: needed > given ? "full" : "" }, `${needed}/${given}`));
  refill(otherFigures, capacities, () => Object.entries(capacities).map(capacity));
  const label = paused ? (time ? "Resume " : "Start ") : "Pause ";
  refill($("#pause"), label, () => [label, el("kbd", {}, "Space")]);
  $("#pause").ariaPressed = paused;
  $("#help").hidden = !paused || !data.you || Boolean(outcome) || Boolean(side.faction);
  const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
  refill($("#rate"), speed, () => speeds.map((value) => new Option(`${value}×`, value, false, value === speed)));
  setText($("#end h1"), outcome ?? "");
  if (outcome && !$("#end").open) $("#end").showModal();
  if (!outcome && $("#end").open) $("#end").close(), $("#map").focus();
}

function showNotices() {
  const { time, edit, alarm, notices, wipedOut } = frame;
  Object.assign($("#edit"), { hidden: !edit || edit.number === dismissed, className: edit?.failed ? "refused" : "" });
  setText($("#edit pre"), edit?.text ?? "");
  $("#wiped-out").hidden = !wipedOut || Boolean(frame.outcome);
  $("#alarm").hidden = !alarm || wipedOut || time - alarm.at > ALARM_SECONDS;
  if (alarm) setText($("#alarm"), `Your ${alarm.type} is under attack. Look`);
  refill($("#news"), notices, () => notices.map((notice) => el("button", { class: notice.bad ? "bad" : "", onclick: () => lookAt(notice) }, notice.text)));
}

function lookAt({ x, z }) {
  board.camera.lookAt(x, z);
  board.paintSmall();
  animate();
}

function changeSpeed(by) {
  const option = $("#rate").options[$("#rate").selectedIndex + by];
  if (option) send({ do: "speed", speed: Number(option.value) });
}

const figures = data.world.items.map((item) => [item, el("b")]);
const [supplyFigure, otherFigures] = [el("b"), el("span", { id: "others" })];
$("#stock").append(
  ...figures.map(([item, figure]) => el("span", {}, board.field.icon("node", board.field.itemColour(item)), `${item} `, figure)),
  el("span", {}, "supply ", supplyFigure),
  otherFigures,
);
$("#map-legend").append(...board.field.legend());
$("#report").href = `/report${location.search}`;

$("#pause").onclick = () => send({ do: frame.paused ? "resume" : "pause" });
$("#rate").onchange = ({ target }) => (send({ do: "speed", speed: Number(target.value) }), $("#map").focus());
$("#give-up").onclick = () => (send({ do: "pause" }), ($("#confirm").returnValue = ""), $("#confirm").showModal());
$("#confirm").onclose = ({ target }) => void (target.returnValue && send({ do: "giveUp" }));
$("#again").onclick = () => send({ do: "again" });
$("#back").onclick = $("#end-back").onclick = () => send({ do: "back" });
$("#quit").onclick = () => send({ do: "quit" });
$("#end").onclose = () => void ($("#end h1").textContent && $("#end").showModal());
$("#edit button").onclick = () => ((dismissed = frame.edit.number), showNotices());
$("#alarm").onclick = () => lookAt(frame.alarm);
$("#cut-off").oncancel = (event) => event.preventDefault();
addEventListener("pagehide", remember);
document.addEventListener("visibilitychange", remember);
addEventListener("keydown", (event) => isShortcut(event) && /^[-+=]$/.test(event.key) && changeSpeed(event.key === "-" ? -1 : 1));

function connect(onFrame) {
  socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  socket.onopen = () => (side.reset(), $("#cut-off").close(), look());
  socket.onmessage = (event) => {
    const { answer, reply, frame } = JSON.parse(event.data);
    if (reply) return asking.shift()(reply);
    if (answer) return say(answer.text, answer.done);
    show(frame);
    look();
    onFrame();
  };
  socket.onclose = ({ code }) => {
    for (const then of asking.splice(0)) then(CUT_OFF);
    setText($("#cut-off h1"), FAREWELLS[code] ?? "The connection to rtsai play is lost. Trying again…");
    if (!$("#cut-off").open) $("#cut-off").showModal();
    if (!(code in FAREWELLS)) setTimeout(connect, RETRY_MILLISECONDS, onFrame);
  };
}
await new Promise(connect);
