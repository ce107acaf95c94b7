//! A philosopher's life: think, ask, wait, hold, exit, and answer messages all the while.

use std::fmt::{Debug, Display};

use super::fault::{FaultKind, Halt, OrHalt, describe_state};
use super::resource::Common;
use super::trial::Trial;
use crate::base::{Error, Nanos, Purpose, limits};
use crate::measure::{Counter, Room, Window};
use crate::model::{Port, Traffic};
use crate::model::{Request, Requests};
use crate::protocol::{BrokenRule, Event, Group, Outbox, Phase, Process, ProcessId, Protocol, Role};

/// What an engine gives a philosopher: time, the room and the resource and delivery.
pub trait Driver<M> {
    fn now(&self) -> Nanos;

    /// Gives sole access to the room and the resource, with the time as read under that access.
    fn with_common<T>(&mut self, act: impl FnOnce(&mut Common, Nanos) -> T) -> T;

    fn post(&mut self, from: ProcessId, to: ProcessId, due: Nanos, message: M);

    /// A philosopher has one timer at most.
    fn set_timer(&mut self, process: ProcessId, due: Nanos);
}

type Step = OrHalt<()>;

// In this order, what every message touches lies together in memory.
#[repr(C)]
pub struct Philosopher<'a, P> {
    id: ProcessId,
    /// How many more messages it handles before it looks whether anyone has entered.
    messages_left: u64,
    bytes_sent: u64,
    window: Window,
    /// What it sends from this time on belongs to another part of the window.
    next_part: Nanos,
    process: Process<P>,
    port: Port<'a>,
    /// The end of its thought, or the time of its request. None once it has made its last.
    asks_at: Option<Nanos>,
    hold: Nanos,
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
            messages_left: message_budget(trial.network.n()),
            bytes_sent: 0,
            window: trial.window(),
            next_part: 0,
            process: Process::new(protocol),
            port: Port::new(trial.network, id, trial.reach, trial.seed.stream(id, Purpose::Delay)),
            asks_at: None,
            hold: 0,
            trial,
            entries_seen: None,
            upcoming: None,
            requests: Requests::new(trial.workload, trial.length, id, trial.network.n(), trial.seed),
            in_parts: [0; 3],
        }
    }

    pub fn start(&mut self, driver: &mut impl Driver<P::Message>) {
        driver.with_common(|common, _| {
            self.draw_request(common);
            self.next_part = common.room.next_part(0);
        });
        self.think(0, driver);
    }

    pub fn is_holding(&self) -> bool {
        matches!(self.process.phase, Phase::Inside(_))
    }

    /// When it made the request that it waits or holds for.
    pub fn in_line_since(&self) -> Option<Nanos> {
        self.asks_at.filter(|_| self.process.phase != Phase::Thinking)
    }

    pub fn on_timer(&mut self, driver: &mut impl Driver<P::Message>, out: &mut Outbox<P::Message>) -> Step {
        if self.is_holding() {
            let exited = driver.with_common(|common, now| {
                common.room.exit(self.id, now);
                now
            });
            return self.handle(Event::Exit, driver, out).map(|()| self.think(exited, driver));
        }
        match driver.with_common(|common, now| self.request_if_due(common, now)) {
            Some(group) => return self.handle(Event::Request(group), driver, out),
            None => self.keep_thinking(driver.now(), driver),
        }
        Ok(())
    }

    #[inline]
    pub fn on_message(
        &mut self,
        from: ProcessId,
        message: P::Message,
        driver: &mut impl Driver<P::Message>,
        out: &mut Outbox<P::Message>,
    ) -> Step {
        self.messages_left -= 1;
        if self.messages_left == 0 {
            self.check_progress(from, &message, driver)?;
        }
        self.handle(Event::Message(from, message), driver, out)
    }

    fn draw_request(&mut self, common: &mut Common) {
        self.upcoming = self.requests.next();
        if let Some(request) = self.upcoming.filter(|_| self.trial.workload.is_open_loop()) {
            common.room.expect(request.time);
        }
    }

    fn think(&mut self, now: Nanos, driver: &mut impl Driver<P::Message>) {
        let is_open_loop = self.trial.workload.is_open_loop();
        self.asks_at =
            self.upcoming.map(|it| if is_open_loop { it.time.max(now) } else { now.saturating_add(it.time) });
        self.keep_thinking(now, driver);
    }

    /// Past the window a thinker wakes now and then, so that a long thought does not hold up the
    /// end of the trial.
    fn keep_thinking(&mut self, now: Nanos, driver: &mut impl Driver<P::Message>) {
        if let Some(until) = self.asks_at {
            let nap = (self.window.end - self.window.start) / 16 + 1;
            driver.set_timer(self.id, until.min(now.max(self.window.end).saturating_add(nap)));
        }
    }

    fn request_if_due(&mut self, common: &mut Common, now: Nanos) -> Option<Group> {
        if common.room.load_is_over(now) {
            self.give_up_backlog(common);
            return None;
        }
        let Request { time, group, hold } = self.upcoming.filter(|_| Some(now) >= self.asks_at)?;
        let planned = if self.trial.workload.is_open_loop() {
            time
        } else {
            common.room.expect(now);
            now
        };
        common.room.request(self.id, group, planned, now);
        (self.asks_at, self.hold) = (Some(now), hold);
        self.draw_request(common);
        Some(group)
    }

    fn give_up_backlog(&mut self, common: &mut Common) {
        self.asks_at = None;
        while let Some(Request { time, .. }) = self.upcoming
            && self.trial.workload.is_open_loop()
            && time < self.window.end
        {
            common.room.count_unserved(time);
            self.draw_request(common);
        }
    }

    #[inline(always)]
    fn handle(
        &mut self,
        event: Event<P::Message>,
        driver: &mut impl Driver<P::Message>,
        out: &mut Outbox<P::Message>,
    ) -> Step {
        self.process.step(event, out).map_err(|rule| self.fault(FaultKind::Violation, driver.now(), rule))?;
        if let Some(role) = out.entries.pop() {
            self.enter(role, driver)?;
        }
        if out.sends.is_empty() {
            return Ok(());
        }
        let now = driver.now();
        let counts = self.window.contains(now);
        if now >= self.next_part {
            driver.with_common(|common, _| self.end_part(&mut common.room, now));
        }
        for (to, message) in out.sends.drain(..) {
            let due = if to == self.id {
                now
            } else {
                let Some(due) = self.port.due(to, now, counts) else {
                    let rule = BrokenRule::out_of_reach(&message, to);
                    return Err(self.fault(FaultKind::Violation, now, rule));
                };
                self.bytes_sent +=
                    u64::from(counts) * (1 + 4 * self.process.protocol.numbers_in(&message) as u64);
                due
            };
            driver.post(self.id, to, due, message);
        }
        Ok(())
    }

    fn enter(&mut self, role: Role, driver: &mut impl Driver<P::Message>) -> Step {
        let Phase::Inside(group) = self.process.phase else { unreachable!("the step has entered") };
        let holds_from = driver.with_common(|common, now| {
            if now > limits::TRIAL_TIME {
                let cause = "the trial has passed 200 years of its own time; shorten the times, or make fewer requests";
                return Err(Box::new(Halt::Refused(Error::Input(cause.into()))));
            }
            let holds_from = common.resource.ready_for(group, now);
            let entered = common.room.enter(self.id, role, now, holds_from);
            entered.map_err(|clash| Halt::fault(FaultKind::Violation, now, vec![clash, self.describe()]))?;
            Ok(holds_from)
        })?;
        driver.set_timer(self.id, holds_from.saturating_add(self.hold));
        Ok(())
    }

    #[cold]
    fn check_progress<M: Debug>(
        &mut self,
        from: ProcessId,
        message: &M,
        driver: &mut impl Driver<M>,
    ) -> Step {
        self.messages_left = message_budget(self.trial.network.n());
        let entries = driver.with_common(|common, _| common.room.entries());
        if self.entries_seen.replace(entries) == Some(entries) {
            let last = format!("the last is {message:?} from {from}");
            let what = format!("handled {} messages while nobody entered; {last}", self.messages_left);
            return Err(self.fault(FaultKind::Livelock, driver.now(), what));
        }
        Ok(())
    }

    #[cold]
    pub fn fault(&self, kind: FaultKind, now: Nanos, what: impl Display) -> Box<Halt> {
        Halt::fault(kind, now, vec![format!("process {} {what}", self.id), self.describe()])
    }

    pub fn describe(&self) -> String {
        describe_state(self.id, &self.process.protocol)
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
