//! The algorithms on threads, and the cost of the engines, under criterion.
//!
//! An iteration is one trial of fixed work. The last sample of each waiting-time benchmark is
//! saved, with its `.hgrm` files, under `target/tmp/hdr-reports/`.

use std::path::Path;
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use gme_bench::{Catalog, Comparison, Distribution, Options, Results, Summary};

const N: u64 = 25;

fn options(pairs: &[(&str, &str)]) -> Options {
    let options = Options::new().with("n", N);
    pairs.iter().fold(options, |options, (name, value)| options?.with(name, value)).unwrap()
}

fn run(options: &Options, requests: u64, trials: u64, seed: u64) -> Results {
    let options =
        options.clone().with("requests", requests).and_then(|o| o.with("trials", trials)?.with("seed", seed));
    let results = Comparison::new(&options.unwrap(), &Catalog::built_in()).unwrap().run().unwrap();
    assert_eq!(results.failures(), []);
    results
}

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10).nresamples(10_000);
    group.warm_up_time(Duration::from_millis(1)).measurement_time(Duration::from_secs(2));
    group
}

/// Reports `time_of` a trial, which leaves out calibration and the starting of threads. Gives
/// the last sample's results, unless a filter has skipped the benchmark.
fn bench_trials(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    options: &Options,
    requests: u64,
    time_of: impl Fn(&Summary) -> Duration,
) -> Option<Results> {
    let (mut seed, mut last) = (0, None);
    group.bench_function(name, |bencher| {
        bencher.iter_custom(|trials| {
            seed += 1;
            time_of(&last.insert(run(options, requests, trials, seed)).summaries()[0]) * trials as u32
        });
    });
    last
}

fn trial_time(summary: &Summary) -> Duration {
    Duration::from_secs_f64(
        summary.entries as f64 / summary.trials as f64 / summary.throughput_per_s.mean.unwrap(),
    )
}

fn mean(times: &Distribution) -> Duration {
    Duration::from_secs_f64(times.mean.unwrap() / 1e9)
}

fn throughput(criterion: &mut Criterion) {
    const REQUESTS: u64 = 10;
    for topology in ["binary", "star", "line", "fork"] {
        let mut group = group(criterion, &format!("throughput/{topology}"));
        group.throughput(Throughput::Elements(N * REQUESTS));
        for algorithm in Catalog::built_in().algorithms() {
            let options = options(&[("topology", topology), ("algorithm", algorithm.name())]);
            bench_trials(&mut group, algorithm.name(), &options, REQUESTS, trial_time);
        }
    }
}

fn waits(criterion: &mut Criterion) {
    const REQUESTS: u64 = 40;
    for default in run(&options(&[("engine", "sim")]), 1, 1, 0).summaries() {
        let (name, options) = (&default.algorithm, options(&[("algorithm", &default.algorithm)]));
        let last =
            bench_trials(&mut group(criterion, "wait"), name, &options, REQUESTS, |row| mean(&row.wait_ns));
        bench_trials(&mut group(criterion, "sync-delay"), name, &options, REQUESTS, |row| {
            mean(&row.sync_delay_ns)
        });
        if let Some(results) = last {
            results
                .save(Path::new(env!("CARGO_TARGET_TMPDIR")).join("hdr-reports").join(name), true)
                .unwrap();
        }
    }
}

/// Per message.
fn engines(criterion: &mut Criterion) {
    const REQUESTS: u64 = 400;
    let work = [("algorithm", "ricart-agrawala"), ("topology", "complete")];
    let mut group = group(criterion, "engine");
    group.throughput(Throughput::Elements(N * REQUESTS * 2 * (N - 1)));
    for waiting in ["clock", "park"] {
        let no_times =
            options(&[work[0], work[1], ("waiting", waiting), ("delay", "0"), ("hold", "0"), ("think", "0")]);
        bench_trials(&mut group, &format!("threads-{waiting}"), &no_times, REQUESTS, trial_time);
    }
    let simulated = options(&[work[0], work[1], ("engine", "sim")]);
    group.bench_function("sim", |bencher| {
        bencher.iter_custom(|trials| {
            let started = Instant::now();
            (0..trials).for_each(|seed| _ = run(&simulated, REQUESTS, 1, seed));
            started.elapsed()
        });
    });
}

criterion_group!(benches, throughput, waits, engines);
criterion_main!(benches);
