//! The types of the options' values. Each is read once, and has one spelling.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::{Law, Nanos, limits, quoted, time};
use crate::engine::threads::Waiting;
use crate::model::Choice;

/// Where a value stands along a plot's axis.
pub struct Place {
    pub at: f64,
    pub is_time: bool,
    /// The name before the number, as in `ra2:3` or `zipf:0.8`.
    pub family: Option<String>,
}

impl Place {
    pub fn number(at: f64) -> Self {
        Self { at, is_time: false, family: None }
    }

    pub fn of_name(text: &str) -> Option<Self> {
        let (family, number) = text.split_once(':')?;
        Some(Self { family: Some(family.into()), ..Self::number(number.parse().ok()?) })
    }
}

pub trait Value: Display {
    fn place(&self) -> Option<Place> {
        Place::of_name(&self.to_string())
    }

    fn json(&self) -> serde_json::Value {
        self.to_string().into()
    }
}

impl Value for String {}
impl Value for Choice {}
impl Value for Engine {}
impl Value for Waiting {}
impl<T> Value for Spelled<T> {}

impl Value for usize {
    fn place(&self) -> Option<Place> {
        Some(Place::number(*self as f64))
    }

    fn json(&self) -> serde_json::Value {
        (*self).into()
    }
}

/// A seed, whose size means nothing.
impl Value for u64 {
    fn json(&self) -> serde_json::Value {
        (*self).into()
    }
}

impl Value for f64 {
    fn place(&self) -> Option<Place> {
        Some(Place::number(*self))
    }
}

impl Value for Law {
    fn place(&self) -> Option<Place> {
        Some(Place { is_time: true, ..Place::number(self.mean()) })
    }
}

#[derive(Clone, Copy)]
pub struct Time(pub Nanos);

impl Value for Time {
    fn place(&self) -> Option<Place> {
        Law::constant(self.0).place()
    }
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&time::exact(self.0))
    }
}

/// A value for some names, and perhaps one for the rest, as in `2s,llama=20s`.
#[derive(Clone)]
pub struct ByName<T> {
    pub rest: Option<T>,
    pub named: BTreeMap<String, T>,
}

impl<T: Value> Value for ByName<T> {
    fn place(&self) -> Option<Place> {
        self.rest.as_ref().filter(|_| self.named.is_empty())?.place()
    }
}

impl<T: Display> Display for ByName<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = self.named.iter().map(|(name, value)| format!("{name}={value}"));
        f.write_str(&Vec::from_iter(self.rest.iter().map(T::to_string).chain(named)).join(","))
    }
}

pub fn by_name<T>(parse: impl Fn(&str) -> Result<T, String>) -> impl Fn(&str) -> Result<ByName<T>, String> {
    move |text| {
        let mut all = ByName { rest: None, named: BTreeMap::new() };
        for item in text.split(',') {
            let earlier = match item.rsplit_once('=') {
                Some((name, value)) => all.named.insert(name.trim().into(), parse(value.trim())?),
                None => all.rest.replace(parse(item.trim())?),
            };
            if earlier.is_some() {
                return Err(format!(
                    "{} is a second value for the same; give each name once, as in NAME=VALUE",
                    quoted(item)
                ));
            }
        }
        Ok(all)
    }
}

/// How many processes of each site ask.
#[derive(Clone)]
pub enum Clients {
    Auto,
    Given(ByName<usize>),
}

impl Clients {
    pub fn is_one_each(&self) -> bool {
        matches!(self, Self::Given(all) if all.rest.iter().chain(all.named.values()).all(|count| *count == 1))
    }
}

impl Value for Clients {
    fn place(&self) -> Option<Place> {
        if let Self::Given(all) = self { all.place() } else { None }
    }
}

impl Display for Clients {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Given(all) = self { all.fmt(f) } else { f.write_str("auto") }
    }
}

pub fn clients(text: &str) -> Result<Clients, String> {
    let count =
        |text: &str| within(0..=limits::PROCESSES)(text).map_err(|cause| format!("{cause}, or auto alone"));
    if text == "auto" { Ok(Clients::Auto) } else { by_name(count)(text).map(Clients::Given) }
}

/// Bits a second.
#[derive(Clone, Copy)]
pub struct Bandwidth(pub f64);

const PREFIXES: [(&str, f64); 5] = [("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3), ("", 1.0)];

impl Value for Bandwidth {
    fn place(&self) -> Option<Place> {
        Some(Place::number(self.0))
    }
}

impl Display for Bandwidth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (prefix, unit) = PREFIXES.into_iter().find(|(_, unit)| self.0 % unit == 0.0).unwrap_or(("", 1.0));
        write!(f, "{}{prefix}bit", self.0 / unit)
    }
}

/// `MB` and `Mb` are too easily taken for each other, and `MBps` is in bytes, so those are refused.
pub fn a_bandwidth(text: &str) -> Result<Bandwidth, String> {
    let number = ["bit", "bit/s", "bits/s", "bps"].iter().find_map(|unit| text.strip_suffix(unit));
    let scaled = |(prefix, unit): (&str, f64)| {
        let digits = number?.to_uppercase();
        Some((digits.strip_suffix(&prefix.to_uppercase())?.trim().parse::<f64>().ok()? * unit).round())
    };
    let bits_per_s = PREFIXES.into_iter().find_map(scaled).filter(|rate| (1.0..=1e15).contains(rate));
    bits_per_s
        .map(Bandwidth)
        .ok_or("give bits a second with their unit, as in 64kbit, 100Mbit or 1Gbit".into())
}

/// A value that is stated as the user wrote it.
#[derive(Clone)]
pub struct Spelled<T>(String, pub T);

impl<T> Display for Spelled<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What runs a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// An OS thread for each process, in wall-clock time.
    Threads,
    /// The simulator, in virtual time.
    Sim,
}

impl Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Threads { "threads" } else { "sim" })
    }
}

pub fn name(text: &str) -> Result<String, String> {
    Ok(text.into())
}

pub fn a_time(text: &str) -> Result<Time, String> {
    time::parse(text).map(Time)
}

pub fn spelled<T: FromStr>(text: &str) -> Result<Spelled<T>, T::Err> {
    Ok(Spelled(text.into(), text.parse()?))
}

pub fn one_of<T: Display + Copy>(all: &[T], advice: &'static str) -> impl Fn(&str) -> Result<T, String> {
    move |text| all.iter().copied().find(|each| each.to_string() == text).ok_or(advice.into())
}

pub fn within<T: FromStr + PartialOrd + Display>(
    range: RangeInclusive<T>,
) -> impl Fn(&str) -> Result<T, String> {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

/// Time is only ever compressed, so 0.01 can mean nothing but 100.
pub fn a_scale(text: &str) -> Result<f64, String> {
    within(1e-9..=1e9)(text).map(|scale: f64| scale.max(1.0 / scale))
}
