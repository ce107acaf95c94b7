//! Pure functions of records: estimates, marks, winners, curves, differences and capacities.

pub mod capacity;
mod columns;
mod curves;
pub mod diff;
mod marks;
mod objective;
mod points;
mod row;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod winners;

pub use columns::columns;
pub use curves::{AxisKind, Chart, Curve, Point, charts};
pub use objective::Objective;
pub use points::{DataPoint, figures, title};
pub use row::Row;
pub use summary::{Fidelity, Harness, Mark, Summary, Worst};
pub use table::{Analysis, Table, shared_settings};
pub use winners::{Doubt, lead};
