//! Which group held the resource when, over a whole window and in bounded memory.

use std::collections::BTreeMap;

use crate::base::Nanos;
use crate::measure::tally::{Period, Tally};
use crate::measure::window::Window;
use crate::protocol::Group;

/// Up to so many periods are kept as they were. More would be thinner than a plot can show.
const MOST_EXACT: usize = 256;
/// Beyond that, time is cut into at most so many slices, and at least half as many.
const MOST_SLICES: u64 = 64;

#[derive(Default)]
pub struct Holders {
    window: Window,
    periods: Vec<Period>,
    /// Of a slice. None while the periods are exact.
    width: Option<Nanos>,
}

impl Holders {
    pub fn new(window: Window) -> Self {
        Self { window, ..Self::default() }
    }

    /// Someone of the group was inside all this time, which is later than any before.
    #[inline(never)]
    pub fn add(&mut self, group: Group, from: Nanos, to: Nanos) {
        let (from, to) = (from.max(self.window.start), to.min(self.window.end));
        if from >= to {
            return;
        }
        let (group, elapsed) = (group.min(Tally::FURTHER_GROUPS), to - self.window.start);
        if self.width.map_or(self.periods.len() == MOST_EXACT, |width| elapsed > width * MOST_SLICES) {
            self.width = Some(elapsed.div_ceil(MOST_SLICES).next_power_of_two());
            for Period { from_ns, held_ns, .. } in std::mem::take(&mut self.periods) {
                // A slice lies within one of the wider slices, so its groups may be laid end to end.
                held_ns.into_iter().fold(from_ns, |at, (group, held)| {
                    self.record(group, at, at + held);
                    at + held
                });
            }
        }
        self.record(group, from, to);
    }

    fn record(&mut self, group: Group, mut from: Nanos, to: Nanos) {
        while from < to {
            let (from_ns, to_ns) = self.width.map_or((from, to), |width| {
                let start = from - (from - self.window.start) % width;
                (start, (start + width).min(self.window.end))
            });
            if self.periods.last().is_none_or(|last| last.from_ns != from_ns) {
                self.periods.push(Period { from_ns, to_ns, held_ns: BTreeMap::new() });
            }
            let last = self.periods.len() - 1;
            *self.periods[last].held_ns.entry(group).or_default() += to.min(to_ns) - from;
            from = to_ns;
        }
    }

    pub fn finish(mut self, last_exit: Nanos) -> Vec<Period> {
        if let Some(last) = self.periods.last_mut() {
            last.to_ns = last.to_ns.min(last_exit);
        }
        self.periods
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::NEVER;

    #[test]
    fn few_periods_are_exact_and_end_with_the_window() {
        let mut holders = Holders::new(Window { start: 10, end: 50, cap: 90 });
        [(0, 0, 5), (1, 8, 20), (500, 30, 60)]
            .into_iter()
            .for_each(|(it, from, to)| holders.add(it, from, to));
        let period =
            |group, from_ns, to_ns| Period { from_ns, to_ns, held_ns: [(group, to_ns - from_ns)].into() };
        assert_eq!(holders.finish(60), [period(1, 10, 20), period(Tally::FURTHER_GROUPS, 30, 50)]);
    }

    #[test]
    fn slices_hold_each_groups_time_where_it_was_spent() {
        let held = |turn: u64| ((turn % 3) as Group, 7 + 100 * turn, 7 + 100 * turn + 20 * (1 + turn % 3));
        let mut holders = Holders::new(Window { start: 7, end: NEVER, cap: NEVER });
        (0..9_000).map(held).for_each(|(group, from, to)| holders.add(group, from, to));
        let slices = holders.finish(held(8_999).2);
        assert!((32..=64).contains(&slices.len()) && slices[slices.len() - 1].to_ns == held(8_999).2);
        for Period { from_ns, to_ns, held_ns } in slices {
            let mut expected = BTreeMap::new();
            for (group, from, to) in (0..9_000).map(held) {
                *expected.entry(group).or_default() += to.min(to_ns).saturating_sub(from.max(from_ns));
            }
            assert_eq!(held_ns, expected);
        }
    }
}
