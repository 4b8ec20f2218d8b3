const ROLE_COLOURS = { driver: 0, target: 4, resident: 7, vip: 2, hostage: 3, witness: 5, player: 1 };
const STATE_WORDS = { cower: "cowering", handsUp: "hands up", tied: "tied", phone: "phoning", knockedOut: "knocked out" };
const ROAD_METRES = 16;
const MARGIN_METRES = 13;

const player = new Player({ end: Math.ceil(data.times.at(-1)), speed: 4 });
const trees = new TreePanel($("#tree"), player);
const frameNow = () => data.frames[Math.max(0, indexAt(data.times, player.time))];
const roleOf = (index) => data.frames[0].readout[index]?.role ?? "player";
const swatch = (role) => el("i", { class: "swatch", style: `--colour: var(--c${ROLE_COLOURS[role]})` });
let chosen = 0;
let toScreen = null;

/** A row of numbers between this frame's and the next's, so that bodies glide. */
function glide(kind, index) {
  const at = Math.max(0, indexAt(data.times, player.time));
  const [from, to] = [at, at + 1].map((frame) => data.frames[frame]?.[kind][index]);
  const part = to ? (player.time - data.times[at]) / (data.times[at + 1] - data.times[at]) : 0;
  return [0, 1].map((axis) => from[axis] + ((to ?? from)[axis] - from[axis]) * part);
}

function fit(width, height) {
  const spots = Object.values(data.places);
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => [Math.min, Math.max].map((most) => most(...spots.map((spot) => spot[axis]))));
  const scale = Math.min(width / (right - left + 2 * MARGIN_METRES), height / (bottom - top + 2 * MARGIN_METRES));
  toScreen = ([x, z]) => [width / 2 + (x - (left + right) / 2) * scale, height / 2 + (z - (top + bottom) / 2) * scale];
  return scale;
}

function drawStreets(pen, scale) {
  pen.lineJoin = pen.lineCap = "round";
  for (const [name, width, dash] of [["line", ROAD_METRES * scale, []], ["card", 1, [5, 7]]]) {
    Object.assign(pen, { strokeStyle: colour(name), lineWidth: width });
    pen.setLineDash(dash);
    for (const road of data.roads) {
      pen.beginPath();
      for (const place of road) pen.lineTo(...toScreen(data.places[place]));
      pen.stroke();
    }
  }
  pen.setLineDash([]);
  pen.fillStyle = colour("blocked");
  for (const [x, z, width, depth] of data.buildings) pen.fillRect(...toScreen([x, z]), width * scale, depth * scale);
  Object.assign(pen, { fillStyle: colour("muted"), font: `italic 10px ${pageFont}`, textAlign: "center" });
  for (const [name, spot] of Object.entries(data.places)) {
    const [x, y] = toScreen(spot);
    pen.fillRect(x - 1, y - 1, 2, 2);
    pen.fillText(name, x, y + 13);
  }
}

/** A red light is a bar across its road, so that it is not told by colour alone. */
function drawLights(pen, frame) {
  Object.assign(pen, { strokeStyle: colour(1), lineWidth: 3, lineCap: "butt" });
  data.lights.forEach(([place, from], index) => {
    if (!frame.red[index]) return;
    const [[x, z], [fromX, fromZ]] = [data.places[place], data.places[from]];
    const angle = Math.atan2(fromZ - z, fromX - x);
    const [east, south] = [Math.cos(angle), Math.sin(angle)];
    pen.beginPath();
    for (const side of [-5, 5]) pen.lineTo(...toScreen([x + 9 * east + side * south, z + 9 * south - side * east]));
    pen.stroke();
  });
}

function drawBodies(pen, frame, scale) {
  frame.cars.forEach(([, , heading], index) => {
    const driver = frame.people.findLastIndex((person) => person[2] === data.cars[index]);
    const [length, width] = [Math.max(10, 4.2 * scale), Math.max(5, 2 * scale)];
    pen.save();
    pen.translate(...toScreen(glide("cars", index)));
    pen.rotate(heading);
    pen.fillStyle = colour(driver < 0 ? "muted" : ROLE_COLOURS[roleOf(driver)]);
    pen.beginPath();
    pen.roundRect(-length / 2, -width / 2, length, width, [0, 3, 3, 0]);
    pen.fill();
    pen.restore();
  });
  const labels = [];
  frame.people.forEach(([, , car, condition, pose, aiming], index) => {
    const [x, y] = toScreen(glide("people", index));
    Object.assign(pen, { fillStyle: colour(ROLE_COLOURS[roleOf(index)]), strokeStyle: colour("text"), lineWidth: 1 });
    const mark = (radius) => (pen.beginPath(), pen.arc(x, y, radius, 0, 2 * Math.PI));
    if (!car) mark(4), condition === "up" && pen.fill(), pen.stroke();
    if (index === chosen) mark(9), pen.stroke();
    if (aiming) pen.stroke(new Path2D(`M${x},${y} L${toScreen(glide("people", data.people.indexOf(aiming)))}`));
    const state = condition === "up" ? STATE_WORDS[pose] : (STATE_WORDS[condition] ?? condition);
    labels[index === chosen ? "unshift" : "push"]({ text: data.people[index] + (state ? `, ${state}` : ""), x, y });
  });
  drawLabels(pen, labels);
}

/** Each name takes the first free line above or below its owner, and none if all are taken. */
function drawLabels(pen, labels) {
  Object.assign(pen, { fillStyle: colour("text"), strokeStyle: colour("ground"), lineWidth: 3, font: `600 11px ${pageFont}` });
  const taken = [];
  for (const { text, x, y } of labels) {
    const half = pen.measureText(text).width / 2;
    const free = (line) => taken.every((other) => Math.abs(other.line - line) >= 11 || Math.abs(other.x - x) > other.half + half + 2);
    const line = [y - 9, y + 17, y - 20].find(free);
    if (line === undefined) continue;
    taken.push({ x, line, half });
    pen.strokeText(text, x, line);
    pen.fillText(text, x, line);
  }
}

const paintMap = painter($("#map"), (pen, width, height) => {
  const [frame, scale] = [frameNow(), fit(width, height)];
  pen.fillStyle = colour("ground");
  pen.fillRect(0, 0, width, height);
  drawStreets(pen, scale);
  drawLights(pen, frame);
  drawBodies(pen, frame, scale);
});

const rows = data.frames[0].readout.map(({ id, role }, index) => {
  const button = el("button", {}, swatch(role), id);
  const cells = Array.from({ length: 7 }, (_, column) => el("td", { class: column === 6 ? "number" : "" }));
  $("#readout").append(el("tr", { onclick: () => choose(index) }, el("td", {}, button), ...cells));
  return { button, cells };
});

function choose(index) {
  chosen = index;
  rows.forEach((row, other) => (row.button.ariaPressed = other === index));
  trees.show(Object.hasOwn(data.trees, data.people[index]) ? data.trees[data.people[index]] : null);
  paintMap();
}

$("#map").onclick = ({ offsetX, offsetY }) => {
  const away = rows.map((_, index) => toScreen(glide("people", index))).map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
  if (Math.min(...away) < 25) choose(away.indexOf(Math.min(...away)));
};

const eventTimes = data.events.map((event) => event.at);
const entries = data.events.map((event) => {
  const show = () => (event.npc && choose(data.people.indexOf(event.npc)), player.seek(event.at));
  return el("button", { onclick: show }, el("span", {}, clock(event.at)), event.text);
});
$("#log").append(...entries);
const hour = el("b");
$("#legend").append(hour, ...Object.keys(ROLE_COLOURS).map((role) => el("span", {}, swatch(role), role)), el("span", {}, "A bar across a road: a red light"));

let latest = null;
player.onChange((time) => {
  const frame = frameNow();
  paintMap();
  setText(hour, `${clock(frame.hour * 60)} in town`);
  frame.readout.forEach((row, index) => {
    const flags = [row.threatened, row.safe, row.arrived].map((flag) => (flag ? "yes" : ""));
    const texts = [row.role, ...flags, row.leader, row.riding, row.raceProgress && `${Math.round(row.raceProgress)} m`];
    texts.forEach((text, column) => setText(rows[index].cells[column], text ?? ""));
  });
  if (latest === indexAt(eventTimes, time)) return;
  latest = indexAt(eventTimes, time);
  entries.forEach((entry, index) => {
    entry.ariaPressed = index === latest;
    entry.classList.toggle("ahead", index > latest);
  });
  $("#log").scrollTop = (entries[latest]?.offsetTop ?? 0) - $("#log").clientHeight / 2;
});
choose(0);
