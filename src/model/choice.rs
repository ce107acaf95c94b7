//! Which group a process asks for next.

use std::fmt;
use std::str::FromStr;

use rand::RngExt;
use rand_distr::Zipf;

use crate::base::Stream;
use crate::protocol::{Group, ProcessId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Random,
    /// Process i always asks for group i mod m: Joung's m*.
    Fixed,
    /// Group k, counted from 1, has a weight of k to the power of minus this.
    Zipf(f64),
    /// The chance to ask for the last group again. Otherwise, one of the other groups.
    Sticky(f64),
    /// The share of writes. Group 0 reads; process i writes as group i + 1 (Joung, section 1).
    ReadWrite(f64),
}

impl Choice {
    pub fn group_count(self, groups: usize, n: usize) -> usize {
        match self {
            Self::ReadWrite(_) => n + 1,
            _ => groups,
        }
    }

    /// The names of the groups, where they have better ones than their numbers.
    pub fn group_names(self, process_names: impl Iterator<Item = String>) -> Vec<String> {
        match self {
            Self::ReadWrite(_) => std::iter::once("read".into())
                .chain(process_names.map(|name| format!("write by {name}")))
                .collect(),
            _ => Vec::new(),
        }
    }

    pub fn draw(self, groups: usize, process: ProcessId, last: Option<Group>, stream: &mut Stream) -> Group {
        let count = groups as Group;
        match (self, last) {
            (Self::Random, _) | (Self::Sticky(_), None) => stream.random_range(0..count),
            (Self::Fixed, _) => (process % groups) as Group,
            (Self::Zipf(exponent), _) => {
                let ranks = Zipf::new(groups as f64, exponent).expect("parsing has checked the exponent");
                (stream.sample(ranks) as Group).clamp(1, count) - 1
            }
            (Self::Sticky(stay), Some(last)) if count == 1 || stream.random_bool(stay) => last,
            (Self::Sticky(_), Some(last)) => (last + stream.random_range(1..count)) % count,
            (Self::ReadWrite(writes), _) if stream.random_bool(writes) => process as Group + 1,
            (Self::ReadWrite(_), _) => 0,
        }
    }
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase();
        let (name, parameter) = text.split_once(':').unwrap_or((&text, ""));
        let up_to = |most: f64| {
            let number = parameter.trim().parse().ok().filter(|number| (0.0..=most).contains(number));
            number.ok_or(format!("give a number from 0 to {most}, as in {name}:0.8"))
        };
        match (name, parameter) {
            ("random", "") => Ok(Self::Random),
            ("fixed", "") => Ok(Self::Fixed),
            ("zipf", _) => up_to(20.0).map(Self::Zipf),
            ("sticky", _) => up_to(1.0).map(Self::Sticky),
            ("read-write", _) => up_to(1.0).map(Self::ReadWrite),
            _ => Err("choose random, fixed, zipf:S, sticky:P or read-write:P".into()),
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => write!(f, "random"),
            Self::Fixed => write!(f, "fixed"),
            Self::Zipf(exponent) => write!(f, "zipf:{exponent}"),
            Self::Sticky(stay) => write!(f, "sticky:{stay}"),
            Self::ReadWrite(writes) => write!(f, "read-write:{writes}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Purpose, Seed};

    #[test]
    fn each_choice_gives_the_groups_their_shares() {
        // Process 1 of 2, with 3 groups, after a request for group 2.
        for (text, shares) in [
            ("random", [1.0 / 3.0; 3]),
            ("fixed", [0.0, 1.0, 0.0]),
            ("zipf:1", [6.0 / 11.0, 3.0 / 11.0, 2.0 / 11.0]),
            ("zipf:0", [1.0 / 3.0; 3]),
            ("sticky:0.8", [0.1, 0.1, 0.8]),
            ("read-write:0.25", [0.75, 0.0, 0.25]),
        ] {
            let choice: Choice = text.parse().unwrap();
            let mut stream = Seed { seed: 1, trial: 0 }.stream(1, Purpose::Choice);
            let mut seen = [0.0_f64; 3];
            for _ in 0..50_000 {
                seen[choice.draw(3, 1, Some(2), &mut stream) as usize] += 1.0 / 50_000.0;
            }
            assert!(
                seen.iter().zip(shares).all(|(seen, share)| (seen - share).abs() < 0.01),
                "{text}: {seen:?}"
            );
        }
    }
}
