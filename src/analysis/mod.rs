//! Pure functions of records: estimates, marks, winners and curves.

mod curves;
mod marks;
mod points;
mod row;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod winners;

pub use curves::{AxisKind, Chart, Curve, Point, charts};
pub use points::{DataPoint, figures, title};
pub use row::Row;
pub use summary::{Fidelity, Harness, Mark, Summary, Worst};
pub use table::{Analysis, Table, shared_settings};
pub use winners::{Doubt, lead};
