//! The observer of every request, entry and exit. It knows nothing of the algorithm, checks that
//! two groups are never inside together, and works out the measures as a stream.

use super::samples::Recorder;
use super::tally::{Arrivals, Passage, Tally, Waits};
use super::window::Window;
use crate::base::time::{Nanos, rounded};
use crate::protocol::{Group, ProcessId, Role};

const TIMELINE_PASSAGES: usize = 200;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Away,
    Waiting,
    Inside,
}

#[derive(Clone, Copy, Default)]
struct Seat {
    phase: Phase,
    passage: Passage,
    /// When the algorithm heard of the request. In an open loop that may be after its arrival.
    asked_at: Nanos,
    rounds_before: u64,
    waits: Waits,
}

pub struct Room {
    window: Window,
    seats: Vec<Seat>,
    /// The group of the latest round.
    group: Option<Group>,
    inside: u64,
    /// Over the whole trial, unlike the tally's.
    entries: u64,
    rounds: u64,
    last_arrival: Nanos,
    last_entry: Nanos,
    last_exit: Nanos,
    /// Holding is added up to here. While the resource loads, this lies ahead.
    holding_counted_to: Nanos,
    /// Expected requests from before the window's end that have not entered.
    owed: u64,
    offered: u64,
    tally: Tally,
    wait: Recorder,
    response: Recorder,
    sync_delay: Recorder,
    /// Open loop only.
    queueing: Option<Recorder>,
    waits_by_group: Vec<Waits>,
    waits_by_role: Vec<(&'static str, Waits)>,
    /// Passages that enter in the window before this time go into the timeline.
    timeline_end: Nanos,
    passages: Option<Vec<Passage>>,
}

impl Room {
    pub fn new(n: usize, groups: usize, window: Window, open_loop: bool) -> Self {
        Self {
            window,
            seats: vec![Seat::default(); n],
            group: None,
            inside: 0,
            entries: 0,
            rounds: 0,
            last_arrival: 0,
            last_entry: 0,
            last_exit: 0,
            holding_counted_to: 0,
            owed: 0,
            offered: 0,
            tally: Tally::default(),
            wait: Recorder::new(),
            response: Recorder::new(),
            sync_delay: Recorder::new(),
            queueing: open_loop.then(Recorder::new),
            waits_by_group: vec![Waits::default(); groups],
            waits_by_role: Vec::new(),
            timeline_end: 0,
            passages: None,
        }
    }

    pub fn keep_timeline(&mut self) {
        self.timeline_end = self.window.end;
    }

    pub fn keep_passages(&mut self) {
        self.passages = Some(Vec::new());
    }

    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// The load goes on past the window until the requests from before its end have entered.
    pub fn load_is_over(&self, now: Nanos) -> bool {
        now >= self.window.end && (self.owed == 0 || now >= self.window.cap)
    }

    /// A request is now certain to be made, or is being made, as of `planned`.
    pub fn expect(&mut self, planned: Nanos) {
        self.owed += u64::from(planned < self.window.end);
        if self.window.contains(planned) {
            self.offered += 1;
            self.last_arrival = self.last_arrival.max(planned);
        }
    }

    /// An expected request had not entered by the cap.
    pub fn count_unserved(&mut self, planned: Nanos) {
        self.tally.unserved += 1;
        self.tally.oldest_unserved_ns = self.tally.oldest_unserved_ns.max(self.window.cap - planned);
    }

    /// An expected request reaches the algorithm.
    pub fn request(&mut self, process: ProcessId, group: Group, planned: Nanos, now: Nanos) {
        let seat = &mut self.seats[process];
        seat.phase = Phase::Waiting;
        seat.passage = Passage { process, group, request_ns: planned, enter_ns: 0, exit_ns: 0 };
        seat.asked_at = now;
        seat.rounds_before = self.rounds;
    }

    /// A waiting process enters; its hold starts at `holds_from`. An error tells of the violation.
    pub fn enter(
        &mut self,
        process: ProcessId,
        role: Role,
        now: Nanos,
        holds_from: Nanos,
    ) -> Result<(), String> {
        let Seat { passage: Passage { group, request_ns, .. }, asked_at, .. } = self.seats[process];
        if self.group != Some(group) {
            if self.inside > 0 {
                return Err(self.describe_clash(process));
            }
            self.begin_round(group, asked_at, now);
        }
        self.count_holding(now);
        self.holding_counted_to = self.holding_counted_to.max(holds_from);
        self.inside += 1;
        self.entries += 1;
        self.last_entry = now;
        self.seats[process].phase = Phase::Inside;
        self.seats[process].passage.enter_ns = now;
        if self.window.contains(now) {
            self.tally.entries += 1;
            if self.tally.entries == TIMELINE_PASSAGES as u64 {
                self.timeline_end = self.timeline_end.min(now + 1);
            }
        }
        if request_ns < self.window.end {
            self.owed -= 1;
            if now > self.window.cap {
                self.count_unserved(request_ns);
            }
        }
        if self.window.contains(request_ns) {
            self.count_wait(process, role, now);
        }
        Ok(())
    }

    fn begin_round(&mut self, group: Group, asked_at: Nanos, now: Nanos) {
        if self.window.contains(now) {
            self.tally.rounds += 1;
            if self.group.is_some() && asked_at <= self.last_exit {
                self.sync_delay.record(now - self.last_exit);
            }
        }
        self.rounds += 1;
        self.group = Some(group);
    }

    fn count_wait(&mut self, process: ProcessId, role: Role, now: Nanos) {
        let seat = &mut self.seats[process];
        let wait = now - seat.passage.request_ns;
        let one = Waits(1, wait as f64);
        self.wait.record(wait);
        seat.waits.add(one);
        self.waits_by_group[seat.passage.group as usize].add(one);
        if let Some(role) = role {
            match self.waits_by_role.iter_mut().find(|(known, _)| *known == role) {
                Some((_, waits)) => waits.add(one),
                None => self.waits_by_role.push((role, one)),
            }
        }
        if let Some(queueing) = &mut self.queueing {
            queueing.record(seat.asked_at - seat.passage.request_ns);
        }
        let switches = (self.rounds - seat.rounds_before).saturating_sub(1);
        self.tally.forum_switches += switches;
        self.tally.most_forum_switches = self.tally.most_forum_switches.max(switches);
    }

    fn count_holding(&mut self, now: Nanos) {
        if self.inside > 0 {
            let held = self.window.overlap(self.holding_counted_to, now);
            self.tally.held_ns += held;
            self.tally.holding_ns += held as f64 * self.inside as f64;
        }
        self.holding_counted_to = self.holding_counted_to.max(now);
    }

    pub fn exit(&mut self, process: ProcessId, now: Nanos) {
        self.count_holding(now);
        self.inside -= 1;
        self.last_exit = now;
        self.seats[process].phase = Phase::Away;
        let passage = Passage { exit_ns: now, ..self.seats[process].passage };
        if self.window.contains(passage.request_ns) {
            self.response.record(now - passage.request_ns);
        }
        let in_timeline = (self.window.start..self.timeline_end).contains(&passage.enter_ns);
        if in_timeline && self.tally.timeline.len() < TIMELINE_PASSAGES {
            self.tally.timeline.push(passage);
        }
        if let Some(passages) = &mut self.passages {
            passages.push(passage);
        }
    }

    fn in_phase(&self, phase: Phase) -> impl Iterator<Item = Passage> {
        self.seats.iter().filter(move |seat| seat.phase == phase).map(|seat| seat.passage)
    }

    /// The requests that have not entered.
    pub fn waiting(&self) -> impl Iterator<Item = Passage> {
        self.in_phase(Phase::Waiting)
    }

    fn describe_clash(&self, entrant: ProcessId) -> String {
        let other = self.in_phase(Phase::Inside).next().expect("someone is inside");
        format!(
            "two groups are inside: process {entrant} entered with group {}, while process {} has been inside with group {} since {}",
            self.seats[entrant].passage.group,
            other.process,
            other.group,
            rounded(other.enter_ns as f64),
        )
    }

    /// The tally, without the network's traffic, and every passage if they were kept.
    pub fn finish(self) -> (Tally, Vec<Passage>) {
        let span = |whole_run| self.window.duration().unwrap_or(whole_run);
        let mut tally = Tally {
            span_ns: span(self.last_exit),
            wait: self.wait.finish(),
            response: self.response.finish(),
            sync_delay: self.sync_delay.finish(),
            arrivals: self.queueing.map(|queueing| Arrivals {
                offered: self.offered,
                offered_over_ns: span(self.last_arrival),
                entered_over_ns: span(self.last_entry),
                queueing: queueing.finish(),
            }),
            waits_by_process: self.seats.iter().map(|seat| seat.waits).collect(),
            waits_by_group: (0..).zip(self.waits_by_group).filter(|(_, waits)| waits.0 > 0).collect(),
            waits_by_role: self.waits_by_role.into_iter().map(|(role, waits)| (role.into(), waits)).collect(),
            ..self.tally
        };
        let mut passages = self.passages.unwrap_or_default();
        passages.sort_by_key(|passage| passage.enter_ns);
        tally.timeline.sort_by_key(|passage| passage.enter_ns);
        (tally, passages)
    }
}
