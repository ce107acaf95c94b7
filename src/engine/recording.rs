//! Records the steps of a simulated trial, by wrapping each process. The simulator knows nothing of it.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use parking_lot::Mutex;

use super::algorithm::Algorithm;
use super::fault::{Halt, OrHalt};
use super::steps::{Step, StepEvent, Transmission};
use super::trial::{Keep, Outcome, Trial};
use super::{lifecycle, sim};
use crate::base::Cancel;
use crate::measure::PassageSink;
use crate::model::{Outage, OutageKind};
use crate::protocol::{AnyProtocol, AnyValue, Event, Group, Outbox, ProcessId, Protocol, Site, Timer};

/// Also gives the steps of a trial that ends in a fault. Past `most` steps, it cancels the trial.
pub fn record(algorithm: &Algorithm, trial: &Trial, most: usize) -> (Vec<Step>, OrHalt<Outcome>) {
    let log = Arc::new(Mutex::new(Log { steps: Vec::new(), sent: 0, most, cancel: trial.cancel.clone() }));
    let wrap = |site: Site| Recorded { id: site.id(), inner: algorithm.build(site), log: log.clone() };
    let passages = Arc::new(Mutex::new(Vec::new()));
    let sink: PassageSink = {
        let passages = passages.clone();
        Arc::new(move |passage| passages.lock().push(passage))
    };
    let outcome = sim::run(&Trial { keep: Keep::MeasuresAndPassages(&sink), ..*trial }, &wrap);
    let mut steps = std::mem::take(&mut log.lock().steps);
    for (step, passage) in steps.iter_mut().filter(|step| step.enters).zip(passages.lock().iter()) {
        step.start_ns = Some(passage.start_ns).filter(|start| *start > passage.enter_ns);
    }
    steps.extend(outages(algorithm, trial, &outcome).into_iter().map(step_of));
    steps.sort_by_key(|step| step.at_ns);
    (steps, outcome)
}

/// A fault leaves no record, so that trial is run again up to its moment.
fn outages(algorithm: &Algorithm, trial: &Trial, outcome: &OrHalt<Outcome>) -> Vec<Outage> {
    let record = match outcome.as_ref().map_err(|halt| &**halt) {
        Ok(outcome) => outcome.tally.outages.clone(),
        Err(Halt::Fault(fault)) if !trial.workload.outages.is_empty() => {
            let again = lifecycle::begin(trial, &|site| algorithm.build(site))
                .and_then(|mut all| sim::run_until(trial, &mut all, fault.at_ns));
            again.ok().and_then(|(common, _)| common.outages).map(|it| it.record)
        }
        Err(_) => None,
    };
    record.unwrap_or_default().outages
}

fn step_of(Outage { kind, process, from_ns, length_ns }: Outage) -> Step {
    let event = match kind {
        OutageKind::Pause => StepEvent::Pause { length_ns },
        OutageKind::Crash => StepEvent::Crash,
        OutageKind::Isolate => StepEvent::Isolate { length_ns },
    };
    let process = process.expect("it has befallen someone");
    Step { at_ns: Some(from_ns), ..Step::new(process, event, &Outbox::<()>::new(), 0) }
}

struct Log {
    steps: Vec<Step>,
    sent: u64,
    most: usize,
    cancel: Cancel,
}

#[derive(Clone)]
struct Recorded {
    id: ProcessId,
    inner: AnyProtocol,
    log: Arc<Mutex<Log>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Numbered(u64, AnyValue);

impl Recorded {
    fn handle(&mut self, event: Event<AnyValue>, told: StepEvent, out: &mut Outbox<Numbered>) {
        let (log, mut inner) = (&mut *self.log.lock(), Outbox::at(out.now()));
        let step = |out: &Outbox<AnyValue>| Step {
            at_ns: Some(out.now_ns),
            ..Step::new(self.id, told.clone(), out, log.sent)
        };
        // First with no effects, which is what stays if the handler panics.
        let place = log.steps.len();
        log.steps.push(step(&inner));
        event.dispatch(&mut self.inner, &mut inner);
        log.steps[place] = step(&inner);
        if place.max(log.sent as usize) >= log.most {
            log.cancel.cancel();
            return;
        }
        out.entries.append(&mut inner.entries);
        out.timers.append(&mut inner.timers);
        for (to, message) in inner.sends {
            out.send(to, Numbered(log.sent, message));
            log.sent += 1;
        }
    }
}

impl Protocol for Recorded {
    type Message = Numbered;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Numbered>) {
        self.handle(Event::Request(group), StepEvent::Request { group }, out);
    }

    fn on_exit(&mut self, out: &mut Outbox<Numbered>) {
        self.handle(Event::Exit, StepEvent::Exit, out);
    }

    fn on_message(&mut self, from: ProcessId, Numbered(id, message): Numbered, out: &mut Outbox<Numbered>) {
        let told = StepEvent::Receive(Transmission::new(id, from, self.id, &message));
        self.handle(Event::Message(from, message), told, out);
    }

    fn on_timer(&mut self, timer: Timer, out: &mut Outbox<Numbered>) {
        self.handle(Event::Timer(timer), StepEvent::Timer { timer }, out);
    }

    fn numbers_in(&self, message: &Numbered) -> usize {
        self.inner.numbers_in(&message.1)
    }
}

impl PartialEq for Recorded {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl Eq for Recorded {}

impl Hash for Recorded {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.inner.hash(hasher);
    }
}

impl Debug for Recorded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}

impl Debug for Numbered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.fmt(f)
    }
}
