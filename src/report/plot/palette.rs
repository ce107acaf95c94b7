//! One style for each algorithm, in every plot.

use std::collections::BTreeSet;

use super::draw::style::Style;
use crate::algorithms::Catalog;

/// In the order of their styles: the built-in ones, which look the same in every report, and then
/// the others alphabetically.
pub struct Palette(Vec<String>);

impl Palette {
    pub fn of<'a>(algorithms: impl IntoIterator<Item = &'a str>) -> Self {
        let mut built_in = Catalog::built_in().algorithms().to_vec();
        built_in.sort_by_key(|algorithm| algorithm.style);
        let mut others = BTreeSet::from_iter(algorithms);
        others.retain(|name| built_in.iter().all(|it| it.name != *name));
        Self(built_in.into_iter().map(|it| it.name).chain(others.into_iter().map(String::from)).collect())
    }

    pub(super) fn style(&self, algorithm: &str) -> Style {
        Style::numbered(self.0.iter().take_while(|name| *name != algorithm).count())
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
        let catalog = Catalog::built_in();
        let names: Vec<&str> = catalog
            .algorithms()
            .iter()
            .map(|it| it.name())
            .chain(["ra2:3", "mine", "yours", "ra2:2"])
            .collect();
        let palette = Palette::of(names.iter().copied());
        let styles = || names.iter().map(|name| palette.style(name));
        assert_eq!(styles().map(|style| style.colour).collect::<BTreeSet<_>>().len(), names.len());
        let shapes: BTreeSet<_> = styles().map(|style| (style.marker, style.dashes)).collect();
        assert_eq!(shapes.len(), names.len());
    }
}
