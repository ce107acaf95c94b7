//! What the processes share, as its operator knows it.

use std::collections::BTreeMap;

use super::handlers::Group;
use crate::base::Nanos;

/// As in the papers: it switches at once, and has room for all.
pub static UNLIMITED: Resource =
    Resource { switch_cost: 0, switch_cost_by_group: BTreeMap::new(), slots: None };

/// The disc or the model that must be loaded before its group can hold it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resource {
    /// How long it takes to load a group, but for those that have a time of their own.
    pub switch_cost: Nanos,
    pub switch_cost_by_group: BTreeMap<Group, Nanos>,
    /// How many holds it runs at once, if it has a limit.
    pub slots: Option<usize>,
}

impl Resource {
    #[inline]
    pub fn switch_to(&self, group: Group) -> Nanos {
        self.switch_cost_by_group.get(&group).copied().unwrap_or(self.switch_cost)
    }

    pub fn longest_switch(&self) -> Nanos {
        self.switch_cost_by_group.values().copied().fold(self.switch_cost, Nanos::max)
    }

    /// Whether a hold may start later than its entry.
    pub fn delays_starts(&self) -> bool {
        self.slots.is_some() || self.longest_switch() > 0
    }
}
