//! `--topology` and `--n`: a built-in shape or a file of edges, and the names of its processes.

use std::collections::HashMap;
use std::path::Path;

use super::options::Options;
use crate::base::{Result, choose_from, quoted, shortened};
use crate::input::{Edges, Log};
use crate::model::{Network, Shape, Trace};

/// Beside `--n`, a smaller number that does not fit the shape is more likely a mistake than a process id.
const LEAST_ID: usize = 1_000;

pub struct Topology {
    pub label: String,
    /// None for a file.
    pub shape: Option<Shape>,
    /// A built-in shape has nothing but its network.
    pub edges: Edges,
}

impl Topology {
    /// The items of a comma list. `all` is every tree shape.
    pub fn list(text: &str, folder: &Path) -> Vec<String> {
        let expand = |name: &str| match name.trim() {
            "all" => Shape::TREES.iter().map(Shape::to_string).collect(),
            name => vec![name.to_owned()],
        };
        if folder.join(text).is_file() {
            vec![text.into()]
        } else {
            text.split(',').flat_map(expand).collect()
        }
    }

    /// The options name one topology. Paths start from `folder`.
    pub fn new(options: &Options, folder: &Path, log: Option<&Log>) -> Result<Self> {
        let name = options.topology();
        let Some(shape) = Shape::parse(&name) else {
            if name.is_empty() || !folder.join(&name).exists() {
                let choices = "binary, star, line, fork, kary:K, random, complete, all, or a file of edges";
                let cause = format!("there is no shape or file {}; choose {choices}", quoted(&name));
                return Err(options.error("topology", cause));
            }
            let columns = options.link_columns.clone().map(|it| it.1).unwrap_or_default();
            let edges = Edges::read(&folder.join(&name), &columns, options.delay())?;
            if options.n.is_some_and(|n| n != edges.network.n()) {
                return Err(options.refusal("n", &format!("{name} has {} processes", edges.network.n())));
            }
            return Ok(Self { label: name, shape: None, edges });
        };
        let shape = shape.map_err(|cause| options.error("topology", cause))?;
        // Numbers in a trace are places in the shape. Process ids and other names fill it from the root on.
        let mut names = log.map(|log| log.processes.clone()).unwrap_or_default();
        let numbers: Option<Vec<usize>> = names.iter().map(|name| name.parse().ok()).collect();
        let least_id = options.n.map_or(options.n(), |n| n.max(LEAST_ID));
        let mut notes = Vec::new();
        match numbers.map(|numbers| numbers.into_iter().find(|number| *number >= least_id)) {
            Some(Some(id)) => {
                notes.push(format!("{id} is no place in {shape}, so the trace's processes go by name"))
            }
            Some(None) => names.clear(),
            None => {}
        }
        let n = if names.is_empty() || options.n.is_some() { options.n() } else { names.len() };
        names.truncate(n);
        let network = Network::built_in(shape, n, options.delay(), options.seed());
        let edges = Edges { network, names, uses_default_delay: true, content: String::new(), notes };
        Ok(Self { label: shape.to_string(), shape: Some(shape), edges })
    }

    /// The site of this name, or of this number if it has no name.
    pub fn site(&self, name: &str) -> Result<usize, String> {
        find(name, &self.edges.names, self.edges.network.sites(), "site")
    }

    /// Gives each request of a log to its site. If the log names none, they are `shared` by all.
    pub fn deal(&self, log: &Log, load: f64, shared: bool) -> Result<Trace> {
        let n = self.edges.network.sites();
        let named: HashMap<&str, usize> = self.edges.names.iter().map(String::as_str).zip(0..).collect();
        let place = |name: &str| match named.is_empty() {
            true => name.parse().ok().filter(|place| *place < n),
            false => named.get(name).copied(),
        };
        let advice = match (self.shape, named.is_empty()) {
            (None, _) => format!("add it to {}, or spell it as there", self.label),
            (_, true) => format!("its processes are 0 to {}; raise --n, or give a file of edges", n - 1),
            (_, false) => {
                format!("the trace names {} processes; raise --n, or leave it out", log.processes.len())
            }
        };
        log.deal(if shared && log.processes.is_empty() { 1 } else { n }, load, place, &advice)
    }
}

/// One of `count` things, of which the first have names and the others go by their numbers.
pub fn find(name: &str, names: &[String], count: usize, what: &str) -> Result<usize, String> {
    let number = || name.parse().ok().filter(|number| (names.len()..count).contains(number));
    names.iter().position(|known| known == name).or_else(number).ok_or_else(|| {
        let way_out = match names {
            [] => format!("they go by their numbers, 0 to {}", count - 1),
            _ => shortened(&choose_from(name, names.iter().map(String::as_str)), 200),
        };
        format!("there is no {what} {}; {way_out}", quoted(name))
    })
}
