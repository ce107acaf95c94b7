//! The plots of a run, each as an SVG with its data as CSV.

mod charts;
mod data;
mod draw;
mod load;
mod palette;
mod percentiles;
mod plotter;
mod scenario;
mod shapes;
mod timeline;
mod warnings;

pub use charts::of_chart;
pub use data::{Plot, PlotGroup};
pub use palette::Palette;
pub use scenario::of_scenario;
pub use shapes::shape_charts;
