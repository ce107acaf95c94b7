//! What one process of a tree knows about who waits on its side.

use smallvec::SmallVec;

use crate::protocol::{Group, ProcessId};

pub type News = Vec<(Group, Demand)>;

/// Some processes that wait for one group, as seen from one place. Distances are in hops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Demand {
    pub count: u32,
    /// The distance to the farthest of them.
    pub far: u32,
    /// The greatest distance between two of them.
    pub span: u32,
}

impl Demand {
    /// How many numbers a message needs for a group and its demand.
    pub const NUMBERS: usize = 4;

    pub const OWN: Self = Self { count: 1, far: 0, span: 0 };

    pub fn across_a_link(self) -> Self {
        Self { far: self.far + 1, ..self }
    }

    /// The two must lie in different directions.
    fn join(self, other: Self) -> Self {
        let span = self.span.max(other.span).max(self.far + other.far);
        Self { count: self.count + other.count, far: self.far.max(other.far), span }
    }

    /// More than doubled, so that a crowd costs a link only a logarithmic number of reports.
    fn has_outgrown(self, told: Self) -> bool {
        self.count > 2 * told.count || self.far > 2 * told.far || self.span > 2 * told.span
    }
}

/// The demand for one group.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Want {
    pub group: Group,
    /// The neighbours, and the process itself, through which it is wanted, in ascending order.
    pub askers: SmallVec<[(ProcessId, Demand); 2]>,
    pub total: Demand,
    /// The total that the parent last heard.
    told: Option<Demand>,
}

impl Want {
    fn find(&self, asker: ProcessId) -> Result<usize, usize> {
        self.askers.binary_search_by_key(&asker, |(asker, _)| *asker)
    }

    /// False if nobody is left.
    fn add_up(&mut self) -> bool {
        let total = self.askers.iter().map(|(_, demand)| *demand).reduce(Demand::join);
        self.total = total.unwrap_or(self.total);
        total.is_some()
    }

    /// The total, if it is worth a message of its own to the parent.
    pub fn report(&mut self) -> Option<Demand> {
        let due = self.told.is_none_or(|told| self.total.has_outgrown(told));
        due.then(|| *self.told.insert(self.total))
    }
}

/// In ascending order of group.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wants(Vec<Want>);

impl Wants {
    fn find(&self, group: Group) -> Result<usize, usize> {
        self.0.binary_search_by_key(&group, |want| want.group)
    }

    pub fn all(&self) -> &[Want] {
        &self.0
    }

    /// The totals that the parent has not heard, for a message that goes there anyway.
    pub fn news(&mut self) -> News {
        let tell = |want: &mut Want| {
            (want.told.replace(want.total) != Some(want.total)).then_some((want.group, want.total))
        };
        self.0.iter_mut().filter_map(tell).collect()
    }

    pub fn of(&self, group: Group) -> Option<&Want> {
        self.find(group).ok().map(|index| &self.0[index])
    }

    /// Replaces what `asker` said about `group` before.
    pub fn record(&mut self, group: Group, asker: ProcessId, demand: Demand) -> &mut Want {
        let index = self.find(group).unwrap_or_else(|index| {
            self.0.insert(index, Want { group, askers: SmallVec::new(), total: demand, told: None });
            index
        });
        let want = &mut self.0[index];
        match want.find(asker) {
            Ok(place) => {
                want.askers[place].1 = demand;
                want.add_up();
            }
            Err(place) => {
                want.total = if want.askers.is_empty() { demand } else { want.total.join(demand) };
                want.askers.insert(place, (asker, demand));
            }
        }
        want
    }

    /// Removes and returns those askers of `group` that are `chosen`.
    pub fn take(&mut self, group: Group, chosen: impl Fn(ProcessId) -> bool) -> Vec<(ProcessId, Demand)> {
        let Ok(index) = self.find(group) else { return Vec::new() };
        let want = &mut self.0[index];
        let taken = want.askers.iter().copied().filter(|(asker, _)| chosen(*asker)).collect();
        want.askers.retain(|(asker, _)| !chosen(*asker));
        if !want.add_up() {
            self.0.remove(index);
        }
        taken
    }

    /// Forgets what lies beyond a new parent, and returns the rest for it.
    pub fn turn_towards(&mut self, parent: ProcessId) -> News {
        self.0.retain_mut(|want| {
            want.told = None;
            let Ok(place) = want.find(parent) else { return true };
            want.askers.remove(place);
            want.add_up()
        });
        // Every process that the token has passed would otherwise keep room for all groups.
        self.0.shrink_to(2 * self.0.len() + 32);
        self.news()
    }
}
