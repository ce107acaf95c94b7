//! The rooted spanning tree that tree algorithms run on.

use crate::protocol::ProcessId;

/// The spanning tree of the network, as it is rooted at the start.
#[derive(Debug)]
pub struct Tree {
    root: ProcessId,
    /// Each process's neighbours, one process after another: its parent first, then its children.
    neighbours: Vec<ProcessId>,
    /// Where each process's neighbours begin, and where the last one's end.
    starts: Vec<usize>,
}

impl Tree {
    pub(crate) fn new(parents: &[Option<ProcessId>]) -> Self {
        let mut lists: Vec<Vec<ProcessId>> = parents.iter().map(|parent| Vec::from_iter(*parent)).collect();
        for (child, parent) in parents.iter().enumerate() {
            if let Some(parent) = parent {
                lists[*parent].push(child);
            }
        }
        let mut starts = vec![0];
        for list in &lists {
            starts.push(starts[starts.len() - 1] + list.len());
        }
        let root = parents.iter().position(Option::is_none).expect("a tree has a root");
        Self { root, neighbours: lists.concat(), starts }
    }

    /// The number of processes.
    pub fn n(&self) -> usize {
        self.starts.len() - 1
    }

    /// The first root.
    pub fn root(&self) -> ProcessId {
        self.root
    }

    /// The neighbour on the way to the first root.
    pub fn parent(&self, process: ProcessId) -> Option<ProcessId> {
        (process != self.root).then(|| self.neighbours[self.starts[process]])
    }

    /// The other neighbours, in ascending order.
    pub fn children(&self, process: ProcessId) -> &[ProcessId] {
        &self.neighbours(process)[usize::from(process != self.root)..]
    }

    /// The parent, if there is one, and then the children.
    pub fn neighbours(&self, process: ProcessId) -> &[ProcessId] {
        &self.neighbours[self.starts[process]..self.starts[process + 1]]
    }
}
