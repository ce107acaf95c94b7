//! The exhaustive search: every order of the steps of a small system, breadth first.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use serde::Serialize;
use stateright::{Checker, HasDiscoveries, Model as _};

use super::execution::{Counterexample, Execution};
use super::model::{Model, STOPPED};
use super::system::{Action, System};
use super::violation::Property;
use crate::base::Cancel;

/// Nothing larger can be exhausted, and its states would take much memory.
const MOST_PROCESSES: usize = 8;
/// Stateright keeps a path with each state, so an endless run would take quadratic time.
const MOST_STEPS: usize = 1_000;
const LOOK_EVERY: Duration = Duration::from_millis(2);

/// Why a check has not run to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cap {
    /// The system has more states than this.
    States(usize),
    /// The system has more processes than this, so no search was begun.
    Processes(usize),
    /// The system has a run of more steps than this.
    Steps(usize),
    /// Another property was found violated.
    Fault,
    /// Two groups were inside, which this algorithm allows if timers fire early. That is no fault.
    Unclaimed,
    /// A known run cannot be played, or no longer ends in a violation.
    Stale,
    /// It was cancelled.
    Interrupted,
}

impl fmt::Display for Cap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States(most) => write!(
                f,
                "hit the cap of {most} states; raise --max-states, or lower --n, --groups or --requests"
            ),
            Self::Processes(most) => write!(
                f,
                "is past the cap of {most} processes; lower --n, or add --no-search for random schedules alone"
            ),
            Self::Steps(most) => write!(
                f,
                "hit the cap of {most} steps in one run; lower --requests, and see that messages cease"
            ),
            Self::Fault => f.write_str("stopped at a fault"),
            Self::Unclaimed => f.write_str("stopped at a violation of what the algorithm does not claim"),
            Self::Stale => f.write_str("no longer ends in a violation; the algorithm has changed"),
            Self::Interrupted => f.write_str("was interrupted"),
        }
    }
}

pub struct Searched {
    pub states: usize,
    /// A shortest one for each property that is violated.
    pub counterexamples: Vec<Counterexample>,
    /// None if every state was visited.
    pub cap: Option<Cap>,
}

/// Ends early at a violation of safety or at a deadlock. `watch` hears the states so far.
pub fn search(system: &System, most_states: usize, cancel: &Cancel, watch: &dyn Fn(usize)) -> Searched {
    if system.n() > MOST_PROCESSES {
        return Searched { states: 0, counterexamples: vec![], cap: Some(Cap::Processes(MOST_PROCESSES)) };
    }
    let checker = explore(Model::new(system.clone()), most_states, cancel, watch);
    let states = checker.unique_state_count();
    // Read first: building a path lists the steps of its states again.
    let exhausted = checker.model().expanded.load(Relaxed) == states;
    let mut paths = checker.discoveries();
    let found = |property: &Property| Some(replay(system, &paths.remove(property.name())?.into_actions()));
    let counterexamples: Vec<_> = Property::ALL.iter().filter_map(found).collect();
    let violated = |property| counterexamples.iter().any(|found| found.property == property);
    // Nothing beyond a broken rule is explored, so that search is never whole.
    let cap = if violated(Property::Safety) || (violated(Property::NoDeadlock) && !exhausted) {
        Some(if counterexamples.iter().any(|found| found.is_fault) { Cap::Fault } else { Cap::Unclaimed })
    } else if states > most_states {
        Some(Cap::States(most_states))
    } else if paths.contains_key(STOPPED) {
        Some(Cap::Interrupted)
    } else {
        (!exhausted).then_some(Cap::Steps(MOST_STEPS))
    };
    Searched { states: states.min(most_states), counterexamples, cap }
}

/// On one thread, so that the order is strictly breadth first. Stateright's own cap counts a state
/// each time that it is met, so the distinct ones are watched from here.
fn explore(
    model: Model,
    most_states: usize,
    cancel: &Cancel,
    watch: &dyn Fn(usize),
) -> impl Checker<Model> + use<> {
    let endings = BTreeSet::from([Property::Safety.name(), Property::NoDeadlock.name(), STOPPED]);
    let checker =
        model.checker().finish_when(HasDiscoveries::AnyOf(endings)).target_max_depth(MOST_STEPS).spawn_bfs();
    while !checker.is_done() {
        if checker.unique_state_count() > most_states || cancel.is_cancelled() {
            checker.model().stop.store(true, Relaxed);
        }
        watch(checker.unique_state_count());
        thread::sleep(LOOK_EVERY);
    }
    checker.join()
}

fn replay(system: &System, steps: &[Action]) -> Counterexample {
    let mut execution = Execution::new(system, 0);
    let repeated = steps.iter().all(|step| execution.take(*step).is_some());
    match execution.violation().filter(|_| repeated) {
        Some(violation) => execution.counterexample(violation),
        None => Counterexample::unrepeatable(),
    }
}
