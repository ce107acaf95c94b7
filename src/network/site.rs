//! What a process knows when it starts.

use super::{Network, Tree};
use crate::protocol::ProcessId;

/// A process's place in the network. An algorithm builds each of its processes from one.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub(crate) network: &'a Network,
    pub(crate) id: ProcessId,
    pub(crate) groups: usize,
}

impl Site<'_> {
    /// This process.
    pub fn id(&self) -> ProcessId {
        self.id
    }

    /// The number of processes.
    pub fn n(&self) -> usize {
        self.network.n()
    }

    /// The number of groups. Requests are for groups below this number.
    pub fn groups(&self) -> usize {
        self.groups
    }

    /// The process whose farthest peer is nearest, by mean delay.
    pub fn centre(&self) -> ProcessId {
        self.network.centre
    }

    /// The spanning tree, the same for all processes.
    pub fn tree(&self) -> &Tree {
        self.network.tree()
    }
}
