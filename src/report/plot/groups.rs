//! The colours of groups, the same in all plots of a scenario.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::analysis::Table;
use crate::base::Nanos;
use crate::measure::Tally;
use crate::model::Names;
use crate::protocol::Group;
use crate::report::draw::canvas::{Canvas, Key};

/// Paul Tol's bright colours and three of his others; then a grey for all further groups.
pub const COLOURS: [&str; 11] = [
    "#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#222255", "#ee7733", "#bbcc99",
    "#663333", "#aaaaaa",
];

/// The groups that were inside longest have a colour each, and the others share the last.
pub struct GroupColours {
    own: Vec<Group>,
    /// One for each colour in use.
    pub names: Vec<String>,
}

impl GroupColours {
    pub fn of(table: &Table, names: &Names) -> Self {
        let mut held: BTreeMap<Group, Nanos> = BTreeMap::new();
        for tally in table.rows.iter().filter_map(|row| Some(&row.records.first()?.tally)) {
            // Holds of no length, and results of format 1, leave only passages.
            let entered = tally.timeline.iter().map(|passage| (passage.group, 0));
            for (group, time) in tally.holders.iter().flat_map(|period| period.held_ns.clone()).chain(entered)
            {
                let sum = held.entry(group).or_default();
                *sum = sum.saturating_add(time);
            }
        }
        let mut own: Vec<Group> = held.range(..Tally::FURTHER_GROUPS).map(|(group, _)| *group).collect();
        own.sort_by_key(|group| Reverse(held[group]));
        own.truncate(COLOURS.len() - 1);
        own.sort_unstable();
        let others = (held.len() > own.len()).then(|| "other groups".into());
        Self {
            names: own.iter().map(|group| format!("group {}", names.group(*group))).chain(others).collect(),
            own,
        }
    }

    /// Its place among the colours and the names.
    pub fn place(&self, group: Group) -> usize {
        self.own.binary_search(&group).unwrap_or(self.own.len())
    }

    pub fn colour(&self, place: usize) -> &'static str {
        COLOURS[if place < self.own.len() { place } else { COLOURS.len() - 1 }]
    }

    pub fn draw_legend(&self, canvas: &mut Canvas) {
        let names = self.names.iter().enumerate();
        canvas.legend(&Vec::from_iter(
            names.map(|(at, name)| (Key::Patch(self.colour(at)), name.as_str(), None)),
        ));
    }
}
