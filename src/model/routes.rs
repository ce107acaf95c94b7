//! The path of a message between any two processes.

use super::graph::{Direction, Graph};
use crate::protocol::ProcessId;

#[derive(Debug)]
pub struct Routes(Vec<RoutesFrom>);

#[derive(Debug)]
pub struct RoutesFrom {
    source: ProcessId,
    /// By destination: the process before it on the shortest path.
    previous: Vec<u32>,
    /// By destination. A neighbour is one hop away, even if a detour would be quicker.
    hops: Vec<u32>,
    nearest_first: Vec<u32>,
}

impl Routes {
    pub fn new(graph: &Graph) -> Self {
        Self((0..graph.n()).map(|source| RoutesFrom::new(graph, source, Direction::Outward)).collect())
    }

    pub fn from(&self, source: ProcessId) -> &RoutesFrom {
        &self.0[source]
    }
}

impl RoutesFrom {
    /// Inward routes are for messages to `source`, which take them backwards.
    pub fn new(graph: &Graph, source: ProcessId, direction: Direction) -> Self {
        let paths = graph.paths(source, direction);
        let previous: Vec<u32> =
            paths.previous.iter().map(|previous| previous.unwrap_or(source) as u32).collect();
        let mut hops = vec![0; graph.n()];
        for &process in &paths.order[1..] {
            hops[process] = hops[previous[process] as usize] + 1;
        }
        for neighbour in (0..graph.n()).filter(|process| graph.law(source, *process).is_some()) {
            hops[neighbour] = 1;
        }
        let nearest_first = paths.order.iter().map(|process| *process as u32).collect();
        Self { source, previous, hops, nearest_first }
    }

    #[inline]
    pub fn hops(&self, to: ProcessId) -> u32 {
        self.hops[to]
    }

    /// The links to a process that is not a neighbour, from the last to the first.
    pub fn links(&self, to: ProcessId) -> impl Iterator<Item = (ProcessId, ProcessId)> {
        let link_into = |end: ProcessId| (end != self.source).then(|| (self.previous[end] as usize, end));
        std::iter::successors(link_into(to), move |(start, _)| link_into(*start))
    }

    /// Adds to `load` what each process forwards of the messages `sent` to each destination.
    pub fn add_forwarding(&self, sent: impl Fn(ProcessId) -> u64, load: &mut [u64]) {
        let mut forwarded = vec![0; self.hops.len()];
        for process in self.nearest_first[1..].iter().rev().map(|process| *process as usize) {
            let routed = if self.hops[process] > 1 { sent(process) } else { 0 };
            forwarded[self.previous[process] as usize] += forwarded[process] + routed;
            load[process] += forwarded[process];
        }
    }
}
