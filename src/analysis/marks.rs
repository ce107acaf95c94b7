//! Reasons not to trust a row, each with what to change.

use super::summary::{Mark, Summary};
use crate::base::{Nanos, exact, rounded, three_digits, time};
use crate::config::Clients;
use crate::measure::{Estimate, FEWEST_ROUNDS, LEAST_GROWTH, Overload};
use crate::model::Span;
use crate::store::{Cause, Evidence, Record};

/// How far from 1 a fidelity may be, and how far its interval may reach.
const THROUGHPUT_TOLERANCE: [f64; 2] = [0.03, 0.15];
const TIME_TOLERANCE: [f64; 2] = [0.05, 0.25];
/// With fewer samples, an interval is wide whatever the machine does.
const FEWEST_SAMPLES: u64 = 200;
/// The share of the slots, or of a process's time, at which they are the limit.
const FULL: f64 = 0.9;
const BUSY_MACHINE: f64 = 0.1;
/// A trace may end behind by so many rounds of each group, counting up to so many groups.
const TURNS_AT_THE_END: f64 = 1.5;
const MOST_GROUPS_IN_TURN: usize = 8;

pub fn of(summary: &Summary, records: &[Record]) -> Vec<Mark> {
    let overload = overload(summary, records);
    // No window is long enough for waits that grow without end.
    let short_window = short_window(summary, records).filter(|_| overload.is_none());
    let clients = too_few_clients(summary).filter(|_| overload.is_none() && !summary.scenario.has_outages());
    let of_run = [("overload", overload), ("short-window", short_window), ("unserved", unserved(summary))];
    let all = of_run
        .into_iter()
        .chain([("blocked", blocked(summary)), ("clients", clients)])
        .chain([("disturbed", disturbed(records)), ("fidelity", untrue(summary))]);
    all.filter_map(|(kind, message)| Some(Mark { kind, message: message? })).collect()
}

fn overload(summary: &Summary, records: &[Record]) -> Option<String> {
    let (first, advice) = (records.first()?, overload_advice(summary));
    let consequence = format!("so waits grow with the length of the run; {advice}");
    if let Some(Evidence::Overloaded { growth_per_s }) = first.evidence {
        let growth = three_digits(growth_per_s);
        return Some(format!("overloaded: the backlog grows by {growth} requests/s, {consequence}"));
    }
    // The backlog of an outage is what the user asked for. Pilots have looked at the run without it.
    if summary.scenario.has_outages() {
        return None;
    }
    let stretches = records.iter().filter_map(|record| record.tally.overload);
    if let Some(Overload { from_ns, to_ns, growth }) = stretches.max_by_key(|stretch| stretch.growth) {
        let [from, to] = [from_ns, to_ns].map(|time| rounded(time as f64));
        return Some(format!(
            "overloaded from {from} to {to} after the trace's first request: the backlog grows by {growth} requests, so waits grow with the length of that stretch; {advice}"
        ));
    }
    // A trace may also end well behind, without one stretch to blame.
    let (offered, achieved) = (summary.offered_per_s?.mean?, summary.achieved_per_s?.mean?);
    let backlog = (offered - achieved) * time::seconds(first.tally.arrivals.as_ref()?.offered_over_ns);
    // Its last requests wait for their groups' turns, however light the load.
    let turns = TURNS_AT_THE_END * summary.scenario.groups().min(MOST_GROUPS_IN_TURN) as f64;
    let in_turn = summary
        .round_size
        .mean
        .filter(|_| first.tally.rounds >= FEWEST_ROUNDS)
        .map_or(0.0, |size| turns * size);
    (first.evidence.is_none() && achieved < 0.95 * offered && backlog > LEAST_GROWTH.max(in_turn)).then(
        || {
            let [offered, achieved] = [offered, achieved].map(three_digits);
            format!("overloaded: {offered} requests/s are offered and {achieved}/s achieved, {consequence}")
        },
    )
}

/// In any overload the backlog waits for clients, so they may be to blame only if nothing else is full.
fn overload_advice(summary: &Summary) -> String {
    let (holding, scenario) = (summary.concurrency.mean.unwrap_or(0.0), &summary.scenario);
    match summary.percent_without_client() {
        _ if scenario.slots.is_some_and(|slots| holding > FULL * slots as f64) => {
            "the slots are full: raise --slots, or lower the load".into()
        }
        _ if summary.utilization.mean > Some(FULL) => {
            format!(
                "process {} is busy with messages: lower the load",
                summary.busiest_process.as_deref().unwrap_or_default()
            )
        }
        Some(percent) => format!(
            "{percent}% of the wait is for a free client, so if sites can ask for more at once, raise --clients; if that does not help, the algorithm is at its limit"
        ),
        None => "lower the load".into(),
    }
}

/// A number of clients that the user gave is part of the system, and gets only a note.
fn too_few_clients(summary: &Summary) -> Option<String> {
    let percent = summary
        .percent_without_client()
        .filter(|_| matches!(summary.scenario.clients, Some(Clients::Auto)))?;
    Some(format!(
        "{percent}% of the wait is for a free client, since it needs more than auto gives; raise --clients"
    ))
}

fn short_window(summary: &Summary, records: &[Record]) -> Option<String> {
    let Evidence::Short { cause, needed, is_tried } = evidence(summary, records.first()?)? else {
        return None;
    };
    let cause = match cause {
        Cause::FewEntries => "it holds too few entries",
        Cause::FewRounds => "it holds too few changes of group",
        Cause::LongWaits => "requests last too long beside it",
        Cause::SlowSwings => "the figures swing slowly, as near capacity",
        Cause::RareEvents => "a few rare events decide the figures",
        Cause::Drift => "the start still shows in it",
    };
    let length = format!("--warmup {} --duration {}", exact(needed.warmup_ns), exact(needed.duration_ns));
    let advice = if is_tried { format!("use {length}") } else { format!("it takes {length} or more") };
    Some(format!("the window is too short: {cause}; {advice}"))
}

/// Results of format 1 had no pilots. There, a window has to last 10 mean response times.
fn evidence(summary: &Summary, record: &Record) -> Option<Evidence> {
    record.evidence.or_else(|| {
        let window = summary.scenario.duration.as_ref().and(Some(record.tally.span_ns as f64))?;
        let (cause, response) =
            summary.response_ns.mean.map_or((Cause::FewEntries, window), |it| (Cause::LongWaits, it));
        let duration_ns: Nanos = time::tidy_above(20.0 * response);
        let needed = Span { warmup_ns: duration_ns / 10, duration_ns };
        (window < 10.0 * response).then_some(Evidence::Short { cause, needed, is_tried: false })
    })
}

fn unserved(summary: &Summary) -> Option<String> {
    let (count, age) = (summary.unserved, rounded(summary.oldest_unserved_age_ns? as f64));
    let consequence = "so waits are understated; if a longer --duration does not help, they starve";
    let what = format!("{count} requests, the oldest {age} old, had not entered when the load stopped");
    Some(format!("{what}, {consequence}"))
}

fn blocked(Summary { blocked, trials, .. }: &Summary) -> Option<String> {
    (*blocked > 0).then(|| format!("blocked: after the crash, {blocked} requests of live processes in {trials} trials never entered; the waits are those of the others"))
}

fn disturbed(records: &[Record]) -> Option<String> {
    let lost: Vec<Nanos> =
        records.iter().filter_map(|record| record.timing.as_ref()?.disturbance()).collect();
    let (count, all, time) = (lost.len(), records.len(), rounded(lost.iter().sum::<Nanos>() as f64));
    (count > 0).then(|| format!("in {count} of {all} trials, also when run again, the threads were kept from running for {time} in all; see that the program is not suspended, under a CPU quota or beside other load, or use --engine sim"))
}

fn untrue(summary: &Summary) -> Option<String> {
    let (fidelity, harness) = (summary.fidelity?, summary.harness.as_ref()?);
    let measures = [
        ("throughput", fidelity.throughput, THROUGHPUT_TOLERANCE, u64::MAX),
        ("wait", fidelity.wait, TIME_TOLERANCE, u64::MAX),
        ("sync delay", fidelity.sync_delay, TIME_TOLERANCE, summary.sync_delay_ns.count),
    ];
    // Whether an outage falls between two rounds is chance, and it outweighs all other sync delays.
    let measures =
        measures.into_iter().filter(|(name, ..)| *name != "sync delay" || !summary.scenario.has_outages());
    let (mut untrue, mut unclear) = (Vec::new(), Vec::new());
    for (name, Estimate { mean, ci95 }, [most_error, most_reach], samples) in measures {
        let Some((mean, ci95)) = mean.zip(ci95.or(Some(0.0))) else { continue };
        if (mean - 1.0).abs() - ci95 > most_error {
            untrue.push(format!("{name} {mean:.2}"));
        } else if (mean - 1.0).abs() + ci95 > most_reach && samples >= FEWEST_SAMPLES {
            unclear.push(format!("{name} {mean:.2} ±{ci95:.2}"));
        }
    }
    let advice = match harness.outside_load {
        Some(load) if load > BUSY_MACHINE => {
            format!("other programs took {:.0}% of the cores: stop them", 100.0 * load)
        }
        _ if harness.disturbed > 0 => "run it undisturbed".into(),
        _ if untrue.is_empty() => "run more --trials".into(),
        _ if summary.trials == 1 => {
            "one trial cannot tell that from chance: run more --trials, lengthen the times".into()
        }
        _ if summary.scenario.time_scale.is_some() => "lower --time-scale".into(),
        _ => "lengthen --delay, --hold and --think alike, lower --n".into(),
    };
    let (finding, figures) = match untrue.is_empty() {
        false => ("the machine did not keep up", untrue),
        true => ("a large error could hide in these trials", unclear),
    };
    (!figures.is_empty())
        .then(|| format!("{finding} (fidelity of {}); {advice}, or use --engine sim", figures.join(", ")))
}
