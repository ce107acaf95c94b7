//! Values by category, a row each. Rows lie flat so that long names have room.

use super::axis::{Area, Axis, Variable, ends};
use super::canvas::{Anchor, Canvas, FAINT, FONT, INK, Key, LINE, MARGIN, WIDTH, marker, rectangle, segment};
use super::style::Style;
use super::text::{fit, widest, wrap};
use crate::base::{rounded, three_digits};
use crate::measure::Estimate;

const NAME_ROOM: f64 = 130.0;
const GAP: f64 = 8.0;

fn whisker(area: Area, axis: &Axis, estimate: Estimate, y: f64) -> String {
    let Some((low, high)) = ends(estimate).filter(|(low, high)| low < high) else { return String::new() };
    let cap = |end| segment((area.x(axis, end), y - 3.0), (area.x(axis, end), y + 3.0));
    let caps: String = [low, high].into_iter().filter(|end| axis.holds(*end)).map(cap).collect();
    segment((area.x(axis, low), y), (area.x(axis, high), y)) + &caps
}

pub struct Bar {
    pub label: String,
    pub style: Style,
    pub value: Estimate,
}

/// A bar's length is its value, so this axis is never logarithmic.
pub fn draw_bars(canvas: &mut Canvas, variable: Variable, bars: &[Bar]) {
    const ROW: f64 = 20.0;
    let axis =
        Axis::linear(variable, bars.iter().filter_map(|bar| Some(ends(bar.value)?.1)).fold(0.0, f64::max));
    let names: Vec<String> = bars.iter().map(|bar| fit(&bar.label, FONT, NAME_ROOM)).collect();
    let show = |mean| if variable.is_time { rounded(mean).replace('u', "µ") } else { three_digits(mean) };
    let texts: Vec<String> =
        bars.iter().map(|bar| bar.value.mean.map_or("no samples".into(), show)).collect();
    let left = MARGIN + widest(&names, FONT) + GAP;
    let right = WIDTH - MARGIN - (widest(&texts, FONT) + GAP).max(axis.overhang());
    let area = Area { left, right, top: canvas.top, bottom: canvas.top + ROW * bars.len() as f64 + 4.0 };
    axis.draw_below(canvas, area);
    for (row, (bar, name)) in bars.iter().zip(&names).enumerate() {
        let y = area.top + ROW * (row as f64 + 0.5);
        canvas.text(area.left - GAP, y, Anchor::End, name);
        canvas.text(WIDTH - MARGIN, y, Anchor::End, &texts[row]);
        if let Some(mean) = bar.value.mean {
            canvas
                .fill(rectangle(area.left, y - 6.5, area.x(&axis, mean) - area.left, 13.0), bar.style.colour);
        }
        // A white edge keeps the interval visible on a dark bar, but would blot out a short bar.
        if ends(bar.value).is_some_and(|(low, high)| area.x(&axis, high) - area.x(&axis, low) > 3.0) {
            canvas.stroke(whisker(area, &axis, bar.value, y), "#fff", 2.4);
        }
        canvas.stroke(whisker(area, &axis, bar.value, y), INK, 1.0);
    }
}

/// One marker in each category.
pub struct Dots<'a> {
    pub label: &'a str,
    pub style: Style,
    pub values: Vec<Estimate>,
}

pub fn draw_dots(
    canvas: &mut Canvas,
    axis: &Axis,
    categories: &[&str],
    all: &[Dots],
    reference: Option<f64>,
) {
    let names: Vec<Vec<String>> = categories.iter().map(|name| wrap(name, FONT, NAME_ROOM, 2)).collect();
    let step = if all.len() > 8 { 6.0 } else { 8.0 };
    let band =
        (step * all.len() as f64).max(LINE * names.iter().map(Vec::len).max().unwrap_or(1) as f64) + 10.0;
    let (left, right) =
        (MARGIN + widest(names.iter().flatten(), FONT) + GAP, WIDTH - MARGIN - axis.overhang());
    let area = Area { left, right, top: canvas.top, bottom: canvas.top + band * categories.len() as f64 };
    let middle = |row: usize| area.top + band * (row as f64 + 0.5);
    let shade = |row| rectangle(area.left, middle(row) - band / 2.0, area.width(), band);
    canvas.fill((0..categories.len()).step_by(2).map(shade).collect(), "#f4f4f4");
    axis.draw_below(canvas, area);
    if let Some(x) = reference.map(|level| area.x(axis, level)) {
        canvas.stroke(segment((x, area.top), (x, area.bottom)), "#777", 0.8);
    }
    let offset = |index: usize, count: usize| index as f64 - (count as f64 - 1.0) / 2.0;
    for (row, lines) in names.iter().enumerate() {
        for (index, line) in lines.iter().enumerate() {
            canvas.text(area.left - GAP, middle(row) + LINE * offset(index, lines.len()), Anchor::End, line);
        }
    }
    for (index, dots) in all.iter().enumerate() {
        let shift = step * offset(index, all.len());
        let rows = dots.values.iter().enumerate().map(|(row, value)| (*value, middle(row) + shift));
        let centres: Vec<_> =
            rows.clone().filter_map(|(value, y)| Some((area.x(axis, value.mean?), y))).collect();
        canvas.stroke(centres.iter().map(|(x, y)| segment((area.left, *y), (*x, *y))).collect(), FAINT, 0.8);
        canvas.stroke(rows.map(|(value, y)| whisker(area, axis, value, y)).collect(), dots.style.colour, 1.0);
        canvas.add(marker(dots.style, centres));
    }
    canvas.legend(&all.iter().map(|dots| (Key::Marker(dots.style), dots.label)).collect::<Vec<_>>());
}
