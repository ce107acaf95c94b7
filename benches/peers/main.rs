//! gme-bench beside its peers, on the same work, in one run: `cargo bench --bench peers [PART...]`.
//!
//! Every figure is the median of several rounds, in each of which all contestants take a turn.
//! gme-bench runs with its defaults, and with its room and histograms on.

mod harnesses;
mod machine;
mod on_simcore;
mod ricart;

use std::time::Duration;

use gme_bench::{Catalog, Comparison, Options, Summary};
use machine::{Load, timed};
use ricart::{Nanos, Work};
use statrs::statistics::{Data, Median};

const SECOND: Nanos = 1_000_000_000;
const DELAY: Nanos = 200_000;

/// Without `--bench`, as under `cargo test`, all runs at toy size to show that it still works.
#[derive(Clone, Copy)]
struct Size {
    rounds: u64,
    shrink: u64,
}

impl Size {
    fn work(self, n: usize, delay: Nanos, duration: Nanos) -> Work {
        Work { n, delay, constant_delay: false, duration: duration / self.shrink }
    }

    /// For each contestant, the median of each of its figures. A contestant gets the round as a seed.
    fn medians<const FIGURES: usize>(
        self,
        contestants: &[&dyn Fn(u64) -> [f64; FIGURES]],
    ) -> Vec<[f64; FIGURES]> {
        let rounds: Vec<Vec<_>> =
            (0..self.rounds).map(|round| contestants.iter().map(|run| run(round)).collect()).collect();
        let median = |who: usize, figure: usize| {
            Data::new(Vec::from_iter(rounds.iter().map(|round| round[who][figure]))).median()
        };
        (0..contestants.len()).map(|who| std::array::from_fn(|figure| median(who, figure))).collect()
    }
}

/// `more` overrides the options of the work.
fn product(work: Work, seed: u64, more: &[(&str, &str)]) -> Summary {
    let delay = format!("{}{}ns", if work.constant_delay { "" } else { "exp:" }, work.delay);
    let (pause, duration, n, seed) = (
        format!("exp:{}ns", work.hold()),
        format!("{}ns", work.duration),
        work.n.to_string(),
        seed.to_string(),
    );
    let extent = if more.iter().any(|(name, _)| *name == "requests") {
        None
    } else {
        Some(("duration", duration.as_str()))
    };
    let pairs = [
        ("algorithm", "ricart-agrawala"),
        ("topology", "complete"),
        ("trials", "1"),
        ("n", &n),
        ("seed", &seed),
    ];
    let pairs = pairs
        .into_iter()
        .chain([("delay", delay.as_str()), ("hold", &pause), ("think", &pause)])
        .chain(extent);
    let options = pairs
        .chain(more.iter().copied())
        .try_fold(Options::new(), |options, (name, value)| options.with(name, value));
    let results = Comparison::new(&options.unwrap(), &Catalog::built_in()).unwrap().run().unwrap();
    assert_eq!(results.failures(), []);
    results.summaries().remove(0)
}

fn harness_figure(summary: &Summary, key: &str) -> f64 {
    serde_json::to_value(summary).unwrap()["harness"][key].as_f64().unwrap_or(f64::NAN)
}

/// Entries, lateness p50 and p99 in microseconds, fidelity of throughput, and cores in use.
type Truth = [f64; 5];

fn truth_of_product(summary: &Summary) -> Truth {
    let lateness = summary.lateness_ns.as_ref().unwrap();
    let [p50, p99] =
        [lateness.p50, lateness.p99].map(|nanos| nanos.map_or(f64::NAN, |nanos| nanos as f64 / 1e3));
    let fidelity = summary.fidelity.unwrap().throughput.mean.unwrap_or(f64::NAN);
    [summary.entries as f64, p50, p99, fidelity, harness_figure(summary, "cpu_use")]
}

fn truth_of_peer(work: Work, peer: fn(Work) -> harnesses::Seen) -> Truth {
    let ideal =
        product(Work { duration: 10 * work.duration, ..work }, 0, &[("engine", "sim")]).entries as f64 / 10.0;
    let ((entries, mut lateness), cpu, wall) = timed(|| peer(work));
    lateness.sort_unstable();
    let percentile = |percent: usize| {
        lateness.get(lateness.len() * percent / 100).map_or(f64::NAN, |nanos| *nanos as f64 / 1e3)
    };
    [entries as f64, percentile(50), percentile(99), entries as f64 / ideal, cpu / wall]
}

fn print_truth(title: &str, names: &[&str], figures: &[Truth]) {
    println!(
        "\n| {title} | Entries | Lateness p50, us | p99, us | Fidelity | Cores used |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, [entries, p50, p99, fidelity, cores]) in names.iter().zip(figures) {
        println!("| {name} | {entries:.0} | {p50:.2} | {p99:.1} | {fidelity:.3} | {cores:.2} |");
    }
}

fn against_harnesses(title: &str, size: Size, work: Work) {
    let figures = size.medians(&[
        &|seed| truth_of_product(&product(work, seed, &[])),
        &|_| truth_of_peer(work, harnesses::on_recv_deadline),
        &|_| truth_of_peer(work, harnesses::on_tokio),
    ]);
    print_truth(title, &["gme-bench", "threads on `recv_deadline`", "tokio timers"], &figures);
    let [p50, p99] = [1, 2].map(|figure| figures[1][figure].min(figures[2][figure]) / figures[0][figure]);
    println!("| better peer over gme-bench | | {p50:.1} | {p99:.1} | | |");
}

fn quiet(size: Size) {
    against_harnesses("n=25, quiet", size, size.work(25, DELAY, 8 * SECOND));
}

fn busy(size: Size) {
    let load = Load::after(Duration::ZERO);
    against_harnesses("n=25, all cores busy", size, size.work(25, DELAY, 3 * SECOND));
    drop(load);
    let work = size.work(25, DELAY, SECOND);
    let _load = Load::after(Duration::from_nanos(2 * work.duration));
    let summary = product(work, 0, &[("trials", "4")]);
    let (reruns, fidelity) = (harness_figure(&summary, "reruns"), truth_of_product(&summary)[3]);
    println!("\nLoad that starts in the second of four trials: {reruns} reruns, fidelity {fidelity:.3}");
}

fn large(size: Size) {
    against_harnesses("n=100, quiet", size, size.work(100, DELAY, 3 * SECOND));
    let work = size.work(1_000, 5 * DELAY, 5 * SECOND);
    let tree =
        |seed| truth_of_product(&product(work, seed, &[("algorithm", "optimal"), ("topology", "binary")]));
    print_truth("n=1,000, `optimal` on `binary`, delay 1 ms", &["gme-bench"], &size.medians(&[&tree]));
}

fn no_times(size: Size) {
    let work = size.work(25, 0, 2 * SECOND);
    let messages_per_entry = 2.0 * (work.n - 1) as f64;
    let ours = |seed| {
        let summary = product(work, seed, &[("requests", &(8_000 / size.shrink).to_string())]);
        [summary.throughput_per_s.mean.unwrap() * messages_per_entry, harness_figure(&summary, "cpu_use")]
    };
    let theirs = |_| {
        let (entries, cpu, wall) = timed(|| harnesses::on_blocking_recv(work));
        [entries as f64 * messages_per_entry * SECOND as f64 / work.duration as f64, cpu / wall]
    };
    let figures = size.medians(&[&ours, &theirs]);
    println!(
        "\n| All times zero, n=25 | Million messages/s | Cores used | Over the peer |\n|---|--:|--:|--:|"
    );
    for (name, [rate, cores]) in ["gme-bench", "blocking `recv`"].iter().zip(&figures) {
        println!("| {name} | {:.2} | {cores:.2} | {:.2} |", rate / 1e6, rate / figures[1][0]);
    }
}

fn simulator(size: Size) {
    println!(
        "\n| Million messages per CPU-second | simcore | `ricart-agrawala` | `ra2` | `optimal` |\n|---|--:|--:|--:|--:|"
    );
    for (n, constant_delay) in [(25, false), (25, true), (100, false), (100, true)] {
        let work = Work { constant_delay, ..size.work(n, DELAY, 1_000 * SECOND / n as u64) };
        let theirs = |_| {
            let (messages, cpu, _) = timed(|| on_simcore::run(work));
            [messages as f64 / cpu / 1e6]
        };
        // With a number of requests, every message is counted.
        let ours = |algorithm: &'static str, messages_per_entry: usize| {
            let requests = (3_000_000 / size.shrink as usize / n / messages_per_entry).max(1).to_string();
            move |seed| {
                let (row, cpu, _) = timed(|| {
                    let topology = ("topology", if algorithm == "optimal" { "binary" } else { "complete" });
                    product(
                        work,
                        seed,
                        &[("engine", "sim"), ("algorithm", algorithm), ("requests", &requests), topology],
                    )
                });
                [row.entries as f64 * row.messages_per_entry.mean.unwrap() / cpu / 1e6]
            }
        };
        let figures = size.medians(&[
            &theirs,
            &ours("ricart-agrawala", 2 * n),
            &ours("ra2", 2 * n),
            &ours("optimal", 5),
        ]);
        let cells: String = figures[1..]
            .iter()
            .map(|[rate]| format!(" {rate:.1} ({:.2}x) |", rate / figures[0][0]))
            .collect();
        println!(
            "| n={n}, {} delays | {:.1} |{cells}",
            if constant_delay { "constant" } else { "exponential" },
            figures[0][0]
        );
    }
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let has = |flag: &str| args.iter().any(|arg| arg == flag);
    if has(machine::SPIN) {
        return machine::spin(&args[1]);
    }
    let size = if has("--bench") && !has("--test") {
        Size { rounds: 3, shrink: 1 }
    } else {
        Size { rounds: 1, shrink: 100 }
    };
    let parts = [
        ("quiet", quiet as fn(Size)),
        ("busy", busy),
        ("large", large),
        ("no-times", no_times),
        ("simulator", simulator),
    ];
    let is_filtered = parts.iter().any(|(name, _)| has(name));
    for (_, part) in parts.iter().filter(|(name, _)| !is_filtered || has(name)) {
        part(size);
    }
}
