//! What a sweep plots. It is saved with the results, which can thus be drawn without the plan.

use std::num::NonZeroUsize;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::quoted;
use crate::measure::Quantity;

/// An `x` that runs along `think`, as Joung plots it: hold / (think + hold).
pub const CONTENTION: &str = "contention";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The plans' text, for the record.
    pub plans: Vec<String>,
    pub figures: Vec<Figure>,
    /// The papers whose claims are judged.
    pub claims: Vec<Paper>,
    /// How many shards the sweep was split into, for as long as any is missing.
    pub shards: Option<NonZeroUsize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub title: String,
    /// None to plot along every axis in turn.
    pub x: Option<String>,
    /// The axes whose values make the curves of a chart. The others make further charts.
    pub curves: Vec<String>,
    pub plotted: Vec<Plotted>,
    pub algorithms: Vec<String>,
    /// The options that have more than one value, but for the algorithm.
    pub axes: Vec<String>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plotted {
    pub quantity: Quantity,
    /// Over the baseline's.
    pub is_ratio: bool,
}

/// One scenario of a figure's grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// Its value on each axis, as the plan writes it.
    pub values: Vec<String>,
    /// Its place among the tasks.
    pub task: usize,
    pub trials: u32,
    pub baseline: Option<String>,
}

/// A paper whose experiments are built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Paper {
    /// RA1 and RA2.
    Joung,
    /// OptimalGME.
    MadenurMittal,
}

impl Paper {
    pub(crate) const ALL: [Self; 2] = [Self::Joung, Self::MadenurMittal];

    pub(crate) fn name(self) -> &'static str {
        ["joung", "madenur-mittal"][self as usize]
    }
}

impl FromStr for Paper {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let paper = Self::ALL.into_iter().find(|paper| paper.name().eq_ignore_ascii_case(name));
        paper.ok_or_else(|| format!("there is no paper {}; choose joung or madenur-mittal", quoted(name)))
    }
}
