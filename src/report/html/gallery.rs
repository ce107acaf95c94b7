//! Saves plots as files, and sets them into the page for as long as it has room.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::DeflateEncoder;

use super::categories;
use super::links::ChartIndex;
use crate::analysis::{AxisKind, Chart};
use crate::base::{Result, printable};
use crate::report::layout::Block;
use crate::report::plot::{self, Data, Palette, Plot, PlotGroup};
use crate::store::Staging;

/// Once the page holds so many bytes of plots, it only names the others.
const PLOT_BYTES: usize = 2_500_000;
const LONGEST_SHORT_NAME: usize = 40;

pub struct Figure {
    /// Of its files, without the extension. It is also its id in the page.
    pub path: String,
    pub algorithm: Option<String>,
    pub svg: String,
    /// For the script: JSON, deflated, in Base64.
    pub data: String,
}

#[derive(Default)]
pub struct Gallery {
    pub heading: String,
    pub guide: &'static str,
    pub figures: Vec<Figure>,
    /// Some of them once more, each under its title.
    pub tables: Vec<(String, Vec<Block>)>,
    /// The paths of the plots that the page has no room for.
    pub left_out: Vec<String>,
}

pub struct PlotWriter<'a> {
    staging: &'a mut Staging,
    bytes: usize,
    /// Lists what is in `paper/`.
    index: Data,
    pub charts: ChartIndex<'a>,
}

fn packed(data: &Data) -> String {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    let json = serde_json::to_vec(data).expect("its keys are numbers");
    BASE64_STANDARD
        .encode(encoder.write_all(&json).and_then(|()| encoder.finish()).expect("it goes to memory"))
}

impl<'a> PlotWriter<'a> {
    pub fn new(staging: &'a mut Staging) -> Self {
        let index = Data::with_columns(&["file", "figure", "title", "conditions", "data"]);
        Self { staging, bytes: 0, index, charts: ChartIndex::default() }
    }

    /// Gives the plot's id, if it has gone into the page.
    fn add(&mut self, plot: Plot, gallery: &mut Gallery, is_for_paper: bool) -> Result<Option<String>> {
        let path = self.staging.unique_name("plots", &plot.name);
        self.staging.write(&format!("{path}.svg"), |out| writeln!(out, "{}", plot.svg))?;
        self.staging.write(&format!("{path}.csv"), |out| plot.data.write(out))?;
        if is_for_paper {
            let name =
                plot.short_name[..plot.short_name.floor_char_boundary(LONGEST_SHORT_NAME)].to_lowercase();
            let file = self.staging.unique_name("paper", &name) + ".svg";
            self.staging.write(&file, |out| writeln!(out, "{}", plot.untitled_svg))?;
            self.index.add(
                None,
                &[&file, &gallery.heading, &plot.title, &plot.conditions, &format!("{path}.csv")],
                &[],
            );
        }
        if self.bytes > PLOT_BYTES {
            gallery.left_out.push(path);
            return Ok(None);
        }
        let figure =
            Figure { path: path.clone(), data: packed(&plot.data), algorithm: plot.algorithm, svg: plot.svg };
        self.bytes += figure.svg.len() + figure.data.len();
        gallery.figures.push(figure);
        Ok(Some(path))
    }

    pub fn group(
        &mut self,
        PlotGroup { heading, guide, plots }: PlotGroup,
        is_for_paper: bool,
    ) -> Result<Gallery> {
        let mut gallery = Gallery { heading: printable(&heading), guide, ..Gallery::default() };
        plots.into_iter().try_for_each(|plot| self.add(plot, &mut gallery, is_for_paper).map(drop))?;
        Ok(gallery)
    }

    /// Takes the charts of one figure.
    pub fn figure(&mut self, charts: &'a [Chart], palette: &Palette, is_partial: bool) -> Result<Gallery> {
        let mut gallery = Gallery { heading: printable(&charts[0].figure), ..Gallery::default() };
        for chart in charts {
            let Some(id) = self.add(plot::of_chart(chart, palette, is_partial), &mut gallery, true)? else {
                continue;
            };
            self.charts.add(chart, id);
            if chart.x_axis == AxisKind::Topology {
                gallery.tables.push((printable(&chart.title), categories::tables(chart)));
            }
        }
        Ok(gallery)
    }

    pub fn finish(self) -> Result<()> {
        let name = self.staging.unique_name("paper", "index");
        self.staging.write(&format!("{name}.csv"), |out| self.index.write(out))
    }
}
