//! A run in the Trace Event Format. Each process has a track of waits and holds, and one of steps,
//! between which messages are flows.

use std::collections::HashSet;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::run::{Period, Run};
use crate::base::Nanos;
use crate::engine::{Activity, Step};
use crate::protocol::ProcessId;

/// A step takes no time, but a flow needs a slice at each end. It is this part of the run long, at most.
const STEPS_ACROSS: Nanos = 400;

#[derive(Clone, Copy)]
enum Track {
    Periods,
    Steps,
}

fn microseconds(time: Nanos) -> f64 {
    time as f64 / 1e3
}

/// Numbers start from 1, since 0 is the system's idle process.
fn event(kind: &str, name: &str, (process, track): (ProcessId, Track), at: Nanos) -> Value {
    let thread = 2 * process + 1 + track as usize;
    json!({"ph": kind, "name": name, "pid": 2 * process + 1, "tid": thread, "ts": microseconds(at)})
}

/// It ends a nanosecond early, so that no rounding of microseconds makes it overlap the next.
fn slice(name: &str, track: (ProcessId, Track), from: Nanos, to: Nanos) -> Value {
    let mut slice = event("X", name, track, from);
    slice["dur"] = microseconds((to - from).saturating_sub(1)).into();
    slice
}

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let mut events = Vec::new();
    for process in 0..run.before.len() {
        let names = [
            ("process_name", Track::Periods, run.process(process)),
            ("thread_name", Track::Periods, "waits and holds".into()),
            ("thread_name", Track::Steps, "steps".into()),
        ];
        for (key, track, name) in names {
            let mut label = event("M", key, (process, track), 0);
            label["args"] = json!({"name": name});
            events.push(label);
        }
    }
    let spans = spans(run);
    events.extend(periods(run, &spans));
    events.extend(steps(run, &spans));
    events.sort_by(|a, b| a["ts"].as_f64().partial_cmp(&b["ts"].as_f64()).expect("times are numbers"));
    let about = json!({"title": run.title, "command": run.command, "conclusion": run.conclusion});
    serde_json::to_writer(
        &mut *out,
        &json!({"traceEvents": events, "displayTimeUnit": "ns", "otherData": about}),
    )?;
    writeln!(out)
}

/// Where each step's slice begins and ends. Steps of one moment are moved a few nanoseconds apart, so
/// that slices never overlap and a flow never runs backward.
fn spans(run: &Run) -> Vec<(Nanos, Nanos)> {
    let mut starts: Vec<Nanos> = Vec::new();
    for step in run.steps {
        starts.push(step.at_ns.unwrap_or(0).max(starts.last().map_or(0, |last| last + 5)));
    }
    let longest = (starts.last().unwrap_or(&0) / STEPS_ACROSS).max(5);
    let mut next_of = vec![Nanos::MAX; run.before.len()];
    let span = |(step, start): (&Step, Nanos)| {
        let next = std::mem::replace(&mut next_of[step.process], start);
        (start, (start + longest).min(next))
    };
    let mut spans = Vec::from_iter(run.steps.iter().zip(starts).rev().map(span));
    spans.reverse();
    spans
}

fn periods(run: &Run, spans: &[(Nanos, Nanos)]) -> Vec<Value> {
    let mut slices = Vec::new();
    for Period { process, activity, from, to } in run.periods() {
        let (Some(from), Some(last)) = (from, spans.last()) else { continue };
        let (begin, end) = (spans[from].0, to.map_or(last.1, |to| spans[to].0));
        let mut add = |verb: &str, group, begin, end| {
            slices.push(slice(
                &format!("{verb} {}", run.group(group)),
                (process, Track::Periods),
                begin,
                end,
            ));
        };
        match activity {
            Activity::Waiting(group) => add("waits for", group, begin, end),
            Activity::Inside(group) => {
                let start = run.steps[from].start_ns.map_or(begin, |start| start.clamp(begin, end));
                if start > begin {
                    add("waits to hold", group, begin, start);
                }
                add("holds", group, start, end);
            }
            Activity::Thinking | Activity::Crashed => {}
        }
    }
    slices
}

fn steps(run: &Run, spans: &[(Nanos, Nanos)]) -> Vec<Value> {
    let arrivals = run.steps.iter().filter_map(|step| step.event.message());
    let arrived = HashSet::<u64>::from_iter(arrivals.map(|it| it.id));
    let mut events = Vec::new();
    for ((number, step), &(start, end)) in (run.first_number..).zip(run.steps).zip(spans) {
        let track = (step.process, Track::Steps);
        let mut own = slice(&step.event.caption(run.names), track, start, end);
        own["args"] = json!({"step": number, "at_ns": step.at_ns, "what": step.sentence(run.names)});
        events.push(own);
        let ending = step.event.message().map(|it| ("f", it));
        let beginnings = step.sends.iter().filter(|it| arrived.contains(&it.id)).map(|it| ("s", it));
        for (kind, message) in ending.into_iter().chain(beginnings) {
            let mut flow = event(kind, &message.label(), track, start + 1);
            (flow["cat"], flow["id"], flow["bp"]) = ("message".into(), (message.id + 1).into(), "e".into());
            events.push(flow);
        }
    }
    events
}
