//! Curves over a numeric axis.

use svg::node::element::Path;

use super::axis::{Area, Axis, ends};
use super::canvas::{Canvas, Key, MARGIN, WIDTH, between, line_to, marker, move_to, segment, series};
use super::style::Style;
use super::value::Value;

const HEIGHT: f64 = 220.0;
const BAND: &str = "#b3261e";
/// More markers than this would hide their line.
const MOST_MARKERS: usize = 14;

pub struct Line<'a> {
    pub label: &'a str,
    pub owner: Option<&'a str>,
    pub style: Style,
    /// In ascending order of x.
    pub points: Vec<(f64, Value)>,
}

pub struct Lines<'a> {
    pub x: Axis,
    pub y: Axis,
    pub lines: Vec<Line<'a>>,
    /// A level to rule across, such as 1 for ratios.
    pub reference: Option<f64>,
    /// Stretches of x to tint, each with a rule at its start.
    pub bands: Vec<[f64; 2]>,
}

impl Lines<'_> {
    pub fn draw(&self, canvas: &mut Canvas) {
        let area = self.y.draw_upright(canvas, HEIGHT, WIDTH - MARGIN - self.x.overhang());
        self.x.draw_below(canvas, area);
        for [from, to] in self.bands.iter().map(|band| band.map(|x| area.x(&self.x, x))) {
            canvas.add(
                Path::new()
                    .set("d", between((from, area.top), (to, area.bottom)))
                    .set("fill", BAND)
                    .set("fill-opacity", 0.12),
            );
            canvas.stroke(segment((from, area.top), (from, area.bottom)), BAND, 1.0);
        }
        if let Some(level) = self.reference {
            let y = area.y(&self.y, level);
            canvas.reference((area.left, y), (area.right, y));
        }
        for (number, line) in self.lines.iter().enumerate() {
            canvas.group(series(line.owner, &[]), |canvas| self.draw_line(canvas, area, line, number));
        }
        canvas.legend(
            &self
                .lines
                .iter()
                .map(|line| (Key::Line(line.style), line.label, line.owner))
                .collect::<Vec<_>>(),
        );
    }

    fn draw_line(&self, canvas: &mut Canvas, area: Area, line: &Line, number: usize) {
        let (mut path, mut whiskers, mut placed) = (String::new(), String::new(), Vec::new());
        let mut is_joined = false;
        for (x, value) in &line.points {
            // An undefined value breaks the line, so that it cannot be read as measured.
            let Some(mean) = value.estimate.mean.filter(|mean| self.y.holds(*mean)) else {
                is_joined = false;
                continue;
            };
            let (x, y) = (area.x(&self.x, *x), area.y(&self.y, mean));
            path += &if is_joined { line_to(x, y) } else { move_to(x, y) };
            is_joined = true;
            placed.push((*value, (x, y)));
            if let Some((low, high)) = ends(value.estimate).filter(|(low, high)| low < high) {
                whiskers += &segment((x, area.y(&self.y, low)), (x, area.y(&self.y, high)));
                for y in
                    [low, high].into_iter().filter(|end| self.y.holds(*end)).map(|end| area.y(&self.y, end))
                {
                    whiskers += &(move_to(x - 3.0, y) + "h6");
                }
            }
        }
        if placed.is_empty() {
            return;
        }
        canvas.stroke(whiskers, line.style.colour, 0.9);
        canvas.line(path, line.style);
        let stride = if placed.len() <= MOST_MARKERS { 1 } else { placed.len().div_ceil(MOST_MARKERS / 2) };
        // Staggered, so that curves which coincide each show some of theirs.
        canvas.add(marker(
            line.style,
            placed.iter().map(|(_, centre)| *centre).skip(number % stride).step_by(stride),
        ));
        canvas.values(&placed);
    }
}
