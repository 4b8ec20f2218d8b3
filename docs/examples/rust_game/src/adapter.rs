//! The game in the bridge's words. It translates and decides nothing.

use crate::world::*;
use serde_json::{json, Value};

pub const SIDES: [&str; 2] = ["west", "east"];
const PLANS: [&str; 2] = ["swarm", "trickle"];

pub fn hello() -> Value {
    let types = KINDS.iter().map(|kind| {
        let (role, size, speed) = match kind.name {
            "drone" => ("worker", 1.0, SPEED),
            "walker" => ("soldier", 1.0, SPEED),
            _ => ("building", BUILDING_SIZE, 0.0),
        };
        json!({
            "id": kind.name, "role": role, "cost": {"crystal": kind.price}, "seconds": kind.seconds,
            "makes": Vec::from_iter(Some(kind.makes).filter(|name| !name.is_empty())),
            "gathers": Vec::from_iter((role == "worker").then_some("crystal")),
            "queue": QUEUE, "size": size, "speed": speed, "hp": kind.hp, "dps": kind.dps,
        })
    });
    let seat = |n: usize| json!({"id": SIDES[n], "team": n, "start": HOMES[n], "ai": PLANS[n]});
    json!({
        "kind": "hello", "protocol": 1, "mapSize": SIZE, "factions": [seat(0), seat(1)],
        "catalogue": {"items": ["crystal"], "types": Vec::from_iter(types), "near": SIGHT},
        "plans": [{"file": "plans.yaml", "text": include_str!("../plans.yaml")}],
    })
}

pub fn update(world: &mut World) -> Value {
    let hits = world.blows.drain(..).map(|Blow { attacker, victim, time }| {
        json!({
            "faction": SIDES[victim.side], "target": victim.id, "type": victim.kind.name,
            "attacker": attacker, "x": victim.at.0, "z": victim.at.1, "at": time,
        })
    });
    json!({"kind": "update", "clock": world.time, "hits": Vec::from_iter(hits)})
}

pub fn answer(world: &World, question: &Value) -> Option<Value> {
    let value = match question["question"].as_str()? {
        "observe" => observe(world, side(question)?),
        "findSite" => {
            let fits = |at: &Value| spot(&at[0], &at[1]).is_some_and(|at| world.fits(at));
            json!(question["spots"].as_array()?.iter().position(fits))
        }
        _ => return None,
    };
    Some(json!({"kind": "answer", "value": value}))
}

fn observe(world: &World, side: usize) -> Value {
    let (own, foes): (Vec<&Thing>, _) = world.things.values().partition(|t| t.side == side);
    let nodes = CRYSTALS
        .iter()
        .enumerate()
        .map(|(id, at)| json!({"id": id, "item": "crystal", "x": at.0, "z": at.1, "amount": 1e6}));
    json!({
        "stock": {"crystal": world.crystal[side]},
        "entities": Vec::from_iter(own.into_iter().map(as_its_owner_sees_it)),
        "enemies": Vec::from_iter(foes.into_iter().map(as_anyone_sees_it)),
        "nodes": Vec::from_iter(nodes),
    })
}

fn as_anyone_sees_it(thing: &Thing) -> Value {
    json!({
        "id": thing.id, "type": thing.kind.name, "faction": SIDES[thing.side],
        "x": thing.at.0, "z": thing.at.1, "health": thing.hp / thing.kind.hp, "progress": thing.built,
    })
}

fn as_its_owner_sees_it(thing: &Thing) -> Value {
    let (order, target) = match thing.task {
        Task::Idle => ("idle", None),
        Task::Mine(id) => ("gather", Some(id)),
        Task::Build(id) => ("build", Some(id)),
        Task::Attack(id) => ("attack", Some(id)),
        Task::Walk(_) => ("move", None),
        Task::Raid(_) => ("attackMove", None),
    };
    let mut entity = as_anyone_sees_it(thing);
    entity["order"] = json!(order);
    entity["target"] = json!(target);
    entity["item"] = json!((order == "gather").then_some("crystal"));
    entity["queue"] = json!(vec![thing.kind.makes; thing.queued]);
    entity
}

pub fn obey(world: &mut World, order: &Value) -> Option<()> {
    let (side, to) = (side(order)?, spot(&order["x"], &order["z"]));
    let (units, task) = match order["order"].as_str()? {
        "train" => {
            let (building, name) = (id(&order["building"])?, order["type"].as_str()?);
            return (0..id(&order["count"])?)
                .try_for_each(|_| world.make(side, building, name, None));
        }
        "place" => return world.make(side, id(&order["worker"])?, order["type"].as_str()?, to),
        "gather" => ("workers", Task::Mine(id(&order["node"])?)),
        "assist" => ("workers", Task::Build(id(&order["site"])?)),
        "attack" => ("units", Task::Attack(id(&order["target"])?)),
        "move" => ("units", Task::Walk(to?)),
        "attackMove" => ("units", Task::Raid(to?)),
        _ => return None,
    };
    for unit in order[units].as_array()? {
        world.command(side, id(unit)?, task);
    }
    Some(())
}

fn side(message: &Value) -> Option<usize> {
    SIDES.iter().position(|name| message["faction"] == *name)
}

fn id(number: &Value) -> Option<usize> {
    number.as_u64().map(|number| number as usize)
}

fn spot(x: &Value, z: &Value) -> Option<Spot> {
    x.as_f64().zip(z.as_f64())
}
