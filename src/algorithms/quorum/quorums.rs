//! Quorums of about sqrt(1.5 n) processes, for any n.
//!
//! Maekawa's own, of sqrt(n), exist only for some n, and a grid's have twice that. Here a quorum
//! is a pattern of offsets round the circle of processes. If every distance up to n/2 lies between
//! two offsets, any two quorums meet. Every process is in as many quorums as any other.

use std::iter::repeat_n;

use crate::protocol::ProcessId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quorums {
    n: usize,
    /// Ascending from 0, so a process is in its own quorum.
    offsets: Vec<usize>,
}

impl Quorums {
    pub fn new(n: usize) -> Self {
        let rulers = (0..=n.isqrt() / 4).map(|r| wichmann_ruler(r, n / 2));
        let mut offsets = rulers.min_by_key(Vec::len).expect("r = 0 gives one");
        offsets.iter_mut().for_each(|offset| *offset %= n);
        offsets.sort_unstable();
        offsets.dedup();
        Self { n, offsets }
    }

    pub fn size(&self) -> usize {
        self.offsets.len()
    }

    pub fn of(&self, process: ProcessId) -> impl Iterator<Item = ProcessId> {
        self.offsets.iter().map(move |offset| (process + offset) % self.n)
    }

    /// Where a member stands in the quorum of a process.
    pub fn place(&self, process: ProcessId, member: ProcessId) -> usize {
        self.offsets.binary_search(&((member + self.n - process) % self.n)).expect("it is a member")
    }
}

/// Marks with every distance up to at least `length` between two of them, by Wichmann's construction.
fn wichmann_ruler(r: usize, length: usize) -> Vec<usize> {
    let long_gap = 4 * r + 3;
    let long_gaps = length.saturating_sub(4 * r * (r + 2) + 3).div_ceil(long_gap);
    let gaps = [(1, r), (r + 1, 1), (2 * r + 1, r), (long_gap, long_gaps), (2 * r + 2, r + 1), (1, r)];
    let mut marks = vec![0];
    for gap in gaps.into_iter().flat_map(|(gap, times)| repeat_n(gap, times)) {
        marks.push(marks[marks.len() - 1] + gap);
    }
    marks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_two_quorums_meet_and_are_small() {
        for n in (1..=400).chain([1_000, 4_097, 10_000]) {
            let quorums = Quorums::new(n);
            // The pattern is the same for all, so one process stands for every one.
            let mut in_first = vec![false; n];
            quorums.of(0).for_each(|member| in_first[member] = true);
            assert!((0..n).all(|other| quorums.of(other).any(|member| in_first[member])), "n={n}");
            assert!(quorums.size() as f64 <= (1.5 * n as f64).sqrt() + 1.5, "n={n}");
        }
        assert_eq!([3, 25, 200, 1_000].map(|n| Quorums::new(n).size()), [2, 6, 17, 39]);
    }
}
