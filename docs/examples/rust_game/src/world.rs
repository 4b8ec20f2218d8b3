//! The rules of a tiny RTS. It knows nothing of rtsai.

use std::collections::BTreeMap;

pub const SIZE: Spot = (60.0, 40.0);
pub const HOMES: [Spot; 2] = [(10.0, 10.0), (50.0, 30.0)];
pub const SIGHT: f64 = 8.0;
pub const SPEED: f64 = 3.0;
pub const QUEUE: usize = 2;
pub const BUILDING_SIZE: f64 = 3.0;
const FRAME: f64 = 0.25;
const REACH: f64 = 2.0;
const MINED_A_SECOND: f64 = 2.0;

pub type Spot = (f64, f64);

pub struct Kind {
    pub name: &'static str,
    pub makes: &'static str,
    pub price: f64,
    pub seconds: f64,
    pub hp: f64,
    /// Zero for a building.
    pub dps: f64,
}

#[rustfmt::skip]
pub static KINDS: [Kind; 4] = [
    Kind { name: "core", makes: "drone", price: 400.0, seconds: 60.0, hp: 500.0, dps: 0.0 },
    Kind { name: "drone", makes: "foundry", price: 40.0, seconds: 6.0, hp: 30.0, dps: 1.0 },
    Kind { name: "foundry", makes: "walker", price: 100.0, seconds: 15.0, hp: 300.0, dps: 0.0 },
    Kind { name: "walker", makes: "", price: 60.0, seconds: 10.0, hp: 80.0, dps: 8.0 },
];

/// Crystals never run dry. They have the first ids.
pub const CRYSTALS: [Spot; 2] = [(4.0, 10.0), (56.0, 30.0)];

#[derive(Clone, Copy)]
pub enum Task {
    Idle,
    Mine(usize),
    Build(usize),
    Attack(usize),
    Walk(Spot),
    Raid(Spot),
}

#[derive(Clone, Copy)]
pub struct Thing {
    pub id: usize,
    pub kind: &'static Kind,
    pub side: usize,
    pub at: Spot,
    pub hp: f64,
    pub built: f64,
    pub task: Task,
    pub queued: usize,
    work: f64,
}

pub struct Blow {
    pub attacker: usize,
    pub victim: Thing,
    pub time: f64,
}

#[derive(Default)]
pub struct World {
    pub time: f64,
    pub things: BTreeMap<usize, Thing>,
    pub crystal: [f64; 2],
    pub blows: Vec<Blow>,
    made: usize,
}

fn apart(a: Spot, b: Spot) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

impl Thing {
    fn product(&self) -> Option<&'static Kind> {
        KINDS.iter().find(|kind| kind.name == self.kind.makes)
    }

    /// Whether it is within `reach` of the goal. If not, it takes a step.
    fn reaches(&mut self, goal: Spot, reach: f64) -> bool {
        let (gap, (x, z)) = (apart(self.at, goal), self.at);
        if gap > reach {
            let share = (SPEED * FRAME / gap).min(1.0);
            self.at = (x + (goal.0 - x) * share, z + (goal.1 - z) * share);
        }
        gap <= reach
    }
}

impl World {
    pub fn new() -> World {
        let mut world = World::default();
        for (side, home) in HOMES.into_iter().enumerate() {
            world.crystal[side] = 100.0;
            for kind in [0, 1, 1] {
                world.add(&KINDS[kind], side, home, 1.0);
            }
        }
        world
    }

    #[rustfmt::skip]
    fn add(&mut self, kind: &'static Kind, side: usize, at: Spot, built: f64) -> usize {
        let (id, hp, task) = (CRYSTALS.len() + self.made, kind.hp, Task::Idle);
        self.things.insert(id, Thing { id, kind, side, at, hp, built, task, queued: 0, work: 0.0 });
        self.made += 1;
        id
    }

    pub fn loser(&self) -> Option<usize> {
        let is_core = |side, thing: &Thing| thing.side == side && thing.kind.name == "core";
        (0..2).find(|&side| !self.things.values().any(|thing| is_core(side, thing)))
    }

    pub fn fits(&self, (x, z): Spot) -> bool {
        let half = BUILDING_SIZE / 2.0;
        let inside = (half..=SIZE.0 - half).contains(&x) && (half..=SIZE.1 - half).contains(&z);
        let buildings = self.things.values().filter(|thing| thing.kind.dps == 0.0);
        let mut taken = buildings.map(|thing| thing.at).chain(CRYSTALS);
        inside && taken.all(|at| (at.0 - x).abs().max((at.1 - z).abs()) >= BUILDING_SIZE)
    }

    // What a player can do. An order that breaks the rules does nothing.

    /// A building queues what it makes; a drone founds it on the `site`.
    pub fn make(&mut self, side: usize, id: usize, name: &str, site: Option<Spot>) -> Option<()> {
        let maker = *self.things.get(&id).filter(|t| t.side == side && t.built == 1.0)?;
        let kind = maker.product().filter(|k| k.name == name && k.price <= self.crystal[side])?;
        match site {
            None if kind.dps > 0.0 && maker.queued < QUEUE => self.things.get_mut(&id)?.queued += 1,
            Some(at) if kind.dps == 0.0 && self.fits(at) => {
                let site = self.add(kind, side, at, 0.0);
                self.command(side, id, Task::Build(site));
            }
            _ => return None,
        }
        self.crystal[side] -= kind.price;
        Some(())
    }

    pub fn command(&mut self, side: usize, id: usize, task: Task) -> Option<()> {
        let unit = self.things.get(&id).filter(|t| t.side == side && t.kind.dps > 0.0)?;
        let is_drone = unit.kind.name == "drone";
        let legal = match task {
            Task::Mine(crystal) => is_drone && crystal < CRYSTALS.len(),
            Task::Build(site) => is_drone && self.things.get(&site)?.side == side,
            Task::Attack(foe) => self.things.get(&foe)?.side != side,
            _ => true,
        };
        self.things.get_mut(&id).filter(|_| legal)?.task = task;
        Some(())
    }

    // What happens on each frame.

    pub fn step(&mut self) {
        self.time += FRAME;
        for id in self.things.keys().copied().collect::<Vec<_>>() {
            let mut thing = self.things[&id];
            if thing.queued > 0 {
                self.produce(&mut thing);
            } else if thing.kind.dps > 0.0 && self.act(&mut thing).is_none() {
                thing.task = Task::Idle;
            }
            self.things.insert(id, thing);
        }
        self.things.retain(|_, thing| thing.hp > 0.0);
    }

    fn produce(&mut self, building: &mut Thing) {
        building.work += FRAME;
        if let Some(kind) = building.product().filter(|kind| building.work >= kind.seconds) {
            self.add(kind, building.side, building.at, 1.0);
            (building.queued, building.work) = (building.queued - 1, 0.0);
        }
    }

    /// Carries the unit's task on, and gives `None` once it is over.
    fn act(&mut self, unit: &mut Thing) -> Option<()> {
        let gap = |thing: &Thing| apart(unit.at, thing.at);
        let foes = self.things.values().filter(|t| t.side != unit.side && gap(t) <= SIGHT);
        let nearest = foes.min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|foe| foe.id);
        match (unit.task, nearest) {
            (Task::Attack(id), _) | (Task::Raid(_), Some(id)) => self.fight(unit, id)?,
            (Task::Idle, Some(id)) if unit.kind.name == "walker" => self.fight(unit, id)?,
            (Task::Walk(goal) | Task::Raid(goal), _) if unit.reaches(goal, 0.1) => return None,
            (Task::Mine(crystal), _) if unit.reaches(CRYSTALS[crystal], REACH) => {
                self.crystal[unit.side] += MINED_A_SECOND * FRAME;
            }
            (Task::Build(id), _) => {
                let site = self.things.get_mut(&id).filter(|site| site.built < 1.0)?;
                if unit.reaches(site.at, REACH) {
                    site.built = (site.built + FRAME / site.kind.seconds).min(1.0);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn fight(&mut self, unit: &mut Thing, id: usize) -> Option<()> {
        let foe = self.things.get_mut(&id)?;
        if unit.reaches(foe.at, REACH) {
            foe.hp -= unit.kind.dps * FRAME;
            self.blows.push(Blow { attacker: unit.id, victim: *foe, time: self.time });
        }
        Some(())
    }
}
