//! A scenario as results state it.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::options::{Options, Part, SPECS};
use super::value::Time;
use crate::model::{Shape, Span};

/// A scenario: the [`Options`] that had an effect on it, defaults too. Two are equal if they run
/// the same, wherever their files were read from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Map<String, Value>", try_from = "Saved")]
pub struct Setup {
    options: Options,
    /// A hash of what was read from files.
    pub files_hash: Option<String>,
    /// What was made of the files.
    pub notes: Vec<String>,
    identity: u128,
}

impl Setup {
    pub(crate) fn new(options: Options, files_hash: Option<String>, notes: Vec<String>) -> Self {
        let mut content = options.clone();
        content.topology.take_if(|name| Shape::parse(name).is_none());
        let specs = SPECS.iter().filter(|spec| spec.part == Part::Scenario);
        let values: Vec<_> = specs.map(|spec| (spec.get)(&content).map(ToString::to_string)).collect();
        let identity = xxhash_rust::xxh3::xxh3_128(format!("{values:?}{files_hash:?}").as_bytes());
        Self { options, files_hash, notes, identity }
    }

    pub(crate) fn changed(&self, change: impl FnOnce(&mut Options)) -> Self {
        let mut options = self.options.clone();
        change(&mut options);
        Self::new(options, self.files_hash.clone(), self.notes.clone())
    }

    pub(crate) fn with_window(&self, Span { warmup_ns, duration_ns }: Span) -> Self {
        self.changed(|it| (it.warmup, it.duration) = (Some(Time(warmup_ns)), Some(Time(duration_ns))))
    }
}

impl Deref for Setup {
    type Target = Options;

    fn deref(&self) -> &Options {
        &self.options
    }
}

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Eq for Setup {}

impl Hash for Setup {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity.hash(hasher);
    }
}

impl From<Setup> for Map<String, Value> {
    fn from(setup: Setup) -> Self {
        let specs = SPECS.iter().filter(|spec| spec.part != Part::Run);
        let values =
            specs.map(|spec| (spec.name.replace('-', "_"), (spec.get)(&setup).map(|it| it.json()).into()));
        let files = [("files_hash", json!(setup.files_hash)), ("notes", json!(setup.notes))];
        let files = files.map(|(key, value)| (key.into(), value));
        values.chain(files).collect()
    }
}

#[derive(Deserialize)]
struct Saved {
    files_hash: Option<String>,
    notes: Vec<String>,
    #[serde(flatten)]
    values: Map<String, Value>,
}

impl TryFrom<Saved> for Setup {
    type Error = crate::base::Error;

    fn try_from(Saved { files_hash, notes, values }: Saved) -> Result<Self, Self::Error> {
        let mut options = Options::new();
        for (key, value) in values.iter().filter(|(_, value)| !value.is_null()) {
            options = options
                .with(&key.replace('_', "-"), value.as_str().map_or(value.to_string(), String::from))?;
        }
        options.checked()?;
        Ok(Self::new(options, files_hash, notes))
    }
}
