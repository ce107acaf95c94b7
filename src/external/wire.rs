//! What a program answers, and the values that it keeps in states and messages.

use std::collections::BTreeSet;
use std::fmt::{self, Debug};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use crate::protocol::{ProcessId, Reach, Role, Timer};

pub const VERSION: u64 = 1;

/// The answer to `hello`.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    #[serde(rename = "version")]
    _version: u64,
    pub name: String,
    #[serde(default = "everyone", with = "ReachName")]
    pub reach: Reach,
    #[serde(default)]
    pub concurrent_occupancy: bool,
    #[serde(default)]
    pub may_starve: bool,
    #[serde(default)]
    pub safe_only_if_timely: bool,
    #[serde(default)]
    pub reads_time: bool,
    /// It changes whenever the program may have.
    pub build: Option<String>,
}

#[derive(Deserialize)]
#[serde(remote = "Reach", rename_all = "snake_case")]
enum ReachName {
    Everyone,
    #[serde(rename = "tree")]
    TreeNeighbours,
    Coordinator,
}

fn everyone() -> Reach {
    Reach::Everyone
}

impl Description {
    /// The version comes first, since another one may have other keys.
    pub fn read(line: &str) -> Result<Self, String> {
        let value: Value = serde_json::from_str(line).map_err(|error| error.to_string())?;
        if value["version"] != VERSION {
            return Err(format!("its version is {}, and this is version {VERSION}", value["version"]));
        }
        let description: Self = serde_json::from_value(value).map_err(|error| error.to_string())?;
        let name = &description.name;
        match name.is_empty() || name.contains(',') || name.trim() != name {
            true => Err("a name cannot be empty, hold a comma, or begin or end with a space".into()),
            false => Ok(description),
        }
    }
}

/// The answer to any other event.
#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    serial: u64,
    #[serde(default, deserialize_with = "present")]
    pub state: Option<Json>,
    #[serde(default)]
    pub send: Vec<Send>,
    #[serde(default)]
    pub timers: Vec<TimerChange>,
    #[serde(default, deserialize_with = "entry")]
    pub enter: Option<Role>,
    /// The handler failed.
    pub error: Option<String>,
}

#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Send {
    pub to: ProcessId,
    pub message: Json,
}

#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimerChange {
    pub timer: Timer,
    pub after_ns: Option<u64>,
}

impl Answer {
    /// The serial number is then cleared, so that answers to the same question are equal.
    pub fn read(line: &str, serial: u64) -> Result<Self, String> {
        let answer: Self = serde_json::from_str(line).map_err(|error| error.to_string())?;
        if answer.serial != serial {
            return Err(format!("serial {serial} was due; give each event exactly one answer"));
        }
        if answer.state.is_none() && answer.error.is_none() {
            return Err("missing field `state`".into());
        }
        Ok(Self { serial: 0, ..answer })
    }
}

/// A state of `null` is a state.
fn present<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(input).map(Some)
}

fn entry<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Role>, D::Error> {
    const MOST_ROLES: usize = 1_000;
    static ROLES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    match Value::deserialize(input)? {
        Value::Bool(enters) => Ok(enters.then_some(None)),
        Value::String(role) => {
            let mut roles = ROLES.lock();
            let role = roles.get(role.as_str()).copied().unwrap_or_else(|| role.leak());
            roles.insert(role);
            let too_many = || de::Error::custom(format!("there are over {MOST_ROLES} roles"));
            (roles.len() <= MOST_ROLES).then_some(Some(Some(role))).ok_or_else(too_many)
        }
        _ => Err(de::Error::custom("`enter` is true, false or the name of a role")),
    }
}

/// A state or a message. Keys keep their order, since a program can see it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Json {
    pub text: Arc<str>,
    pub numbers: usize,
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(input)?;
        let too_large = || de::Error::custom("a number does not fit in 64 bits; write it as a string");
        let numbers = numbers_in(&value).ok_or_else(too_large)?;
        Ok(Self { text: serde_json::to_string(&value).map_err(de::Error::custom)?.into(), numbers })
    }
}

/// None if one of them may be an integer that was rounded as it was read.
fn numbers_in(value: &Value) -> Option<usize> {
    match value {
        Value::Number(it) => (!it.is_f64() || it.as_f64()?.abs() < i64::MAX as f64).then_some(1),
        Value::Array(items) => items.iter().map(numbers_in).sum(),
        Value::Object(fields) => fields.values().map(numbers_in).sum(),
        Value::Null | Value::Bool(_) | Value::String(_) => Some(0),
    }
}

/// As a built-in algorithm's values print: `{"kind":"Request","stamp":1}` is `Request { stamp: 1 }`.
impl Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match serde_json::from_str(&self.text).map_err(|_| fmt::Error)? {
            Value::String(text) => f.write_str(&text),
            value => f.write_str(&spelled(&value)),
        }
    }
}

fn spelled(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(spelled)).join(", ")),
        Value::Object(fields) => {
            let kind = fields.get("kind").and_then(Value::as_str);
            let rest = fields.iter().filter(|(key, _)| kind.is_none() || *key != "kind");
            let rest =
                Vec::from_iter(rest.map(|(key, value)| format!("{key}: {}", spelled(value)))).join(", ");
            match (kind, rest.is_empty()) {
                (Some(kind), true) => kind.into(),
                (Some(kind), false) => format!("{kind} {{ {rest} }}"),
                (None, true) => "{}".into(),
                (None, false) => format!("{{ {rest} }}"),
            }
        }
        other => other.to_string(),
    }
}
