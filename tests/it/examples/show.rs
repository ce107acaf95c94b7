//! `show`, and the diagrams and steps of `check`.

use std::collections::{BTreeMap, BTreeSet};

use gme_bench::{Catalog, Shown, StepEvent};
use serde_json::{Value, json};

use crate::support::{Folder, gme_bench, json, number, options, refusal, simulate, stdout};

fn count_of_class(svg: &str, class: &str) -> usize {
    let document = roxmltree::Document::parse(svg).unwrap();
    document.descendants().filter(|node| node.attribute("class") == Some(class)).count()
}

pub fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().trim().into()).collect()
}

#[test]
fn a_shown_run_is_the_first_trial_of_the_comparison() {
    let system = "--n 5 --groups 3 --choice random --think exp:1ms --requests 4 --switch-cost 1ms --slots 2";
    for algorithm in Catalog::built_in().algorithms() {
        let line = format!("--algorithm {} {system}", algorithm.name());
        let steps = Shown::run(&options(&line), &Catalog::built_in()).unwrap().steps;
        let row = &simulate(&format!("{line} --trials 1"))[0];
        let (mut asked, mut sums, mut in_flight) = ([0; 5], [0, 0], BTreeMap::new());
        for step in &steps {
            let now = step.at_ns.unwrap();
            match &step.event {
                StepEvent::Request { .. } => asked[step.process] = now,
                StepEvent::Receive(it) => assert_eq!(in_flight.remove(&it.id), Some(it)),
                _ => {}
            }
            in_flight.extend(step.sends.iter().map(|it| (it.id, it)));
            for (sum, time) in sums.iter_mut().zip([now, step.start_ns.unwrap_or(now)]) {
                *sum += u64::from(step.enters) * (time - asked[step.process]);
            }
        }
        let sent = steps.iter().flat_map(|step| &step.sends).filter(|it| it.from != it.to).count();
        let shown = [sent as u64, sums[0], sums[1]].map(|sum| Some(sum as f64 / 20.0));
        let row = serde_json::to_value(row).unwrap();
        let measured = ["messages_per_entry", "wait_ns", "start_ns"].map(|key| row[key]["mean"].as_f64());
        assert_eq!((shown, in_flight.len()), (measured, 0), "{line}");
    }
}

#[test]
fn the_default_diagram_has_every_message_and_fits_a_slide() {
    for algorithm in ["ra2", "optimal"] {
        let line = format!("show --algorithm {algorithm}");
        let (run, svg) = (json(&mut gme_bench(&line)), stdout(gme_bench(&line).args(["--format", "svg"])));
        let sends = run["steps"].as_array().unwrap().iter().flat_map(|it| it["sends"].as_array().unwrap());
        let labels = texts(&svg).join(" ");
        assert!(sends.clone().all(|it| labels.contains(it["message"].as_str().unwrap())), "{labels}");
        assert!(algorithm != "ra2" || texts(&svg) == texts(include_str!("../../../docs/ra2.svg")));
        let counts = ["process", "hold", "message"].map(|class| count_of_class(&svg, class));
        assert_eq!(counts, [3, 3, sends.count()]);
        let document = roxmltree::Document::parse(&svg).unwrap();
        let size = |key| document.root_element().attribute(key).unwrap().parse::<f64>().unwrap();
        assert!(size("width") <= 1280.0 && size("height") <= 720.0, "{algorithm}: {}", size("width"));
    }
}

#[test]
fn the_text_ends_in_a_command_that_gives_it_again() {
    let text = stdout(&mut gme_bench("show --seed 3"));
    assert!(text.starts_with("ra2: 3 entries, ") && text.contains("; enters as captain"), "{text}");
    assert_eq!(stdout(&mut gme_bench(text.split_once("Replay: gme-bench ").unwrap().1)), text);
}

#[test]
fn outages_are_steps_too_also_in_a_run_that_ends_in_a_fault() {
    let line = "show --algorithm lease:1ms --hold 2ms --pause holder@500us+5ms";
    let text = String::from_utf8(gme_bench(line).assert().code(1).get_output().stdout.clone()).unwrap();
    assert!(text.contains("500us  p2 pauses for 5.00ms\n") && text.contains("\nResult: violation"), "{text}");
    let svg = stdout(&mut gme_bench("show --algorithm ra1 --crash 1@0s --isolate 2@0s+1ms --format svg"));
    let labels = texts(&svg).join("\n");
    assert!(
        ["crashes", "is cut off for 1.00ms", "never handled: Request"].iter().all(|it| labels.contains(it))
    );
}

#[test]
fn users_names_stay_text() {
    let folder = Folder::new()
        .with("net.csv", "from,to\n<b>,a&b\n")
        .with("log.csv", "at,process,group\n0s,<b>,</text>\n");
    let svg = stdout(&mut folder.gme_bench("show --topology net.csv --trace log.csv --format svg"));
    assert!(["<b>", "a&b", "asks for group </text>"].iter().all(|it| texts(&svg).contains(&it.to_string())));
}

/// The rules of the Trace Event Format: slices of one thread nest or are disjoint, and each flow
/// starts and then finishes within a slice.
#[test]
fn a_trace_keeps_the_rules_of_its_format() {
    for system in ["ra2 --n 4", "central --delay 0 --think 0 --hold 0", "optimal --n 7 --switch-cost 1ms"] {
        let line = format!("show --requests 3 --algorithm {system}");
        let trace: Value =
            serde_json::from_str(&stdout(gme_bench(&line).args(["--format", "perfetto"]))).unwrap();
        let events = trace["traceEvents"].as_array().unwrap();
        let of_kind = |kind: &'static str| events.iter().filter(move |it| it["ph"] == kind);
        let span = |it| (number(it, "/ts"), number(it, "/ts") + number(it, "/dur"));
        let mut ends = BTreeMap::new();
        for slice in of_kind("X") {
            let earlier_end = ends.insert(number(slice, "/tid") as u64, span(slice).1);
            assert!(earlier_end <= Some(span(slice).0) && slice["name"].is_string(), "{slice}");
        }
        let enclosing = |flow: &Value| {
            let at = number(flow, "/ts");
            let mut slices = of_kind("X").filter(|it| it["tid"] == flow["tid"] && it["pid"] == flow["pid"]);
            slices.find(|it| span(it).0 < at && at < span(it).1).unwrap()["args"]["step"].as_u64().unwrap()
        };
        let flows = of_kind("s").map(|start| {
            let is_its = |it: &&Value| ["id", "name", "cat"].iter().all(|key| it[key] == start[key]);
            let finish = of_kind("f").find(is_its).unwrap();
            assert!(finish["bp"] == "e" && number(finish, "/ts") > number(start, "/ts"));
            (enclosing(start), enclosing(finish))
        });
        let run = json(&mut gme_bench(&line));
        let steps = || (1..).zip(run["steps"].as_array().unwrap());
        let sends =
            |step: &Value, id: &Value| step["sends"].as_array().unwrap().iter().any(|it| it["id"] == *id);
        let messages = steps()
            .filter(|(_, step)| step["event"] == "receive")
            .map(|(to, arrival)| (steps().find(|(_, step)| sends(step, &arrival["id"])).unwrap().0, to));
        assert_eq!(BTreeSet::from_iter(flows), BTreeSet::from_iter(messages));
        let holds = of_kind("X").filter(|it| it["name"].as_str().unwrap().starts_with("holds group"));
        assert_eq!(holds.count(), steps().filter(|(_, step)| step["enters"] == true).count());
    }
}

#[test]
fn what_one_short_run_cannot_show_is_refused() {
    for (line, cause) in [
        ("--algorithm ra1,ra2", "name only one"),
        ("--topology all", "name only one"),
        ("--engine threads", "leave --engine out"),
        ("--duration 1s", "--requests sets its length"),
        ("--n 1000", "limit of 500"),
        ("--n 10 --requests 40 --format svg", "use --format perfetto"),
        ("--algorithm central --requests 1000000", "over 200000 steps"),
    ] {
        let said = refusal(&mut gme_bench(&format!("show {line}")));
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn counterexamples_are_saved_as_data_and_as_diagrams() {
    let (folder, check) = (Folder::new(), "check --algorithm ra1 --n 2 --schedules 0 --out found");
    let first_steps = || {
        let saved: Value = serde_json::from_str(&folder.read("found/check.json")).unwrap();
        saved["examinations"][0]["findings"][0]["steps"].clone()
    };
    folder.gme_bench(&format!("{check} --links lossy")).assert().code(1);
    let message = "Request { sequence: 1, group: 0 }";
    let sent = json!({"id": 0, "from": 0, "to": 1, "message": message});
    let expected = json!([
        {"process": 0, "event": "request", "group": 0, "enters": false, "role": null, "timers": [], "sends": [sent]},
        {"process": 1, "event": "lose", "id": 0, "from": 0, "to": 1, "message": message, "enters": false, "role": null, "timers": [], "sends": []},
    ]);
    assert_eq!(first_steps(), expected);
    assert!(texts(&folder.read("found/ra1-no-deadlock.svg")).contains(&format!("lost: {message}")));

    folder.gme_bench(&format!("{check} --crashes 1")).assert().code(1);
    let events = Vec::from_iter(first_steps().as_array().unwrap().iter().map(|it| it["event"].clone()));
    assert_eq!(events, ["crash", "request", "discard"]);
    assert!(texts(&folder.read("found/ra1-no-deadlock.svg")).contains(&"crashes".into()));

    let folder = folder.with("found/mine.svg", "kept");
    folder.gme_bench(check).assert().success();
    assert!(!folder.path("found/ra1-no-deadlock.svg").exists() && folder.read("found/mine.svg") == "kept");
    folder.gme_bench("--engine sim --algorithm ra1 --n 2 --requests 2 --out compared").assert().success();
    assert!(refusal(&mut folder.gme_bench("check --out compared")).contains("it holds results"));
}

#[test]
fn the_end_of_a_long_run_is_drawn_with_those_who_were_waiting_before() {
    let folder = Folder::new();
    let line = "check --algorithm greedy --no-search --schedules 12 --out found";
    let finding = &json(&mut folder.gme_bench(line))["examinations"][0]["findings"][0];
    let starved: usize = finding["conclusion"].as_str().unwrap()[1..2].parse().unwrap();
    assert_eq!(finding["before"][starved]["phase"], "waiting");
    let texts = texts(&folder.read("found/greedy-no-starvation.svg"));
    assert!(texts.contains(&(number(finding, "/steps_left_out") + 30.0).to_string()), "{texts:?}");
    assert!(texts.contains(&format!("group {}", finding["before"][starved]["group"])), "{texts:?}");
}
