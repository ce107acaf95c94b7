//! What is drawn of a trial: the window's first passages, and which group held the resource all along.

use super::holders::Holders;
use crate::base::Nanos;
use crate::measure::tally::{Passage, Period};
use crate::measure::window::Window;

pub struct Timeline {
    /// Passages that enter in it are kept. It ends early once it has enough.
    window: Window,
    most: usize,
    passages: Vec<Passage>,
    /// Since when someone has been inside.
    occupied_since: Nanos,
    holders: Holders,
}

impl Timeline {
    pub fn new(window: Window, most: usize) -> Self {
        Self { window, most, passages: Vec::new(), occupied_since: 0, holders: Holders::new(window) }
    }

    /// Both counts take in this entry: those inside, and the entries in the window.
    #[inline]
    pub fn enter(&mut self, now: Nanos, inside: u64, entries: u64) {
        self.occupied_since = if inside == 1 { now } else { self.occupied_since };
        if entries == self.most as u64 {
            self.window.end = self.window.end.min(now + 1);
        }
    }

    #[inline]
    pub fn leave(&mut self, passage: Passage, still_inside: u64) {
        if self.passages.len() < self.most && self.window.contains(passage.enter_ns) {
            self.passages.push(passage);
        }
        if still_inside == 0 {
            self.holders.add(passage.group, self.occupied_since, passage.exit_ns);
        }
    }

    pub fn finish(mut self, last_exit: Nanos) -> (Vec<Passage>, Vec<Period>) {
        self.passages.sort_by_key(|passage| passage.enter_ns);
        (self.passages, self.holders.finish(last_exit))
    }
}
