//! The observer of every request, entry and exit. It knows nothing of the algorithm, checks that
//! two groups are never inside together, and works out the measures as a stream.

mod holders;
mod passages;
mod timeline;

use self::passages::PassageQueue;
pub use self::passages::PassageSink;
use self::timeline::Timeline;
use super::backlog::Backlog;
use super::counter::{Counter, Wait};
use super::outages::Stall;
use super::tally::{Passage, Tally, Waits};
use super::window::Window;
use crate::base::{NEVER, Nanos, rounded};
use crate::protocol::{Group, ProcessId, Role};

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Away,
    Waiting,
    Inside,
}

#[derive(Clone, Copy, Default)]
struct Occupant {
    phase: Phase,
    passage: Passage,
    /// When the algorithm heard of the request. In an open loop that may be after its arrival.
    asked_at: Nanos,
    rounds_before: u64,
    waits: Waits,
}

/// What the resource answers to an entry.
#[derive(Clone, Copy)]
pub struct Admission {
    /// When the group is loaded.
    pub ready: Nanos,
    /// When the hold starts, which also takes a slot.
    pub start: Nanos,
}

#[derive(Default)]
pub struct Room {
    window: Window,
    occupants: Vec<Occupant>,
    /// The group of the latest round.
    group: Option<Group>,
    inside: u64,
    /// How many of them can hold at once.
    slots: u64,
    waiting: u64,
    /// Over the whole trial, unlike the tally's.
    entries: u64,
    rounds: u64,
    last_arrival: Nanos,
    last_entry: Nanos,
    last_exit: Nanos,
    /// Since when someone has waited, and nobody entered.
    stalled_since: Nanos,
    longest_stall: Stall,
    /// Holding is added up to here. While the resource loads, this lies ahead.
    holding_counted_to: Nanos,
    /// Expected requests from before the window's end that have not entered.
    owed: u64,
    whole: Counter,
    /// The window once more, in parts, each with its start. Only a trace and a pilot have any.
    parts: Vec<(Nanos, Counter)>,
    backlog: Backlog,
    waits_by_group: Vec<Waits>,
    timeline: Option<Timeline>,
    passages: Option<PassageQueue>,
}

impl Room {
    pub fn new(n: usize, groups: usize, slots: Option<usize>, window: Window, whole: Counter) -> Self {
        let (occupants, waits_by_group) = (vec![Occupant::default(); n], vec![Waits::default(); groups]);
        Self {
            slots: slots.map_or(u64::MAX, |slots| slots as u64),
            window,
            occupants,
            whole,
            waits_by_group,
            ..Self::default()
        }
    }

    /// Keeps so many of the window's first passages, and which group held the resource all along.
    pub fn keep_timeline(&mut self, passages: usize) {
        self.timeline = Some(Timeline::new(self.window, passages));
    }

    pub fn keep_passages(&mut self, sink: PassageSink) {
        self.passages = Some(PassageQueue::new(self.occupants.len(), sink));
    }

    /// Also counts in parts, each from its start on. The first starts with the window.
    pub fn keep_parts(&mut self, parts: impl Iterator<Item = (Nanos, Counter)>) {
        self.parts = parts.collect();
    }

    /// Reads the backlog at these times, each given with the number of arrivals before it.
    pub fn watch_backlog(&mut self, checkpoints: &[(Nanos, u64)]) {
        self.backlog = Backlog::new(checkpoints);
    }

    /// When the next part starts after this time.
    pub fn next_part(&self, time: Nanos) -> Nanos {
        self.parts.iter().map(|(start, _)| *start).find(|start| *start > time).unwrap_or(NEVER)
    }

    /// The part in which this time lies.
    #[inline]
    pub fn part_at(&mut self, time: Nanos) -> Option<&mut Counter> {
        let index = self.parts.partition_point(|(start, _)| *start <= time).checked_sub(1)?;
        Some(&mut self.parts[index].1)
    }

    /// Counts what belongs to this time, if that is in the window.
    #[inline]
    fn count(&mut self, time: Nanos, add: impl Fn(&mut Counter)) {
        if self.window.contains(time) {
            add(&mut self.whole);
            if let Some(part) = self.part_at(time) {
                add(part);
            }
        }
    }

    pub fn last_exit(&self) -> Nanos {
        self.last_exit
    }

    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// Whether someone waits while nobody is inside.
    pub fn is_stalled(&self) -> bool {
        self.waiting > 0 && self.inside == 0
    }

    /// The load goes on past the window until the requests from before its end have entered.
    pub fn load_is_over(&self, now: Nanos) -> bool {
        now >= self.window.end && (self.owed == 0 || now >= self.window.cap)
    }

    /// A request is now certain to be made, or is being made, as of `planned`.
    pub fn expect(&mut self, planned: Nanos) {
        self.owed += u64::from(planned < self.window.end);
        self.count(planned, |counter| counter.offered += 1);
        self.last_arrival = self.last_arrival.max(planned);
    }

    /// An expected request had not entered by the cap.
    pub fn count_unserved(&mut self, planned: Nanos) {
        let tally = &mut self.whole.tally;
        tally.unserved += 1;
        tally.oldest_unserved_ns = tally.oldest_unserved_ns.max(self.window.cap - planned);
    }

    /// An expected request reaches the algorithm.
    pub fn request(&mut self, process: ProcessId, group: Group, planned: Nanos, now: Nanos) {
        let occupant = &mut self.occupants[process];
        occupant.phase = Phase::Waiting;
        occupant.passage = Passage { process, group, request_ns: planned, ..Passage::default() };
        occupant.asked_at = now;
        occupant.rounds_before = self.rounds;
        if self.waiting == 0 {
            self.stalled_since = now;
        }
        self.waiting += 1;
    }

    /// A waiting process enters. An error tells of the violation.
    pub fn enter(
        &mut self,
        process: ProcessId,
        role: Role,
        now: Nanos,
        Admission { ready, start }: Admission,
    ) -> Result<(), String> {
        let Occupant { passage: Passage { group, request_ns, .. }, asked_at, .. } = self.occupants[process];
        self.read_backlog(now);
        if self.group != Some(group) {
            if self.inside > 0 {
                return Err(self.describe_clash(process));
            }
            self.begin_round(group, asked_at, now);
        }
        self.count_holding(now);
        self.holding_counted_to = self.holding_counted_to.max(ready);
        self.inside += 1;
        self.waiting -= 1;
        self.entries += 1;
        self.last_entry = now;
        self.end_stall(now);
        self.occupants[process].phase = Phase::Inside;
        self.occupants[process].passage.enter_ns = now;
        self.occupants[process].passage.start_ns = start;
        self.count(now, |counter| counter.tally.entries += 1);
        if let Some(timeline) = &mut self.timeline {
            timeline.enter(now, self.inside, self.whole.tally.entries);
        }
        if let Some(passages) = &mut self.passages {
            passages.enter(process);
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

    #[inline(always)]
    fn end_stall(&mut self, now: Nanos) {
        let from_ns = std::mem::replace(&mut self.stalled_since, now).max(self.window.start);
        if now > from_ns + self.longest_stall.length_ns && from_ns < self.window.end {
            self.longest_stall = Stall { from_ns, length_ns: now - from_ns };
        }
    }

    fn begin_round(&mut self, group: Group, asked_at: Nanos, now: Nanos) {
        self.count(now, |counter| counter.tally.rounds += 1);
        if self.group.is_some() && asked_at <= self.last_exit {
            let delay = now - self.last_exit;
            self.count(now, |counter| counter.sync_delay.record(delay));
        }
        self.rounds += 1;
        self.group = Some(group);
    }

    #[inline(always)]
    fn count_wait(&mut self, process: ProcessId, role: Role, now: Nanos) {
        let occupant = &mut self.occupants[process];
        let Passage { group, request_ns, start_ns, .. } = occupant.passage;
        let (time, start) = (now - request_ns, start_ns - request_ns);
        let forum_switches = (self.rounds - occupant.rounds_before).saturating_sub(1);
        let wait =
            Wait { time, start, group, queueing: occupant.asked_at - request_ns, forum_switches, role };
        let one = Waits(1, wait.time as f64);
        occupant.waits.add(one);
        self.waits_by_group[group as usize].add(one);
        self.whole.add_wait(wait);
        if let Some(part) = self.part_at(request_ns) {
            part.add_wait(wait);
            if let Some(waits) = part.tally.waits_by_process.get_mut(process) {
                waits.add(one);
            }
        }
    }

    #[inline(always)]
    fn count_holding(&mut self, now: Nanos) {
        if self.inside > 0 {
            let (held, inside) =
                (self.window.overlap(self.holding_counted_to, now), self.inside.min(self.slots) as f64);
            self.count(self.holding_counted_to.max(self.window.start), |Counter { tally, .. }| {
                tally.held_ns += held;
                tally.holding_ns += held as f64 * inside;
            });
        }
        self.holding_counted_to = self.holding_counted_to.max(now);
    }

    /// Those who have entered and wait for a slot are part of it.
    #[inline]
    fn read_backlog(&mut self, now: Nanos) {
        if self.backlog.is_due(now) {
            let without_slot = self.inside.saturating_sub(self.slots);
            self.backlog.read(now, self.holding_counted_to, self.entries, without_slot, self.rounds);
        }
    }

    #[inline(always)]
    pub fn exit(&mut self, process: ProcessId, now: Nanos) {
        let request_ns = self.occupants[process].passage.request_ns;
        self.count(request_ns, |counter| counter.response.record(now - request_ns));
        self.leave(process, now);
    }

    /// It no longer counts as inside or waiting, and its request has no response time.
    pub fn crash(&mut self, process: ProcessId, now: Nanos) {
        let Occupant { phase, passage, .. } = &mut self.occupants[process];
        match std::mem::take(phase) {
            Phase::Away => {}
            Phase::Waiting => {
                self.owed -= u64::from(passage.request_ns < self.window.end);
                self.waiting -= 1;
                if self.waiting == 0 {
                    self.end_stall(now);
                }
            }
            Phase::Inside => {
                passage.start_ns = passage.start_ns.min(now);
                self.leave(process, now);
            }
        }
    }

    #[inline(always)]
    fn leave(&mut self, process: ProcessId, now: Nanos) {
        self.read_backlog(now);
        self.count_holding(now);
        self.inside -= 1;
        self.last_exit = now;
        self.occupants[process].phase = Phase::Away;
        let passage = Passage { exit_ns: now, ..self.occupants[process].passage };
        if let Some(timeline) = &mut self.timeline {
            timeline.leave(passage, self.inside);
        }
        if let Some(passages) = &mut self.passages {
            passages.leave(passage);
        }
    }

    fn in_phase(&self, phase: Phase) -> impl Iterator<Item = Passage> {
        self.occupants.iter().filter(move |occupant| occupant.phase == phase).map(|occupant| occupant.passage)
    }

    /// The requests that have not entered.
    pub fn waiting(&self) -> impl Iterator<Item = Passage> {
        self.in_phase(Phase::Waiting)
    }

    fn describe_clash(&self, entrant: ProcessId) -> String {
        let other = self.in_phase(Phase::Inside).next().expect("someone is inside");
        let (own, since) = (self.occupants[entrant].passage.group, rounded(other.enter_ns as f64));
        let other =
            format!("process {} has been inside with group {} since {since}", other.process, other.group);
        format!("two groups are inside: process {entrant} entered with group {own}, while {other}")
    }

    /// The tally, without the network's traffic.
    pub fn finish(mut self) -> Tally {
        // Only after a crash does anyone still wait.
        if self.waiting > 0 && self.window.end != NEVER {
            self.end_stall(self.window.end);
        }
        let longest_stall = (self.waiting == 0 || self.window.end != NEVER).then_some(self.longest_stall);
        let ends = match self.window.end {
            NEVER => [self.last_exit, self.last_arrival, self.last_entry],
            end => [end; 3],
        };
        let spans = |start: Nanos, next: Nanos| ends.map(|end| end.min(next).saturating_sub(start));
        let nexts: Vec<Nanos> = self.parts.iter().map(|(start, _)| self.next_part(*start)).collect();
        let parts = self.parts.into_iter().zip(nexts);
        let (timeline, holders) = self.timeline.map(|it| it.finish(self.last_exit)).unwrap_or_default();
        Tally {
            waits_by_process: self.occupants.iter().map(|occupant| occupant.waits).collect(),
            waits_by_group: (0..).zip(self.waits_by_group).filter(|(_, waits)| waits.0 > 0).collect(),
            parts: parts.map(|((start, part), next)| part.finish(spans(start, next))).collect(),
            timeline,
            holders,
            longest_stall,
            overload: self.backlog.overload(self.occupants.len(), self.entries, self.rounds),
            ..self.whole.finish(spans(self.window.start, NEVER))
        }
    }
}
