const OUTLINES = {
  worker: (pen, x, y, r) => pen.arc(x, y, r * 0.75, 0, 2 * Math.PI),
  soldier: (pen, x, y, r) => polygon(pen, x, y + r * 0.2, r * 1.3, 3),
  building: (pen, x, y, r) => pen.roundRect(x - r, y - r, 2 * r, 2 * r, r / 5),
  node: (pen, x, y, r) => polygon(pen, x, y, r, 4),
};
const ORDER_WORDS = { attackMove: "attack-move" };
const WAVE_LINE_SECONDS = 30;
const CROWD_PIXELS = 22;
const CLOSEST_ZOOM = 8;

function polygon(pen, x, y, radius, corners) {
  for (let corner = 0; corner < corners; corner++) {
    const angle = (corner / corners) * 2 * Math.PI;
    pen.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  }
  pen.closePath();
}

function trace(pen, shape, x, y, radius) {
  pen.beginPath();
  OUTLINES[shape](pen, x, y, radius);
}

/** Seats take the series colours from the first, so items take them from the third. */
function itemColour(item) {
  return 2 + data.items.indexOf(item);
}

/** The replay. The wheel zooms, a drag pans, and the pointer names what is under it. */
class MapView {
  #faction = null;
  #view = { zoom: 1, left: 0, top: 0 };
  #pointer = null;
  #grounds = new Map();

  constructor(canvas, player) {
    this.player = player;
    this.replay = data.replay;
    this.entities = this.replay.entities.map((entity) => this.#unpack(entity));
    this.entities.sort((a, b) => (b.role === "building") - (a.role === "building"));
    this.paint = painter(canvas, (...canvas) => this.#draw(...canvas));
    player.onChange(this.paint);
    canvas.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
    canvas.onpointermove = (event) => this.#point(event);
    canvas.onpointerleave = () => this.#point(null);
    this.#explain($("#map-legend"));
  }

  show(faction) {
    this.#faction = faction;
    this.paint();
  }

  #unpack({ changes, ...entity }) {
    for (const [name, column] of Object.entries(changes)) {
      let value = 0;
      entity[name] = Int32Array.from(column, (change) => (value += change));
    }
    const seat = data.factions.findIndex((faction) => faction.id === entity.faction);
    return { ...entity, ...data.types[entity.type], seat };
  }

  #explain(legend) {
    const entry = (name, shape, tint) => {
      const icon = el("canvas");
      legend.append(el("span", {}, icon, name));
      painter(icon, (pen) => {
        pen.fillStyle = colour(tint);
        trace(pen, shape, 7, 7, 5);
        pen.fill();
      });
    };
    for (const role of ["worker", "soldier", "building"]) entry(role, role, "muted");
    for (const item of data.items) entry(item, "node", itemColour(item));
    if (data.fog) legend.append(el("span", {}, "pale: out of its sight"));
    legend.append(el("span", {}, "wheel: zoom"));
  }

  #zoom(event) {
    event.preventDefault();
    const view = this.#view;
    const zoom = Math.min(CLOSEST_ZOOM, Math.max(1, view.zoom * Math.exp(-event.deltaY / 400)));
    view.left = event.offsetX - ((event.offsetX - view.left) * zoom) / view.zoom;
    view.top = event.offsetY - ((event.offsetY - view.top) * zoom) / view.zoom;
    view.zoom = zoom;
    this.paint();
  }

  #point(event) {
    this.#pointer = event && [event.offsetX, event.offsetY];
    if (event?.buttons) {
      this.#view.left += event.movementX;
      this.#view.top += event.movementY;
    }
    this.paint();
  }

  #draw(pen, width, height) {
    const [[across, down], view] = [this.replay.size, this.#view];
    const scale = Math.min(width / across, height / down) * view.zoom;
    const within = (edge, spare) => (spare > 0 ? spare / 2 : Math.min(0, Math.max(spare, edge)));
    view.left = within(view.left, width - across * scale);
    view.top = within(view.top, height - down * scale);
    const place = (x, z) => [view.left + x * scale, view.top + z * scale];
    const frame = Math.max(0, indexAt(this.replay.times, this.player.time));

    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.#ground(), view.left, view.top, across * scale, down * scale);
    this.#drawNodes(pen, frame, place, scale);
    const pieces = this.#pieces(frame, place, scale);
    for (const piece of pieces) this.#drawPiece(pen, piece);
    this.#countCrowds(pen, pieces);
    this.#drawWaves(pen, place, scale);
    this.#name(pieces);
  }

  #ground() {
    const tints = { ".": colour("ground"), "#": colour("blocked") };
    if (!this.#grounds.has(tints["."])) {
      const rows = data.terrain.length ? data.terrain : ["."];
      const image = el("canvas", { width: rows[0].length, height: rows.length });
      const pen = image.getContext("2d");
      rows.forEach((row, z) => {
        for (let x = 0; x < row.length; x++) {
          pen.fillStyle = tints[row[x]] ?? tints["#"];
          pen.fillRect(x, z, 1, 1);
        }
      });
      this.#grounds.set(tints["."], image);
    }
    return this.#grounds.get(tints["."]);
  }

  #drawNodes(pen, frame, place, scale) {
    pen.globalAlpha = 0.7;
    for (const node of this.replay.nodes) {
      if (frame < node.first || frame > node.last) continue;
      pen.fillStyle = colour(itemColour(node.item));
      trace(pen, "node", ...place(node.x, node.z), Math.max(Math.min(4, Math.max(1.5, data.cell * scale)), node.size * scale * 0.5));
      pen.fill();
    }
    pen.globalAlpha = 1;
  }

  /** What is on the map now, each piece on its way from this frame's place to the next one's. */
  #pieces(frame, place, scale) {
    const { times, grain } = this.replay;
    const along = (this.player.time - times[frame]) / (times[frame + 1] - times[frame]) || 0;
    return this.entities.flatMap((entity) => {
      const row = frame - entity.first;
      if (row < 0 || row >= entity.x.length) return [];
      const now = (column) => (column[row] + ((column[row + 1] ?? column[row]) - column[row]) * along) * grain;
      const [x, y] = place(now(entity.x), now(entity.z));
      const radius = entity.role === "building" ? entity.size * scale * 0.47 : data.cell * scale * 0.45;
      return { entity, row, x, y, radius: Math.max(radius, 3 + this.#view.zoom / 2) };
    });
  }

  #drawPiece(pen, { entity, row, x, y, radius }) {
    const seat = data.factions.indexOf(this.#faction);
    const hostile = this.#faction?.tree && data.factions[entity.seat].team !== this.#faction.team;
    const hidden = data.fog && hostile && !(entity.seenBy[row] & (1 << seat));
    const site = entity.progress[row] < 100;
    pen.globalAlpha = hidden ? 0.4 : 1;
    pen.fillStyle = site ? colour("ground") : colour(entity.seat);
    pen.strokeStyle = site ? colour(entity.seat) : colour("ground");
    pen.setLineDash(site ? [3, 2] : []);
    trace(pen, entity.role, x, y, radius);
    pen.fill();
    pen.stroke();
    const building = entity.role === "building";
    if (radius >= (building ? 5.5 : 9)) {
      pen.fillStyle = site ? colour(entity.seat) : colour("card");
      pen.font = `600 ${Math.min(12, radius * (building ? 1.2 : 0.8))}px ${pageFont}`;
      Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
      const label = entity.type.slice(0, building ? Math.max(2, radius / 3.6) : 1);
      pen.fillText(label, x, y + (entity.role === "soldier" ? radius / 4 : 0.5), radius * 1.8);
    }
    if (entity.health[row] < 100 && !site) {
      for (const [tint, share] of [["blocked", 1], ["text", entity.health[row] / 100]]) {
        pen.fillStyle = colour(tint);
        pen.fillRect(x - radius, y - radius - 3, 2 * radius * share, 1.5);
      }
    }
    pen.globalAlpha = 1;
  }

  /** Soldiers who march together cover one another, so a crowd of them gets its number. */
  #countCrowds(pen, pieces) {
    const crowds = [];
    for (const { entity, x, y, radius } of pieces.filter((piece) => piece.entity.role === "soldier")) {
      const near = (crowd) => crowd.seat === entity.seat && Math.hypot(crowd.x - x, crowd.y - y) < CROWD_PIXELS;
      const crowd = crowds.find(near) ?? crowds[crowds.push({ seat: entity.seat, x, y, top: y, size: 0 }) - 1];
      Object.assign(crowd, { size: crowd.size + 1, top: Math.min(crowd.top, y - radius) });
    }
    Object.assign(pen, { font: `700 11px ${pageFont}`, textAlign: "center", textBaseline: "bottom", lineJoin: "round" });
    Object.assign(pen, { strokeStyle: colour("ground"), lineWidth: 3 });
    pen.setLineDash([]);
    for (const { seat, x, top, size } of crowds.filter((crowd) => crowd.size > 2)) {
      pen.fillStyle = colour(seat);
      pen.strokeText(size, x, top - 1);
      pen.fillText(size, x, top - 1);
    }
  }

  #drawWaves(pen, place, scale) {
    data.factions.forEach((faction, seat) => {
      for (const { at, target } of faction.moments) {
        const age = (this.player.time - at) / WAVE_LINE_SECONDS;
        if (!target || age < 0 || age > 1) continue;
        const [x, y] = place(target.x, target.z);
        Object.assign(pen, { globalAlpha: 1 - age * 0.8, strokeStyle: colour(seat), lineWidth: 1.5 });
        pen.setLineDash([4, 4]);
        pen.beginPath();
        pen.moveTo(...place(...faction.start));
        pen.lineTo(x, y);
        pen.stroke();
        pen.setLineDash([]);
        pen.beginPath();
        pen.arc(x, y, Math.max(12, data.cell * scale), 0, 2 * Math.PI);
        pen.stroke();
      }
    });
  }

  #name(pieces) {
    const gap = ({ x, y, radius }) => Math.hypot(x - this.#pointer[0], y - this.#pointer[1]) - radius;
    const piece = this.#pointer && pieces.findLast((piece) => gap(piece) < 3);
    $("#pointed").hidden = !piece;
    if (!piece) return;
    const { entity, row } = piece;
    const order = this.replay.orders[entity.order[row]];
    const facts = [`${entity.faction} ${entity.type} ${entity.id}`, `health ${entity.health[row]}%`];
    if (entity.progress[row] < 100) facts.push(`built ${entity.progress[row]}%`);
    if (entity.role !== "building") facts.push(ORDER_WORDS[order] ?? order);
    setText($("#pointed"), facts.join(" · "));
  }
}
