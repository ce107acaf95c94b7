//! Running a command, and running it again as its refusal advises.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;

use crate::support::{Folder, json, number, refusal};

const ONCE: &str = "--engine sim --trials 1";

pub struct Ran(pub Value);

impl Ran {
    pub fn wait_ms(&self) -> f64 {
        number(&self.0, "/wait_ns/mean") / 1e6
    }

    #[track_caller]
    pub fn noting(self, note: &str) -> Self {
        let notes = self.0["scenario"]["notes"].to_string();
        assert!(notes.contains(note), "{notes}");
        self
    }

    /// Equal if the same was read.
    pub fn content(&self) -> &str {
        self.0["scenario"]["files_hash"].as_str().unwrap()
    }
}

fn command(line: &str) -> String {
    let algorithm = if line.contains("--algorithm") { "" } else { "--algorithm ricart-agrawala" };
    format!("{ONCE} {algorithm} {line}")
}

pub fn run(folder: &Folder, line: &str) -> Ran {
    Ran(json(&mut folder.gme_bench(&command(line)))["results"][0].take())
}

#[track_caller]
pub fn refused(folder: &Folder, line: &str, cause: &str) -> String {
    let found = refusal(&mut folder.gme_bench(&command(line)));
    assert!(found.contains(cause), "{line} gives {found}");
    found
}

/// The line with the option that its refusal advises, in place of the one that it had.
#[track_caller]
pub fn advised(folder: &Folder, line: &str, advice: &str) -> String {
    refused(folder, line, advice);
    let (mut words, option) = (shlex::split(line).unwrap(), advice.split(' ').next().unwrap());
    if let Some(place) = words.iter().position(|word| word == option) {
        words.drain(place..place + 2);
    }
    format!("{} {advice}", shlex::try_join(words.iter().map(String::as_str)).unwrap())
}

#[track_caller]
pub fn follow(folder: &Folder, line: &str, advice: &str) -> Ran {
    run(folder, &advised(folder, line, advice))
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}
