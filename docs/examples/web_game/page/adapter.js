// The game in the bridge's words. It translates and decides nothing.

import { FLOWERS, HEIGHT, HOMES, KINDS, QUEUE, SIGHT, SPEED, WIDTH } from "./world.js";

const ROLES = { hive: "building", comb: "building", forager: "worker", guard: "soldier" };

export function hello(plans) {
  const types = Object.entries(KINDS).map(([id, { price, makes, ...figures }]) => ({
    id, role: ROLES[id], cost: { honey: price }, makes: makes ? [makes] : [], queue: QUEUE,
    gathers: id === "forager" ? ["honey"] : [], speed: figures.dps && SPEED, ...figures,
  }));
  const factions = Object.entries(HOMES).map(([id, { x, z }], team) => (
    { id, team, start: [x, z], ai: id === "wasps" ? "wasps" : null }
  ));
  const catalogue = { items: ["honey"], types, near: SIGHT, cell: 10, lane: 20 };
  return { kind: "hello", protocol: 1, catalogue, mapSize: [WIDTH, HEIGHT], factions, plans };
}

export function update(world) {
  const hits = world.stings.splice(0).map(({ by, victim: { side, id, type, x, z }, time }) => (
    { faction: side, target: id, type, attacker: by, x, z, at: time }
  ));
  return { kind: "update", clock: world.time, hits };
}

// Carry out the orders in a line from the bridge, and return it parsed.
export function handle(world, line) {
  const reply = JSON.parse(line);
  if (reply.error) throw new Error(reply.error);
  for (const { order, faction, x, z, ...o } of reply.orders) {
    const units = (o.units ?? o.workers ?? []).map(world.find);
    if (order === "place") world.make(faction, world.find(o.worker), o.type, { x, z });
    else if (order === "train") {
      for (let n = 0; n < o.count; n++) world.make(faction, world.find(o.building), o.type);
    } else if (order === "gather") world.command(faction, units, order, FLOWERS[o.node - 1]);
    else if (order === "assist") world.command(faction, units, "build", world.find(o.site));
    else if (order === "attack") world.command(faction, units, order, world.find(o.target));
    else world.command(faction, units, order, { x, z });
  }
  return reply;
}

export function answer(world, { question, faction, type, spots }) {
  if (question === "observe") return { kind: "answer", value: observe(world, faction) };
  const index = spots.findIndex(([x, z]) => world.fits(type, { x, z }));
  return { kind: "answer", value: index < 0 ? null : index };
}

function observe(world, faction) {
  const seen = ({ id, type, side, x, z, hp, kind, built }) => (
    { id, type, faction: side, x, z, health: hp / kind.hp, progress: built }
  );
  const own = (thing) => ({
    ...seen(thing), order: thing.task, target: thing.goal?.id,
    item: thing.task === "gather" ? "honey" : null, queue: Array(thing.queued).fill(thing.kind.makes),
  });
  return {
    stock: { honey: world.honey[faction] },
    entities: world.things.filter((thing) => thing.side === faction).map(own),
    enemies: world.things.filter((thing) => thing.side !== faction).map(seen),
    nodes: FLOWERS.map((flower) => ({ ...flower, item: "honey", amount: 1e6, size: 20 })),
  };
}
