//! A headless game whose two sides are played by `rtsai serve`, which gets our arguments.

mod adapter;
mod world;

use serde_json::Value;
use std::error::Error;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use world::World;

const TIME_LIMIT: f64 = 1800.0;

struct Bridge {
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

impl Bridge {
    /// Sends a message, carries out the orders and answers the questions that come of it.
    /// Gives the time of the next think, or `None` if the bridge has ended.
    fn tell(
        &mut self,
        world: &mut World,
        mut message: Value,
    ) -> Result<Option<f64>, Box<dyn Error>> {
        loop {
            self.input.write_all(format!("{message}\n").as_bytes())?;
            let Some(line) = self.output.next() else { return Ok(None) };
            let reply: Value = serde_json::from_str(&line?)?;
            if let Some(error) = reply["error"].as_str() {
                return Err(error.into());
            }
            for order in list(&reply["orders"]) {
                adapter::obey(world, order);
            }
            if reply["kind"] == "done" {
                list(&reply["warnings"]).for_each(|warning| eprintln!("warning: {warning}"));
                list(&reply["events"]).for_each(|event| println!("{event}"));
                return Ok(Some(reply["nextThink"].as_f64().unwrap_or(f64::INFINITY)));
            }
            message = adapter::answer(world, &reply).ok_or("an unknown question")?;
        }
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut process = Command::new("rtsai")
        .arg("serve")
        .args(std::env::args().skip(1))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| format!("cannot start rtsai, which must be on the PATH: {error}"))?;
    let mut bridge = Bridge {
        input: process.stdin.take().expect("it is piped"),
        output: BufReader::new(process.stdout.take().expect("it is piped")).lines(),
    };

    let mut world = World::new();
    let mut next_think = bridge.tell(&mut world, adapter::hello())?;
    while next_think.is_some() && world.loser().is_none() && world.time < TIME_LIMIT {
        world.step();
        if next_think <= Some(world.time) {
            let update = adapter::update(&mut world);
            next_think = bridge.tell(&mut world, update)?;
        }
    }
    if let Some(loser) = world.loser() {
        println!("{} wins after {} seconds", adapter::SIDES[1 - loser], world.time);
    }

    drop(bridge); // The end of its input ends the bridge.
    std::process::exit(process.wait()?.code().unwrap_or(1))
}
