//! Adds up what happens in a window, or in one part of it.

use super::samples::Recorder;
use super::tally::{OpenLoop, Tally, Waits};
use crate::base::Nanos;
use crate::protocol::{Group, Role};

/// Starts are counted by group up to this many.
const MOST_GROUPS_APART: usize = 100;

#[derive(Default)]
pub struct Counter {
    pub tally: Tally,
    pub offered: u64,
    pub wait: Recorder,
    pub response: Recorder,
    pub sync_delay: Recorder,
    start: Option<Recorder>,
    /// Open loop only.
    queueing: Option<Recorder>,
    waits_by_role: Vec<(&'static str, Waits)>,
}

/// What a request went through before it entered.
#[derive(Clone, Copy)]
pub struct Wait {
    pub time: Nanos,
    /// The same up to the start of its hold.
    pub start: Nanos,
    pub group: Group,
    /// The part of the time in which no client was free for it.
    pub queueing: Nanos,
    pub forum_switches: u64,
    pub role: Role,
}

impl Counter {
    pub fn new(open_loop: bool, recorder: fn() -> Recorder) -> Self {
        let (queueing, [wait, response, sync_delay]) =
            (open_loop.then(recorder), [(); 3].map(|()| recorder()));
        Self { wait, response, sync_delay, queueing, ..Self::default() }
    }

    pub fn count_starts(&mut self, groups: usize, recorder: Recorder) {
        self.start = Some(recorder);
        self.tally.starts_by_group =
            vec![Waits::default(); if groups <= MOST_GROUPS_APART { groups } else { 0 }];
    }

    #[inline(always)]
    pub fn add_wait(&mut self, Wait { time, start, group, queueing, forum_switches, role }: Wait) {
        self.wait.record(time);
        if let Some(recorder) = &mut self.start {
            recorder.record(start);
            if let Some(starts) = self.tally.starts_by_group.get_mut(group as usize) {
                starts.add(Waits(1, start as f64));
            }
        }
        if let Some(role) = role {
            let one = Waits(1, time as f64);
            match self.waits_by_role.iter_mut().find(|(known, _)| *known == role) {
                Some((_, waits)) => waits.add(one),
                None => self.waits_by_role.push((role, one)),
            }
        }
        if let Some(recorder) = &mut self.queueing {
            recorder.record(queueing);
        }
        self.tally.forum_switches += forum_switches;
        self.tally.most_forum_switches = self.tally.most_forum_switches.max(forum_switches);
    }

    /// Takes the times over which it has counted exits, arrivals and entries.
    pub fn finish(self, [span_ns, offered_over_ns, entered_over_ns]: [Nanos; 3]) -> Tally {
        Tally {
            span_ns,
            wait: self.wait.finish(),
            start: self.start.map(|start| start.finish()),
            response: self.response.finish(),
            sync_delay: self.sync_delay.finish(),
            arrivals: self.queueing.map(|queueing| OpenLoop {
                offered: self.offered,
                offered_over_ns,
                entered_over_ns,
                queueing: queueing.finish(),
            }),
            waits_by_role: self.waits_by_role.into_iter().map(|(role, waits)| (role.into(), waits)).collect(),
            ..self.tally
        }
    }
}
