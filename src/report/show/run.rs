//! A run as it is drawn, whether it was simulated or is a counterexample.

use crate::base::printable;
use crate::engine::{Activity, Step, process_name};
use crate::model::Names;
use crate::protocol::{Group, ProcessId};

pub struct Run<'a> {
    pub title: String,
    /// The command that gives it again.
    pub command: &'a str,
    pub names: &'a Names,
    /// What each process is doing before the first step.
    pub before: &'a [Activity],
    pub first_number: u64,
    pub steps: &'a [Step],
    /// What is wrong at its end.
    pub conclusion: Option<&'a str>,
}

/// A stretch in which a process does one thing.
pub struct Period {
    pub process: ProcessId,
    pub activity: Activity,
    /// The places of the steps at its ends. None is the start of the run, or its end.
    pub from: Option<usize>,
    pub to: Option<usize>,
}

impl Run<'_> {
    pub fn process(&self, process: ProcessId) -> String {
        process_name(self.names, process)
    }

    pub fn group(&self, group: Group) -> String {
        format!("group {}", printable(&self.names.group(group)))
    }

    pub fn periods(&self) -> Vec<Period> {
        let start = |(process, activity): (_, &Activity)| Period {
            process,
            activity: *activity,
            from: None,
            to: None,
        };
        let mut periods = Vec::from_iter(self.before.iter().enumerate().map(start));
        let mut latest = Vec::from_iter(0..periods.len());
        for (place, step) in self.steps.iter().enumerate() {
            let (process, period) = (step.process, &mut periods[latest[step.process]]);
            let activity = period.activity.after(step);
            if activity != period.activity {
                period.to = Some(place);
                latest[process] = periods.len();
                periods.push(Period { process, activity, from: Some(place), to: None });
            }
        }
        periods
    }
}
