//! The systems that a check tries: what the options fix, and what is chosen for the rest.

use std::sync::Arc;

use rand::RngExt;

use super::outcome::Scope;
use crate::base::{Law, MILLISECOND, Purpose, Result, Seed, Stream};
use crate::config::{self, Options};
use crate::engine::check::{Instance, Mishaps, Transcript, pick};
use crate::model::{Network, Shape};
use crate::protocol::Resource;

const MOST_PROCESSES: usize = 200;
const MOST_GROUPS_OR_REQUESTS: usize = 1_000;
const MOST_PROCESSES_DRAWN: usize = 40;
/// Between them, these are every rooted tree of up to four processes.
const SEARCHED_SHAPES: [Shape; 4] = [Shape::Line, Shape::Star, Shape::Binary, Shape::Fork];

#[derive(Clone, Copy)]
pub struct Size {
    pub n: usize,
    pub groups: u32,
    pub requests: u32,
}

#[derive(Clone, Debug)]
enum Topology {
    Shape(Shape),
    File { path: String, network: Arc<Network> },
}

/// A field is None, or empty, where the options leave the choice open.
#[derive(Debug)]
pub struct Systems {
    topologies: Vec<Topology>,
    n: Option<usize>,
    groups: Option<u32>,
    requests: Option<u32>,
    pub seed: u64,
    pub mishaps: Mishaps,
    /// What was made of the files.
    pub notes: Vec<String>,
}

impl Systems {
    pub fn new(options: &Options) -> Result<Self> {
        let count = |name, given: Option<usize>, most| match given {
            Some(count) if count > most => {
                Err(options.error(name, format!("give a number from 1 to {most}")))
            }
            _ => Ok(given.map(|count| count as u32)),
        };
        let mut systems = Self {
            topologies: Vec::new(),
            n: count("n", options.n, MOST_PROCESSES)?.map(|n| n as usize),
            groups: count("groups", options.groups, MOST_GROUPS_OR_REQUESTS)?,
            requests: count("requests", options.requests, MOST_GROUPS_OR_REQUESTS)?,
            seed: options.seed(),
            mishaps: Mishaps::default(),
            notes: Vec::new(),
        };
        for name in options.topology.iter().flat_map(|list| config::Topology::list(list, "".as_ref())) {
            let config::Topology { label, shape, edges } =
                config::Topology::new(&options.clone().with("topology", name)?, "".as_ref(), None)?;
            if edges.network.n() > MOST_PROCESSES {
                let cause =
                    format!("a check takes {MOST_PROCESSES} processes at most; use a smaller network");
                return Err(options.error("topology", cause));
            }
            systems.notes.extend(edges.notes);
            let file = Topology::File { path: label, network: Arc::new(edges.network) };
            systems.topologies.push(shape.map_or(file, Topology::Shape));
        }
        Ok(systems)
    }

    /// The one size to search, if the options say anything about size.
    pub fn given_size(&self, default: Size) -> Option<Size> {
        let has_file = self.topologies.iter().any(|topology| matches!(topology, Topology::File { .. }));
        (has_file || self.n.is_some() || self.groups.is_some() || self.requests.is_some())
            .then(|| self.fixed(default))
    }

    fn fixed(&self, open: Size) -> Size {
        let (n, groups) = (self.n.unwrap_or(open.n), self.groups.unwrap_or(open.groups));
        Size { n, groups, requests: self.requests.unwrap_or(open.requests) }
    }

    /// A system of this size on each topology.
    pub fn to_search(&self, size: Size) -> Vec<(Scope, Instance)> {
        let shapes = SEARCHED_SHAPES.map(Topology::Shape);
        let topologies = if self.topologies.is_empty() { &shapes[..] } else { &self.topologies };
        topologies.iter().map(|topology| system(topology, size, self.seed, self.mishaps)).collect()
    }

    /// The system of a known run, which has its own size whatever the options say.
    pub fn to_replay(&self, transcript: &Transcript) -> (Scope, Instance) {
        let (n, groups, requests) = transcript.size();
        system(&Topology::Shape(Shape::Complete), Size { n, groups, requests }, self.seed, Mishaps::default())
    }

    /// The system of a random schedule, and the stream for its timing. Early ones are small, so
    /// that the first fault found is among the easiest to read.
    pub fn drawn(&self, number: u32) -> (Scope, Instance, Stream) {
        let mut stream = Seed { seed: self.seed, trial: number }.stream(0, Purpose::Schedule);
        let largest = pick(&mut stream, &[5, 8, 16, MOST_PROCESSES_DRAWN]).min(3 + number as usize / 8);
        let n = stream.random_range(largest.div_ceil(2)..=largest);
        let groups = pick(&mut stream, &[1, 2, 2, 2, 3, 3, 5, self.n.unwrap_or(n) as u32]);
        let size = self.fixed(Size { n, groups, requests: pick(&mut stream, &[1, 2, 4, 8]) });
        let topology = match self.topologies.len() {
            0 if stream.random() => Topology::Shape(Shape::Random),
            0 => Topology::Shape(pick(&mut stream, &SEARCHED_SHAPES)),
            count => self.topologies[number as usize % count].clone(),
        };
        let (scope, mut instance) = system(&topology, size, stream.random(), self.mishaps);
        instance.resource.slots = [None, Some(1), None, Some(3)][number as usize % 4];
        instance.resource.switch_cost = [0, 10, 300][number as usize % 3] * MILLISECOND;
        (scope, instance, stream)
    }
}

fn system(
    topology: &Topology,
    Size { n, groups, requests }: Size,
    seed: u64,
    mishaps: Mishaps,
) -> (Scope, Instance) {
    let (name, network) = match topology {
        Topology::Shape(shape) => {
            (shape.to_string(), Arc::new(Network::built_in(*shape, n, Law::constant(1), seed)))
        }
        Topology::File { path, network } => (path.clone(), network.clone()),
    };
    let scope = Scope { topologies: vec![name], n: network.n(), groups, requests };
    (scope, Instance { network, groups, requests, resource: Resource::default(), mishaps })
}
