//! A headless game whose two sides are played by rtsai.

mod adapter;
#[cfg_attr(feature = "library", path = "library.rs")]
#[cfg_attr(not(feature = "library"), path = "process.rs")]
mod bridge;
mod world;

use bridge::Bridge;
use serde_json::Value;
use world::World;

const TIME_LIMIT: f64 = 1800.0;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
/// Takes the line of a question, and gives that of its answer.
type Ask<'a> = &'a mut dyn FnMut(&str) -> Outcome<String>;

/// Sends a message, carries out the orders and answers the questions that come of it.
/// Gives the time of the next think, or `None` if the bridge has ended.
fn tell(bridge: &mut Bridge, world: &mut World, message: Value) -> Outcome<Option<f64>> {
    let mut ask = |line: &str| {
        let question = obeyed(world, line)?;
        Ok(adapter::answer(world, &question).ok_or("an unknown question")?.to_string())
    };
    let Some(line) = bridge.tell(message.to_string(), &mut ask)? else { return Ok(None) };
    let done = obeyed(world, &line)?;
    list(&done["warnings"]).for_each(|warning| eprintln!("warning: {warning}"));
    list(&done["events"]).for_each(|event| println!("{event}"));
    Ok(Some(done["nextThink"].as_f64().unwrap_or(f64::INFINITY)))
}

fn obeyed(world: &mut World, line: &str) -> Outcome<Value> {
    let reply: Value = serde_json::from_str(line)?;
    if let Some(error) = reply["error"].as_str() {
        return Err(error.into());
    }
    for order in list(&reply["orders"]) {
        adapter::obey(world, order);
    }
    Ok(reply)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn main() -> Outcome<()> {
    let (mut bridge, mut world) = (Bridge::open()?, World::new());
    let mut next_think = tell(&mut bridge, &mut world, adapter::hello())?;
    while next_think.is_some() && world.loser().is_none() && world.time < TIME_LIMIT {
        world.step();
        if next_think <= Some(world.time) {
            let update = adapter::update(&mut world);
            next_think = tell(&mut bridge, &mut world, update)?;
        }
    }
    if let Some(loser) = world.loser() {
        println!("{} wins after {} seconds", adapter::SIDES[1 - loser], world.time);
    }
    std::process::exit(bridge.close()?)
}
