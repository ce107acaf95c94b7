//! Numbered requests: those that a process has heard, and those that the token has queued.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::protocol::{Group, ProcessId};

/// A process numbers its requests from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Request {
    pub number: u32,
    pub group: Group,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Waiting {
    pub process: ProcessId,
    pub group: Group,
    /// How many sessions have passed it over.
    pub age: u32,
}

/// The requests that wait for the token. It travels with the token.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Queue {
    /// For each process, the number of its last request that was queued, and may have been served since.
    pub numbers: Arc<[u32]>,
    /// In the order queued.
    pub waiting: VecDeque<Waiting>,
}

impl Queue {
    pub fn new(n: usize) -> Self {
        Self { numbers: vec![0; n].into(), waiting: VecDeque::new() }
    }

    /// Queues a request, unless an earlier holder of the token has.
    pub fn add(&mut self, process: ProcessId, Request { number, group }: Request) {
        if number > self.numbers[process] {
            Arc::make_mut(&mut self.numbers)[process] = number;
            self.waiting.push_back(Waiting { process, group, age: 0 });
        }
    }
}

/// What `me` has heard of the others, from the next one round the circle, so that none is favoured.
pub fn in_turn(me: ProcessId, heard: &[Request]) -> impl Iterator<Item = (ProcessId, Request)> {
    (me + 1..heard.len()).chain(0..me).map(|process| (process, heard[process]))
}
