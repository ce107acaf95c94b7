//! Values by category, a row each. Rows lie flat so that long names have room.

use super::axis::{Area, Axis, Variable, ends};
use super::canvas::{
    Anchor, Canvas, FAINT, FONT, INK, Key, LINE, MARGIN, WIDTH, between, label, marker, move_to, segment,
    series,
};
use super::style::Style;
use super::text::{fit, widest, wrap};
use super::value::Value;
use crate::base::{rounded, three_digits};
use crate::measure::Estimate;

const NAME_ROOM: f64 = 130.0;
const GAP: f64 = 8.0;

fn whisker(area: Area, axis: &Axis, estimate: Estimate, y: f64) -> String {
    let Some((low, high)) = ends(estimate).filter(|(low, high)| low < high) else { return String::new() };
    let cap = |end| move_to(area.x(axis, end), y - 3.0) + "v6";
    let caps: String = [low, high].into_iter().filter(|end| axis.holds(*end)).map(cap).collect();
    segment((area.x(axis, low), y), (area.x(axis, high), y)) + &caps
}

pub struct Bar<'a> {
    pub label: String,
    pub owner: &'a str,
    pub style: Style,
    pub value: Value,
}

/// A bar's length is its value, so this axis is never logarithmic.
pub fn draw_bars(canvas: &mut Canvas, variable: Variable, bars: &[Bar]) {
    const ROW: f64 = 20.0;
    let axis = Axis::linear(
        variable,
        bars.iter().filter_map(|bar| Some(ends(bar.value.estimate)?.1)).fold(0.0, f64::max),
    );
    let names: Vec<String> = bars.iter().map(|bar| fit(&bar.label, FONT, NAME_ROOM)).collect();
    let show = |mean| if variable.is_time { rounded(mean).replace('u', "µ") } else { three_digits(mean) };
    let texts: Vec<String> =
        bars.iter().map(|bar| bar.value.estimate.mean.map_or("no samples".into(), show)).collect();
    let left = MARGIN + widest(&names, FONT).ceil() + GAP;
    let right = WIDTH - MARGIN - (widest(&texts, FONT).ceil() + GAP).max(axis.overhang());
    let area = Area { left, right, top: canvas.top, bottom: canvas.top + ROW * bars.len() as f64 + 4.0 };
    axis.draw_below(canvas, area);
    for (row, (bar, name)) in bars.iter().zip(&names).enumerate() {
        let (y, estimate) = (area.top + ROW * (row as f64 + 0.5), bar.value.estimate);
        canvas.group(series(Some(bar.owner), &[(y - ROW / 2.0, ROW)]), |canvas| {
            canvas.text(area.left - GAP, y, Anchor::End, name);
            canvas.text(WIDTH - MARGIN, y, Anchor::End, &texts[row]);
            let Some(end) = estimate.mean.map(|mean| area.x(&axis, mean)) else { return };
            canvas.stroke(segment((area.left, y), (end, y)), bar.style.colour, 13.0);
            canvas.spot(bar.value.row, &[(area.left, y - 7.0), (end, y + 7.0)]);
            // A white edge keeps the interval visible on a dark bar, but would blot out a short bar.
            if ends(estimate).is_some_and(|(low, high)| area.x(&axis, high) - area.x(&axis, low) > 3.0) {
                canvas.stroke(whisker(area, &axis, estimate, y), "#fff", 2.4);
            }
            canvas.stroke(whisker(area, &axis, estimate, y), INK, 1.0);
        });
    }
}

/// One marker in each category.
pub struct Dots<'a> {
    pub label: &'a str,
    pub owner: Option<&'a str>,
    pub style: Style,
    pub values: Vec<Option<Value>>,
}

pub fn draw_dots(
    canvas: &mut Canvas,
    axis: &Axis,
    categories: &[&str],
    all: &[Dots],
    reference: Option<f64>,
) {
    const STEP: f64 = 8.0;
    const PADDING: f64 = 5.0;
    let names: Vec<Vec<String>> = categories.iter().map(|name| wrap(name, FONT, NAME_ROOM, 2)).collect();
    // A name has room even if all series but one are hidden.
    let more_lines = names.iter().map(Vec::len).max().unwrap_or(0).saturating_sub(1);
    let band = STEP * all.len().max(1) as f64 + 2.0 * PADDING + LINE * more_lines as f64;
    let (left, right) =
        (MARGIN + widest(names.iter().flatten(), FONT).ceil() + GAP, WIDTH - MARGIN - axis.overhang());
    let area = Area { left, right, top: canvas.top, bottom: canvas.top + band * categories.len() as f64 };
    let top = |row: usize| area.top + band * row as f64;
    let shade = |row| between((left, top(row)), (right, top(row + 1)));
    canvas.fill((0..categories.len()).step_by(2).map(shade).collect(), "#f4f4f4");
    axis.draw_below(canvas, area);
    if let Some(x) = reference.map(|level| area.x(axis, level)) {
        canvas.reference((x, area.top), (x, area.bottom));
    }
    for (row, lines) in names.iter().enumerate() {
        for (index, line) in lines.iter().enumerate() {
            canvas.add(label(left - GAP, top(row), Anchor::End, line).set("dy", 9.0 + LINE * index as f64));
        }
    }
    for (index, dots) in all.iter().enumerate() {
        let strip = |row: usize| (top(row) + PADDING + STEP * index as f64, STEP);
        let placed = |(row, value): (usize, &Option<Value>)| {
            let value = (*value)?;
            Some((value, (area.x(axis, value.estimate.mean?), strip(row).0 + STEP / 2.0)))
        };
        let placed: Vec<_> = dots.values.iter().enumerate().filter_map(placed).collect();
        canvas.group(series(dots.owner, &Vec::from_iter((0..categories.len()).map(strip))), |canvas| {
            canvas.stroke(
                placed.iter().map(|(_, (x, y))| segment((left, *y), (*x, *y))).collect(),
                FAINT,
                0.8,
            );
            let whiskers = placed.iter().map(|(value, (_, y))| whisker(area, axis, value.estimate, *y));
            canvas.stroke(whiskers.collect(), dots.style.colour, 1.0);
            canvas.add(marker(dots.style, placed.iter().map(|(_, centre)| *centre)));
            canvas.values(&placed);
        });
    }
    canvas.legend(&Vec::from_iter(all.iter().map(|dots| (Key::Marker(dots.style), dots.label, dots.owner))));
}
