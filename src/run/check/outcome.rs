//! What a check has found.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::engine::check::{Cap, Counterexample, Links, Property};

/// The outcome of a [`Check`](crate::Check).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The seed of the random schedules.
    pub seed: u64,
    /// What the links could do.
    pub links: Links,
    /// How many processes could crash.
    pub crashes: usize,
    /// For each algorithm in turn: its searches, its known run, and its random schedules.
    pub examinations: Vec<Examination>,
}

impl Checked {
    /// The counterexamples to properties that their algorithms claim.
    pub fn faults(&self) -> impl Iterator<Item = &Finding> {
        let findings = self.examinations.iter().flat_map(|examination| &examination.findings);
        findings.filter(|finding| finding.claimed)
    }

    /// There is no fault, and nothing was left incomplete.
    pub fn passed(&self) -> bool {
        self.faults().next().is_none()
            && self.examinations.iter().all(|it| matches!(it.cap, None | Some(Cap::Unclaimed)))
    }
}

/// One search of an algorithm, its known run, or all its random schedules.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Examination {
    /// The algorithm's name.
    pub algorithm: String,
    /// What was tried.
    #[serde(flatten)]
    pub method: Method,
    /// A verdict for each property that was tested.
    pub verdicts: BTreeMap<Property, Verdict>,
    /// Why it did not run to its end.
    pub cap: Option<Cap>,
    /// One for each property that is violated.
    pub findings: Vec<Finding>,
}

impl Examination {
    pub(super) fn new(
        algorithm: &str,
        method: Method,
        tested: &[Property],
        cap: Option<Cap>,
        findings: Vec<Finding>,
    ) -> Self {
        let verdict = |property| match method {
            _ if findings.iter().any(|finding| finding.counterexample.property == property) => {
                Verdict::Violated
            }
            _ if cap.is_some() => Verdict::Incomplete,
            Method::Search { .. } => Verdict::Verified,
            Method::KnownRun { .. } | Method::Schedules { .. } => Verdict::NoneFound,
        };
        let verdicts = tested.iter().map(|property| (*property, verdict(*property))).collect();
        Self { algorithm: algorithm.into(), method, verdicts, cap, findings }
    }

    /// Keeps a property that is known to fail elsewhere from reading as verified.
    pub(super) fn confine(&mut self, property: Property) {
        if self.verdicts.get(&property) == Some(&Verdict::Verified) {
            self.verdicts.insert(property, Verdict::OnlyHere);
        }
    }
}

/// How an algorithm was examined.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "method", rename_all = "snake_case")]
pub enum Method {
    /// Every order of the steps of one system.
    Search {
        /// The system.
        scope: Scope,
        /// The distinct states visited.
        states: usize,
    },
    /// A run that is known to violate a property, replayed step by step.
    KnownRun {
        /// The system.
        scope: Scope,
    },
    /// Random orders, of a system drawn for each.
    Schedules {
        /// How many were run.
        schedules: u32,
    },
}

/// The size and shape of a system.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Scope {
    /// Several, where they make no difference to the algorithm.
    pub topologies: Vec<String>,
    /// Processes.
    pub n: usize,
    /// Groups to choose from.
    pub groups: u32,
    /// Requests by each process.
    pub requests: u32,
}

/// What an examination says of one property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It holds in every state of the system.
    Verified,
    /// It holds in every state of the system, but a known run of another system violates it.
    OnlyHere,
    /// It held in every random schedule, which proves nothing about the others.
    NoneFound,
    /// There is a counterexample.
    Violated,
    /// The examination ended early.
    Incomplete,
}

/// A counterexample, with where it was found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The system.
    pub scope: Scope,
    /// Each process's parent in the tree, as it is rooted at the start.
    pub parents: Vec<Option<usize>>,
    /// The run.
    #[serde(flatten)]
    pub counterexample: Counterexample,
    /// Whether the algorithm claims the property. If not, this is no fault.
    pub claimed: bool,
    /// What is already known of this departure from a paper.
    pub known: Option<&'static str>,
    /// The command that finds it again.
    pub replay: String,
}
