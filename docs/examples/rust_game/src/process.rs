//! The bridge as a child process: `rtsai serve`, which gets our arguments.

use crate::{Ask, Outcome};
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Bridge {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Bridge {
    pub fn open() -> Outcome<Bridge> {
        let mut process = Command::new("rtsai")
            .arg("serve")
            .args(std::env::args().skip(1))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot start rtsai, which must be on the PATH: {error}"))?;
        let output = BufReader::new(process.stdout.take().expect("it is piped")).lines();
        Ok(Bridge { process, output })
    }

    /// The reply that follows a message's questions, or `None` if the bridge has ended.
    pub fn tell(&mut self, mut line: String, ask: Ask) -> Outcome<Option<String>> {
        loop {
            let input = self.process.stdin.as_mut().expect("it is piped");
            input.write_all(format!("{line}\n").as_bytes())?;
            match self.output.next().transpose()? {
                Some(reply) if reply.starts_with(r#"{"kind":"question""#) => line = ask(&reply)?,
                reply => return Ok(reply),
            }
        }
    }

    /// Its exit status. Waiting closes its input, which ends it.
    pub fn close(mut self) -> Outcome<i32> {
        Ok(self.process.wait()?.code().unwrap_or(1))
    }
}
