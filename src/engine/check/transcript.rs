//! A run that is written down, and its replay through the real state machines.

use std::collections::BTreeMap;

use super::execution::{Counterexample, Execution};
use super::search::Cap;
use super::system::{Action, System};
use super::violation::Property;
use crate::protocol::{Phase, ProcessId};

/// A replay of so many takes about a second.
const MOST_STEPS: usize = 1_000_000;

/// Steps, after which every message that is on its way arrives.
#[derive(Clone)]
pub struct Transcript {
    /// Each with how often it is played.
    parts: Vec<(Vec<Action>, u32)>,
}

impl Transcript {
    /// A part reads `p0 asks for 1; p2 hears p0; p0 leaves`.
    pub fn new(parts: &[(&str, u32)]) -> Self {
        let steps = |text: &str| text.split(';').map(parse).collect();
        Self { parts: parts.iter().map(|(text, times)| (steps(text), *times)).collect() }
    }

    /// The fewest processes, groups and requests by each process that it takes.
    pub fn size(&self) -> (usize, u32, u32) {
        let (mut n, mut groups, mut requests) = (1, 1, BTreeMap::new());
        for (steps, times) in &self.parts {
            for step in steps {
                n = n.max(step.process() + 1);
                if let Action::Request(process, group) = step {
                    groups = groups.max(group + 1);
                    *requests.entry(process).or_default() += times;
                }
            }
        }
        (n, groups, requests.into_values().max().unwrap_or(0))
    }

    /// The violation that the run ends in, with its last `shown` steps.
    pub fn replay(&self, system: &System, shown: u64) -> Result<Counterexample, Cap> {
        // Words are slow, so only a second run makes them.
        let steps = self.play(system, u64::MAX)?.steps_taken;
        let execution = self.play(system, steps.saturating_sub(shown))?;
        let violation = execution.violation().ok_or(Cap::Stale)?;
        Ok(execution.counterexample(violation))
    }

    fn play<'a>(&self, system: &'a System, untold: u64) -> Result<Execution<'a>, Cap> {
        let mut execution = Execution::new(system, untold);
        let mut written = self.parts.iter().flat_map(|(steps, times)| (0..*times).flat_map(move |_| steps));
        while let Some(step) = written.next().copied().or_else(|| execution.next_delivery()) {
            if execution.steps_taken == MOST_STEPS as u64 {
                return Err(Cap::Steps(MOST_STEPS));
            }
            match (step, execution.nodes[step.process()].process.phase) {
                (Action::Request(..), Phase::Thinking)
                | (Action::Exit(_), Phase::Inside(_))
                | (Action::Deliver { .. }, _) => execution.take(step).ok_or(Cap::Stale)?,
                _ => return Err(Cap::Stale),
            };
            if execution.violation().is_some_and(|violation| violation.property() == Property::Safety) {
                break;
            }
        }
        Ok(execution)
    }
}

fn parse(step: &str) -> Action {
    let process = |word: &str| -> ProcessId { word[1..].parse().expect("a process is written as p0") };
    match step.split_whitespace().collect::<Vec<_>>()[..] {
        [who, "asks", "for", group] => {
            Action::Request(process(who), group.parse().expect("a group is a number"))
        }
        [who, "hears", whom] => Action::Deliver { from: process(whom), to: process(who), place: 0 },
        [who, "leaves"] => Action::Exit(process(who)),
        _ => panic!("{step:?} is no step"),
    }
}
