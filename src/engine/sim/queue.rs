//! The simulator's queue of events: a radix heap whose lowest digit is a calendar.
//!
//! Time is cut into ticks. Each tick near the present has a sorted list, and most events go straight
//! there. A later event lies in the list named by the highest byte in which its tick differs from
//! the present one, and sinks when that list comes up. Ticks start long and are halved whenever
//! sorting gets costly, so nothing needs tuning. Events due together run in the order scheduled.

use std::hint::select_unpredictable;
use std::mem;

use crate::base::Nanos;

const NEAR_BITS: u32 = 11;
const NEAR_LISTS: usize = 1 << NEAR_BITS;
/// With those of seven bytes, and rounded up to what two levels of bits can tell of.
const LISTS: usize = 64 * 64;
const FIRST_TICK_BITS: u32 = 40;
/// Sorting may take one step for so many events, beyond an allowance for bursts.
const EVENTS_PER_STEP: i64 = 8;
const ALLOWANCE: i64 = 4_096;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct List {
    first: u32,
    last: u32,
}

struct Node<T> {
    due: Nanos,
    next: u32,
    event: T,
}

pub struct EventQueue<T> {
    now: Nanos,
    /// A tick lasts 2 to this power, in nanoseconds.
    tick_bits: u32,
    /// What sorting may still cost, in events.
    credit: i64,
    /// The due time and the place of the event that was last sorted in.
    last_sorted: (Nanos, u32),
    /// Only those that are occupied mean anything.
    lists: Box<[List; LISTS]>,
    /// A bit for each list that is not empty, and a bit for each of those words that is not 0.
    occupied: [u64; LISTS / 64],
    occupied_words: u64,
    nodes: Vec<Node<T>>,
    /// Unused places are chained like a list. Their events are the default.
    free: u32,
}

impl<T: Default> EventQueue<T> {
    pub fn new() -> Self {
        Self {
            now: 0,
            tick_bits: FIRST_TICK_BITS,
            credit: ALLOWANCE,
            last_sorted: (0, NONE),
            lists: Box::new([List { first: NONE, last: NONE }; LISTS]),
            occupied: [0; LISTS / 64],
            occupied_words: 0,
            nodes: Vec::new(),
            free: NONE,
        }
    }

    /// When the event that was last taken was due.
    #[inline]
    pub fn now(&self) -> Nanos {
        self.now
    }

    /// The event is made right in its place, since a copy would stall the processor.
    #[inline(always)]
    pub fn push(&mut self, due: Nanos, event: impl FnOnce() -> T) {
        debug_assert!(due >= self.now);
        if self.free == NONE {
            self.grow();
        }
        let place = self.free;
        let node = &mut self.nodes[place as usize];
        (self.free, node.due, node.next) = (node.next, due, NONE);
        mem::forget(mem::replace(&mut node.event, event()));
        self.credit += 1;
        self.insert(place, due);
    }

    #[cold]
    fn grow(&mut self) {
        self.free = self.nodes.len() as u32;
        self.nodes.push(Node { due: 0, next: NONE, event: T::default() });
    }

    /// The node has no next one.
    #[inline(always)]
    fn insert(&mut self, place: u32, due: Nanos) {
        let (tick, difference) = (due >> self.tick_bits, (due ^ self.now) >> self.tick_bits);
        let index = match (difference >> NEAR_BITS).checked_ilog2().map(|bit| bit / 8) {
            None => tick as usize % NEAR_LISTS,
            Some(byte) => NEAR_LISTS + 256 * byte as usize + (tick >> (NEAR_BITS + 8 * byte)) as usize % 256,
        };
        let (list, word) = (&mut self.lists[index], &mut self.occupied[index / 64]);
        // Whether the list is empty cannot be predicted, so selects stand in for a branch.
        let is_empty = *word & 1 << (index % 64) == 0;
        let last = &mut self.nodes[select_unpredictable(is_empty, place, list.last) as usize];
        if index < NEAR_LISTS && last.due > due {
            return self.sort_in(index, place, due);
        }
        last.next = select_unpredictable(is_empty, NONE, place);
        *list = List { first: select_unpredictable(is_empty, place, list.first), last: place };
        *word |= 1 << (index % 64);
        self.occupied_words |= 1 << (index / 64);
    }

    /// The list has a later event.
    #[inline(never)]
    fn sort_in(&mut self, index: usize, place: u32, due: Nanos) {
        let (mut before, mut after) = (NONE, self.lists[index].first);
        match mem::replace(&mut self.last_sorted, (due, place)) {
            // Or each message of a broadcast with a constant delay would pass all the earlier ones.
            (same, earlier) if same == due && due > self.now => {
                (before, after) = (earlier, self.nodes[earlier as usize].next);
            }
            _ => self.credit = self.credit.min(ALLOWANCE) - EVENTS_PER_STEP,
        }
        while self.nodes[after as usize].due <= due {
            (before, after) = (after, self.nodes[after as usize].next);
            self.credit -= EVENTS_PER_STEP;
        }
        self.nodes[place as usize].next = after;
        *self.nodes.get_mut(before as usize).map_or(&mut self.lists[index].first, |it| &mut it.next) = place;
        if self.credit < 0 {
            self.halve_ticks();
        }
    }

    /// Ticks of a nanosecond need no sorting, so this ends there.
    #[cold]
    fn halve_ticks(&mut self) {
        let mut firsts = Vec::new();
        while let Some(index) = self.first_occupied() {
            firsts.push(self.lists[index].first);
            self.clear_if(true, index);
        }
        (self.tick_bits, self.credit, self.last_sorted) = (self.tick_bits - 1, ALLOWANCE, (0, NONE));
        firsts.into_iter().for_each(|first| self.insert_all(first));
    }

    fn insert_all(&mut self, mut place: u32) {
        while let Some(node) = self.nodes.get_mut(place as usize) {
            let (due, next) = (node.due, mem::replace(&mut node.next, NONE));
            self.insert(place, due);
            place = next;
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let mut index = self.first_occupied()?;
        while index >= NEAR_LISTS {
            self.sink(index);
            index = self.first_occupied()?;
        }
        let place = self.lists[index].first;
        let node = &mut self.nodes[place as usize];
        let next = mem::replace(&mut node.next, self.free);
        (self.now, self.free, self.lists[index].first) = (node.due, place, next);
        self.clear_if(next == NONE, index);
        Some(mem::take(&mut self.nodes[place as usize].event))
    }

    /// The present moves to the start of the time that the list stands for.
    #[inline(never)]
    fn sink(&mut self, index: usize) {
        let first = self.lists[index].first;
        let lower_bits = self.tick_bits + NEAR_BITS + 8 * ((index - NEAR_LISTS) / 256) as u32;
        self.now = self.nodes[first as usize].due >> lower_bits << lower_bits;
        self.clear_if(true, index);
        self.insert_all(first);
    }

    /// An event that is due next, or nearly so.
    #[inline]
    pub fn peek(&self) -> Option<&T> {
        Some(&self.nodes[self.lists[self.first_occupied()?].first as usize].event)
    }

    #[inline]
    fn first_occupied(&self) -> Option<usize> {
        let word = self.occupied_words.trailing_zeros() as usize;
        Some(word * 64 + self.occupied.get(word)?.trailing_zeros() as usize)
    }

    /// Only for the first list that is occupied.
    #[inline]
    fn clear_if(&mut self, is_empty: bool, index: usize) {
        let word = &mut self.occupied[index / 64];
        *word &= *word - u64::from(is_empty);
        self.occupied_words &= self.occupied_words - u64::from(*word == 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{NEVER, Purpose, Seed};
    use rand::RngExt;
    use std::collections::BTreeSet;

    #[test]
    fn events_come_in_order_of_time_and_then_of_scheduling() {
        // The queue hovers near empty or grows, with delays of one size or of all.
        for (trial, (pushes, bits)) in
            (0..).zip([0.49, 0.52, 0.9].iter().flat_map(|it| [(*it, 4), (*it, 20), (*it, 52)]))
        {
            let mut stream = Seed { seed: 1, trial }.stream(0, Purpose::Delay);
            let (mut queue, mut sorted, mut due) = (EventQueue::new(), BTreeSet::new(), 0);
            for serial in 0..100_000 {
                if serial < 50_000 && stream.random_bool(pushes) {
                    if due < queue.now() || stream.random() {
                        due = queue.now() + (stream.random_range(0..4_u64) << stream.random_range(0..bits));
                    }
                    queue.push(due, || serial);
                    sorted.insert((due, serial));
                } else {
                    assert_eq!(queue.pop().map(|serial| (queue.now(), serial)), sorted.pop_first());
                }
            }
            queue.push(NEVER, || 7);
            assert_eq!([queue.pop(), queue.pop()], [Some(7), None]);
        }
    }

    #[test]
    fn ticks_shrink_before_a_crowd_is_sorted_into_one() {
        let (mut queue, mut stream) =
            (EventQueue::new(), Seed { seed: 1, trial: 0 }.stream(0, Purpose::Delay));
        (0..20_000).for_each(|_| queue.push(stream.random_range(0..1 << 20), || ()));
        assert!((4..=9).contains(&queue.tick_bits), "{}", queue.tick_bits);
    }
}
