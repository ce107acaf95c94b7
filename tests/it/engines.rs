//! What both engines promise to a protocol.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use gme_bench::{Algorithm, Catalog, Group, Outbox, ProcessId, Protocol, Reach};

use crate::support::{Folder, gme_bench, json, run_with, stdout};

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
const LEAST_DELAY: Duration = Duration::from_micros(300);
const BURST: u32 = 20;

/// Sends numbered, stamped bursts to everyone, and enters when all have come back in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Probe {
    me: ProcessId,
    sent: Vec<u32>,
    received: Vec<u32>,
    awaited: u32,
}

impl Probe {
    fn send(&mut self, to: ProcessId, is_echo: bool, out: &mut Outbox<(u32, Duration, bool)>) {
        self.sent[to] += 1;
        out.send(to, (self.sent[to], EPOCH.elapsed(), is_echo));
    }
}

impl Protocol for Probe {
    type Message = (u32, Duration, bool);

    fn on_request(&mut self, _: Group, out: &mut Outbox<Self::Message>) {
        let me = self.me;
        for to in (0..self.sent.len()).filter(|to| *to != me) {
            (0..BURST).for_each(|_| self.send(to, false, out));
            self.awaited += BURST;
        }
    }

    fn on_exit(&mut self, _: &mut Outbox<Self::Message>) {}

    fn on_message(
        &mut self,
        from: ProcessId,
        (number, sent_at, is_echo): Self::Message,
        out: &mut Outbox<Self::Message>,
    ) {
        self.received[from] += 1;
        assert_eq!(number, self.received[from], "a message overtook another");
        let on_threads = std::thread::current().name().is_some_and(|name| name.starts_with("philosopher"));
        assert!(!on_threads || EPOCH.elapsed() - sent_at >= LEAST_DELAY, "a message came early");
        if !is_echo {
            return self.send(from, true, out);
        }
        self.awaited -= 1;
        if self.awaited == 0 {
            out.enter();
        }
    }

    fn numbers_in(&self, _: &Self::Message) -> usize {
        2
    }
}

#[test]
fn links_are_fifo_and_nothing_is_handled_early() {
    let build = |site: gme_bench::Site| Probe {
        me: site.id(),
        sent: vec![0; site.n()],
        received: vec![0; site.n()],
        awaited: 0,
    };
    let catalog = Catalog::built_in().with(Algorithm::new("probe", Reach::Everyone, build));
    for engine in ["sim", "threads --waiting park", "threads --waiting clock"] {
        let line =
            "--algorithm probe --n 4 --groups 1 --delay 300us+exp:100us --hold 1ms --requests 10 --trials 1";
        let results = run_with(&catalog, &format!("{line} --engine {engine}"));
        assert_eq!(results.failures(), []);
        let row = &results.summaries()[0];
        assert_eq!((row.entries, row.messages_per_entry.mean), (40, Some(f64::from(6 * BURST))));
        assert!(
            row.response_ns.mean.unwrap() - row.wait_ns.mean.unwrap() >= 0.999_999e6,
            "a hold was cut short"
        );
    }
}

#[test]
fn every_algorithm_and_both_engines_get_the_same_requests() {
    let groups = |engine: &str| {
        let folder = Folder::new();
        stdout(&mut folder.gme_bench(&format!(
            "--engine {engine} --algorithm all --n 3 --requests 8 --trials 1 --out out --passages"
        )));
        let mut asked = std::collections::BTreeMap::<_, [String; 3]>::new();
        for line in folder.read("out/passages.csv").lines().skip(1) {
            let cells: Vec<&str> = line.split(',').collect();
            asked.entry(cells[1].to_owned()).or_default()[cells[3].parse::<usize>().unwrap()] += cells[4];
        }
        asked.into_values().collect::<Vec<_>>()
    };
    let (simulated, threaded) = (groups("sim"), groups("threads --waiting park"));
    assert_eq!(simulated.len(), Catalog::built_in().algorithms().len());
    assert!(simulated.iter().chain(&threaded).all(|asked| *asked == simulated[0] && asked[2].len() == 8));
}

#[test]
fn a_seed_gives_the_same_results_with_any_number_of_workers() {
    let run = |seed: u32, workers: &str| {
        json(
            gme_bench(&format!("--engine sim --requests 20 --seed {seed}")).env("RAYON_NUM_THREADS", workers),
        )["results"]
            .clone()
    };
    assert_eq!(run(1, "1"), run(1, "4"));
    assert_ne!(run(1, "1")[0]["wait_ns"], run(2, "1")[0]["wait_ns"]);
}
