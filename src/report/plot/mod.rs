//! The plots of a run, each as an SVG with its data as CSV.

mod charts;
mod data;
pub(super) mod groups;
mod holders;
mod load;
mod outages;
mod palette;
mod percentiles;
mod plotter;
mod scenario;
mod shapes;
mod time_axis;
mod timeline;
mod warnings;

pub use charts::of_chart;
pub use data::{Data, Plot, PlotGroup};
pub use palette::Palette;
pub use scenario::of_scenario;
pub use shapes::shape_charts;
