//! One style for each algorithm, in every plot.

use std::collections::BTreeSet;

use super::draw::style::Style;

/// These look the same in every report. The papers' six have the colours that differ most.
const FIXED: [&str; 13] = [
    "optimal",
    "ra2",
    "gamma",
    "ra1",
    "beta",
    "alpha",
    "central",
    "ra2-star",
    "concierge",
    "ricart-agrawala",
    "raymond",
    "adaptive",
    "dynamic",
];

pub struct Palette<'a> {
    /// The algorithms that are not fixed, in alphabetical order.
    others: BTreeSet<&'a str>,
}

impl<'a> Palette<'a> {
    pub fn of(algorithms: impl IntoIterator<Item = &'a str>) -> Self {
        Self { others: algorithms.into_iter().filter(|name| !FIXED.contains(name)).collect() }
    }

    pub(super) fn style(&self, algorithm: &str) -> Style {
        let earlier = FIXED.iter().chain(&self.others).take_while(|name| **name != algorithm);
        Style::numbered(earlier.count())
    }

    pub fn colour(&self, algorithm: &str) -> &'static str {
        self.style(algorithm).colour
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_algorithms_style_does_not_depend_on_its_company() {
        assert_eq!(Palette::of(["ra1"]).style("ra1"), Palette::of(["mine", "ra2", "ra1"]).style("ra1"));
    }

    #[test]
    fn algorithms_differ_in_colour_and_also_without_it() {
        let names: Vec<&str> = FIXED.into_iter().chain(["ra2:3", "mine", "yours", "ra2:2"]).collect();
        let palette = Palette::of(names.iter().copied());
        let styles = || names.iter().map(|name| palette.style(name));
        assert_eq!(styles().map(|style| style.colour).collect::<BTreeSet<_>>().len(), names.len());
        let shapes: BTreeSet<_> = styles().map(|style| (style.marker, style.dashes)).collect();
        assert_eq!(shapes.len(), names.len());
    }
}
