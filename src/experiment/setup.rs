//! A scenario as results state it: every option that had an effect, in one spelling.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::options::{OPTIONS, Options};

/// A scenario's options. One that had no effect is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Setup {
    pub topology: String,
    pub n: usize,
    pub groups: usize,
    pub choice: Option<String>,
    pub think: Option<String>,
    pub hold: Option<String>,
    pub delay: Option<String>,
    pub switch_cost: String,
    pub rate: Option<String>,
    pub trace: Option<String>,
    pub columns: Option<String>,
    pub from: Option<String>,
    pub to: Option<String>,
    pub duration: Option<String>,
    pub warmup: Option<String>,
    pub requests: Option<u64>,
    /// None for `auto`.
    pub waiting: Option<String>,
    pub time_scale: Option<String>,
    pub seed: u64,
    /// A hash of what was read from files, so that a changed file makes another scenario.
    pub files_hash: Option<String>,
    /// What was made of the files.
    pub notes: Vec<String>,
}

impl Setup {
    /// The options that give this scenario, in the order of `--help`.
    pub fn values(&self) -> Vec<(&'static str, String)> {
        let fields = serde_json::to_value(self).expect("the fields are plain");
        let text = |name: &str| match &fields[name.replace('-', "_")] {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        };
        OPTIONS.iter().filter_map(|spec| Some((spec.name, text(spec.name)?))).collect()
    }

    pub fn options(&self) -> Options {
        let set = |options: Options, (name, value)| {
            options.with(name, value).expect("the names are those of OPTIONS")
        };
        self.values().into_iter().fold(Options::new(), set)
    }
}
