//! The simulator's queue of events: a radix heap with byte-wide digits.
//!
//! An event lies in the list named by the highest byte in which its due time differs from the
//! present. When a list comes up, the present moves to its earliest time and the rest sink to
//! lower bytes. An event moves about twice whatever the delay law, so nothing needs tuning, and
//! lists keep their order, so events due together run in the order scheduled.

use crate::base::{NEVER, Nanos};

const LISTS: usize = 8 * 256;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct List {
    first: u32,
    last: u32,
    earliest: Nanos,
}

const EMPTY: List = List { first: NONE, last: NONE, earliest: NEVER };

struct Node<T> {
    due: Nanos,
    next: u32,
    event: Option<T>,
}

pub struct EventQueue<T> {
    now: Nanos,
    lists: Box<[List; LISTS]>,
    /// A bit for each list that is not empty, and a bit for each of those words that is not 0.
    occupied: [u64; LISTS / 64],
    occupied_words: u64,
    nodes: Vec<Node<T>>,
    /// Unused places are chained like a list.
    free: u32,
}

impl<T> EventQueue<T> {
    pub fn new() -> Self {
        let lists = Box::new([EMPTY; LISTS]);
        Self { now: 0, lists, occupied: [0; LISTS / 64], occupied_words: 0, nodes: Vec::new(), free: NONE }
    }

    /// When the event that was last taken was due.
    #[inline]
    pub fn now(&self) -> Nanos {
        self.now
    }

    #[inline(always)]
    pub fn push(&mut self, due: Nanos, event: T) {
        debug_assert!(due >= self.now);
        if self.free == NONE {
            self.grow();
        }
        let place = self.free;
        self.free = self.nodes[place as usize].next;
        // The place is free, so there is nothing to drop.
        std::mem::forget(self.nodes[place as usize].event.replace(event));
        self.nodes[place as usize].due = due;
        self.append(place, due);
    }

    #[cold]
    fn grow(&mut self) {
        self.free = self.nodes.len() as u32;
        self.nodes.push(Node { due: 0, next: NONE, event: None });
    }

    #[inline]
    fn append(&mut self, place: u32, due: Nanos) {
        let byte = ((due ^ self.now) | 1).ilog2() as usize / 8;
        let index = byte * 256 + usize::from((due >> (8 * byte)) as u8);
        let list = &mut self.lists[index];
        // Whether the list is empty cannot be predicted, so these selects stand in for a branch.
        let empty = list.first == NONE;
        self.nodes[std::hint::select_unpredictable(empty, place, list.last) as usize].next = place;
        self.nodes[place as usize].next = NONE;
        let first = std::hint::select_unpredictable(empty, place, list.first);
        *list = List { first, last: place, earliest: list.earliest.min(due) };
        self.occupied[index / 64] |= 1 << (index % 64);
        self.occupied_words |= 1 << (index / 64);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let index = self.first_occupied()?;
        let list = self.lists[index];
        self.now = list.earliest;
        if list.first == list.last {
            self.clear(index);
            return self.release(list.first);
        }
        // In the lowest byte's lists, all events are due together.
        if index < 256 {
            self.lists[index].first = self.nodes[list.first as usize].next;
            return self.release(list.first);
        }
        self.clear(index);
        let (mut place, mut earliest) = (list.first, NONE);
        while place != NONE {
            let Node { due, next, .. } = self.nodes[place as usize];
            if due == self.now && earliest == NONE {
                earliest = place;
            } else {
                self.append(place, due);
            }
            place = next;
        }
        self.release(earliest)
    }

    /// An event that is due next, or nearly so.
    #[inline]
    pub fn peek(&self) -> Option<&T> {
        self.nodes[self.lists[self.first_occupied()?].first as usize].event.as_ref()
    }

    #[inline]
    fn first_occupied(&self) -> Option<usize> {
        let word = self.occupied_words.trailing_zeros() as usize;
        Some(word * 64 + self.occupied.get(word)?.trailing_zeros() as usize)
    }

    /// Only for the first list that is occupied.
    #[inline]
    fn clear(&mut self, index: usize) {
        let word = &mut self.occupied[index / 64];
        *word &= *word - 1;
        self.occupied_words ^= u64::from(*word == 0) << (index / 64);
        self.lists[index] = EMPTY;
    }

    #[inline]
    fn release(&mut self, place: u32) -> Option<T> {
        self.nodes[place as usize].next = self.free;
        self.free = place;
        self.nodes[place as usize].event.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Purpose, Seed};
    use rand::RngExt;
    use std::collections::BTreeSet;

    #[test]
    fn events_come_in_order_of_time_and_then_of_scheduling() {
        let mut stream = Seed { seed: 1, trial: 0 }.stream(0, Purpose::Delay);
        let (mut queue, mut sorted) = (EventQueue::new(), BTreeSet::new());
        for serial in 0..100_000 {
            if serial < 90_000 && stream.random_bool(0.52) {
                let due = queue.now() + (stream.random_range(0..4_u64) << stream.random_range(0..45));
                queue.push(due, serial);
                sorted.insert((due, serial));
            } else {
                assert_eq!(queue.pop().map(|serial| (queue.now(), serial)), sorted.pop_first());
            }
        }
        assert_eq!(queue.pop(), None);
    }
}
