const CELL_PIXELS = { first: 22, closest: 56 };
const FLASH_MILLISECONDS = 450;
const FOG_PIXELS_A_CELL = 2;
/** A piece that lags behind its true place closes the gap this many times a second, at least. */
const CATCH_UP = 3;
const GOLDEN_ANGLE = 2.4;

/** Units can share a cell. Each after the first is drawn a little farther out, on a spiral, so that all can be clicked. */
function standingPlace({ x, z }, inCell) {
  const cell = [x, z].map(Math.floor);
  const others = inCell.get(cell.join()) ?? 0;
  inCell.set(cell.join(), others + 1);
  const [angle, radius] = [others * GOLDEN_ANGLE, 0.5 * Math.sqrt(others && others + 1)];
  return [cell[0] + 0.5 + radius * Math.cos(angle), cell[1] + 0.5 + radius * Math.sin(angle)];
}

/** The map and the small map, as of the latest frame. Pieces glide between two frames' places. */
class Board {
  pieces = [];
  nodes = [];
  casts = [];
  opponent = null;
  /** What the pointer is doing: the corners of a `box` in pixels, a `plot` to build on, the `cast` of an ability, or a `cursor`. */
  gesture = {};
  #flashes = [];
  #fog = el("canvas");

  constructor() {
    const { size } = data.world;
    this.field = new Field(data.world, new Camera(size, CELL_PIXELS.closest, true));
    this.small = new Field(data.world, new Camera(size, 0));
    this.camera = this.field.camera;
    this.paint = painter($("#map"), (...canvas) => this.#draw(...canvas));
    this.paintSmall = painter($("#minimap"), (...canvas) => this.#drawSmall(...canvas));
    [this.#fog.width, this.#fog.height] = size.map((side) => side * FOG_PIXELS_A_CELL);
  }

  /** Look at the person's start, as at the beginning of a match. */
  reset() {
    this.pieces = [];
    this.camera.fit($("#map").clientWidth, $("#map").clientHeight);
    this.camera.scale = CELL_PIXELS.first;
    if (data.you) this.camera.lookAt(...factionOf(data.you).start);
    else this.camera.scale = 0;
  }

  show({ pieces, nodes, casts, routes, opponent, territory }) {
    const before = new Map(this.pieces.map((piece) => [piece.id, piece]));
    const loads = new Map(tally(pieces.map((piece) => piece.aboard)));
    const inCell = new Map();
    this.pieces = pieces
      .filter((piece) => !piece.aboard)
      .map((piece) => {
        const goal = isBuilding(piece) ? [piece.x, piece.z] : standingPlace(piece, inCell);
        const { x, z } = before.get(piece.id) ?? { x: goal[0], z: goal[1] };
        return { ...piece, seat: seatOf(piece.faction), x, z, goal, building: isBuilding(piece), load: loads.get(piece.id), order: isBuilding(piece) ? "" : piece.order };
      })
      .sort((a, b) => b.building - a.building);
    Object.assign(this, { nodes, routes, opponent, territory, casts: casts.map((cast) => ({ ...cast, seat: seatOf(cast.faction) })) });
    if (data.fog) this.#liftFog();
    this.paintSmall();
  }

  /** Move the pieces on by that much match time. Says whether there is more to animate. */
  glide(seconds) {
    let moving = false;
    for (const piece of this.pieces) {
      const [across, down] = [piece.goal[0] - piece.x, piece.goal[1] - piece.z];
      const gap = Math.hypot(across, down);
      if (!gap) continue;
      const step = seconds * Math.max(data.kinds[piece.type].speed, (gap - 1) * CATCH_UP);
      [piece.x, piece.z] = step >= gap ? piece.goal : [piece.x + (across * step) / gap, piece.z + (down * step) / gap];
      moving = true;
    }
    return moving || this.#flashes.length > 0;
  }

  /** A shrinking ring, which shows where an order was aimed. */
  flash(x, z) {
    this.#flashes.push({ x, z, until: performance.now() + FLASH_MILLISECONDS });
  }

  /** The piece or the node at a pixel of the map. */
  at(x, y, test = () => true) {
    return this.field.find([...this.nodes, ...this.pieces.filter(test)], x, y);
  }

  /** Where a building would stand if it were placed at a point, and whether that ground looks free. */
  plot(type, x, z) {
    const { size, shore, stands_on, upgrade_of } = data.kinds[type];
    if (stands_on || upgrade_of) return this.#plotOn([...this.nodes, ...this.pieces].filter((thing) => (stands_on ? thing.item === stands_on : thing.type === upgrade_of && thing.faction === data.you)), type, x, z);
    const [left, top] = [x, z].map((middle) => Math.floor(middle - size / 2 + 0.5));
    const gap = (slot) => Math.hypot(slot.x - x, slot.z - z);
    const [slot] = data.slots.filter((slot) => slot.size === size).sort((a, b) => gap(a) - gap(b));
    const plot = { type, x: left + size / 2, z: top + size / 2, ...(slot && gap(slot) < 2 * size && slot) };
    const around = (cells, middle, half) => cells.slice(Math.max(0, middle - half), middle + half);
    const ground = (half) => around(data.world.terrain, plot.z, half).map((row) => around(row, plot.x, half)).join("");
    const open = ground(size / 2) === ".".repeat(size * size) && (!shore || ground(size / 2 + 1).includes("~"));
    const covers = (thing) => Math.max(Math.abs(thing.x - plot.x), Math.abs(thing.z - plot.z)) < (size + (thing.size ?? data.kinds[thing.type].size)) / 2;
    return { ...plot, size, free: open && ![...this.nodes, ...this.pieces.filter((piece) => piece.building)].some(covers) };
  }

  /** For a building that stands on a node or on another building: the nearest of those, if it is close. */
  #plotOn(things, type, x, z) {
    const [{ size }, gap] = [data.kinds[type], (thing) => Math.hypot(thing.x - x, thing.z - z)];
    const [under] = things.filter((thing) => gap(thing) < size + 1).sort((a, b) => gap(a) - gap(b));
    return { type, size, x: under?.x ?? x, z: under?.z ?? z, free: Boolean(under) };
  }

  #liftFog() {
    const [pen, { team }] = [this.#fog.getContext("2d"), factionOf(data.you)];
    pen.reset();
    pen.scale(FOG_PIXELS_A_CELL, FOG_PIXELS_A_CELL);
    pen.fillStyle = "#0000004d";
    pen.fillRect(0, 0, ...data.world.size);
    Object.assign(pen, { fillStyle: "#000", globalCompositeOperation: "destination-out" });
    for (const piece of this.pieces.filter((piece) => factionOf(piece.faction)?.team === team && piece.progress)) {
      const { sight, size } = data.kinds[piece.type];
      pen.beginPath();
      pen.arc(...piece.goal, sight + size / 2, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  #drawGround(pen, field) {
    field.ground(pen);
    if (data.fog) field.cover(pen, this.#fog, true);
  }

  #draw(pen, width, height) {
    const { field, camera, opponent } = this;
    camera.fit(width, height);
    this.#drawGround(pen, field);
    for (const slot of data.slots) this.#outline(pen, slot, "muted");
    if (opponent) field.danger(pen, opponent.danger);
    field.territory(pen, this.territory);
    field.places(pen, opponent?.places);
    field.nodes(pen, this.nodes);
    this.#drawRoutes(pen);
    field.pieces(pen, this.pieces);
    if (opponent) {
      const members = (squad) => this.pieces.filter((piece) => squad.units.includes(piece.id));
      field.squads(pen, opponent.squads.map((squad) => ({ ...squad, seat: seatOf(opponent.faction), members: members(squad) })));
    }
    field.casts(pen, this.casts, this.pieces);
    this.#drawGesture(pen);
  }

  /** Where the selected units have been sent, and the selected buildings' rally points. */
  #drawRoutes(pen) {
    for (const piece of this.pieces.filter(({ chosen, id }) => chosen && id in this.routes)) {
      const stops = this.routes[piece.id].map((stop) => this.camera.toScreen(...stop));
      for (const stop of stops) this.field.ring(pen, ...stop, 3, "muted");
      pen.beginPath();
      for (const stop of [this.camera.toScreen(piece.x, piece.z), ...stops]) pen.lineTo(...stop);
      pen.lineWidth = 0.5;
      pen.stroke();
      if (piece.building && !this.casts.some(({ caster }) => caster === piece.id)) this.field.label(pen, "rally", stops[0][0], stops[0][1] - 5, "muted", "italic");
    }
  }

  #drawGesture(pen) {
    const [{ field, camera }, { box, plot, cast, cursor }, now] = [this, this.gesture, performance.now()];
    if (plot) {
      field.pieces(pen, [{ ...plot, seat: plot.free ? seatOf(data.you) : "danger", health: 100, progress: 100, pale: true }]);
      this.#outline(pen, plot, plot.free ? "text" : "danger");
    }
    if (cast) field.casts(pen, [{ ...cast, seat: seatOf(data.you) }], []);
    if (cursor) {
      const [x, y] = camera.toScreen(...cursor);
      field.ring(pen, x, y, 8, "accent");
      field.label(pen, cursor.join(", "), x, y - 10, "accent");
    }
    if (box) {
      Object.assign(pen, { strokeStyle: colour("accent"), lineWidth: 1.5 });
      pen.strokeRect(box[0], box[1], box[2] - box[0], box[3] - box[1]);
    }
    this.#flashes = this.#flashes.filter(({ until }) => until > now);
    for (const { x, z, until } of this.#flashes) field.ring(pen, ...camera.toScreen(x, z), 3 + (14 * (until - now)) / FLASH_MILLISECONDS, "text");
  }

  #outline(pen, { x, z, size }, tint) {
    const { camera } = this;
    Object.assign(pen, { strokeStyle: colour(tint), lineWidth: 1 });
    pen.strokeRect(...camera.toScreen(x - size / 2, z - size / 2), size * camera.scale, size * camera.scale);
  }

  #drawSmall(pen, width, height) {
    const { small, camera } = this;
    small.camera.fit(width, height);
    camera.fit();
    this.#drawGround(pen, small);
    const dot = (x, z, cells, tint) => {
      const [[across, down], side] = [small.camera.toScreen(x, z), Math.max(2.5, cells * small.camera.scale)];
      pen.fillStyle = colour(tint);
      pen.fillRect(across - side / 2, down - side / 2, side, side);
    };
    for (const { x, z, item } of this.nodes) dot(x, z, 1, small.itemColour(item));
    for (const { goal, type, seat } of this.pieces) dot(...goal, data.kinds[type].size, seat);
    const share = small.camera.scale / camera.scale;
    pen.strokeStyle = colour("text");
    pen.strokeRect(...small.camera.toScreen(...camera.toMap(0, 0)), camera.width * share, camera.height * share);
  }
}
