//! A philosopher that pauses, crashes or is cut off.
//!
//! Its state changes only at a wake, which every engine puts in order with its other events.

use std::collections::VecDeque;

use super::Philosopher;
use crate::base::{NEVER, Nanos};
use crate::engine::driver::{Driver, Due, Wake};
use crate::engine::fault::OrHalt;
use crate::engine::outages::too_late;
use crate::model::{Outage, OutageKind};
use crate::protocol::{Outbox, Phase, Protocol};

pub struct OwnOutages<M> {
    planned: Vec<Outage>,
    /// Those that have begun and not ended.
    current: Vec<Outage>,
    /// What has fallen due meanwhile, each with its time.
    held: VecDeque<(Nanos, Due<M>)>,
    /// It has left its site's arrivals to the other clients, and has to offer itself again.
    has_declined: bool,
}

impl<M> Default for OwnOutages<M> {
    fn default() -> Self {
        Self { planned: Vec::new(), current: Vec::new(), held: VecDeque::new(), has_declined: false }
    }
}

impl<M> OwnOutages<M> {
    fn is(&self, kind: OutageKind) -> bool {
        self.current.iter().any(|outage| outage.kind == kind)
    }

    /// A message that is ready in a cut leaves when that heals.
    pub fn departure(&self, ready: Nanos) -> Nanos {
        self.current
            .iter()
            .filter(|it| it.kind == OutageKind::Isolate)
            .map(Outage::until)
            .fold(ready, Nanos::max)
    }
}

impl<P: Protocol> Philosopher<'_, P> {
    fn has_crashed(&self) -> bool {
        self.outages.as_ref().is_some_and(|own| own.is(OutageKind::Crash))
    }

    #[cold]
    pub(super) fn plan_outage(&mut self, outage: Outage, driver: &mut impl Driver<P::Message>) {
        self.outages.as_mut().expect("the trial has outages").planned.push(outage);
        for due in [outage.from_ns, outage.until()].into_iter().filter(|due| *due != NEVER) {
            driver.wake(self.id, due, Wake::Outage);
        }
    }

    /// Counts the entry, and takes a holder's outage if one is due. The coordinator has a name of its own.
    #[cold]
    #[inline(never)]
    pub(super) fn on_entry_among_outages(&mut self, exit: Nanos, driver: &mut impl Driver<P::Message>) {
        let (network, now) = (self.trial.network, driver.recently());
        let may_claim = self.id != network.coordinator() || network.client_count() == 1;
        let claimed = driver.with_common(|common, _| {
            let outages = common.outages.as_mut()?;
            if now < self.window.end {
                outages.record.count_entry(now);
            }
            may_claim.then(|| outages.claim(self.id, now, exit))?
        });
        claimed.inspect(|outage| self.plan_outage(*outage, driver));
    }

    #[cold]
    #[inline(never)]
    pub(super) fn is_wake_held(
        &mut self,
        wake: Wake,
        due: Nanos,
        driver: &mut impl Driver<P::Message>,
    ) -> bool {
        self.unless_down(due, Due::Wake(wake), driver).is_none()
    }

    /// Gives the event back unless it has to wait, or is lost.
    #[cold]
    pub(super) fn unless_down(
        &mut self,
        due: Nanos,
        event: Due<P::Message>,
        driver: &mut impl Driver<P::Message>,
    ) -> Option<Due<P::Message>> {
        let Some(own) = &mut self.outages else { return Some(event) };
        let has_crashed = own.is(OutageKind::Crash);
        let is_down = match event {
            Due::Wake(Wake::Outage) => false,
            Due::Message(from, _) if from != self.id => !own.current.is_empty(),
            _ => has_crashed || own.is(OutageKind::Pause),
        };
        if !is_down {
            return Some(event);
        }
        let is_to_ask =
            matches!(event, Due::Wake(Wake::Cycle | Wake::Picked)) && self.process.phase == Phase::Thinking;
        let shares_arrivals = is_to_ask && driver.with_common(|common, _| common.has_pool(self.stream));
        if shares_arrivals {
            own.has_declined = true;
            let next = driver.with_common(|common, _| {
                common.active -= usize::from(has_crashed);
                common.decline(self.stream, self.request.take())
            });
            next.inspect(|next| driver.wake(*next, driver.recently(), Wake::Picked));
        } else if !has_crashed {
            own.held.push_back((due, event));
        }
        None
    }

    #[cold]
    #[inline(never)]
    pub(super) fn on_outage(
        &mut self,
        due: Nanos,
        driver: &mut impl Driver<P::Message>,
        out: &mut Outbox<P::Message>,
    ) -> OrHalt<()> {
        let had_crashed = self.has_crashed();
        let own = self.outages.as_mut().expect("it has planned an outage");
        let beginning = Vec::from_iter(own.planned.extract_if(.., |outage| outage.from_ns <= due));
        own.current.extend(&beginning);
        own.current.retain(|outage| outage.covers(due));
        let (is_up, has_crashed) = (!own.is(OutageKind::Pause), own.is(OutageKind::Crash));
        driver.with_common(|common, _| {
            let is_over = self.window.end == NEVER && common.active == 0;
            let outages = common.outages.as_mut().expect("the trial has outages");
            let late = beginning.first().filter(|_| is_over && !outages.has_crash());
            outages.record.outages.extend(&beginning);
            late.map_or(Ok(()), |outage| Err(too_late(outage, common.room.last_exit())))
        })?;
        match (had_crashed, has_crashed) {
            (false, true) => self.crash(driver),
            (_, false) if is_up => self.resume(driver, out)?,
            _ => {}
        }
        Ok(())
    }

    fn crash(&mut self, driver: &mut impl Driver<P::Message>) {
        let has_declined = self.outages.as_ref().is_some_and(|own| own.has_declined);
        driver.with_common(|common, now| {
            common.room.crash(self.id, now);
            common.timers -= std::mem::take(&mut self.timers).running().len();
            // One that awaits its site's next request stays active until it has passed that on.
            let is_awaiting = self.process.phase == Phase::Thinking && common.has_pool(self.stream);
            common.active -= usize::from(self.request.is_some() && !is_awaiting || has_declined);
        });
    }

    /// Messages go through the same gate again, so a cut that lasts still holds them.
    fn resume(&mut self, driver: &mut impl Driver<P::Message>, out: &mut Outbox<P::Message>) -> OrHalt<()> {
        let (own, now) = (self.outages.as_mut().expect("it was down"), driver.recently());
        let held = std::mem::take(&mut own.held);
        if std::mem::take(&mut own.has_declined) {
            self.request =
                driver.with_common(|common, _| common.offer(self.trial.workload, self.stream, self.id));
            self.think(now, driver);
        }
        self.costs.iter_mut().for_each(|costs| costs.idle_until(now));
        // Not through `on_message` and `on_wake`: with a second caller they would not be inlined into the engines' loops.
        for (due, event) in held {
            match event {
                Due::Message(from, message) => self.on_arrival(from, message, driver, out)?,
                Due::Wake(Wake::Timer) => self.on_timer(due, driver, out)?,
                Due::Wake(wake) => driver.wake(self.id, now, wake),
            }
        }
        Ok(())
    }
}
