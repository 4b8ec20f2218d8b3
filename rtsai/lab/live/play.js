// Puts the page together, and keeps it in step with the match over a WebSocket.

const SPEEDS = [0.5, 1, 2, 4, 8, 16];
const ALARM_SECONDS = 15;
const REPLACED = 4000;
const GREETINGS = ["Press Start when you are ready. Your workers have no orders yet.", "The match is paused where you left it."];

const factionOf = (id) => data.factions.find((faction) => faction.id === id);
const seatOf = (id) => (factionOf(id) ? data.factions.indexOf(factionOf(id)) : NEUTRAL);
const isBuilding = ({ type }) => data.kinds[type].role === "building";
const isSoldier = ({ type }) => data.kinds[type].role === "soldier";
const isIdleWorker = ({ type, order }) => data.kinds[type].role === "worker" && order === "idle";

const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
const look = () => send({ do: "look", side: side.faction });

let frame = null;
let animation = null;
const board = new Board();
const controls = new Controls(board, { give: (click) => send({ do: "click", click }), say, changed: animate });
const side = new Side(look);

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
    for (const part of [board, controls, side]) part.reset();
    say(GREETINGS[next.time ? 1 : 0]);
  }
  const before = frame;
  frame = next;
  for (const part of [board, controls, side]) part.show(frame);
  showStatus();
  if (!frame.paused && GREETINGS.includes($("#answer").textContent)) say("");
  if (frame.edit?.text !== before?.edit?.text) showEdit(frame.edit);
}

function showStatus() {
  const { time, paused, speed, stock, supply, alarm, outcome } = frame;
  setText($("#clock"), clock(time));
  for (const [item, figure] of figures) setText(figure, String(stock[item]));
  setText(supplyFigure, `${supply.used}/${supply.capacity}`);
  supplyFigure.parentElement.hidden = !supply.capacity && !supply.used;
  supplyFigure.className = supply.used >= supply.capacity ? "full" : "";
  const label = paused ? (time ? "Resume " : "Start ") : "Pause ";
  refill($("#pause"), label, () => [label, el("kbd", {}, "Space")]);
  $("#pause").ariaPressed = paused;
  $("#help").hidden = !paused || Boolean(outcome) || Boolean(side.faction);
  const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
  refill($("#rate"), speed, () => speeds.map((value) => new Option(`${value}×`, value, false, value === speed)));
  $("#alarm").hidden = !alarm || time - alarm.at > ALARM_SECONDS;
  if (alarm) setText($("#alarm"), `Your ${alarm.type} is under attack. Look`);
  setText($("#end h1"), outcome ?? "");
  if (outcome && !$("#end").open) $("#end").showModal();
  if (!outcome) $("#end").close();
}

function showEdit({ text, failed }) {
  setText($("#edit pre"), text);
  Object.assign($("#edit"), { hidden: false, className: failed ? "refused" : "" });
}

function changeSpeed(by) {
  const option = $("#rate").options[$("#rate").selectedIndex + by];
  if (option) send({ do: "speed", speed: Number(option.value) });
}

const figures = data.world.items.map((item) => [item, el("b")]);
const supplyFigure = el("b");
$("#stock").append(
  ...figures.map(([item, figure]) => el("span", {}, board.field.icon("node", board.field.itemColour(item)), `${item} `, figure)),
  el("span", {}, "supply ", supplyFigure),
);
$("#map-legend").append(...board.field.legend());
$("#report").href = `/report${location.search}`;

$("#pause").onclick = () => send({ do: frame.paused ? "resume" : "pause" });
$("#rate").onchange = ({ target }) => (send({ do: "speed", speed: Number(target.value) }), $("#map").focus());
$("#give-up").onclick = () => (send({ do: "pause" }), ($("#confirm").returnValue = ""), $("#confirm").showModal());
$("#confirm").onclose = ({ target }) => void (target.returnValue && send({ do: "giveUp" }));
$("#again").onclick = () => send({ do: "again" });
$("#quit").onclick = () => send({ do: "quit" });
$("#end").onclose = () => void ($("#end h1").textContent && $("#end").showModal());
$("#edit button").onclick = () => ($("#edit").hidden = true);
$("#alarm").onclick = () => (board.camera.lookAt(frame.alarm.x, frame.alarm.z), board.paintSmall(), animate());
// After a button has been clicked with the mouse, Space should pause and not press it again.
addEventListener("click", (event) => event.detail && event.composedPath().some((part) => ["button", "summary"].includes(part.localName)) && $("#map").focus());
addEventListener("keydown", (event) => isShortcut(event) && /^[-+=]$/.test(event.key) && changeSpeed(event.key === "-" ? -1 : 1));

socket.onopen = look;
socket.onmessage = (event) => {
  const { answer, frame } = JSON.parse(event.data);
  if (answer) return say(answer.text, answer.done);
  show(frame);
  look();
};
socket.onclose = ({ code }) => {
  setText($("#end h1"), code === REPLACED ? "The match is open in another tab. Reload to play it here." : "rtsai play has ended. You can close this tab.");
  $("#end nav").hidden = true;
  if (!$("#end").open) $("#end").showModal();
};
await new Promise((ready) => socket.addEventListener("message", ready));
