//! The types of the options' values. Each is read once, and has one spelling.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::{Law, Nanos, time};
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
