//! The resource during a trial: which group is loaded, and when its slots come free.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::Nanos;
use crate::measure::Admission;
use crate::protocol::{Group, Resource};

#[derive(Default)]
pub struct ResourceState {
    loaded: Option<Group>,
    ready_at: Nanos,
    /// For each slot that has been used, the end of the last hold that it was given.
    slots_free_at: BinaryHeap<Reverse<Nanos>>,
}

impl ResourceState {
    /// Holds are known when they enter, so each is given its start at once, in order of entry.
    #[inline]
    pub fn admit(&mut self, resource: &Resource, group: Group, hold: Nanos, now: Nanos) -> Admission {
        if self.loaded.replace(group) != Some(group) {
            self.ready_at = now + resource.switch_to(group);
        }
        let ready = self.ready_at.max(now);
        let Some(slots) = resource.slots else { return Admission { ready, start: ready } };
        Admission { ready, start: self.take_slot(slots, ready, hold) }
    }

    #[inline(never)]
    fn take_slot(&mut self, slots: usize, ready: Nanos, hold: Nanos) -> Nanos {
        let earliest = (self.slots_free_at.len() == slots).then(|| self.slots_free_at.pop()).flatten();
        let start = earliest.map_or(ready, |Reverse(free)| free.max(ready));
        self.slots_free_at.push(Reverse(start.saturating_add(hold)));
        start
    }
}
