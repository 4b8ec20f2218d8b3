// The drawing of a skirmish, which the report and the page that a person plays on share.

const OUTLINES = {
  worker: (pen, x, y, r) => pen.arc(x, y, r * 0.75, 0, 2 * Math.PI),
  soldier: (pen, x, y, r) => polygon(pen, x, y + r * 0.2, r * 1.3, 3),
  ranged: (pen, x, y, r) => polygon(pen, x, y, r * 1.05, 5),
  flier: (pen, x, y, r) => outline(pen, x, y, r, [[0, -0.9], [1.5, 0.1], [1.1, 0.9], [0, 0.6], [-1.1, 0.9], [-1.5, 0.1]]),
  ship: (pen, x, y, r) => outline(pen, x, y, r, [[-1.4, -0.65], [1.4, -0.65], [0.8, 0.75], [-0.8, 0.75]]),
  building: (pen, x, y, r) => pen.roundRect(x - r, y - r, 2 * r, 2 * r, r / 5),
  wall: (pen, x, y, r) => pen.rect(x - r, y - r, 2 * r, 2 * r),
  node: (pen, x, y, r) => polygon(pen, x, y, r, 4),
};
const GROUND_COLOURS = { ".": "ground", "~": "water", "=": "shallows" };
const ORDER_WORDS = { attackMove: "attack-move" };
const CROWD_PIXELS = 22;
const SMALLEST_LETTER_PIXELS = 8;
const PALE = 0.4;
/** In place of a seat, for a piece that belongs to no faction. */
const NEUTRAL = "muted";
const ITEM_COLOURS = 4;

function outline(pen, x, y, radius, corners) {
  for (const [across, down] of corners) pen.lineTo(x + radius * across, y + radius * down);
  pen.closePath();
}

function polygon(pen, x, y, radius, count) {
  const angles = Array.from({ length: count }, (_, corner) => (corner / count) * 2 * Math.PI);
  outline(pen, x, y, radius, angles.map((angle) => [Math.sin(angle), -Math.cos(angle)]));
}

function trace(pen, shape, x, y, radius) {
  pen.beginPath();
  OUTLINES[shape](pen, x, y, radius);
}

/** A piece in one line: whose and what it is, and how it is doing. */
function describePiece({ faction, type, id, health, progress, order, load }) {
  const facts = [`${faction} ${type} ${id}`, `health ${health}%`];
  if (progress < 100) facts.push(`built ${progress}%`);
  if (load) facts.push(`${load} aboard`);
  if (order) facts.push(ORDER_WORDS[order] ?? order);
  return facts.join(" · ");
}

/** Which part of a map a canvas shows. `scale` is in pixels to a unit of the map's length. */
class Camera {
  width = 1;
  height = 1;

  /** A `loose` camera can put even the edge of the map in the middle, unless it shows the whole map. */
  constructor(size, closest, loose = false) {
    Object.assign(this, { size, closest, loose, scale: 0, x: size[0] / 2, z: size[1] / 2 });
  }

  /** Keep the view on the map, in a canvas of this size. */
  fit(width = this.width, height = this.height) {
    const [across, down] = this.size;
    const whole = (width, height) => Math.min(width / across, height / down);
    if (this.scale <= whole(this.width, this.height)) this.scale = 0;
    this.scale = Math.max(whole(width, height), Math.min(this.scale, this.closest));
    const within = (middle, half, side) => (2 * half >= side ? side / 2 : Math.min(side - half, Math.max(half, middle)));
    const margin = this.loose && this.scale > whole(width, height) ? 0 : 0.5 / this.scale;
    this.x = within(this.x, width * margin, across);
    this.z = within(this.z, height * margin, down);
    Object.assign(this, { width, height });
  }

  toScreen(x, z) {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 + (z - this.z) * this.scale];
  }

  toMap(x, y) {
    return [this.x + (x - this.width / 2) / this.scale, this.z + (y - this.height / 2) / this.scale];
  }

  lookAt(x, z) {
    Object.assign(this, { x, z });
  }

  pan(right, down) {
    this.lookAt(this.x + right / this.scale, this.z + down / this.scale);
  }

  /** What is under the pixel `x`, `y` stays there. */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.toMap(x, y);
    this.scale *= factor;
    this.fit();
    const [nowX, nowY] = this.toScreen(...before);
    this.pan(nowX - x, nowY - y);
  }
}

/** Draws one layer at a time, as its camera sees it. `world` is what `world.py` makes. */
class Field {
  #grounds = new Map();

  constructor(world, camera) {
    Object.assign(this, { world, camera });
  }

  itemColour(item) {
    return `item${this.world.items.indexOf(item) % ITEM_COLOURS}`;
  }

  kind(type) {
    return this.world.types[type] ?? { role: "soldier", shape: "soldier", size: 1, mark: type[0] };
  }

  /** A piece's or a node's radius in pixels. */
  radius({ type, size }) {
    const [{ scale }, { cell }] = [this.camera, this.world];
    if (!type) return Math.max(Math.min(4, Math.max(1.5, cell * scale)), size * scale * 0.5);
    const kind = this.kind(type);
    if (kind.shape === "wall") return (scale * kind.size) / 2;
    return Math.max(3.5, scale * (kind.role === "building" ? kind.size * 0.47 : cell * 0.45));
  }

  /** The uppermost of some pieces or nodes at a pixel. */
  find(things, x, y) {
    return things.findLast((thing) => {
      const [[across, down], reach] = [this.camera.toScreen(thing.x, thing.z), this.radius(thing) + 2];
      return Math.max(Math.abs(across - x), Math.abs(down - y)) <= reach;
    });
  }

  /** A small picture of a shape, to stand beside its name. */
  icon(shape, tint) {
    const icon = el("canvas", { style: "width: 16px; height: 14px; margin-right: 2px; vertical-align: -2px" });
    painter(icon, (pen) => {
      pen.fillStyle = colour(tint);
      trace(pen, shape, 8, 7, 5);
      pen.fill();
    });
    return icon;
  }

  /** An entry for each shape and each item that this game has. */
  legend() {
    const shapes = Object.keys(OUTLINES).filter((shape) => Object.values(this.world.types).some((kind) => kind.shape === shape));
    return [
      ...shapes.map((shape) => el("span", {}, this.icon(shape, "muted"), shape)),
      ...(this.world.points ? [el("span", {}, "⚑ point")] : []),
      ...(Object.values(this.world.types).some((kind) => kind.hidden) ? [el("span", {}, "hollow: hidden")] : []),
      ...this.world.items.map((item) => el("span", {}, this.icon("node", this.itemColour(item)), item)),
    ];
  }

  /** Stretch an image that has a pixel for each cell over the whole map. */
  cover(pen, image, smooth = false) {
    const { camera } = this;
    pen.imageSmoothingEnabled = smooth;
    pen.drawImage(image, ...camera.toScreen(0, 0), ...camera.size.map((side) => side * camera.scale));
  }

  /** Rows of letters as such an image. `tintOf(letter)` gives a CSS colour. */
  static image(rows, tintOf) {
    const image = el("canvas", { width: rows[0].length, height: rows.length });
    const pen = image.getContext("2d");
    rows.forEach((row, z) => {
      for (const { 0: run, index } of row.matchAll(/(.)\1*/g)) {
        pen.fillStyle = tintOf(run[0]);
        pen.fillRect(index, z, run.length, 1);
      }
    });
    return image;
  }

  ground(pen) {
    const theme = colour("ground");
    if (!this.#grounds.has(theme)) {
      const rows = this.world.terrain.length ? this.world.terrain : ["."];
      this.#grounds.set(theme, Field.image(rows, (letter) => colour(GROUND_COLOURS[letter] ?? "blocked")));
    }
    this.cover(pen, this.#grounds.get(theme));
  }

  /** The map's named places, and those of a plan, whose names count where both have one. */
  places(pen, planned = {}) {
    for (const [name, spot] of Object.entries({ ...this.world.places, ...planned })) {
      const [x, y] = this.camera.toScreen(...spot);
      this.ring(pen, x, y, 3, "muted");
      this.label(pen, name, x, y - 8, "muted", "italic");
    }
  }

  /** The points in the colours of who holds them, and the race to the winning score. It is what `territory_of` gives. */
  territory(pen, territory) {
    if (!territory) return;
    const { radius, victory } = this.world.points;
    for (const [x, z, seat] of territory.points) {
      const [[across, down], tint] = [this.camera.toScreen(x, z), seat ?? NEUTRAL];
      this.ring(pen, across, down, radius * this.camera.scale, tint);
      Object.assign(pen, { fillStyle: colour(tint), globalAlpha: 0.15 });
      pen.fill();
      pen.globalAlpha = 1;
      this.label(pen, "⚑", across, down + 6, tint);
    }
    const top = Math.max(0, this.camera.toScreen(0, 0)[1]);
    for (const [row, [seat, score]] of victory ? territory.scores.entries() : []) {
      this.label(pen, `${score} of ${victory}`, this.camera.width / 2, top + 16 + 13 * row, seat);
    }
  }

  /** Each ability that is being used: its name, the ground that it covers, and a line from its caster if that is among the `pieces`. */
  casts(pen, casts, pieces) {
    for (const { name, caster, seat, x, z, radius } of casts) {
      const [[across, down], reach] = [this.camera.toScreen(x, z), Math.max(5, radius * this.camera.scale)];
      const from = pieces.find(({ id }) => id === caster);
      this.ring(pen, across, down, reach, seat);
      Object.assign(pen, { fillStyle: colour(seat), globalAlpha: 0.3 });
      pen.fill();
      pen.beginPath();
      if (from) pen.moveTo(...this.camera.toScreen(from.x, from.z));
      pen.lineTo(across, down);
      pen.stroke();
      pen.globalAlpha = 1;
      this.label(pen, name, across, down - reach - 1, "text", "italic");
    }
  }

  /** Circles, each `[x, z, radius]`, as one shaded area. */
  danger(pen, circles) {
    pen.beginPath();
    for (const [x, z, radius] of circles) {
      const [[across, down], reach] = [this.camera.toScreen(x, z), radius * this.camera.scale];
      pen.moveTo(across + reach, down);
      pen.arc(across, down, reach, 0, 2 * Math.PI);
    }
    Object.assign(pen, { fillStyle: colour("danger"), globalAlpha: 0.16 });
    pen.fill();
    pen.globalAlpha = 1;
  }

  /** A name that would cover another name or node is left out. */
  nodes(pen, nodes) {
    const named = [];
    for (const node of nodes.toSorted((a, b) => b.z - a.z)) {
      const [[x, y], radius] = [this.camera.toScreen(node.x, node.z), this.radius(node)];
      pen.fillStyle = colour(this.itemColour(node.item));
      pen.globalAlpha = 0.8;
      trace(pen, "node", x, y, radius);
      pen.fill();
      pen.globalAlpha = 1;
      const crowded = (other) => Math.abs(other.x - x) < 6 * node.item.length && other.y - y < 2 * radius + 11;
      if (radius < 8 || named.some(crowded)) continue;
      named.push({ x, y });
      this.label(pen, node.item, x, y + radius + 11, this.itemColour(node.item), 500);
    }
  }

  /** Each piece has `type`, `seat`, `x`, `z`, `health` and `progress`, and may be `pale`, `chosen` or have a `load`. */
  pieces(pen, pieces) {
    for (const piece of pieces) this.#piece(pen, piece);
    this.#countCrowds(pen, pieces);
  }

  /** Each squad's name and phase beside its `members`, and a dashed line to its goal. */
  squads(pen, squads) {
    const written = [];
    for (const { name, phase, seat, members, goal } of squads.filter((squad) => squad.members.length)) {
      const middle = ["x", "z"].map((axis) => members.reduce((sum, member) => sum + member[axis], 0) / members.length);
      const [x, y] = this.camera.toScreen(...middle);
      if (goal.length) {
        const stops = goal.map((stop) => this.camera.toScreen(...stop));
        Object.assign(pen, { strokeStyle: colour(seat), lineWidth: 1.5 });
        pen.setLineDash([4, 4]);
        pen.beginPath();
        for (const stop of [[x, y], ...stops]) pen.lineTo(...stop);
        pen.stroke();
        pen.setLineDash([]);
        this.ring(pen, ...stops.at(-1), 7, seat);
      }
      const text = phase === "active" ? name : `${name}, ${phase}`;
      const lowest = Math.max(...members.map((member) => this.camera.toScreen(member.x, member.z)[1]));
      const spot = { x, y: Math.min(lowest, y + CROWD_PIXELS) + this.radius(members[0]) + 15, half: text.length * 3.3 };
      while (written.some((other) => Math.abs(other.y - spot.y) < 12 && Math.abs(other.x - spot.x) < other.half + spot.half)) spot.y += 3;
      written.push(spot);
      this.label(pen, text, spot.x, spot.y, seat);
    }
  }

  ring(pen, x, y, radius, tint) {
    Object.assign(pen, { strokeStyle: colour(tint), lineWidth: 1.5 });
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.stroke();
  }

  /** Text that can be read over anything, standing on `x`, `y`. At an edge it moves in, to stay whole. */
  label(pen, text, x, y, tint, weight = 700) {
    Object.assign(pen, { font: `${weight} 11px ${pageFont}`, textAlign: "center", textBaseline: "bottom", lineJoin: "round" });
    Object.assign(pen, { strokeStyle: colour("ground"), fillStyle: colour(tint), lineWidth: 3 });
    const [half, { width }] = [pen.measureText(text).width / 2 + 2, this.camera];
    const across = x > 0 && x < width ? Math.max(half, Math.min(x, width - half)) : x;
    pen.strokeText(text, across, y);
    pen.fillText(text, across, y);
  }

  #piece(pen, piece) {
    const [[x, y], radius, kind] = [this.camera.toScreen(piece.x, piece.z), this.radius(piece), this.kind(piece.type)];
    if (x < -radius || y < -radius || x > this.camera.width + radius || y > this.camera.height + radius) return;
    const [site, building] = [piece.progress < 100, kind.role === "building"];
    pen.globalAlpha = piece.pale ? PALE : 1;
    const hollow = site || kind.hidden;
    pen.fillStyle = colour(hollow ? "ground" : piece.seat);
    pen.strokeStyle = colour(piece.chosen ? "text" : hollow ? piece.seat : "ground");
    pen.lineWidth = piece.chosen ? 2.5 : 1;
    if (site) pen.setLineDash([3, 2]);
    trace(pen, kind.shape, x, y, radius);
    pen.fill();
    pen.stroke();
    if (site) pen.setLineDash([]);
    if (radius >= (building ? 5.5 : 8) && kind.shape !== "wall") {
      pen.fillStyle = colour(hollow ? piece.seat : "card");
      // A building has its whole name if small letters can give it, and else the first few.
      const fitting = building ? (radius * 3.1) / piece.type.length : 0;
      const whole = fitting >= SMALLEST_LETTER_PIXELS;
      pen.font = `600 ${Math.round(Math.min(12, whole ? fitting : radius * (building ? 1.2 : 1)))}px ${pageFont}`;
      Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
      const label = building ? piece.type.slice(0, whole ? undefined : Math.max(2, radius / 3)) : kind.mark;
      pen.fillText(label, x, y + (kind.shape === "soldier" ? radius / 5 : 0.5), radius * 1.8);
    }
    if (piece.load) this.label(pen, `+${piece.load}`, x + radius + 8, y, piece.seat);
    const share = site ? piece.progress : piece.health;
    for (const [tint, width] of share < 100 ? [["blocked", 100], [site ? piece.seat : "text", share]] : []) {
      pen.fillStyle = colour(tint);
      pen.fillRect(x - radius, y - radius - 4, (radius * width) / 50, 2);
    }
    pen.globalAlpha = 1;
  }

  /** Soldiers who march together cover one another, so a crowd of them gets its number. */
  #countCrowds(pen, pieces) {
    const crowds = [];
    const reach = Math.max(CROWD_PIXELS, 2 * this.world.cell * this.camera.scale);
    for (const piece of pieces.filter(({ type }) => this.kind(type).role === "soldier")) {
      const [{ seat, pale }, [x, y]] = [piece, this.camera.toScreen(piece.x, piece.z)];
      const near = (crowd) => crowd.seat === seat && Math.hypot(crowd.x - x, crowd.y - y) < reach;
      const crowd = crowds.find(near) ?? crowds[crowds.push({ seat, pale, x, y, top: y, size: 0 }) - 1];
      Object.assign(crowd, { size: crowd.size + 1, pale: crowd.pale && pale, top: Math.min(crowd.top, y - this.radius(piece)) });
    }
    for (const { seat, pale, x, top, size } of crowds.filter((crowd) => crowd.size > 2)) {
      pen.globalAlpha = pale ? PALE : 1;
      this.label(pen, size, x, top - 3, seat);
    }
    pen.globalAlpha = 1;
  }
}
