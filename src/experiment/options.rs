//! The options of a comparison, as text. The command line, plans and the library all fill these.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::base::error::{Error, Result, quoted};

pub struct OptionSpec {
    pub name: &'static str,
    pub value: &'static str,
    pub default: Option<&'static str>,
    pub heading: &'static str,
    pub help: &'static str,
}

const fn spec(
    heading: &'static str,
    name: &'static str,
    value: &'static str,
    default: &'static str,
    help: &'static str,
) -> OptionSpec {
    OptionSpec { name, value, default: if default.is_empty() { None } else { Some(default) }, heading, help }
}

#[rustfmt::skip]
pub const OPTIONS: [OptionSpec; 23] = [
    spec("What to compare", "algorithm", "LIST", "", "A comma list, or all [default: ra1,ra2,alpha,beta,gamma,optimal]"),
    spec("What to compare", "baseline", "ALGORITHM", "", "Also show the others as ratios of this one"),
    spec("Network", "topology", "LIST", "binary", "A comma list of binary, star, line, fork, kary:K, random, complete, or a file of edges; all for every tree shape"),
    spec("Network", "n", "N", "25", "Processes"),
    spec("Network", "delay", "LAW", "exp:100us", "One way, per hop"),
    spec("Workload", "groups", "M", "4", "Groups to choose from"),
    spec("Workload", "choice", "CHOICE", "random", "random, fixed, zipf:S, sticky:P or read-write:P"),
    spec("Workload", "think", "LAW", "exp:1ms", "From an exit to the next request"),
    spec("Workload", "hold", "LAW", "exp:500us", "Time in the critical section"),
    spec("Workload", "switch-cost", "TIME", "0", "A new round's holds start this long after its first entry"),
    spec("Open loop", "rate", "PER_SECOND", "", "Poisson arrivals over all processes, instead of thinking"),
    spec("Open loop", "trace", "FILE", "", "Recorded arrivals: a table with at, and any of group, hold and process"),
    spec("Open loop", "columns", "MAP", "", "A log's own columns, as in 'at=Timestamp:1s,group=Model,hold=Response tokens:20ms'"),
    spec("Open loop", "from", "TIME", "", "Use the trace from this time or date on"),
    spec("Open loop", "to", "TIME", "", "Use the trace before this time or date"),
    spec("Run", "duration", "TIME", "", "The window that counts in each trial [default: 700ms, or as long as the figures take to settle]"),
    spec("Run", "warmup", "TIME", "", "Time before the window [default: a tenth of it, or as long as the start shows]"),
    spec("Run", "requests", "R", "", "Instead of a window: each process makes R requests, and the whole run counts"),
    spec("Run", "trials", "COUNT", "5", "Trials of each algorithm"),
    spec("Run", "seed", "SEED", "1", "Equal seeds give equal requests"),
    spec("Run", "engine", "ENGINE", "threads", "threads or sim"),
    spec("Run", "waiting", "WAY", "auto", "How threads wait: auto, clock or park"),
    spec("Run", "time-scale", "K", "", "Run threads K times faster than real time; results are given unscaled"),
];

/// The options of a [`Comparison`](crate::Comparison): those of `gme-bench --help`, by the same
/// names and with the same values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options(BTreeMap<&'static str, String>);

impl Options {
    /// Every option at its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option, as in `with("hold", "exp:2ms")` or `with("n", 25)`. An unknown name is an
    /// error here; a bad value, when the comparison is made.
    pub fn with(mut self, name: &str, value: impl Display) -> Result<Self> {
        let Some(spec) = OPTIONS.iter().find(|spec| spec.name == name) else {
            let known: Vec<&str> = OPTIONS.iter().map(|spec| spec.name).collect();
            return Err(Error::Input(format!(
                "there is no option {}; choose from {}",
                quoted(name),
                known.join(", ")
            )));
        };
        self.0.insert(spec.name, value.to_string());
        Ok(self)
    }

    /// The value that was given.
    pub(crate) fn given(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// The value that was given, or else the default.
    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.given(name).or_else(|| OPTIONS.iter().find(|spec| spec.name == name)?.default)
    }

    pub(crate) fn error(&self, name: &str, cause: impl Display) -> Error {
        Error::option(name, self.text(name).unwrap_or_default(), cause)
    }

    pub(crate) fn optional<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        self.text(name).map(|text| parse(text.trim()).map_err(|cause| self.error(name, cause))).transpose()
    }

    /// For an option that has a default.
    pub(crate) fn value<T>(&self, name: &str, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T> {
        Ok(self.optional(name, parse)?.expect("the option has a default"))
    }

    /// Refuses those of `names` that were given, since they would have no effect.
    pub(crate) fn forbid(&self, names: &[&str], reason: &str) -> Result<()> {
        match names.iter().find(|name| self.given(name).is_some()) {
            Some(name) => Err(self.error(name, format!("{reason}; leave --{name} out"))),
            None => Ok(()),
        }
    }

    /// The shell command that runs these options.
    pub(crate) fn command(&self) -> String {
        program_name() + &self.arguments()
    }

    /// The options that were given, each after a space.
    pub(crate) fn arguments(&self) -> String {
        OPTIONS
            .iter()
            .filter_map(|spec| Some(format!(" --{} {}", spec.name, shell_word(self.given(spec.name)?))))
            .collect()
    }
}

/// A user's own program has the same commands under its own name.
pub fn program_name() -> String {
    let path = std::env::args_os().next().map(std::path::PathBuf::from);
    path.and_then(|path| Some(shell_word(path.file_stem()?.to_str()?))).unwrap_or("gme-bench".into())
}

pub fn shell_word(text: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || ",.:+-_/".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        return text.into();
    }
    shlex::try_quote(text).map_or_else(|_| "''".into(), String::from)
}

/// A parser for numbers within a range.
pub fn within<T: FromStr + PartialOrd + Display>(
    range: RangeInclusive<T>,
) -> impl FnOnce(&str) -> Result<T, String> {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or(format!("give a number from {} to {}", range.start(), range.end()))
    }
}
