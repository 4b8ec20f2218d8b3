const DRAG_PIXELS = 5;
const SCROLL_PIXELS_A_SECOND = 900;
const SCROLL_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [LEFT_BUTTON, RIGHT_BUTTON, MIDDLE_BUTTON_BIT] = [0, 2, 4];

const onTheMap = (at) => at.map((value, axis) => Math.max(0, Math.min(data.world.size[axis], Math.round(value))));

/** The mouse and the keys: what is selected, and the orders that it is given. */
class Controls {
  #frame = null;
  #ids = [];
  #groups = {};
  #commands = [];
  /** The command that waits for a place or a target. */
  #aiming = null;
  /** While a place is being picked for a plan: where the keys have put the cursor, and what to do with it. */
  #picking = null;
  #pointer = null;
  #pressedAt = null;
  #held = new Set();

  /** `give(click)` sends an order, `say(text, done)` answers, and `changed()` asks for a new picture. */
  constructor(board, { give, say, changed }) {
    Object.assign(this, { board, give, say, changed });
    this.#listenToMap($("#map"));
    this.#listenToMinimap($("#minimap"));
    $("#home").onclick = () => this.#selectNext(this.#own((piece) => piece.building), "You have no building.");
    $("#idle").onclick = () => this.#selectNext(this.#own(isIdleWorker), "No worker is idle.");
    $("#army").onclick = () => this.#recall(this.#own(isSoldier), "You have no soldiers.");
    addEventListener("keydown", (event) => isShortcut(event) && !$("dialog[open]") && (this.#picking ? this.#pressWhilePicking(event) : this.#press(event)));
    addEventListener("keyup", (event) => this.#held.delete(event.key));
    addEventListener("blur", () => this.#held.clear());
  }

  reset() {
    [this.#ids, this.#groups, this.#aiming] = [[], {}, null];
  }

  /** What is kept over a reload. */
  get view() {
    return { ids: this.#ids, groups: this.#groups };
  }

  set view({ ids, groups }) {
    [this.#ids, this.#groups] = [ids, groups];
  }

  show(frame) {
    this.#frame = frame;
    setText($("#idle b"), String(this.#own(isIdleWorker).length));
    setText($("#army b"), String(this.#own(isSoldier).length));
    this.#refresh();
  }

  /** Have a place chosen on the map, and then give the focus back to `input`. */
  pick(then, input) {
    const { x, z } = this.board.camera;
    this.#picking = { at: [x, z].map(Math.round), then, input };
    this.say("Click a place, or move the ring with the arrows and press Enter. Esc cancels.");
    $("#map").focus();
    this.#refresh();
  }

  #picked(at) {
    const { then, input } = this.#picking;
    this.#picking = null;
    this.say("");
    input.focus();
    if (at) then(onTheMap(at));
    this.#refresh();
  }

  #pressWhilePicking(event) {
    const [picking, way] = [this.#picking, SCROLL_KEYS[event.key]];
    if (way) this.#lookAt(...(picking.at = onTheMap(picking.at.map((value, axis) => value + way[axis] * (event.shiftKey ? 5 : 1)))));
    else if (["Enter", "Escape"].includes(event.key)) this.#picked(event.key === "Enter" && picking.at);
    else return;
    event.preventDefault();
    this.#hover();
  }

  /** Scroll for that much real time. Says whether an arrow key is held. */
  scroll(seconds) {
    for (const key of this.#held) this.board.camera.pan(...SCROLL_KEYS[key].map((way) => way * seconds * SCROLL_PIXELS_A_SECOND));
    if (this.#held.size) this.board.paintSmall();
    return this.#held.size > 0;
  }

  #own(test = () => true) {
    return this.board.pieces.filter((piece) => piece.faction === data.you && test(piece));
  }

  #refresh() {
    if (!this.#frame) return;
    const [{ board }, ids] = [this, new Set(this.#ids)];
    for (const piece of board.pieces) piece.chosen = ids.has(piece.id);
    const chosen = board.pieces.filter((piece) => piece.chosen);
    const lines = describeSelection(chosen.length ? chosen : board.nodes.filter((node) => ids.has(node.id)), this.#frame);
    refill($("#selected"), lines, () => lines.map((line, index) => el("p", { class: index ? "muted" : "" }, line)));

    this.#commands = commandsFor(this.#own((piece) => piece.chosen), this.#frame);
    const isAimed = ({ label }) => label === this.#aiming?.label;
    if (!this.#commands.some(isAimed)) this.#aiming = null;
    const buttons = () => this.#commands.map((command) => commandButton(command, isAimed(command), () => this.#start(command)));
    refill($("#commands"), [this.#commands, this.#aiming], buttons);
    $("#map").classList.toggle("aiming", Boolean(this.#aiming ?? this.#picking));
    this.#hover();
  }

  #hover() {
    const [{ board }, pointer, from] = [this, this.#pointer, this.#pressedAt];
    const thing = pointer && board.at(...pointer);
    const [x, z] = pointer ? board.camera.toMap(...pointer) : [];
    $("#pointed").hidden = !pointer;
    if (thing) setText($("#pointed"), thing.item ? describeNode(thing) : describePiece(thing));
    else if (pointer) setText($("#pointed"), [x, z].map(Math.round).join(", "));
    board.gesture = {
      cursor: this.#picking?.at,
      box: from && pointer && Math.hypot(pointer[0] - from[0], pointer[1] - from[1]) > DRAG_PIXELS && [...from, ...pointer],
      plot: pointer && this.#aiming?.placed && board.plot(this.#aiming.name, x, z),
      cast: pointer && this.#aiming?.radius && { ...this.#aiming, x, z },
    };
    this.changed();
  }

  #select(things, adding = false, toggling = false) {
    const kept = adding ? this.#own((piece) => piece.chosen) : [];
    const out = toggling && kept.includes(things[0]);
    const all = out ? kept.filter((piece) => piece !== things[0]) : [...new Set([...kept, ...things.filter((thing) => !kept.length || thing.faction === data.you)])];
    [this.#ids, this.#aiming] = [all.map((thing) => thing.id), null];
    this.say(all.length ? `Selected: ${inWords(all.map((thing) => thing.type ?? thing.item))}.` : out ? "Nothing is selected." : "Nothing of yours is there.");
    this.#refresh();
  }

  /** Select some pieces, and look at them if they were selected already. */
  #recall(pieces, otherwise) {
    if (!pieces.length) return this.say(otherwise, false);
    if (pieces.every((piece) => piece.chosen)) this.#lookAt(pieces[0].x, pieces[0].z);
    this.#select(pieces);
  }

  #selectNext(pieces, otherwise) {
    if (!pieces.length) return this.say(otherwise, false);
    const piece = pieces[(pieces.findIndex((piece) => piece.chosen) + 1) % pieces.length];
    this.#lookAt(piece.x, piece.z);
    this.#select([piece]);
  }

  #lookAt(x, z) {
    this.board.camera.lookAt(x, z);
    this.board.paintSmall();
    this.changed();
  }

  /** Its own pieces in a box of pixels: the units, or the buildings if there is no unit. */
  #within([x1, y1, x2, y2], test = () => true) {
    const between = (value, a, b) => value >= Math.min(a, b) && value <= Math.max(a, b);
    const inside = this.#own((piece) => {
      const [x, y] = this.board.camera.toScreen(piece.x, piece.z);
      return between(x, x1, x2) && between(y, y1, y2) && test(piece);
    });
    return inside.some((piece) => !piece.building) ? inside.filter((piece) => !piece.building) : inside;
  }

  #start(command) {
    this.#aiming = command.prompt ? command : null;
    if (command.prompt) this.say(`${command.prompt} Esc cancels.`);
    else this.give({ order: command.order, name: command.name, units: this.#ids });
    this.#refresh();
  }

  #cancel() {
    if (this.#aiming) this.#aiming = null;
    else this.#ids = [];
    this.say("Cancelled.");
    this.#refresh();
  }

  /** Give the command that is being aimed, or else a right-click's. With Shift it is queued and stays aimed, and so is the last of such a series. */
  #aim([x, z], target, { shiftKey }) {
    const { order, name, placed } = this.#aiming ?? { order: "go" };
    if (placed) ({ x, z } = this.board.plot(name, x, z));
    this.give({ order, name, units: this.#ids, target: target?.id, x, z, queued: shiftKey || Boolean(this.#aiming?.series) });
    this.board.flash(x, z);
    this.#aiming = shiftKey && this.#aiming ? { ...this.#aiming, series: true } : null;
    this.#refresh();
  }

  #listenToMap(canvas) {
    const { board } = this;
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => {
      const pixel = (this.#pointer = [event.offsetX, event.offsetY]);
      if (this.#picking && event.button === LEFT_BUTTON) return event.preventDefault(), this.#picked(board.camera.toMap(...pixel));
      canvas.setPointerCapture(event.pointerId);
      // On a Mac, Control and a click is the right button.
      const right = event.button === RIGHT_BUTTON || (event.button === LEFT_BUTTON && event.ctrlKey);
      // One's own units crowd round nodes, sites and enemies, and must not catch an order that is meant for those.
      const isTarget = (piece) => this.#aiming?.order === "cast" || piece.faction !== data.you || piece.building || data.kinds[piece.type].carries;
      if (right && this.#aiming) this.#cancel();
      else if (right || (event.button === LEFT_BUTTON && this.#aiming)) this.#aim(board.camera.toMap(...pixel), board.at(...pixel, isTarget), event);
      else if (event.button === LEFT_BUTTON) this.#pressedAt = pixel;
    };
    canvas.onpointermove = (event) => {
      this.#pointer = [event.offsetX, event.offsetY];
      if (event.buttons & MIDDLE_BUTTON_BIT) {
        board.camera.pan(-event.movementX, -event.movementY);
        board.paintSmall();
      }
      this.#hover();
    };
    canvas.onpointerup = (event) => {
      const [from, { box }] = [this.#pressedAt, board.gesture];
      this.#pressedAt = null;
      if (from) this.#select(box ? this.#within(box) : [board.at(...from) ?? []].flat(), event.shiftKey, !box);
    };
    canvas.ondblclick = (event) => {
      const piece = board.at(event.offsetX, event.offsetY);
      const alike = ({ type }) => type === piece.type;
      if (piece?.chosen && piece.faction === data.you) this.#select(this.#within([0, 0, canvas.clientWidth, canvas.clientHeight], alike), event.shiftKey);
    };
    canvas.onpointerleave = () => ((this.#pointer = null), this.#hover());
    const zoom = (event) => {
      event.preventDefault();
      board.camera.zoom(Math.exp(-event.deltaY / 500), event.offsetX, event.offsetY);
      board.paintSmall();
      this.#hover();
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
  }

  #listenToMinimap(canvas) {
    const pointOf = (event) => this.board.small.camera.toMap(event.offsetX, event.offsetY);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => {
      if (event.button === RIGHT_BUTTON || this.#aiming) return this.#aim(pointOf(event), null, event);
      canvas.setPointerCapture(event.pointerId);
      this.#lookAt(...pointOf(event));
    };
    canvas.onpointermove = (event) => void (canvas.hasPointerCapture(event.pointerId) && this.#lookAt(...pointOf(event)));
  }

  #press(event) {
    const [key, digit] = [event.key.toUpperCase(), event.code.match(/^Digit(\d)$/)?.[1]];
    const command = this.#commands.find((command) => command.key === key);
    const button = { H: "#home", I: "#idle", F: "#army", O: "#reveal", " ": "#pause", BACKSPACE: "#back" }[key];
    if (event.key in SCROLL_KEYS) this.#held.add(event.key), this.changed();
    else if (button && !$(button).closest("[hidden]")) $(button).click();
    else if (command) this.#start(command);
    else if (event.key === "Escape") this.#cancel();
    else if (digit && event.shiftKey) this.#keepGroup(digit);
    else if (digit) this.#recall(this.#own(({ id }) => this.#groups[digit]?.includes(id)), `Group ${digit} is empty. Shift and ${digit} makes it.`);
    else return;
    event.preventDefault();
  }

  #keepGroup(digit) {
    const pieces = this.#own((piece) => piece.chosen);
    this.#groups[digit] = pieces.map((piece) => piece.id);
    this.say(`Group ${digit}: ${inWords(pieces.map((piece) => piece.type)) || "empty"}.`);
  }
}
