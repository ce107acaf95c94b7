//! A philosopher's protocol at work: messages and timers come in, and what its handlers want goes out.

use std::fmt::Debug;

use super::{Philosopher, message_budget};
use crate::base::Nanos;
use crate::engine::common::Common;
use crate::engine::driver::{Driver, Due, Wake};
use crate::engine::fault::{FaultKind, OrHalt};
use crate::measure::{Counter, Room};
use crate::model::Traffic;
use crate::protocol::{BrokenRule, Event, Outbox, ProcessId, Protocol};

impl<P: Protocol> Philosopher<'_, P> {
    #[inline]
    pub fn on_message(
        &mut self,
        from: ProcessId,
        message: P::Message,
        driver: &mut impl Driver<P::Message>,
        out: &mut Outbox<P::Message>,
    ) -> OrHalt<()> {
        // A reference to the message would keep it out of the processor's registers.
        if self.may_wait() | (self.messages_left == 1) {
            return self.on_arrival(from, message, driver, out);
        }
        self.messages_left -= 1;
        self.handle(Event::Message(from, message), None, driver, out)
    }

    /// Whether a message may have to wait, to leave or to be handled.
    #[inline(always)]
    fn may_wait(&self) -> bool {
        self.costs.is_some() | self.outages.is_some()
    }

    #[cold]
    #[inline(never)]
    pub(super) fn on_arrival(
        &mut self,
        from: ProcessId,
        message: P::Message,
        driver: &mut impl Driver<P::Message>,
        out: &mut Outbox<P::Message>,
    ) -> OrHalt<()> {
        let now = driver.recently();
        let Some(Due::Message(_, message)) = self.unless_down(now, Due::Message(from, message), driver)
        else {
            return Ok(());
        };
        let takes_time = from != self.id && self.trial.network.handling.is_some();
        let Some(costs) = self.costs.as_mut().filter(|_| takes_time) else {
            return self.handle_message(from, message, None, driver, out);
        };
        costs.arrive(now, from, message).inspect(|due| driver.wake(self.id, *due, Wake::Received));
        Ok(())
    }

    /// Off the common path, so that the handlers are not inlined once more.
    #[inline(never)]
    fn handle_message(
        &mut self,
        from: ProcessId,
        message: P::Message,
        received_at: Option<Nanos>,
        driver: &mut impl Driver<P::Message>,
        out: &mut Outbox<P::Message>,
    ) -> OrHalt<()> {
        self.count_event(&message, from, driver)?;
        self.handle(Event::Message(from, message), received_at, driver, out)
    }

    #[inline(never)]
    pub(super) fn on_received(
        &mut self,
        due: Nanos,
        driver: &mut impl Driver<P::Message>,
        out: &mut Outbox<P::Message>,
    ) -> OrHalt<()> {
        let (from, message) = self.costs.as_mut().expect("it was receiving").received();
        self.handle_message(from, message, Some(due), driver, out)?;
        let next = self.costs.as_mut().and_then(|costs| costs.receive_next());
        next.inspect(|due| driver.wake(self.id, *due, Wake::Received));
        Ok(())
    }

    #[inline(never)]
    pub(super) fn on_timer(
        &mut self,
        due: Nanos,
        driver: &mut impl Driver<P::Message>,
        out: &mut Outbox<P::Message>,
    ) -> OrHalt<()> {
        let Some(&(timer, _)) = self.timers.running().iter().find(|(_, its)| *its == due) else {
            return Ok(());
        };
        if driver.with_common(|common, _| !common.do_timers_run()) {
            return Ok(());
        }
        // It counts as running until its handler is done, so that an idle moment never looks like a deadlock.
        out.timers.push((timer, None));
        self.count_event(&format_args!("timer {timer}"), self.id, driver)?;
        self.handle(Event::Timer(timer), None, driver, out)
    }

    #[cold]
    fn change_timers(&mut self, driver: &mut impl Driver<P::Message>, out: &mut Outbox<P::Message>) {
        let before = self.timers.running().len();
        for change in out.timers.drain(..) {
            self.timers.change(change, out.now_ns).inspect(|due| driver.wake(self.id, *due, Wake::Timer));
        }
        driver.with_common(|common, _| common.timers = common.timers + self.timers.running().len() - before);
    }

    /// `received_at` is when the receiving of a message was due to end, if that took time.
    #[inline(always)]
    pub(super) fn handle(
        &mut self,
        event: Event<P::Message>,
        received_at: Option<Nanos>,
        driver: &mut impl Driver<P::Message>,
        out: &mut Outbox<P::Message>,
    ) -> OrHalt<()> {
        out.now_ns = driver.recently();
        self.process.step(event, out).map_err(|rule| self.fault(FaultKind::Violation, driver.now(), rule))?;
        // Most messages lead to neither, and take one branch.
        if out.entries.len() | out.timers.len() != 0 {
            if let Some(role) = out.entries.pop() {
                self.enter(role, driver)?;
            }
            if !out.timers.is_empty() {
                self.change_timers(driver, out);
            }
        }
        if out.sends.is_empty() {
            return Ok(());
        }
        let now = driver.now();
        let counts = self.window.contains(now);
        if now >= self.next_part {
            driver.with_common(|common, _| self.end_part(&mut common.room, now));
        }
        let may_wait = self.may_wait();
        for (to, message) in out.sends.drain(..) {
            let due = if to == self.id {
                now
            } else {
                let bytes = 1 + 4 * self.process.protocol.numbers_in(&message) as u64;
                let sent = if may_wait { self.departure(received_at.unwrap_or(now), bytes) } else { now };
                let Some(due) = self.port.due(to, sent, counts) else {
                    let rule = BrokenRule::out_of_reach(message, to);
                    return Err(self.fault(FaultKind::Violation, now, rule));
                };
                self.bytes_sent += u64::from(counts) * bytes;
                due
            };
            driver.post(self.id, to, due, message);
        }
        Ok(())
    }

    #[cold]
    fn departure(&mut self, ready: Nanos, bytes: u64) -> Nanos {
        let sent = self.costs.as_mut().map_or(ready, |costs| costs.send(ready, bytes));
        self.outages.as_ref().map_or(sent, |own| own.departure(sent))
    }

    #[inline(always)]
    fn count_event(
        &mut self,
        what: &dyn Debug,
        from: ProcessId,
        driver: &mut impl Driver<P::Message>,
    ) -> OrHalt<()> {
        self.messages_left -= 1;
        if self.messages_left == 0 { self.check_progress(what, from, driver) } else { Ok(()) }
    }

    /// Timers may keep messages flowing while nobody asks or someone holds, provided that time moves on.
    #[cold]
    fn check_progress(
        &mut self,
        what: &dyn Debug,
        from: ProcessId,
        driver: &mut impl Driver<P::Message>,
    ) -> OrHalt<()> {
        self.messages_left = message_budget(self.trial.network.n());
        let look =
            |it: &mut Common, now| (it.room.entries(), now, it.awaits_timer() && !it.room.is_stalled());
        let (entries, now, may_idle) = driver.with_common(look);
        let last_look = self.last_look.replace((entries, now, may_idle));
        let is_stuck = |(before, then, was_idle): (u64, Nanos, bool)| {
            before == entries && (then == now || !may_idle && !was_idle)
        };
        if last_look.is_some_and(is_stuck) && !driver.with_common(|common, _| common.excuse_stall(now)) {
            let last = format!("the last is {what:?} from {from}");
            let what = format!("handled {} messages while nobody entered; {last}", self.messages_left);
            return Err(self.fault(FaultKind::Livelock, now, what));
        }
        Ok(())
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
        self.port.add_to(self.id, traffic);
    }

    /// The time that it spent on messages in the window.
    pub fn busy(&self) -> Nanos {
        self.costs.as_ref().map_or(0, |costs| costs.busy())
    }
}
