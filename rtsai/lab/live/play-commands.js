/** The keys of the buttons that have none of their own, in order. */
const SPARE_KEYS = "QWERTYDGZCVBNMJKLP";

/** Replace an element's children only when `facts` change, so that a button keeps its focus and its click. */
function refill(element, facts, children) {
  const stamp = JSON.stringify(facts);
  if (element.stamp !== stamp) element.replaceChildren(...children());
  element.stamp = stamp;
}

/** Each value with how often it occurs. */
function tally(values) {
  return [...values.reduce((counts, value) => counts.set(value, (counts.get(value) ?? 0) + 1), new Map())];
}

function inWords(types) {
  return tally(types).map(([type, count]) => `${count} ${type}`).join(", ");
}

function describeNode({ item, left }) {
  return `${item}: ${Math.round(left)} left`;
}

/** What a type is good for, from the catalogue. */
function describeKind({ role, hp, dps, range, bonus, provides, accepts, yields, makes, carries, moves, supply, abilities, shore, gives, needs, income, stands_on, armour, hidden, detects }) {
  const against = (test) => Object.keys(bonus).filter((type) => test(bonus[type])).join(", ");
  const amounts = (verb, some) => Object.entries(some).map(([name, amount]) => `${verb} ${amount} ${name}`);
  const facts = [
    role !== "research" && `${hp} hit points`,
    dps && `${Number(dps.toFixed(1))} damage a second at range ${range}`,
    against((factor) => factor > 1) && `strong against ${against((factor) => factor > 1)}`,
    against((factor) => !factor) && `cannot hit ${against((factor) => !factor)}`,
    { air: "flies", water: "sails" }[moves],
    carries && `carries ${carries}`,
    ...abilities.map(({ id, effect }) => `has ${id} (${effect})`),
    role !== "research" && armour && `armour ${armour}`,
    hidden && "is hidden",
    detects && "detects the hidden",
    shore && "stands beside water",
    stands_on && `stands on ${stands_on}`,
    ...amounts("gives", gives),
    ...amounts("needs", needs),
    ...amounts("earns", income).map((words) => `${words} a second`),
    supply && `uses ${supply} supply`,
    provides && `adds ${provides} supply`,
    accepts.length && `takes in ${accepts.join(", ")}`,
    yields && `yields ${yields}`,
    role === "building" && makes.length && `makes ${makes.join(", ")}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

/** The orders that some pieces can be given. One with a `prompt` needs a place or a target next. */
function commandsFor(pieces, frame) {
  const kinds = [...new Set(pieces.map((piece) => data.kinds[piece.type]))];
  const fixed = [
    kinds.some((kind) => kind.role !== "building" && kind.dps) && { key: "A", label: "Attack", order: "attack", prompt: "Click an enemy, or a place to fight your way to." },
    kinds.some((kind) => kind.role !== "building") && { key: "S", label: "Stop", order: "stop" },
    kinds.some((kind) => kind.carries) && { key: "U", label: "Unload", order: "unload", prompt: "Click the ground on which to unload." },
    pieces.some((piece) => piece.queue.length || piece.progress < 100) && { key: "X", label: "Cancel", order: "cancel", note: "pays it back" },
  ];
  const abilities = new Map(kinds.flatMap((kind) => kind.abilities).map((ability) => [ability.id, ability]));
  const casts = [...abilities.values()].map(({ id, effect, range, radius, cooldown }) => {
    const short = !pieces.some((piece) => piece.ready.includes(id));
    const left = Math.min(...pieces.map((piece) => frame.cooling[piece.id]?.[id] ?? Infinity));
    const [hint, prompt] = [`range ${range} · every ${cooldown} s`, `Click ${radius || effect === "summon" ? "a place" : "a target"} for ${id}.`];
    return { label: id, order: "cast", name: id, note: !short ? effect : left < Infinity ? `ready in ${Math.ceil(left)} s` : "not ready", short, hint, prompt, radius };
  });
  const products = [...new Set(kinds.flatMap((kind) => kind.makes))].filter((id) => data.kinds[id].role !== "research" || !frame.have.includes(id));
  const makes = products.map((id) => {
    const kind = data.kinds[id];
    const missing = kind.requires.filter((need) => !frame.have.includes(need));
    const price = Object.entries(kind.cost).map(([item, cost]) => `${cost} ${item}`).join(", ");
    const short = missing.length > 0 || Object.entries(kind.cost).some(([item, cost]) => frame.stock[item] < cost);
    const { placed } = kind;
    const hint = [`${kind.seconds} s`, describeKind(kind)].filter(Boolean).join(" · ");
    const note = missing.length ? `needs ${missing.join(", ")}` : price;
    return { label: id, order: "make", name: id, note, short, hint, placed, prompt: placed && `Click where to build the ${id}.` };
  });
  return [...fixed.filter(Boolean), ...[...casts, ...makes].map((command, index) => ({ ...command, key: SPARE_KEYS[index] }))];
}

function commandButton(command, pressed, onclick) {
  const { label, key, note, short, hint } = command;
  const parts = [el("b", {}, label), key ? el("kbd", {}, key) : "", note ? el("small", {}, note) : ""];
  return el("button", { class: short ? "short" : "", title: hint ?? "", "aria-pressed": pressed, onclick }, ...parts);
}

/** The lines of the panel that tells of the selection. */
function describeSelection(things, frame) {
  const [first] = things;
  if (!first) return ["Nothing is selected. Click or drag on the map."];
  if (first.item) return [describeNode(first), "Select workers and right-click it to gather."];
  const queued = things.flatMap((piece) => piece.queue ?? []);
  const aboard = frame.pieces.filter((piece) => things.some(({ id }) => id === piece.aboard)).map((piece) => piece.type);
  return [
    things[1] ? inWords(things.map((piece) => piece.type)) : describePiece(first),
    queued.length && `Queue: ${inWords(queued)}`,
    aboard.length && `Aboard: ${inWords(aboard)}`,
    !things[1] && describeKind(data.kinds[first.type]),
  ].filter(Boolean);
}
