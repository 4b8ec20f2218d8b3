// The rules of a tiny RTS, in pixels and seconds. It knows nothing of rtsai.

export const [WIDTH, HEIGHT, FRAME, SPEED, SIGHT, QUEUE] = [800, 450, 1 / 20, 50, 100, 3];
export const HOMES = { bees: { x: 130, z: 320 }, wasps: { x: 670, z: 130 } };
export const FLOWERS = [{ id: 1, x: 50, z: 380 }, { id: 2, x: 750, z: 70 }];
export const KINDS = {
  hive: { size: 50, hp: 400, price: 300, seconds: 40, dps: 0, makes: "forager" },
  comb: { size: 36, hp: 200, price: 80, seconds: 10, dps: 0, makes: "guard" },
  forager: { size: 8, hp: 20, price: 30, seconds: 5, dps: 1, makes: "comb" },
  guard: { size: 14, hp: 60, price: 50, seconds: 7, dps: 8 },
};
const [REACH, HONEY_A_SECOND] = [20, 2];

const apart = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

// Whether the unit is within reach of the goal. If not, it takes a step.
function reaches(unit, goal, reach = REACH) {
  const gap = apart(unit, goal);
  if (gap <= reach) return true;
  const share = Math.min(1, (SPEED * FRAME) / gap);
  unit.x += (goal.x - unit.x) * share;
  unit.z += (goal.z - unit.z) * share;
  return false;
}

export class World {
  time = 0;
  things = [];
  honey = { bees: 100, wasps: 100 };
  stings = [];
  #lastId = FLOWERS.length;

  constructor() {
    for (const side in HOMES) {
      for (const type of ["hive", "forager", "forager"]) this.add(type, side, HOMES[side]);
    }
  }

  add(type, side, { x, z }, built = 1) {
    const [id, kind] = [++this.#lastId, KINDS[type]];
    const thing = { id, type, kind, side, x, z, hp: kind.hp, built, task: "idle", queued: 0, work: 0 };
    this.things.push(thing);
    return thing;
  }

  find = (id) => this.things.find((thing) => thing.id === id);
  of = (side, type) => this.things.filter((thing) => thing.side === side && thing.type === type);
  loser = () => Object.keys(HOMES).find((side) => !this.of(side, "hive").length);

  fits(type, { x, z }) {
    const half = KINDS[type].size / 2;
    const clear = (t) => Math.max(Math.abs(t.x - x), Math.abs(t.z - z)) >= half + t.kind.size / 2;
    const inside = x >= half && z >= half && x <= WIDTH - half && z <= HEIGHT - half;
    return inside && this.things.every((thing) => thing.kind.dps || clear(thing));
  }

  // What a player can do. An order that breaks the rules does nothing.

  // A building queues what it makes; a forager founds it on the site. Returns why not, if it cannot.
  make(side, maker, type, site) {
    const needed = Object.keys(KINDS).find((each) => KINDS[each].makes === type);
    if (!this.of(side, needed).includes(maker)) return `it takes a ${needed} to make one`;
    if (maker.built < 1) return `the ${needed} is not built yet`;
    if (maker.kind.dps ? !site || !this.fits(type, site) : site) return "there is no room for it";
    if (maker.queued >= QUEUE) return `the ${needed} is already making ${QUEUE}`;
    if (this.honey[side] < KINDS[type].price) return `it costs ${KINDS[type].price} honey`;
    this.honey[side] -= KINDS[type].price;
    if (site) this.command(side, [maker], "build", this.add(type, side, site, 0));
    else maker.queued++;
  }

  // The goal is a flower to gather from, a site to build, a foe to attack, or a place.
  command(side, units, task, goal) {
    for (const unit of units) {
      const able = unit?.type === "forager" || (unit?.kind.dps && !["gather", "build"].includes(task));
      const wrongSide = task === "attack" ? goal?.side === side : goal?.side && goal.side !== side;
      if (able && unit.side === side && goal && !wrongSide) Object.assign(unit, { task, goal });
    }
  }

  step() {
    this.time += FRAME;
    for (const thing of [...this.things]) {
      if (thing.kind.dps) this.#act(thing);
      else if (thing.queued && (thing.work += FRAME) >= KINDS[thing.kind.makes].seconds) {
        this.add(thing.kind.makes, thing.side, thing);
        [thing.queued, thing.work] = [thing.queued - 1, 0];
      }
    }
    this.things = this.things.filter((thing) => thing.hp > 0);
  }

  #act(unit) {
    const { task, goal } = unit;
    const alert = task === "attackMove" || (task === "idle" && unit.type === "guard");
    const foes = this.things.filter((t) => alert && t.side !== unit.side && apart(t, unit) <= SIGHT);
    const foe = task === "attack" ? goal : foes.sort((a, b) => apart(a, unit) - apart(b, unit))[0];
    const rest = () => Object.assign(unit, { task: "idle", goal: undefined });
    if (goal?.hp <= 0 || (task === "build" && goal.built === 1)) rest();
    else if (foe) {
      if (!reaches(unit, foe)) return;
      foe.hp -= unit.kind.dps * FRAME;
      this.stings.push({ by: unit.id, victim: { ...foe }, time: this.time });
    } else if (task === "gather") {
      if (reaches(unit, goal)) this.honey[unit.side] += HONEY_A_SECOND * FRAME;
    } else if (task === "build") {
      if (reaches(unit, goal)) goal.built = Math.min(1, goal.built + FRAME / goal.kind.seconds);
    } else if (goal && reaches(unit, goal, 1)) rest();
  }
}
