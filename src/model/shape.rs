//! The built-in topologies.

use std::fmt;

use rand::RngExt;

use crate::base::{Purpose, Seed};
use crate::protocol::ProcessId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Binary,
    Star,
    Line,
    /// A path of n/2 processes from the root, with all others as leaves on its last.
    Fork,
    Kary(usize),
    /// Each process hangs from one of those before it, chosen uniformly.
    Random,
    Complete,
}

const NAMED: [(&str, Shape); 6] = [
    ("binary", Shape::Binary),
    ("star", Shape::Star),
    ("line", Shape::Line),
    ("fork", Shape::Fork),
    ("random", Shape::Random),
    ("complete", Shape::Complete),
];

impl Shape {
    pub const TREES: [Self; 6] =
        [Self::Binary, Self::Star, Self::Line, Self::Fork, Self::Kary(4), Self::Random];

    /// None if the text is no shape's name, and so may be a file's.
    pub fn parse(text: &str) -> Option<Result<Self, String>> {
        let name = text.to_lowercase();
        if let Some(children) = name.strip_prefix("kary:") {
            let children = children.parse().ok().filter(|children| *children > 0);
            return Some(children.map(Self::Kary).ok_or("give 1 or more children, as in kary:4".into()));
        }
        NAMED.iter().find(|(known, _)| *known == name).map(|(_, shape)| Ok(*shape))
    }

    /// Each process's parent. As on any graph with cycles, the tree of `complete` is that of shortest paths.
    pub fn parents(self, n: usize, seed: u64) -> Vec<Option<ProcessId>> {
        let mut stream = Seed { seed, trial: 0 }.stream(0, Purpose::Shape);
        let mut parent_of = |process: ProcessId| match self {
            Self::Binary => (process - 1) / 2,
            Self::Star | Self::Complete => 0,
            Self::Line => process - 1,
            Self::Fork => process.min(n / 2) - 1,
            Self::Kary(children) => (process - 1) / children,
            Self::Random => stream.random_range(0..process),
        };
        (0..n).map(|process| (process > 0).then(|| parent_of(process))).collect()
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kary(children) => write!(f, "kary:{children}"),
            _ => f.write_str(NAMED.iter().find(|(_, shape)| shape == self).ok_or(fmt::Error)?.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_have_the_documented_parents() {
        let parents = |name, seed| -> Vec<_> {
            Shape::parse(name).unwrap().unwrap().parents(7, seed).into_iter().flatten().collect()
        };
        assert_eq!(parents("binary", 1), [0, 0, 1, 1, 2, 2]);
        assert_eq!(parents("star", 1), [0, 0, 0, 0, 0, 0]);
        assert_eq!(parents("line", 1), [0, 1, 2, 3, 4, 5]);
        assert_eq!(parents("fork", 1), [0, 1, 2, 2, 2, 2]);
        assert_eq!(parents("kary:3", 1), [0, 0, 0, 1, 1, 1]);
        assert_ne!(parents("random", 1), parents("random", 2));
    }
}
