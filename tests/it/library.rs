//! The library does all that the binary does.

use std::fs;

use gme_bench::{
    Algorithm, AnyProtocol, AnyValue, Cancel, Catalog, Check, Comparison, Engine, Error, Event, Format,
    Group, Measure, Outbox, Phase, Plan, Process, ProcessId, Progress, Protocol, Reach, Results, RunOptions,
    Site, Sweep, Timer, Tree,
};

use crate::support::{Folder, options, run_with, stdout};
use crate::sweeps::{SMALL, assert_same_results};

/// Enters without asking anyone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Reckless;

impl Protocol for Reckless {
    type Message = ();

    fn on_request(&mut self, _: Group, out: &mut Outbox<()>) {
        out.enter();
    }

    fn on_exit(&mut self, _: &mut Outbox<()>) {}

    fn on_message(&mut self, _: ProcessId, (): (), _: &mut Outbox<()>) {}

    fn numbers_in(&self, (): &()) -> usize {
        0
    }
}

/// Any algorithm, with a number of its own in each message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Signed(AnyProtocol, ProcessId);

impl Signed {
    fn pass(&mut self, event: Event<AnyValue>, out: &mut Outbox<(ProcessId, AnyValue)>) {
        out.wrap(|message| (self.1, message), |inner| event.dispatch(&mut self.0, inner));
    }
}

impl Protocol for Signed {
    type Message = (ProcessId, AnyValue);

    fn on_request(&mut self, group: Group, out: &mut Outbox<Self::Message>) {
        self.pass(Event::Request(group), out);
    }

    fn on_exit(&mut self, out: &mut Outbox<Self::Message>) {
        self.pass(Event::Exit, out);
    }

    fn on_message(&mut self, _: ProcessId, (from, message): Self::Message, out: &mut Outbox<Self::Message>) {
        self.pass(Event::Message(from, message), out);
    }

    fn on_timer(&mut self, timer: Timer, out: &mut Outbox<Self::Message>) {
        self.pass(Event::Timer(timer), out);
    }

    fn numbers_in(&self, (_, message): &Self::Message) -> usize {
        1 + self.0.numbers_in(message)
    }
}

fn catalog() -> Catalog {
    let inner = Catalog::built_in().find("optimal").unwrap();
    let signed = Algorithm::new("signed", inner.reach(), move |site| Signed(inner.build(site), site.id()));
    Catalog::built_in().with(signed).with(Algorithm::new("reckless", Reach::Everyone, |_| Reckless))
}

fn sweep(text: &str) -> Sweep {
    Sweep::new(&Plan::parse("plan.toml", text).unwrap(), &catalog()).unwrap()
}

#[test]
fn a_wrapped_built_in_algorithm_behaves_as_it_does_bare() {
    let rows = run_with(&catalog(), "--engine sim --algorithm optimal,signed --requests 20").summaries();
    assert_eq!((rows[0].entries, &rows[0].wait_ns), (rows[1].entries, &rows[1].wait_ns));
    let [bare, signed] = [0, 1].map(|row| rows[row].estimate(Measure::MessageSize).mean.unwrap());
    assert!((signed - bare - 4.0).abs() < 1e-9);
    assert!(
        Check::new(&options("--algorithm signed --n 3"), &catalog()).unwrap().schedules(20).run().passed()
    );
}

#[test]
fn a_process_is_stepped_by_the_engines_rules() {
    let tree = Tree::new(&[None, Some(0)]);
    let mut leaf = Process::new(catalog().find("beta").unwrap().build(Site::new(1, 4, &tree)));
    let mut out = Outbox::new();
    leaf.step(Event::Request(3), &mut out).unwrap();
    assert_eq!((format!("{:?}", out.sent()), leaf.phase), ("[(0, Request(3))]".into(), Phase::Waiting(3)));

    let (mut reckless, mut out) = (Process::new(Reckless), Outbox::new());
    reckless.step(Event::Request(1), &mut out).unwrap();
    assert_eq!((out.entries(), reckless.phase), (&[None][..], Phase::Inside(1)));
}

#[test]
fn a_fault_costs_only_its_own_row_on_both_engines() {
    let plan = "engine = ['sim', 'threads']\nalgorithm = ['reckless', 'gamma']\ngroups = [1, 3]\ntrials = 2";
    let results = sweep(&format!("{plan}\nn = 5\nrequests = 20\nwaiting = 'park'")).run().unwrap();
    let rows: Vec<_> = results.summaries().iter().map(|row| (row.trials, row.violations)).collect();
    assert_eq!(rows, [(2, 0), (2, 0), (0, 2), (2, 0), (2, 0), (2, 0), (0, 1), (2, 0)]);
    assert!(results.failures().iter().all(|failure| failure.replay.contains("--algorithm reckless")));
    assert_eq!(results.shortfall(), None);
}

#[test]
fn no_ratio_rests_on_the_trials_that_a_faulty_algorithm_survived() {
    let line = "--engine sim --algorithm gamma --baseline reckless --n 2 --requests 1 --trials 30";
    let rows = run_with(&catalog(), line).summaries();
    assert!(rows[1].trials > 1 && rows[1].violations > 0);
    assert_eq!((rows[0].trials, rows[0].ratios[&Measure::Throughput].mean), (30, None));
}

#[test]
fn shards_are_run_loaded_merged_and_saved_as_by_the_binary() {
    let folder = Folder::new().with("plan.toml", SMALL);
    let printed = stdout(&mut folder.gme_bench("sweep plan.toml --out straight --format csv"));
    let shard = |shard: &str, out| {
        let options = RunOptions { shard: shard.parse().unwrap(), out, ..RunOptions::default() };
        sweep(SMALL).run_with(&options).unwrap()
    };
    assert!(shard("1/2", Some(folder.path("one"))).shortfall().unwrap().ends_with("shard 2/2"));
    let merged = Results::merge([Results::load(folder.path("one")).unwrap(), shard("2/2", None)]).unwrap();
    let mut written = Vec::new();
    merged.write(Format::Csv, &mut written).unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), printed);

    let straight = Results::load(folder.path("straight")).unwrap();
    let copy: Results = serde_json::from_str(&serde_json::to_string(&straight).unwrap()).unwrap();
    copy.save(folder.path("copy"), false).unwrap();
    assert_same_results(&folder, "straight", "copy");
    assert!(matches!(merged.save(folder.path("copy"), false), Err(Error::Option { name: "out", .. })));
    let row = &copy.summaries()[3];
    assert_eq!(
        (row.engine, row.scenario.get("groups"), row.baseline.as_deref()),
        (Engine::Sim, Some("5".into()), Some("gamma"))
    );
}

#[test]
fn a_run_is_watched_and_cancelled_and_outlives_its_folder() {
    let (folder, cancel) = (Folder::new(), Cancel::default());
    let comparison =
        Comparison::new(&options("--engine sim --algorithm ra1 --requests 5 --trials 500"), &catalog())
            .unwrap();
    let watch = |progress: Progress| {
        if progress == (Progress::Trials { finished: 3, total: 500 }) {
            fs::remove_dir_all(folder.path("out")).unwrap();
            cancel.cancel();
        }
    };
    let options = RunOptions { out: Some(folder.path("out")), ..RunOptions::default() };
    let stopped = comparison
        .run_with(&RunOptions { cancel: cancel.clone(), watch: Some(&watch), ..options.clone() })
        .unwrap();
    assert!((3..500).contains(&stopped.summaries()[0].trials) && stopped.shortfall().is_some());
    assert_eq!(Results::load(folder.path("out")).unwrap().summaries(), stopped.summaries());
    assert_eq!(comparison.run_with(&options).unwrap(), comparison.run().unwrap());
}

#[test]
fn errors_carry_the_option_the_file_and_the_line() {
    let error = Comparison::new(&options("--hold 5"), &catalog()).unwrap_err();
    assert!(matches!(&error, Error::Option { name: "hold", value, .. } if value == "5"), "{error}");
    let error = Sweep::new(&Plan::parse("plan.toml", "n = 3\nhold = 5").unwrap(), &catalog()).unwrap_err();
    assert!(
        matches!(&error, Error::Content { path, line: Some(2), option: Some("hold"), .. } if path == "plan.toml"),
        "{error}"
    );
}
