//! Passages and rounds, worked out from `passages.csv` and not by the code under test.

use serde::Deserialize;

use crate::support::gme_bench;

/// The delay of a link in tests that count hops.
pub const HOP: u64 = 1_000_000;

#[derive(Clone, Debug, Deserialize)]
pub struct Passage {
    trial: u32,
    pub process: String,
    pub group: String,
    pub request_ns: u64,
    pub enter_ns: u64,
    pub exit_ns: u64,
}

impl Passage {
    pub fn hops_waited(&self) -> u64 {
        (self.enter_ns - self.request_ns).div_ceil(HOP)
    }
}

/// The passages of one trial, in order of entry.
pub struct Trial(pub Vec<Passage>);

/// Simulates one algorithm on one topology, in a folder that holds these files.
pub fn trials(line: &str, files: &[(&str, &str)]) -> Vec<Trial> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    gme_bench(&format!("--engine sim --out out --passages {line}")).current_dir(&folder).assert().success();
    let mut reader = csv::Reader::from_path(folder.path().join("out/passages.csv")).unwrap();
    let mut passages: Vec<Passage> = reader.deserialize().map(Result::unwrap).collect();
    assert!(!passages.is_empty());
    passages.sort_by_key(|passage| (passage.trial, passage.enter_ns, passage.exit_ns));
    passages.chunk_by(|one, other| one.trial == other.trial).map(|trial| Trial(trial.to_vec())).collect()
}

impl Trial {
    /// Joung's Definition 2.3.
    pub fn rounds(&self) -> Vec<&[Passage]> {
        self.0.chunk_by(|one, other| one.group == other.group).collect()
    }

    /// Each passage, with the number of rounds that began between its request and its own round,
    /// and the passages that began after its request in rounds before its own.
    pub fn waits(&self) -> Vec<(&Passage, usize, &[Passage])> {
        let rounds = self.rounds();
        let (mut waits, mut round_start) = (Vec::new(), 0);
        for (index, round) in rounds.iter().enumerate() {
            for passage in *round {
                let is_earlier = |other: &Passage| other.enter_ns <= passage.request_ns;
                let switches = index - rounds[..index].partition_point(|round| is_earlier(&round[0]));
                let before = &self.0[..round_start];
                waits.push((passage, switches, &before[before.partition_point(is_earlier)..]));
            }
            round_start += round.len();
        }
        waits
    }
}

/// Joung's Definition 2.2: the fewest of these intervals that cover them all. They are in order of
/// their starts, so the greedy choice is the best.
pub fn dimension(intervals: &[(u64, u64)]) -> usize {
    let (mut covered, mut count) = (None, 0);
    while let Some((start, _)) = intervals.iter().find(|(_, end)| Some(*end) > covered) {
        let from = covered.unwrap_or(0).max(*start);
        covered = intervals.iter().filter(|(start, _)| *start <= from).map(|(_, end)| *end).max();
        count += 1;
    }
    count
}

#[test]
fn the_dimension_counts_neither_nested_nor_bridged_intervals() {
    assert_eq!(dimension(&[]), 0);
    assert_eq!(dimension(&[(0, 9), (1, 2), (3, 9)]), 1);
    assert_eq!(dimension(&[(0, 4), (1, 5), (3, 8), (10, 11), (10, 12), (13, 14)]), 4);
}
