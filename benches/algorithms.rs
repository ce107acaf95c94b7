//! The algorithms on threads, and the cost of the engines, under criterion.
//!
//! A sample is one trial with a warm-up and a window, as on the command line. The last sample of
//! each waiting-time benchmark is saved, with its `.hgrm` files, under `target/tmp/hdr-reports/`.

use std::path::Path;
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use gme_bench::{Catalog, Comparison, Distribution, Options, Results, Summary};

const N: u64 = 25;
/// The window of one iteration. Criterion fits two into a sample.
const WINDOW_MS: u64 = 175;
/// Nearly all of it is simulated, and it outlasts the start of the slowest algorithm.
const WARMUP: (&str, &str) = ("warmup", "700ms");

fn options(pairs: &[(&str, &str)]) -> Options {
    let options = Options::new().with("n", N);
    pairs.iter().fold(options, |options, (name, value)| options?.with(name, value)).unwrap()
}

fn run(options: &Options, seed: u64) -> Results {
    let options = options.clone().with("seed", seed).unwrap();
    let results = Comparison::new(&options, &Catalog::built_in()).unwrap().run().unwrap();
    assert_eq!(results.failures(), []);
    results
}

/// Criterion plans by the wall-clock time of a first iteration, which takes half a second with
/// its calibration, and warns unless two of those fit into a sample.
fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10).nresamples(10_000);
    group.warm_up_time(Duration::from_millis(1)).measurement_time(Duration::from_secs(8));
    group
}

/// Reports `time_of` a row, which leaves out calibration, the warm-up and the drain. Gives the
/// last sample's results, unless a filter has skipped the benchmark.
fn bench_windows(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    options: &Options,
    time_of: impl Fn(&Summary) -> Duration,
) -> Option<Results> {
    let (mut seed, mut last) = (0, None);
    group.bench_function(name, |bencher| {
        bencher.iter_custom(|iterations| {
            seed += 1;
            let window = options.clone().with("duration", format!("{}ms", iterations * WINDOW_MS));
            let options = window.and_then(|options| options.with("trials", 1)).unwrap();
            time_of(&last.insert(run(&options, seed)).summaries()[0]) * iterations as u32
        });
    });
    last
}

fn time_per_entry(summary: &Summary) -> Duration {
    Duration::from_secs_f64(1.0 / summary.throughput_per_s.mean.unwrap())
}

fn mean(times: &Distribution) -> Duration {
    Duration::from_secs_f64(times.mean.unwrap() / 1e9)
}

/// The algorithms of a list such as `--algorithm` takes.
fn names(list: &str) -> Vec<String> {
    let rows = run(&options(&[("algorithm", list), ("engine", "sim"), ("requests", "1")]), 0).summaries();
    rows.into_iter().map(|row| row.algorithm).collect()
}

/// A benchmark takes 8 s, so each algorithm runs only on the networks that it is meant for. The
/// papers' own are all compared on trees.
fn throughput(criterion: &mut Criterion) {
    let (on_trees, trees) = (names("papers,trees"), names("trees"));
    let others = Vec::from_iter(names("all").into_iter().filter(|name| !trees.contains(name)));
    for topology in ["binary", "star", "line", "fork", "complete"] {
        let mut group = group(criterion, &format!("throughput/{topology}"));
        group.throughput(Throughput::Elements(1));
        for name in if topology == "complete" { &others } else { &on_trees } {
            let options = options(&[("topology", topology), ("algorithm", name), WARMUP]);
            bench_windows(&mut group, name, &options, time_per_entry);
        }
    }
}

fn waits(criterion: &mut Criterion) {
    for name in &names("papers") {
        let options = options(&[("algorithm", name), WARMUP]);
        let last = bench_windows(&mut group(criterion, "wait"), name, &options, |row| mean(&row.wait_ns));
        bench_windows(&mut group(criterion, "sync-delay"), name, &options, |row| mean(&row.sync_delay_ns));
        if let Some(results) = last {
            results
                .save(Path::new(env!("CARGO_TARGET_TMPDIR")).join("hdr-reports").join(name), true)
                .unwrap();
        }
    }
}

/// Per message. With no times there is no window, so an iteration is a trial of fixed work.
fn engines(criterion: &mut Criterion) {
    const REQUESTS: u64 = 200;
    let work = [("algorithm", "ricart-agrawala"), ("topology", "complete"), ("trials", "1")];
    let work = |more: &[(&str, &str)]| options(&[&work, more].concat()).with("requests", REQUESTS).unwrap();
    let mut group = group(criterion, "engine");
    group.throughput(Throughput::Elements(N * REQUESTS * 2 * (N - 1)));
    for waiting in ["clock", "park"] {
        let no_times = work(&[("waiting", waiting), ("delay", "0"), ("hold", "0"), ("think", "0")]);
        let trial = |seed| time_per_entry(&run(&no_times, seed).summaries()[0]) * (N * REQUESTS) as u32;
        group.bench_function(format!("threads-{waiting}"), |bencher| {
            bencher.iter_custom(|trials| (0..trials).map(trial).sum());
        });
    }
    let simulated = work(&[("engine", "sim")]);
    group.bench_function("sim", |bencher| {
        bencher.iter_custom(|trials| {
            let started = Instant::now();
            (0..trials).for_each(|seed| _ = run(&simulated, seed));
            started.elapsed()
        });
    });
}

criterion_group!(benches, throughput, waits, engines);
criterion_main!(benches);
