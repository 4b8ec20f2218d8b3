const CLOSEST_CELL_PIXELS = 48;
const PAN_PIXELS = 60;
const ZOOM_STEP = 1.5;

/** The replay. The wheel zooms, a drag pans, and the pointer or the arrow keys name a piece. */
class MapView {
  #faction = null;
  #pointer = null;
  /** The id of the piece that the keys have chosen. */
  #chosen = null;
  #shown = [];

  constructor(canvas, player) {
    this.player = player;
    this.replay = data.replay;
    this.camera = new Camera(data.world.size, CLOSEST_CELL_PIXELS / data.world.cell);
    this.field = new Field(data.world, this.camera);
    this.tracks = this.replay.entities.map((entity) => this.#unpack(entity));
    this.tracks.sort((a, b) => b.building - a.building);
    this.paint = painter(canvas, (...canvas) => this.#draw(...canvas));
    player.onChange(this.paint);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.onpointermove = (event) => this.#point(event);
    canvas.onpointerleave = () => this.#point(null);
    canvas.onkeydown = (event) => this.#press(event);
    $("#map-legend").append(...this.field.legend(), data.fog ? el("span", {}, "pale: out of its sight") : "");
  }

  show(faction) {
    this.#faction = faction;
    this.paint();
  }

  #unpack({ changes, ...track }) {
    for (const [name, column] of Object.entries(changes)) {
      let value = 0;
      track[name] = Int32Array.from(column, (change) => (value += change));
    }
    const seat = data.factions.findIndex((faction) => faction.id === track.faction);
    return { ...track, seat: seat < 0 ? NEUTRAL : seat, building: this.field.kind(track.type).role === "building" };
  }

  #wheel(event) {
    event.preventDefault();
    this.camera.zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
    this.paint();
  }

  #point(event) {
    this.#pointer = event && [event.offsetX, event.offsetY];
    if (event?.buttons) this.camera.pan(-event.movementX, -event.movementY);
    this.paint();
  }

  #press(event) {
    const { camera } = this;
    const action = {
      arrowdown: () => this.#chooseNext(1),
      arrowup: () => this.#chooseNext(-1),
      escape: () => (this.#chosen = null),
      w: () => camera.pan(0, -PAN_PIXELS),
      a: () => camera.pan(-PAN_PIXELS, 0),
      s: () => camera.pan(0, PAN_PIXELS),
      d: () => camera.pan(PAN_PIXELS, 0),
      z: () => camera.zoom(ZOOM_STEP),
      x: () => camera.zoom(1 / ZOOM_STEP),
    }[event.key.toLowerCase()];
    if (!action || !isShortcut(event)) return;
    event.preventDefault();
    action();
    this.paint();
  }

  /** The pieces are gone through a faction at a time, starting with the one that is shown. */
  #chooseNext(by) {
    const rank = ({ faction, seat }) => (faction === this.#faction.id ? -1 : seat === NEUTRAL ? data.factions.length : seat);
    const pieces = this.#shown.toSorted((a, b) => rank(a) - rank(b));
    const index = pieces.findIndex((piece) => piece.chosen);
    const piece = pieces.at(index < 0 ? Math.min(0, by) : (index + by) % pieces.length);
    this.#chosen = piece?.id;
    if (piece) this.camera.lookAt(piece.x, piece.z);
  }

  #draw(pen, width, height) {
    const { field } = this;
    const frame = Math.max(0, indexAt(this.replay.times, this.player.time));
    this.#shown = this.#pieces(frame);
    const squads = this.#squads();
    this.camera.fit(width, height);
    field.ground(pen);
    field.territory(pen, this.#now(data.territory));
    field.places(pen, this.#faction && this.#now(this.#faction.places));
    field.nodes(pen, this.replay.nodes.filter((node) => frame >= node.first && frame <= node.last));
    field.pieces(pen, this.#shown);
    field.squads(pen, squads);
    field.casts(pen, data.factions.flatMap(({ casts }, seat) => (this.#now(casts) ?? []).map((cast) => ({ ...cast, seat }))), this.#shown);

    const piece = (this.#pointer && field.find(this.#shown, ...this.#pointer)) ?? this.#shown.find((piece) => piece.chosen);
    const squad = squads.find((squad) => squad.members.includes(piece));
    $("#pointed").hidden = !piece && !this.#pointer;
    if (piece) setText($("#pointed"), describePiece(piece) + (squad ? ` · in ${squad.name}` : ""));
    else if (this.#pointer) setText($("#pointed"), this.camera.toMap(...this.#pointer).map(Math.round).join(", "));
  }

  /** What is on the map now, each piece on its way from this frame's place to the next one's. */
  #pieces(frame) {
    const { times, grain, orders } = this.replay;
    const along = (this.player.time - times[frame]) / (times[frame + 1] - times[frame]) || 0;
    const [viewer, bit] = [this.#faction, 1 << data.factions.indexOf(this.#faction)];
    return this.tracks.flatMap((track) => {
      const [row, { id, type, faction, seat }] = [frame - track.first, track];
      if (row < 0 || row >= track.x.length) return [];
      const now = (column) => (column[row] + ((column[row + 1] ?? column[row]) - column[row]) * along) * grain;
      const hostile = viewer?.tree && data.factions[seat]?.team !== viewer.team;
      return {
        ...{ id, type, faction, seat, x: now(track.x), z: now(track.z), health: track.health[row], progress: track.progress[row], load: track.load[row] },
        order: track.building || seat === NEUTRAL ? "" : orders[track.order[row]],
        pale: data.fog && hostile && !(track.seenBy[row] & bit),
        chosen: id === this.#chosen,
      };
    });
  }

  #now({ times, values }) {
    return values[indexAt(times, this.player.time)];
  }

  #squads() {
    const byId = new Map(this.#shown.map((piece) => [piece.id, piece]));
    return data.factions.flatMap(({ squads }, seat) =>
      (this.#now(squads) ?? []).map((squad) => {
        const members = squad.units.flatMap((id) => byId.get(id) ?? []);
        return { ...squad, seat, members: members.every((member) => member.pale) ? [] : members };
      }),
    );
  }
}
