//! `--topology` and `--n`: a built-in shape or a file of edges, and the names of its processes.

use std::collections::HashMap;
use std::path::Path;

use crate::base::error::{Result, quoted};
use crate::base::law::Law;
use crate::base::limits;
use crate::experiment::options::{Options, within};
use crate::network::{Edges, Network, Shape};
use crate::workload::{Log, Trace};

#[derive(Clone, Copy, PartialEq)]
pub enum Source<'a> {
    Shape(Shape),
    File(&'a str),
}

/// The topologies of the list, each once.
pub fn sources(options: &Options) -> Result<Vec<Source<'_>>> {
    let list = options.text("topology").unwrap_or_default();
    let names: Vec<&str> =
        if Path::new(list).is_file() { vec![list] } else { list.split(',').map(str::trim).collect() };
    let mut sources = Vec::new();
    for name in names {
        let named = match Shape::parse(name) {
            Some(shape) => vec![Source::Shape(shape.map_err(|cause| options.error("topology", cause))?)],
            None if name == "all" => Shape::TREES.map(Source::Shape).into(),
            None if Path::new(name).exists() => vec![Source::File(name)],
            None => {
                let choices = "binary, star, line, fork, kary:K, random, complete, all, or a file of edges";
                return Err(options.error(
                    "topology",
                    format!("there is no shape or file {}; choose {choices}", quoted(name)),
                ));
            }
        };
        for source in named {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
    }
    Ok(sources)
}

pub struct Topology {
    pub label: String,
    pub network: Network,
    /// Empty where processes go by their numbers.
    pub names: Vec<String>,
    /// `--delay`, unless every link has its own.
    pub default_delay: Option<Law>,
    pub seed: u64,
    /// Empty for a built-in shape.
    pub content: String,
    pub notes: Vec<String>,
}

impl Topology {
    pub fn new(options: &Options, source: &Source, log: Option<&Log>) -> Result<Self> {
        let seed = options.value("seed", within(0..=u64::MAX))?;
        let n = options.value("n", within(1..=limits::PROCESSES))?;
        let delay: Law = options.value("delay", str::parse)?;
        match *source {
            Source::File(path) => {
                let Edges { network, names, uses_default_delay, content, notes } =
                    Edges::read(Path::new(path), delay)?;
                if n != network.n() {
                    options.forbid(&["n"], &format!("{path} has {} processes", network.n()))?;
                }
                let default_delay = uses_default_delay.then_some(delay);
                Ok(Self { label: path.into(), network, names, default_delay, seed, content, notes })
            }
            Source::Shape(shape) => {
                // Numbers in a trace are places in the shape. Other names fill it from the root on.
                let mut names = log.map(|log| log.processes.clone()).unwrap_or_default();
                if names.iter().all(|name| name.parse::<usize>().is_ok()) {
                    names.clear();
                }
                let n = if names.is_empty() || options.given("n").is_some() { n } else { names.len() };
                names.truncate(n);
                let network = Network::built_in(shape, n, delay, seed);
                let (content, notes) = Default::default();
                Ok(Self {
                    label: shape.to_string(),
                    network,
                    names,
                    default_delay: Some(delay),
                    seed,
                    content,
                    notes,
                })
            }
        }
    }

    /// Gives each request of a log to its process.
    pub fn deal(&self, log: &Log) -> Result<Trace> {
        let n = self.network.n();
        let named: HashMap<&str, usize> = self.names.iter().map(String::as_str).zip(0..).collect();
        let place = |name: &str| {
            if named.is_empty() {
                name.parse().ok().filter(|place| *place < n)
            } else {
                named.get(name).copied()
            }
        };
        let advice = match (self.content.is_empty(), named.is_empty()) {
            (false, _) => format!("add it to {}, or spell it as there", self.label),
            (true, true) => format!("its processes are 0 to {}; raise --n, or give a file of edges", n - 1),
            (true, false) => {
                format!("the trace names {} processes; raise --n, or leave it out", log.processes.len())
            }
        };
        log.deal(n, place, &advice)
    }
}
