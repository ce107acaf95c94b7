//! One style for each algorithm, in every plot.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::algorithms::Catalog;
use crate::report::draw::style::{SPARE_COLOURS, Style, contrast};

pub struct Palette(BTreeMap<String, Style>);

impl Palette {
    /// A built-in algorithm looks the same in every report. Each other one takes the spare colour
    /// that is least like those of its company.
    pub fn of<'a>(algorithms: impl IntoIterator<Item = &'a str>) -> Self {
        let catalog = Catalog::built_in();
        let numbered =
            |name: &str| catalog.find(name).ok().filter(|it| it.name == name)?.style.map(Style::numbered);
        let is_listed = |name: &&str| catalog.algorithms().iter().any(|it| it.name == *name);
        let (listed, others): (BTreeSet<_>, BTreeSet<_>) = algorithms.into_iter().partition(is_listed);
        let mut styles =
            BTreeMap::from_iter(listed.into_iter().filter_map(|name| Some((name.into(), numbered(name)?))));
        let (members, users): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|name| numbered(name).is_some());
        for (number, name) in users.into_iter().enumerate() {
            styles.insert(name.into(), Style::prominent(number, spare_colour(&styles)));
        }
        for (number, name) in (1..).zip(members) {
            let colour = spare_colour(&styles);
            styles.extend(
                numbered(name).map(|family| (name.into(), Style { colour, ..family.variant(number) })),
            );
        }
        Self(styles)
    }

    pub(super) fn style(&self, algorithm: &str) -> Style {
        self.0[algorithm]
    }

    pub fn colour(&self, algorithm: &str) -> &'static str {
        self.style(algorithm).colour
    }
}

fn spare_colour(taken: &BTreeMap<String, Style>) -> &'static str {
    let crowding = |colour: &&str| {
        let contrasts = || taken.values().map(|style| contrast(style.colour, colour));
        (contrasts().filter(|contrast| *contrast == 0).count(), Reverse(contrasts().min()))
    };
    SPARE_COLOURS.into_iter().min_by_key(crowding).expect("there are spare colours")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_algorithms_style_does_not_depend_on_its_company() {
        assert_eq!(Palette::of(["ra1"]).style("ra1"), Palette::of(["mine", "ra2", "ra1"]).style("ra1"));
    }

    #[track_caller]
    fn assert_distinct(styles: &[Style]) {
        assert_eq!(BTreeSet::from_iter(styles.iter().map(|style| style.colour)).len(), styles.len());
        assert_eq!(BTreeSet::from_iter(styles.iter().map(|it| (it.marker, it.dashes))).len(), styles.len());
    }

    #[test]
    fn algorithms_differ_in_colour_and_also_without_it() {
        assert_distinct(&Vec::from_iter((0..28).map(Style::numbered)));
        let catalog = Catalog::built_in();
        let all = catalog.algorithms().iter().map(|it| it.name()).chain(["mine", "yours"]).collect();
        for names in [all, vec!["ra2", "ra2:0", "ra2:2", "ra2:3", "ra2:10", "mine"]] {
            let palette = Palette::of(names.iter().copied());
            assert_distinct(&Vec::from_iter(names.iter().map(|name| palette.style(name))));
        }
    }

    #[test]
    fn a_users_algorithms_stand_apart_from_every_built_in_one() {
        let (catalog, own) = (Catalog::built_in(), ["mine", "Ra2", "yours"]);
        let built_in = || catalog.algorithms().iter().map(|it| it.name());
        let palette = Palette::of(built_in().chain(own));
        for mine in own.map(|name| palette.style(name)) {
            for other in built_in().map(|name| palette.style(name)) {
                assert!(contrast(mine.colour, other.colour) > 140, "{mine:?} {other:?}");
                assert!(mine.marker != other.marker && mine.line_width > other.line_width);
            }
        }
    }
}
