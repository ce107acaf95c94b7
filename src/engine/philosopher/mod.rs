//! A philosopher's life: think, ask, wait, hold and exit.

mod handlers;
mod outages;

use std::fmt::Display;

use self::outages::OwnOutages;
use super::common::Common;
use super::costs::MessageCosts;
use super::driver::{Driver, Wake};
use super::fault::{FaultKind, Halt, OrHalt, describe_state};
use super::trial::Trial;
use crate::base::{Error, Nanos, Purpose, limits};
use crate::measure::Window;
use crate::model::{Port, Request};
use crate::protocol::{Event, Group, Outbox, Phase, Process, ProcessId, Protocol, Role, Timers};

// In this order, what every message touches lies together in memory.
#[repr(C)]
pub struct Philosopher<'a, P: Protocol> {
    id: ProcessId,
    /// How many more messages it handles before it looks whether anyone has entered.
    messages_left: u64,
    bytes_sent: u64,
    window: Window,
    /// What it sends from this time on belongs to another part of the window.
    next_part: Nanos,
    costs: Option<Box<MessageCosts<P::Message>>>,
    /// All philosophers of a trial with outages have it.
    outages: Option<Box<OwnOutages<P::Message>>>,
    process: Process<P>,
    port: Port<'a>,
    /// The end of its thought, or the time of its request. None once it has made its last.
    asks_at: Option<Nanos>,
    /// The one that it will make or has made.
    request: Option<Request>,
    stream: usize,
    trial: &'a Trial<'a>,
    /// When it last looked: the room's count, the time, and whether messages could rightly flow with no entry.
    last_look: Option<(u64, Nanos, bool)>,
    timers: Timers,
    /// The messages, hops and bytes that it has added to parts.
    in_parts: [u64; 3],
}

impl<'a, P: Protocol> Philosopher<'a, P> {
    pub fn new(trial: &'a Trial<'a>, id: ProcessId, protocol: P) -> Self {
        let costs =
            || MessageCosts::new(trial.network, trial.seed.stream(id, Purpose::Handling), trial.window());
        Self {
            id,
            messages_left: message_budget(trial.network.n()),
            bytes_sent: 0,
            window: trial.window(),
            next_part: 0,
            costs: trial.network.has_message_costs().then(|| Box::new(costs())),
            outages: (!trial.workload.outages.is_empty()).then(Box::default),
            process: Process::new(protocol),
            port: Port::new(trial.network, id, trial.reach, trial.seed.stream(id, Purpose::Delay)),
            asks_at: None,
            request: None,
            stream: trial.workload.stream_of(trial.network, id),
            trial,
            last_look: None,
            timers: Timers::default(),
            in_parts: [0; 3],
        }
    }

    pub fn start(&mut self, driver: &mut impl Driver<P::Message>) {
        let Trial { network, workload, .. } = self.trial;
        driver.with_common(|common, _| {
            if network.clients()[network.site_of(self.id)] > 0 {
                self.request = common.offer(workload, self.stream, self.id);
            }
            self.next_part = common.room.next_part(0);
        });
        for outage in &workload.outages {
            if outage.process == Some(self.id) {
                self.plan_outage(*outage, driver);
            }
        }
        self.think(0, driver);
    }

    pub fn stream(&self) -> usize {
        self.stream
    }

    pub fn is_holding(&self) -> bool {
        matches!(self.process.phase, Phase::Inside(_))
    }

    /// When it made the request that it waits or holds for.
    pub fn in_line_since(&self) -> Option<Nanos> {
        self.asks_at.filter(|_| self.process.phase != Phase::Thinking)
    }

    pub fn on_wake(
        &mut self,
        wake: Wake,
        due: Nanos,
        driver: &mut impl Driver<P::Message>,
        out: &mut Outbox<P::Message>,
    ) -> OrHalt<()> {
        if self.outages.is_some() && self.is_wake_held(wake, due, driver) {
            return Ok(());
        }
        let event = match wake {
            Wake::Outage => return self.on_outage(due, driver, out),
            Wake::Cycle if self.is_holding() => Event::Exit,
            Wake::Cycle => match driver.with_common(|common, now| self.request_if_due(common, now)) {
                Some((group, picked)) => {
                    if let Some((next, arrival)) = picked {
                        // Past the window it naps, as any thinker does.
                        driver.wake(next, arrival.min(self.window.end).max(driver.recently()), Wake::Picked);
                    }
                    Event::Request(group)
                }
                None => {
                    self.keep_thinking(driver.now(), driver);
                    return Ok(());
                }
            },
            Wake::Picked => return self.on_picked(driver),
            Wake::Received => return self.on_received(due, driver, out),
            Wake::Timer => return self.on_timer(due, driver, out),
        };
        let exited = matches!(event, Event::Exit).then(|| {
            driver.with_common(|common, now| {
                common.room.exit(self.id, now);
                self.request = common.offer(self.trial.workload, self.stream, self.id);
                now
            })
        });
        self.handle(event, None, driver, out)?;
        exited.inspect(|now| self.think(*now, driver));
        Ok(())
    }

    #[inline(never)]
    fn on_picked(&mut self, driver: &mut impl Driver<P::Message>) -> OrHalt<()> {
        self.request =
            driver.with_common(|common, _| common.take_request(self.trial.workload, self.stream, self.id));
        self.think(driver.recently(), driver);
        Ok(())
    }

    #[inline(always)]
    fn think(&mut self, now: Nanos, driver: &mut impl Driver<P::Message>) {
        let is_open_loop = self.trial.workload.is_open_loop();
        self.asks_at =
            self.request.map(|it| if is_open_loop { it.time.max(now) } else { now.saturating_add(it.time) });
        self.keep_thinking(now, driver);
    }

    /// Past the window a thinker wakes now and then, so that a long thought does not hold up the
    /// end of the trial.
    #[inline(always)]
    fn keep_thinking(&mut self, now: Nanos, driver: &mut impl Driver<P::Message>) {
        if let Some(until) = self.asks_at {
            let nap = (self.window.end - self.window.start) / 16 + 1;
            driver.wake(self.id, until.min(now.max(self.window.end).saturating_add(nap)), Wake::Cycle);
        }
    }

    #[inline(always)]
    fn request_if_due(
        &mut self,
        common: &mut Common,
        now: Nanos,
    ) -> Option<(Group, Option<(ProcessId, Nanos)>)> {
        if common.room.load_is_over(now) {
            self.give_up_backlog(common);
            return None;
        }
        let request = self.request.filter(|_| Some(now) >= self.asks_at)?;
        let planned = if self.trial.workload.is_open_loop() {
            request.time
        } else {
            common.room.expect(now);
            now
        };
        common.room.request(self.id, request.group, planned, now);
        self.asks_at = Some(now);
        Some((request.group, common.hand_on(self.stream)))
    }

    #[cold]
    fn give_up_backlog(&mut self, common: &mut Common) {
        let workload = self.trial.workload;
        self.asks_at = None;
        while let Some(Request { time, .. }) =
            self.request.filter(|it| workload.is_open_loop() && it.time < self.window.end)
        {
            common.room.count_unserved(time);
            self.request = common.take_request(workload, self.stream, self.id);
        }
        common.active -= usize::from(self.request.take().is_some());
    }

    fn enter(&mut self, role: Role, driver: &mut impl Driver<P::Message>) -> OrHalt<()> {
        let Request { group, hold, .. } = self.request.expect("it has asked");
        let start = driver.with_common(|common, now| {
            if now > limits::TRIAL_TIME {
                let cause = "the trial has passed 200 years of its own time; shorten the times, or make fewer requests";
                return Err(Box::new(Halt::Refused(Error::Input(cause.into()))));
            }
            let admission = common.resource.admit(&self.trial.workload.resource, group, hold, now);
            let entered = common.room.enter(self.id, role, now, admission);
            entered.map_err(|clash| self.violation(clash, common, now))?;
            Ok(admission.start)
        })?;
        let exit = start.saturating_add(hold);
        if self.outages.is_some() {
            self.on_entry_among_outages(exit, driver);
        }
        driver.wake(self.id, exit, Wake::Cycle);
        Ok(())
    }

    #[cold]
    fn violation(&self, clash: String, common: &Common, now: Nanos) -> Box<Halt> {
        let outages = common.outages.iter().flat_map(|outages| outages.evidence());
        Halt::fault(
            FaultKind::Violation,
            now,
            [clash].into_iter().chain(outages).chain([self.describe()]).collect(),
        )
    }

    #[cold]
    pub fn fault(&self, kind: FaultKind, now: Nanos, what: impl Display) -> Box<Halt> {
        Halt::fault(kind, now, vec![format!("process {} {what}", self.id), self.describe()])
    }

    pub fn describe(&self) -> String {
        describe_state(self.id, &self.process.protocol)
    }
}

/// More messages than one process can rightly get between two entries: a few from each other one.
pub fn message_budget(n: usize) -> u64 {
    1_000 + 20 * n as u64
}
