// How the town is drawn, and who is at a point of the picture.

const ROLE_COLOURS = { driver: 0, target: 4, resident: 7, vip: 2, hostage: 3, witness: 5, player: 1 };
const STATE_WORDS = { cower: "cowering", handsUp: "hands up", tied: "tied", phone: "phoning", knockedOut: "knocked out" };
const ROAD_METRES = 16;
const MARGIN_METRES = 13;
const CLICK_PIXELS = 25;
const MOST_NAMES = 40;
const LINE_HEIGHT = 11;
/** Where a name may stand, from its owner and the nearest first: `[side, down]`, in its own half widths and in pixels. */
const NAME_SPOTS = [[0, -12], [0, 12], [1, 0], [-1, 0], ...[12, 23, 34, 45].flatMap((down) => [0, 1, -1].flatMap((side) => [[side, -down], [side, down]]))];

const roleOf = (index) => data.frames[0].readout[index]?.role ?? "player";
const stateOf = ([, , , condition, pose]) => (condition === "up" ? (STATE_WORDS[pose] ?? "") : (STATE_WORDS[condition] ?? condition));
let toScreen = null;
/** The people's names as they were last drawn. */
let nameBoxes = [];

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
  pen.fillStyle = colour("muted");
  for (const [x, y] of Object.values(data.places).map(toScreen)) pen.fillRect(x - 1, y - 1, 2, 2);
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

function drawBodies(pen, frame, scale, chosen) {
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
  frame.people.forEach(([, , car, condition, , aiming], index) => {
    const [x, y] = toScreen(glide("people", index));
    Object.assign(pen, { fillStyle: colour(ROLE_COLOURS[roleOf(index)]), strokeStyle: colour("text"), lineWidth: 1 });
    const mark = (radius) => (pen.beginPath(), pen.arc(x, y, radius, 0, 2 * Math.PI));
    if (!car) mark(4), condition === "up" && pen.fill(), pen.stroke();
    if (index === chosen) mark(9), pen.stroke();
    if (aiming) pen.stroke(new Path2D(`M${x},${y} L${toScreen(glide("people", data.people.indexOf(aiming)))}`));
  });
}

const overlap = (a, b) => Math.abs(a.x - b.x) < a.half + b.half + 2 && Math.abs(a.y - b.y) < (a.tall + b.tall) / 2;

/** Each label takes the first of `spots` that is in the picture and not yet `taken`, and none if there is none. */
function placeLabels(pen, labels, spots, taken) {
  const [width, height] = [pen.canvas.clientWidth, pen.canvas.clientHeight];
  const inside = ({ x, y, half }) => x >= half && x <= width - half && y >= LINE_HEIGHT / 2 && y <= height - LINE_HEIGHT / 2;
  const boxes = [];
  for (const label of labels) {
    const [[x, y], half] = [label.at, pen.measureText(label.text).width / 2];
    const box = spots
      .map(([side, down]) => ({ ...label, x: x + side * (half + 9), y: y + down, half, tall: LINE_HEIGHT }))
      .find((box) => inside(box) && !taken.some((other) => overlap(box, other)) && !boxes.some((other) => overlap(box, other)));
    if (box) boxes.push(box);
  }
  return boxes;
}

/** The places' names stay where they are, and the people's names keep clear of them and of everybody. */
function drawNames(pen, frame, chosen) {
  Object.assign(pen, { fillStyle: colour("muted"), font: `italic 10px ${pageFont}`, textAlign: "center", textBaseline: "middle" });
  const places = Object.entries(data.places).map(([text, spot]) => ({ text, at: toScreen(spot) }));
  const taken = placeLabels(pen, places, NAME_SPOTS.slice(0, 4).map(([side, down]) => [side, -down]), []);
  for (const { text, x, y } of taken) pen.fillText(text, x, y);

  pen.font = `600 11px ${pageFont}`;
  const people = frame.people.map((person, index) => (
    { index, text: [data.people[index], stateOf(person)].filter(Boolean).join(", "), at: toScreen(glide("people", index)) }
  ));
  taken.push(...people.map(({ at: [x, y] }) => ({ x, y, half: 4, tall: 8 })));
  // In a crowd only those near the top of the list are named, and the one who is chosen.
  const named = people.length > MOST_NAMES ? new Set([people[chosen], ...people.slice(0, MOST_NAMES)]) : people;
  nameBoxes = placeLabels(pen, named, NAME_SPOTS, taken);
  Object.assign(pen, { strokeStyle: colour("muted"), lineWidth: 0.75 });
  for (const { at, x, y, half } of nameBoxes.filter(({ at, y }) => Math.abs(y - at[1]) > 2 * LINE_HEIGHT)) {
    pen.stroke(new Path2D(`M${at} L${Math.max(x - half, Math.min(x + half, at[0]))},${y + Math.sign(at[1] - y) * 5}`));
  }
  Object.assign(pen, { strokeStyle: colour("ground"), lineWidth: 3 });
  for (const { index, text, x, y } of nameBoxes) {
    pen.fillStyle = colour(index === chosen ? "accent" : "text");
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }
}

function drawTown(pen, width, height, frame, chosen) {
  const scale = fit(width, height);
  pen.fillStyle = colour("ground");
  pen.fillRect(0, 0, width, height);
  drawStreets(pen, scale);
  drawLights(pen, frame);
  drawBodies(pen, frame, scale, chosen);
  drawNames(pen, frame, chosen);
}

/** The owner of the name at a point, or else the nearest body. Of those in one car, it is the next after the `chosen`. */
function personAt(x, y, chosen) {
  const name = nameBoxes.find((box) => Math.abs(box.x - x) <= box.half && Math.abs(box.y - y) <= box.tall / 2);
  if (name) return name.index;
  const away = data.people.map((_, index) => toScreen(glide("people", index))).map((at) => Math.hypot(at[0] - x, at[1] - y));
  const least = Math.min(CLICK_PIXELS, ...away);
  const nearest = [...away.keys()].filter((index) => away[index] === least);
  return nearest.find((index) => index > chosen) ?? nearest[0];
}
