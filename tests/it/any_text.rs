//! No text makes a parser panic or hang: it is taken, or refused in one line.

mod formats;

use gme_bench::{Catalog, Comparison, Options};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Folder, options};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "0", "1", "7", "-1", "1e9", "1e400", "nan", "inf", "0.5", "1,500", "18446744073709551616", "9223372036854775807",
    "ms", "s", "µs", "M", "years", "exp:", "uniform:", "lognormal:", "zipf:", "sticky:", "read-write:", "kary:", "ra2:",
    "all", "..", ".", ":", "+", "=", ",", ";", "\t", " ", "\n", "\r\n", "\r", "\"", "#", "(", ")", "\u{feff}", "\u{4}", "é",
    "a", "b", "at", "at_ms", "hold", "hold_s", "group", "process", "from", "to", "delay", "2026-03-01", "T09:00:00", "Z",
    "rtt", "_min", "#N/A", "1.250", "E+12", "1772442000", "!=", "<", "end", "matrix",
];

#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "algorithm", "baseline", "topology", "n", "delay", "groups", "choice", "think", "hold", "switch-cost", "rate", "columns",
    "from", "to", "duration", "warmup", "requests", "trials", "seed", "engine", "waiting", "time-scale",
    "where", "link-columns",
];

fn text(most_pieces: usize) -> impl Strategy<Value = String> {
    let pieced = prop::collection::vec(prop::sample::select(PIECES), 0..most_pieces)
        .prop_map(|pieces| pieces.concat());
    prop_oneof![9 => pieced, 1 => any::<String>()]
}

fn taken_or_refused(options: &Options) -> Result<(), TestCaseError> {
    if let Err(error) = Comparison::new(options, &Catalog::built_in()) {
        prop_assert_eq!(error.to_string().lines().count(), 1, "{}", error);
    }
    Ok(())
}

fn with_file(option: &str, content: &[u8]) -> Options {
    with_named_file(option, "any", content)
}

fn with_named_file(option: &str, name: &str, content: &[u8]) -> Options {
    thread_local!(static FOLDER: Folder = Folder::new());
    let path = FOLDER.with(|folder| folder.path(name));
    std::fs::write(&path, content).unwrap();
    options("--engine sim").with(option, path.display()).unwrap()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn as_an_option(name in prop::sample::select(OPTIONS), value in text(5)) {
        let base = match name {
            "columns" | "where" | "from" | "to" => with_file("trace", b"at_s,a\n1,2\n"),
            "link-columns" => with_file("topology", b"a,b,1\n"),
            _ => options("--engine sim"),
        };
        taken_or_refused(&base.with(name, value).unwrap())?;
    }

    #[test]
    fn as_edges(start in prop::sample::select(&["", "a,b,", "from;to;delay_ms\na;b;"]), rest in text(12)) {
        taken_or_refused(&with_file("topology", format!("{start}{rest}").as_bytes()))?;
    }

    #[test]
    fn as_a_trace(start in prop::sample::select(&["", "at\n", "at_s\n", "at_s;hold_s\n1;", "process,at\na,"]), rest in text(8)) {
        taken_or_refused(&with_file("trace", format!("{start}{rest}").as_bytes()))?;
    }

    #[test]
    fn as_bytes(option in prop::sample::select(&["topology", "trace"]), bytes in any::<Vec<u8>>()) {
        taken_or_refused(&with_file(option, &bytes))?;
    }
}
