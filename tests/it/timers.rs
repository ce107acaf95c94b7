//! A protocol reads the time and sets timers, in all three engines.

use std::time::Duration;

use gme_bench::{
    Algorithm, Catalog, Check, FaultKind, Group, Outbox, ProcessId, Property, Protocol, Reach, Results, Timer,
};

use crate::support::{options, run_with};

const WAIT: Timer = 1;
const BEAT: Timer = 2;
const HOUR: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Way {
    /// Enters 3 ms after it asks, by a timer of 1 ms and a look at the time. That excludes nobody.
    Patient,
    /// Enters at once, and leaves a timer of an hour running.
    Untidy,
    /// Enters at once, and from then on has a timer fire every 10 us.
    Beating,
    /// Sets the timer on which it would enter, and cancels it.
    Cancelling,
    /// Beats, and never enters.
    Stuck,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Timed(Way, Option<Duration>);

impl Protocol for Timed {
    type Message = ();

    fn on_request(&mut self, _: Group, out: &mut Outbox<()>) {
        match self.0 {
            Way::Patient => {
                self.1 = Some(out.now());
                out.set_timer(WAIT, HOUR);
                out.set_timer(WAIT, Duration::from_millis(1));
            }
            Way::Untidy => out.set_timer(BEAT, HOUR),
            Way::Beating | Way::Stuck => out.set_timer(BEAT, Duration::ZERO),
            Way::Cancelling => {
                out.set_timer(WAIT, HOUR);
                out.cancel_timer(WAIT);
            }
        }
        if matches!(self.0, Way::Untidy | Way::Beating) {
            out.enter();
        }
    }

    fn on_timer(&mut self, timer: Timer, out: &mut Outbox<()>) {
        if timer == BEAT {
            out.set_timer(BEAT, Duration::from_micros(10));
        } else if self.1.take_if(|asked| out.now() - *asked >= Duration::from_millis(3)).is_some() {
            out.enter();
        } else {
            out.set_timer(WAIT, Duration::from_millis(1));
        }
    }

    fn on_exit(&mut self, _: &mut Outbox<()>) {}

    fn on_message(&mut self, _: ProcessId, (): (), _: &mut Outbox<()>) {}

    fn numbers_in(&self, (): &()) -> usize {
        0
    }
}

fn catalog(way: Way) -> Catalog {
    Catalog::built_in().with(Algorithm::new("timed", Reach::Everyone, move |_| Timed(way, None)))
}

fn run(way: Way, line: &str) -> Results {
    run_with(&catalog(way), &format!("--algorithm timed --n 2 --groups 1 --trials 1 {line}"))
}

const ENGINES: [&str; 3] = ["--engine sim", "--waiting park", "--waiting clock"];

#[test]
fn a_timer_fires_when_it_is_due_and_a_wait_for_it_is_no_deadlock() {
    assert_eq!(run(Way::Patient, "--engine sim").summaries()[0].wait_ns.mean, Some(3e6));
    for engine in ENGINES {
        for length in ["--requests 3", "--warmup 1s --duration 20ms"] {
            let results = run(Way::Patient, &format!("{engine} {length}"));
            assert_eq!(results.failures(), []);
            assert!(results.summaries()[0].wait_ns.mean.is_none_or(|wait| wait >= 3e6));
        }
    }
}

#[test]
fn timers_neither_hold_up_the_end_nor_make_a_livelock_while_nobody_waits() {
    for (way, engine) in [Way::Untidy, Way::Beating].into_iter().flat_map(|way| ENGINES.map(|it| (way, it))) {
        let results = run(way, &format!("{engine} --requests 2 --think 30ms --hold 30ms"));
        assert_eq!((results.failures(), results.summaries()[0].entries), (&[][..], 4));
    }
}

#[test]
fn a_wait_that_no_timer_ends_is_a_fault() {
    for (way, kind) in [(Way::Cancelling, FaultKind::Deadlock), (Way::Stuck, FaultKind::Livelock)] {
        assert_eq!(run(way, "--engine sim --requests 1").failures()[0].fault.kind, kind);
    }
}

#[test]
fn in_the_checker_a_timer_fires_at_any_step() {
    for (way, groups, searched, scheduled) in [
        (Way::Patient, 1, None, None),
        (Way::Beating, 1, None, None),
        (Way::Patient, 2, Some(Property::Safety), Some(Property::Safety)),
        (Way::Cancelling, 1, Some(Property::NoDeadlock), Some(Property::NoDeadlock)),
        (Way::Stuck, 1, None, Some(Property::NoStarvation)),
    ] {
        let options = options(&format!("--algorithm timed --n 2 --groups {groups}"));
        let checked = Check::new(&options, &catalog(way)).unwrap().schedules(30).run();
        let found = checked.examinations.iter().map(|it| it.findings.iter().find(|it| it.claimed));
        let found = Vec::from_iter(found.map(|finding| finding.map(|it| it.counterexample.property)));
        assert_eq!((found, checked.passed()), (vec![searched, scheduled], scheduled.is_none()), "{way:?}");
        if searched == Some(Property::Safety) {
            let steps = &checked.faults().next().unwrap().counterexample.steps;
            assert_eq!(
                steps.last().unwrap().to_string().split_once('\'').unwrap().1,
                "s timer 1 fires; enters"
            );
        }
    }
}
