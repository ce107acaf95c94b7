//! Who waits for which group at one process of a tree.

use smallvec::{SmallVec, smallvec};

use crate::protocol::{Group, ProcessId};

const SPARE_GROUPS: usize = 32;

pub type InArrivalOrder = SmallVec<[ProcessId; 2]>;

/// For each group that is wanted here, in ascending order: the neighbours, or the process itself,
/// that want it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Askers(SmallVec<[(Group, InArrivalOrder); 3]>);

impl Askers {
    fn find(&self, group: Group) -> Result<usize, usize> {
        self.0.binary_search_by_key(&group, |(group, _)| *group)
    }

    /// True for the first asker of a group.
    pub fn record(&mut self, group: Group, asker: ProcessId) -> bool {
        let place = self.find(group);
        match place {
            Ok(index) => self.0[index].1.push(asker),
            Err(index) => self.0.insert(index, (group, smallvec![asker])),
        }
        place.is_err()
    }

    /// Records one asker for each of some groups, which are in ascending order.
    pub fn record_all(&mut self, groups: &[Group], asker: ProcessId) {
        let (known, mut index) = (self.0.len(), 0);
        for group in groups {
            index += self.0[index..known].iter().take_while(|(earlier, _)| earlier < group).count();
            match self.0[..known].get_mut(index) {
                Some((same, askers)) if same == group => askers.push(asker),
                _ => self.0.push((*group, smallvec![asker])),
            }
        }
        // The two runs are sorted, so this is a merge.
        self.0.sort_by_key(|(group, _)| *group);
    }

    pub fn of(&self, group: Group) -> &[ProcessId] {
        self.find(group).map_or(&[], |index| &self.0[index].1)
    }

    pub fn take(&mut self, group: Group) -> InArrivalOrder {
        self.find(group).map(|index| self.0.remove(index).1).unwrap_or_default()
    }

    /// Removes an asker from every group.
    pub fn strike(&mut self, struck: ProcessId) {
        self.0.retain_mut(|(_, askers)| {
            askers.retain(|asker| *asker != struck);
            !askers.is_empty()
        });
        // Every process that the root has passed would otherwise keep room for all groups.
        if self.0.capacity() > 4 * self.0.len() + SPARE_GROUPS {
            self.0.shrink_to_fit();
        }
    }

    /// In ascending order.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = Group> {
        self.0.iter().map(|(group, _)| *group)
    }
}
