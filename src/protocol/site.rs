//! What a process knows when it starts.

use std::time::Duration;

use super::handlers::{Group, ProcessId};
use super::resource::{Resource, UNLIMITED};

/// Whom an algorithm sends to. Engines hold it to this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Any process; the network routes the message.
    Everyone,
    /// Only its neighbours in the [`Tree`](crate::Tree).
    TreeNeighbours,
    /// Only the [coordinator](Site::coordinator), who may send to any process.
    Coordinator,
}

/// A process's place in the network. An algorithm builds each of its processes from one.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    pub(crate) id: ProcessId,
    pub(crate) groups: usize,
    pub(crate) centre: ProcessId,
    pub(crate) coordinator: ProcessId,
    pub(crate) tree: &'a Tree,
    pub(crate) resource: &'a Resource,
}

impl<'a> Site<'a> {
    /// For a test. The root stands for the centre and the coordinator.
    pub fn new(id: ProcessId, groups: usize, tree: &'a Tree) -> Self {
        Self { id, groups, centre: tree.root, coordinator: tree.root, tree, resource: &UNLIMITED }
    }

    /// This process.
    pub fn id(&self) -> ProcessId {
        self.id
    }

    /// The number of processes.
    pub fn n(&self) -> usize {
        self.tree.n()
    }

    /// The number of groups. Requests are for groups below this number.
    pub fn groups(&self) -> usize {
        self.groups
    }

    /// The process of `--coordinator`, or else the one whose farthest peer is nearest, by mean delay.
    pub fn centre(&self) -> ProcessId {
        self.centre
    }

    /// The process of `--coordinator`, or else the one that is nearest to the requests on average.
    pub fn coordinator(&self) -> ProcessId {
        self.coordinator
    }

    /// How many holds the resource runs at once, if `--slots` limits that.
    pub fn slots(&self) -> Option<usize> {
        self.resource.slots
    }

    /// How long it takes to load a group: its `--switch-cost`.
    pub fn switch_cost(&self, group: Group) -> Duration {
        Duration::from_nanos(self.resource.switch_to(group))
    }

    /// The spanning tree, the same for all processes.
    pub fn tree(&self) -> &'a Tree {
        self.tree
    }
}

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
    /// From each process's parent. Only the root has none.
    pub fn new(parents: &[Option<ProcessId>]) -> Self {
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
