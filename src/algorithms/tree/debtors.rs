//! The neighbours that owe a process of a tree a Done.

use std::collections::BTreeSet;
use std::fmt;

use smallvec::SmallVec;

use crate::protocol::ProcessId;

/// Above this many neighbours, shifting a list would cost more than a tree set does.
const HUB_DEGREE: usize = 256;

/// A set in ascending order. Its form depends only on the degree, so equal sets are equal states.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Debtors {
    Few(SmallVec<[ProcessId; 3]>),
    AtHub(BTreeSet<ProcessId>),
}

impl Debtors {
    pub fn new(degree: usize) -> Self {
        if degree > HUB_DEGREE { Self::AtHub(BTreeSet::new()) } else { Self::Few(SmallVec::new()) }
    }

    /// False if it was there already.
    pub fn insert(&mut self, debtor: ProcessId) -> bool {
        match self {
            Self::Few(list) => {
                list.binary_search(&debtor).map_err(|index| list.insert(index, debtor)).is_err()
            }
            Self::AtHub(set) => set.insert(debtor),
        }
    }

    pub fn remove(&mut self, debtor: ProcessId) {
        match self {
            Self::Few(list) => _ = list.binary_search(&debtor).map(|index| list.remove(index)),
            Self::AtHub(set) => _ = set.remove(&debtor),
        }
    }

    pub fn contains(&self, debtor: ProcessId) -> bool {
        match self {
            Self::Few(list) => list.contains(&debtor),
            Self::AtHub(set) => set.contains(&debtor),
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Few(list) => list.is_empty(),
            Self::AtHub(set) => set.is_empty(),
        }
    }

    pub fn for_each(&self, visit: impl FnMut(&ProcessId)) {
        match self {
            Self::Few(list) => list.iter().for_each(visit),
            Self::AtHub(set) => set.iter().for_each(visit),
        }
    }
}

impl fmt::Debug for Debtors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut set = f.debug_set();
        self.for_each(|debtor| _ = set.entry(debtor));
        set.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_are_ordered_sets() {
        for degree in [3, HUB_DEGREE + 1] {
            let mut debtors = Debtors::new(degree);
            assert!(debtors.is_empty());
            assert_eq!([7, 2, 7, 5].map(|debtor| debtors.insert(debtor)), [true, true, false, true]);
            debtors.remove(5);
            debtors.remove(9);
            assert!(debtors.contains(2) && !debtors.contains(5) && !debtors.is_empty());
            assert_eq!(format!("{debtors:?}"), "{2, 7}");
        }
    }
}
