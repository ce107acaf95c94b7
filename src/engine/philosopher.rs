//! A philosopher's life: think, ask, wait, hold, exit, and answer messages all the while.

use super::fault::{FaultKind, Halt, describe_state};
use super::trial::Trial;
use super::venue::Venue;
use crate::base::error::Error;
use crate::base::limits;
use crate::base::random::Purpose;
use crate::base::time::Nanos;
use crate::measure::{Counter, Room, Window};
use crate::network::{Port, Traffic};
use crate::protocol::{Group, Outbox, ProcessId, Protocol};
use crate::workload::{Request, Requests};

/// What an engine gives a philosopher: time, the venue and delivery.
pub trait Stage<M> {
    fn now(&self) -> Nanos;

    /// Gives sole access to the venue, with the time as read under that access.
    fn in_venue<T>(&mut self, act: impl FnOnce(&mut Venue, Nanos) -> T) -> T;

    fn post(&mut self, from: ProcessId, to: ProcessId, due: Nanos, message: M);

    /// A philosopher has one timer at most.
    fn set_timer(&mut self, process: ProcessId, due: Nanos);
}

type Step = Result<(), Box<Halt>>;

#[derive(Clone, Copy)]
enum Phase {
    Thinking { until: Nanos },
    Waiting { asked_at: Nanos, group: Group, hold: Nanos },
    Holding { asked_at: Nanos },
    Finished,
}

// In this order, what every message touches lies together in memory.
#[repr(C)]
pub struct Philosopher<'a, P> {
    id: ProcessId,
    /// How many more messages it handles before it looks whether anyone has entered.
    patience: u64,
    bytes_sent: u64,
    window: Window,
    /// What it sends from this time on belongs to another part of the window.
    next_part: Nanos,
    protocol: P,
    port: Port<'a>,
    phase: Phase,
    trial: &'a Trial<'a>,
    /// The room's count when it last looked.
    entries_seen: Option<u64>,
    /// Drawn one ahead, so that the room knows of an open loop's backlog.
    upcoming: Option<Request>,
    requests: Requests<'a>,
    /// The messages, hops and bytes that it has added to parts.
    in_parts: [u64; 3],
}

impl<'a, P: Protocol> Philosopher<'a, P> {
    pub fn new(trial: &'a Trial<'a>, id: ProcessId, protocol: P) -> Self {
        Self {
            id,
            patience: message_budget(trial.network.n()),
            bytes_sent: 0,
            window: trial.window(),
            next_part: 0,
            protocol,
            port: Port::new(trial.network, id, trial.reach, trial.seed.stream(id, Purpose::Delay)),
            phase: Phase::Finished,
            trial,
            entries_seen: None,
            upcoming: None,
            requests: Requests::new(trial.workload, trial.extent, id, trial.network.n(), trial.seed),
            in_parts: [0; 3],
        }
    }

    pub fn start(&mut self, stage: &mut impl Stage<P::Message>) {
        stage.in_venue(|venue, _| {
            self.draw_request(venue);
            self.next_part = venue.room.next_part(0);
        });
        self.think(0, stage);
    }

    pub fn is_holding(&self) -> bool {
        matches!(self.phase, Phase::Holding { .. })
    }

    /// When it made the request that it waits or holds for.
    pub fn in_line_since(&self) -> Option<Nanos> {
        match self.phase {
            Phase::Waiting { asked_at, .. } | Phase::Holding { asked_at } => Some(asked_at),
            Phase::Thinking { .. } | Phase::Finished => None,
        }
    }

    pub fn on_timer(&mut self, stage: &mut impl Stage<P::Message>, out: &mut Outbox<P::Message>) -> Step {
        match self.phase {
            Phase::Thinking { until } => {
                match stage.in_venue(|venue, now| self.request_if_due(until, venue, now)) {
                    Some(group) => self.protocol.on_request(group, out),
                    None => self.keep_thinking(stage.now(), stage),
                }
                self.carry_out(stage, out)
            }
            Phase::Holding { .. } => {
                let exited = stage.in_venue(|venue, now| {
                    venue.room.exit(self.id, now);
                    now
                });
                self.phase = Phase::Finished;
                self.protocol.on_exit(out);
                self.carry_out(stage, out)?;
                self.think(exited, stage);
                Ok(())
            }
            Phase::Waiting { .. } | Phase::Finished => unreachable!("no timer is set in this phase"),
        }
    }

    #[inline]
    pub fn on_message(
        &mut self,
        from: ProcessId,
        message: P::Message,
        stage: &mut impl Stage<P::Message>,
        out: &mut Outbox<P::Message>,
    ) -> Step {
        self.patience -= 1;
        if self.patience == 0 {
            self.check_progress(from, &message, stage)?;
        }
        self.protocol.on_message(from, message, out);
        self.carry_out(stage, out)
    }

    fn draw_request(&mut self, venue: &mut Venue) {
        self.upcoming = self.requests.next();
        if let Some(request) = self.upcoming.filter(|_| self.trial.workload.is_open_loop()) {
            venue.room.expect(request.time);
        }
    }

    fn think(&mut self, now: Nanos, stage: &mut impl Stage<P::Message>) {
        if let Some(Request { time, .. }) = self.upcoming {
            let until =
                if self.trial.workload.is_open_loop() { time.max(now) } else { now.saturating_add(time) };
            self.phase = Phase::Thinking { until };
            self.keep_thinking(now, stage);
        }
    }

    /// Past the window a thinker wakes now and then, so that a long thought does not hold up the
    /// end of the trial.
    fn keep_thinking(&mut self, now: Nanos, stage: &mut impl Stage<P::Message>) {
        if let Phase::Thinking { until } = self.phase {
            let nap = (self.window.end - self.window.start) / 16 + 1;
            stage.set_timer(self.id, until.min(now.max(self.window.end).saturating_add(nap)));
        }
    }

    fn request_if_due(&mut self, due: Nanos, venue: &mut Venue, now: Nanos) -> Option<Group> {
        if venue.room.load_is_over(now) {
            self.give_up_backlog(venue);
            return None;
        }
        let Request { time, group, hold } = self.upcoming.filter(|_| now >= due)?;
        let planned = if self.trial.workload.is_open_loop() {
            time
        } else {
            venue.room.expect(now);
            now
        };
        venue.room.request(self.id, group, planned, now);
        self.phase = Phase::Waiting { asked_at: now, group, hold };
        self.draw_request(venue);
        Some(group)
    }

    fn give_up_backlog(&mut self, venue: &mut Venue) {
        self.phase = Phase::Finished;
        while let Some(Request { time, .. }) = self.upcoming
            && self.trial.workload.is_open_loop()
            && time < self.window.end
        {
            venue.room.count_unserved(time);
            self.draw_request(venue);
        }
    }

    #[inline(always)]
    fn carry_out(&mut self, stage: &mut impl Stage<P::Message>, out: &mut Outbox<P::Message>) -> Step {
        if !out.entries.is_empty() {
            self.enter(stage, out)?;
        }
        if out.sends.is_empty() {
            return Ok(());
        }
        let now = stage.now();
        let counts = self.window.contains(now);
        if now >= self.next_part {
            stage.in_venue(|venue, _| self.end_part(&mut venue.room, now));
        }
        for (to, message) in out.sends.drain(..) {
            let due = if to == self.id {
                now
            } else {
                let Some(due) = self.port.due(to, now, counts) else {
                    return Err(self.fault(
                        FaultKind::Violation,
                        now,
                        format!("sent {message:?} to {to}, which is out of its reach"),
                    ));
                };
                self.bytes_sent += u64::from(counts) * (1 + 4 * self.protocol.numbers_in(&message) as u64);
                due
            };
            stage.post(self.id, to, due, message);
        }
        Ok(())
    }

    fn enter(&mut self, stage: &mut impl Stage<P::Message>, out: &mut Outbox<P::Message>) -> Step {
        while let Some(role) = out.entries.pop() {
            let Phase::Waiting { asked_at, group, hold } = self.phase else {
                return Err(self.fault(
                    FaultKind::Violation,
                    stage.now(),
                    "entered without a request".into(),
                ));
            };
            let holds_from = stage.in_venue(|venue, now| {
                if now > limits::TRIAL_TIME {
                    let cause = "the trial has passed 200 years of its own time; shorten the times, or make fewer requests";
                    return Err(Box::new(Halt::Refused(Error::Input(cause.into()))));
                }
                let holds_from = venue.resource.ready_for(group, now);
                let entered = venue.room.enter(self.id, role, now, holds_from);
                entered.map_err(|clash| Halt::fault(FaultKind::Violation, now, vec![clash, self.describe()]))?;
                Ok(holds_from)
            })?;
            self.phase = Phase::Holding { asked_at };
            stage.set_timer(self.id, holds_from.saturating_add(hold));
        }
        Ok(())
    }

    #[cold]
    fn check_progress(
        &mut self,
        from: ProcessId,
        message: &P::Message,
        stage: &mut impl Stage<P::Message>,
    ) -> Step {
        self.patience = message_budget(self.trial.network.n());
        let entries = stage.in_venue(|venue, _| venue.room.entries());
        if self.entries_seen.replace(entries) == Some(entries) {
            let what = format!(
                "handled {} messages while nobody entered; the last is {message:?} from {from}",
                self.patience
            );
            return Err(self.fault(FaultKind::Livelock, stage.now(), what));
        }
        Ok(())
    }

    #[cold]
    pub fn fault(&self, kind: FaultKind, now: Nanos, what: String) -> Box<Halt> {
        Halt::fault(kind, now, vec![format!("process {} {what}", self.id), self.describe()])
    }

    pub fn describe(&self) -> String {
        describe_state(self.id, &self.protocol)
    }

    /// Adds what it has sent in the part that it last sent in.
    #[cold]
    pub fn end_part(&mut self, room: &mut Room, now: Nanos) {
        if let Some(Counter { tally, .. }) = room.part_at(self.next_part - 1) {
            let [messages, hops] = self.port.counted();
            let before = std::mem::replace(&mut self.in_parts, [messages, hops, self.bytes_sent]);
            tally.messages += messages - before[0];
            tally.hops += hops - before[1];
            tally.bytes += self.bytes_sent - before[2];
        }
        self.next_part = room.next_part(now);
    }

    pub fn add_traffic(&self, traffic: &mut Traffic) {
        traffic.bytes += self.bytes_sent;
        self.port.add_to(traffic);
    }
}

/// More messages than one process can rightly get between two entries: a few from each other one.
pub fn message_budget(n: usize) -> u64 {
    1_000 + 20 * n as u64
}
