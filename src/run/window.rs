//! Finds the warm-up and the window at which one algorithm's figures have settled, by simulating
//! ever longer pilots. docs/measures.md has the rules.
//!
//! Pilots have a seed of their own, so the trials that count are not picked for how they came out.

use rayon::prelude::*;

use super::options::{Progress, RunOptions};
use super::pilots::{PARTS, Pilots, Shortfall};
use crate::base::{Law, MILLISECOND, Nanos, SECOND, Seed, exact, tidy_above};
use crate::config::{Length, Scenario};
use crate::engine::{Algorithm, Keep, OrHalt, Trial};
use crate::measure::{Measure, Units};
use crate::model::{Arrivals, RunLength, Span, Workload};
use crate::store::{Cause, Evidence};

pub const PILOT_SEED: u64 = u64::MAX;
/// Long enough for a machine's own noise to even out.
pub const SHORTEST_DEFAULT: Nanos = 700 * MILLISECOND;
/// A default window grows only up to this many messages, requests and exits.
const MOST_EVENTS: f64 = 8e6;
/// On threads it also stays within this much wall-clock time.
const LONGEST_ON_THREADS: Nanos = 120 * SECOND;
/// A pilot of this many events takes a few milliseconds.
const CHEAP_EVENTS: f64 = 50_000.0;
/// The warm-up of a system that remembers its start.
const FORGETTING_EVENTS: f64 = 500_000.0;
/// Virtual time is free, so a simulated window with fewer entries than the first gets the second.
const SIMULATED_ENTRIES: [f64; 2] = [500.0, 4_000.0];

/// How long a row's trials are.
#[derive(Clone, Copy)]
pub struct Sizing {
    pub length: RunLength,
    /// None where the whole run counts, unless that is overloaded.
    pub evidence: Option<Evidence>,
}

pub fn size(
    scenario: &Scenario,
    algorithm: &Algorithm,
    is_timed: bool,
    options: &RunOptions,
) -> OrHalt<Sizing> {
    let speed = is_timed.then(|| scenario.setup.time_scale());
    match scenario.length {
        Length::Window { warmup, duration } => {
            let search = Search { scenario, algorithm, options, warmup, duration };
            Ok(search.sizing(search.run()?, speed))
        }
        Length::Requests(requests) => Ok(Sizing {
            length: RunLength::Requests(requests),
            evidence: overload(scenario, algorithm, options)?,
        }),
    }
}

/// Whether a rate is more than the algorithm can carry, with no outage.
pub fn overload(
    scenario: &Scenario,
    algorithm: &Algorithm,
    options: &RunOptions,
) -> OrHalt<Option<Evidence>> {
    let search = Search { scenario, algorithm, options, warmup: None, duration: None };
    let end = matches!(scenario.workload.arrivals, Arrivals::Rate(_)).then(|| search.run()).transpose()?;
    Ok(end.map(|end| end.evidence).filter(|it| matches!(it, Evidence::Overloaded { .. })))
}

struct Search<'a> {
    scenario: &'a Scenario,
    algorithm: &'a Algorithm,
    options: &'a RunOptions<'a>,
    /// As given.
    warmup: Option<Nanos>,
    duration: Option<Nanos>,
}

/// Where a search has ended.
struct End {
    span: Span,
    evidence: Evidence,
    /// Why the last pilots before these fell short.
    cause: Cause,
    pilots: Pilots,
}

impl Search<'_> {
    /// The window that is run if it will do.
    fn target(&self) -> Nanos {
        self.duration.unwrap_or(SHORTEST_DEFAULT)
    }

    fn run(&self) -> OrHalt<End> {
        let mut span = self.span(tidy_above(self.shortest_cycle()).min(self.target()), 0);
        let (mut cause, mut least_warmup, mut grew) = (Cause::FewEntries, 0, false);
        loop {
            let (pilots, shortfall) = self.judge(span)?;
            let end = |evidence, pilots| Ok(End { span, evidence, cause, pilots });
            let Some((why, factor)) = shortfall else { return end(Evidence::Settled, pilots) };
            if pilots.0.len() > 1 {
                // A backlog that is on its way to a high level also grows for a while.
                let growth = pilots.steady_growth();
                let lasting = std::mem::replace(&mut grew, growth.is_some()).then_some(growth).flatten();
                if let Some(growth_per_s) = self.excess_load(&pilots, span)?.or(lasting) {
                    return end(Evidence::Overloaded { growth_per_s }, pilots);
                }
            }
            // Where only the warm-up was given, a longer window can make up for it.
            let can_outlast = self.warmup.is_some() && self.duration.is_none() && !pilots.have_memory();
            let is_warmup_to_blame = why == Cause::Drift && span.duration_ns >= self.target() && !can_outlast;
            let warmup = if is_warmup_to_blame { span.duration_ns.max(forgetting(&pilots)) } else { 0 };
            let wanted = match span.warmup_ns < warmup {
                true => span.duration_ns,
                false => {
                    tidy_above((span.duration_ns as f64 * factor.max(1.01)).max(self.cheap(&pilots) as f64))
                }
            };
            if is_warmup_to_blame {
                least_warmup = warmup.max(wanted);
            }
            let longest = match span.duration_ns < self.target() {
                true => self.target(),
                false => tidy_below(pilots.length_of(MOST_EVENTS)).max(span.duration_ns),
            };
            let next = self.span(wanted.min(longest), least_warmup.min(longest));
            if next == span {
                let needed = self.span(tidy_above(2.0 * wanted as f64), 2 * least_warmup);
                return end(Evidence::Short { cause: why, needed, is_tried: false }, pilots);
            }
            (span, cause) = (next, why);
        }
    }

    /// Runs one pilot, and if that is worth judging the others.
    fn judge(&self, span: Span) -> OrHalt<(Pilots, Option<Shortfall>)> {
        let Scenario { workload, network, .. } = self.scenario;
        let mut pilots = self.simulate(workload, span, 0..1)?;
        let cheap = self.cheap(&pilots);
        let can_be_longer =
            cheap > 2 * span.duration_ns || cheap == self.target() && cheap > span.duration_ns;
        let scarcity = pilots.scarcity(workload.has_rivals(network.client_count()));
        if let Some(shortfall) = scarcity.or(can_be_longer.then_some((Cause::FewEntries, 1.0))) {
            return Ok((pilots, Some(shortfall)));
        }
        let count = pilot_count(pilots.events() * (1.0 + span.warmup_ns as f64 / span.duration_ns as f64));
        pilots.0.extend(self.simulate(workload, span, 1..count)?.0);
        let remembers = || (3 * span.warmup_ns < forgetting(&pilots)).then_some((Cause::Drift, 1.0));
        let shortfall = pilots.shortfall().or_else(remembers);
        Ok((pilots, shortfall))
    }

    /// Longer pilots see further, so those that are judged are as long as is cheap.
    fn cheap(&self, pilots: &Pilots) -> Nanos {
        match pilots.events() {
            0.0 => 0,
            _ => (pilots.length_of(CHEAP_EVENTS) as Nanos).min(self.target()),
        }
    }

    /// No figure can settle in less.
    fn shortest_cycle(&self) -> f64 {
        let Scenario { workload, network, .. } = self.scenario;
        match workload.arrivals {
            Arrivals::Rate(rate) => SECOND as f64 / rate,
            Arrivals::Think(think) => (think.mean() + workload.mean_hold()) / network.client_count() as f64,
            Arrivals::Trace(_) => unreachable!("the whole trace counts"),
        }
    }

    /// The first load is part of the start. A warm-up that was given stands, until `least_warmup`
    /// shows that it will not do.
    fn span(&self, duration_ns: Nanos, least_warmup: Nanos) -> Span {
        let own = least_warmup.max(duration_ns / 10 + self.scenario.workload.resource.longest_switch());
        let warmup_ns = match self.warmup {
            Some(given) if duration_ns < self.target() => given.min(own.max(duration_ns)),
            Some(given) if least_warmup == 0 && self.duration.is_none_or(|given| duration_ns == given) => {
                given
            }
            given => own.max(given.unwrap_or(0)),
        };
        Span { warmup_ns, duration_ns }
    }

    fn simulate(&self, workload: &Workload, span: Span, numbers: std::ops::Range<u32>) -> OrHalt<Pilots> {
        let activity = format!("trying a window of {} for {}", exact(span.duration_ns), self.algorithm.name);
        self.options.tell(Progress::Activity(&activity));
        let workload = &workload.without_outages();
        let (length, keep) = (RunLength::Window(span), Keep::SumsInParts(PARTS as u64));
        let trial = |seed| Trial {
            workload,
            ..self.scenario.trial(self.algorithm, length, seed, keep, &self.options.cancel)
        };
        let simulate =
            |number| self.algorithm.engines.simulate(&trial(Seed { seed: PILOT_SEED, trial: number }));
        let pilot = |number| simulate(number).map(|outcome| outcome.tally);
        // In order, so that the first fault is the same whatever the number of workers.
        let all: Vec<_> = numbers.into_par_iter().with_max_len(1).map(pilot).collect();
        all.into_iter().collect::<Result<_, _>>().map(Pilots)
    }

    /// How fast the backlog grows once every process has one. That tells a small excess from chance
    /// much sooner than waiting for the backlog to build up does.
    fn excess_load(&self, pilots: &Pilots, span: Span) -> OrHalt<Option<f64>> {
        let Scenario { workload, network, .. } = self.scenario;
        let (Arrivals::Rate(rate), n) = (&workload.arrivals, network.client_count() as f64) else {
            return Ok(None);
        };
        let busy = rate / n * pilots.mean_service() / SECOND as f64;
        // With no hold, a process that never rests could enter without end at one moment.
        if busy < 0.5 || workload.mean_hold() == 0.0 {
            return Ok(None);
        }
        let saturated = Workload { arrivals: Arrivals::Think(Law::constant(0)), ..workload.clone() };
        let Pilots(tallies) = self.simulate(&saturated, span, 0..4)?;
        let capacity = Measure::Throughput.of(&Units::of_trials((0..).zip(&tallies))).estimate();
        let at_the_edges = n * SECOND as f64 / span.duration_ns as f64;
        let excess = rate - capacity.mean.unwrap_or(0.0);
        Ok((excess > 2.0 * capacity.ci95.unwrap_or(0.0) + at_the_edges).then_some(excess))
    }

    fn sizing(&self, End { span: last, evidence, cause, pilots }: End, speed: Option<f64>) -> Sizing {
        let mut duration = self.duration.unwrap_or_else(|| last.duration_ns.max(SHORTEST_DEFAULT));
        let time_for =
            |entries| last.duration_ns as f64 * entries / pilots.mean(|tally| tally.entries as f64);
        match (self.duration, speed, evidence) {
            (None, Some(speed), _) => duration = duration.min((speed * LONGEST_ON_THREADS as f64) as Nanos),
            (None, None, Evidence::Settled) if time_for(SIMULATED_ENTRIES[0]) > duration as f64 => {
                duration = duration
                    .max(tidy_below(time_for(SIMULATED_ENTRIES[1]).min(pilots.length_of(MOST_EVENTS))));
            }
            _ => {}
        }
        let found = if duration >= last.duration_ns { last.warmup_ns } else { 0 };
        let warmup_ns = self.warmup.unwrap_or(self.span(duration, found).warmup_ns);
        let span = Span { warmup_ns, duration_ns: duration };
        let is_short = duration < last.duration_ns || span.warmup_ns < last.warmup_ns;
        let evidence = match evidence {
            Evidence::Settled if is_short => Evidence::Short { cause, needed: last, is_tried: true },
            evidence => evidence,
        };
        Sizing { length: RunLength::Window(span), evidence: Some(evidence) }
    }
}

/// The warm-up that these pilots' memory calls for.
fn forgetting(pilots: &Pilots) -> Nanos {
    if pilots.have_memory() { tidy_below(pilots.length_of(FORGETTING_EVENTS)) } else { 0 }
}

/// Many where they are cheap, since they see a smaller bias.
fn pilot_count(events: f64) -> u32 {
    let within = |budget: f64| (budget / events) as u32;
    within(1e6).clamp(8, 32).min(within(16e6).max(4))
}

/// The next time at or below this one that starts with 1, 2 or 5.
fn tidy_below(nanos: f64) -> Nanos {
    Some(tidy_above(nanos / 2.0)).filter(|time| *time as f64 <= nanos).unwrap_or(tidy_above(nanos / 2.5))
}
