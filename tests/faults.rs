//! A program with a faulty algorithm ends with status 1 and evidence, on every engine.
//!
//! This test is such a program: it runs itself with the options of `gme-bench`.

use std::process::ExitCode;

use assert_cmd::Command;
use gme_bench::{Algorithm, Catalog, Group, Outbox, ProcessId, Protocol, Reach, Site};

const AS_PROGRAM: &str = "GME_BENCH_FAULTY_PROGRAM";

fn on_threads() -> bool {
    std::thread::current().name().is_some_and(|name| name.starts_with("philosopher"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Mistake {
    EntersAtOnce,
    NeverEnters,
    Panics,
    Chatters,
    EntersTwice,
    SendsAfar,
}

/// Process 0 hands out one permit, unless the mistake takes over.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Faulty {
    me: ProcessId,
    mistake: Mistake,
    /// A threaded comparison simulates its trials first, so this gets a fault past the simulator.
    only_on_threads: bool,
    queue: Vec<ProcessId>,
    /// States are shown as evidence, and must stay text there.
    markup: &'static str,
}

impl Protocol for Faulty {
    type Message = &'static str;

    fn on_request(&mut self, _: Group, out: &mut Outbox<&'static str>) {
        if self.only_on_threads && !on_threads() {
            return out.send(0, "ask");
        }
        match self.mistake {
            Mistake::EntersAtOnce => out.enter(),
            Mistake::NeverEnters => {}
            Mistake::Panics => panic!("a planted panic"),
            Mistake::Chatters => out.send(1 - self.me, "chatter"),
            Mistake::EntersTwice => (0..2).for_each(|_| out.enter()),
            Mistake::SendsAfar => out.send(7, "ask"),
        }
    }

    fn on_exit(&mut self, out: &mut Outbox<&'static str>) {
        out.send(0, "done");
    }

    fn on_message(&mut self, from: ProcessId, message: &'static str, out: &mut Outbox<&'static str>) {
        let first = self.queue.first().copied();
        match message {
            "ask" => self.queue.push(from),
            "done" => self.queue.retain(|asker| *asker != from),
            "permit" => out.enter(),
            _ => out.send(from, message),
        }
        if let Some(next) = self.queue.first().filter(|next| Some(**next) != first) {
            out.send(*next, "permit");
        }
    }

    fn numbers_in(&self, _: &&'static str) -> usize {
        0
    }
}

const CASES: [(Mistake, &str, &str); 6] = [
    (Mistake::EntersAtOnce, "violation", "two groups are inside"),
    (Mistake::NeverEnters, "deadlock", "2 of 2 processes wait"),
    (Mistake::Panics, "panic", "a planted panic"),
    (Mistake::Chatters, "livelock", "while nobody entered"),
    (Mistake::EntersTwice, "violation", "entered without a request"),
    (Mistake::SendsAfar, "violation", "out of its reach"),
];

fn catalog(only_on_threads: bool) -> Catalog {
    CASES.into_iter().fold(Catalog::built_in(), |catalog, (mistake, ..)| {
        let build = move |site: Site| Faulty {
            me: site.id(),
            mistake,
            only_on_threads,
            queue: Vec::new(),
            markup: "<b>",
        };
        catalog.with(Algorithm::new(&format!("{mistake:?}"), Reach::TreeNeighbours, build))
    })
}

/// Standard output and standard error of a run that must end with status 1.
fn failing(engine: &str, line: &str) -> [String; 2] {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.env(AS_PROGRAM, engine).args(line.split(' ')).assert().code(1).get_output().clone();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

fn ends_with_evidence((mistake, kind, evidence): (Mistake, &str, &str), engine: &str, waiting: &str) {
    // The hold outlasts any pause of a thread, so two that enter at once are sure to meet.
    let scenario = if mistake == Mistake::EntersAtOnce { "--groups 2 --hold 1h" } else { "--groups 1" };
    let line = format!(
        "--algorithm {mistake:?} --n 2 --choice fixed --delay 0 --requests 1 --trials 1 --seed 9 {scenario}"
    );
    let [json, errors] =
        failing(engine, &format!("{line} --engine {engine} --waiting {waiting} --format json"));
    let document: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(
        (&document["results"][0]["violations"], &document["failures"][0]["fault"]["kind"]),
        (&1.into(), &kind.into())
    );
    for part in [evidence, "is Faulty {", &format!("engine {engine}, seed 9")] {
        assert!(errors.contains(part), "{part} is missing from {errors}");
    }
    let replay = document["failures"][0]["replay"].as_str().unwrap().split_once(' ').unwrap().1;
    assert!(failing(engine, replay)[1].contains(evidence), "{replay}");
}

fn the_report_shows_the_evidence() {
    let folder = tempfile::tempdir().unwrap();
    failing("sim", &format!("--engine sim --algorithm ra1,EntersAtOnce --out {}", folder.path().display()));
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("report.html").contains("two groups are inside"));
    assert!(!read("report.html").contains("<b>") && read("results.json").contains("<b>"));
    assert!(read("plots/throughput-binary.svg").contains("not to be trusted: failed"));
    assert!(!read("results.json").contains("\"best\":[\""), "a row with no sound rival has won");
}

fn the_others_go_on(engine: &str) {
    let line =
        format!("--engine {engine} --algorithm NeverEnters,ra1 --n 2 --requests 2 --trials 3 --format json");
    let document: serde_json::Value = serde_json::from_str(&failing(engine, &line)[0]).unwrap();
    assert_eq!([0, 1].map(|row| document["results"][row]["trials"].as_u64()), [Some(0), Some(3)]);
    assert_eq!(document["partial"], false);
}

/// No trial need show an edit, so the trials of a user's algorithm belong to one executable.
#[cfg(target_os = "linux")]
fn another_build_is_neither_resumed_nor_merged() {
    let folder = tempfile::tempdir().unwrap();
    let [this, edited] = [std::env::current_exe().unwrap(), folder.path().join("edited")];
    std::fs::copy(&this, &edited).unwrap();
    std::fs::write(&edited, [std::fs::read(&this).unwrap(), vec![0]].concat()).unwrap();
    let run = |program: &std::path::Path, line: &str| {
        Command::new(program)
            .env(AS_PROGRAM, "threads")
            .current_dir(&folder)
            .args(line.split(' '))
            .output()
            .unwrap()
    };
    for (algorithm, status) in [("Panics", 2), ("ra1", 0)] {
        let line =
            format!("--engine sim --topology star --requests 2 --algorithm {algorithm} --out {algorithm}");
        assert!(
            run(&this, &line).status.success() && run(&edited, &format!("{line}-edited")).status.success()
        );
        for line in [format!("{line} --trials 6"), format!("report {algorithm} {algorithm}-edited")] {
            let output = run(&edited, &line);
            let names_cause = String::from_utf8_lossy(&output.stderr).contains("another build of Panics");
            assert_eq!((output.status.code(), names_cause), (Some(status), status == 2), "{output:?}");
        }
    }
}

fn main() -> ExitCode {
    if let Ok(engine) = std::env::var(AS_PROGRAM) {
        return gme_bench::main(catalog(engine == "threads"));
    }
    // Test runners such as nextest first ask for a list.
    if std::env::args().any(|argument| argument == "--list") {
        return ExitCode::SUCCESS;
    }
    for case in CASES {
        for (engine, waiting) in [("sim", "auto"), ("threads", "park"), ("threads", "clock")] {
            ends_with_evidence(case, engine, waiting);
            println!("{:?} on {engine} ({waiting}) ... ok", case.0);
        }
    }
    ["sim", "threads"].into_iter().for_each(the_others_go_on);
    #[cfg(target_os = "linux")]
    another_build_is_neither_resumed_nor_merged();
    the_report_shows_the_evidence();
    let verdict = failing("sim", "check --algorithm EntersAtOnce --n 2");
    assert!(verdict[0].contains("violates 'safety'"), "{verdict:?}");
    ExitCode::SUCCESS
}
