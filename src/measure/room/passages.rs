//! Hands on every passage in order of entry, and keeps only those behind one that has not ended.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::measure::tally::Passage;
use crate::protocol::ProcessId;

pub type PassageSink = Arc<dyn Fn(Passage) + Send + Sync>;

pub struct PassageQueue {
    sink: PassageSink,
    /// None while its process is inside.
    queue: VecDeque<Option<Passage>>,
    handed_on: usize,
    /// By process: how many entries came before its latest.
    numbers: Vec<usize>,
}

impl PassageQueue {
    pub fn new(n: usize, sink: PassageSink) -> Self {
        Self { sink, queue: VecDeque::new(), handed_on: 0, numbers: vec![0; n] }
    }

    #[inline(never)]
    pub fn enter(&mut self, process: ProcessId) {
        self.numbers[process] = self.handed_on + self.queue.len();
        self.queue.push_back(None);
    }

    #[inline(never)]
    pub fn leave(&mut self, passage: Passage) {
        self.queue[self.numbers[passage.process] - self.handed_on] = Some(passage);
        while let Some(&Some(first)) = self.queue.front() {
            self.queue.pop_front();
            self.handed_on += 1;
            (self.sink)(first);
        }
    }
}
