//! Places in a machine that includes other files.
//!
//! The machine's own file has the places from 0. Each inclusion has a range of its own after that,
//! so one [`Place`] says which file, and also by which route that file was included.

use std::sync::Arc;

use crate::{Place, Source};

/// One `include`.
#[derive(Clone, Debug)]
pub(crate) struct Inclusion {
    /// The place of its file's first byte.
    pub(crate) base: usize,
    pub(crate) source: Arc<Source>,
    /// The place of the path that includes it.
    pub(crate) site: Place,
    /// Its `with`, as a message shows it.
    pub(crate) values: String,
    /// The paths by which it was reached, as [`route`](crate::route) joins them.
    pub(crate) route: String,
}

/// A machine's own file, and every inclusion in it.
#[derive(Clone, Debug)]
pub struct Inclusions {
    own: Arc<Source>,
    /// Sorted by `base`, which puts an includer before what it includes.
    list: Vec<Inclusion>,
}

impl Inclusions {
    pub(crate) fn new(own: Arc<Source>) -> Self {
        Self { own, list: Vec::new() }
    }

    pub(crate) fn own(&self) -> &Arc<Source> {
        &self.own
    }

    /// Adds an inclusion, and returns the place of its first byte.
    pub(crate) fn add(
        &mut self,
        source: Arc<Source>,
        site: Place,
        values: String,
        route: String,
    ) -> usize {
        let (base, last) = self.list.last().map_or((0, &self.own), |it| (it.base, &it.source));
        let base = base + last.text().len() + 1;
        self.list.push(Inclusion { base, source, site, values, route });
        base
    }

    /// Which file has `place`: 0 for the machine's own, and then each inclusion in turn.
    pub(crate) fn file_number(&self, place: Place) -> usize {
        self.list.partition_point(|inclusion| inclusion.base <= place.start)
    }

    /// The inclusion that has `place`, and then each one around it.
    pub(crate) fn around(&self, place: Place) -> impl Iterator<Item = &Inclusion> {
        let at = |place| Some(&self.list[self.file_number(place).checked_sub(1)?]);
        std::iter::successors(at(place), move |inclusion| at(inclusion.site))
    }

    /// The file that has `place`, and the place within it.
    pub fn locate(&self, place: Place) -> (&Arc<Source>, Place) {
        match self.around(place).next() {
            Some(Inclusion { base, source, .. }) => {
                (source, (place.start - base..place.end - base).into())
            }
            None => (&self.own, place),
        }
    }

    /// The file that has `place`, and its line and column there, from 1.
    pub fn line_and_column(&self, place: Place) -> (&Arc<Source>, usize, usize) {
        let (source, place) = self.locate(place);
        let (line, column) = source.line_and_column(place.start);
        (source, line, column)
    }

    /// `place`, and then each `include` that leads to it. The last is in the machine's own file.
    pub fn outwards(&self, place: Place) -> impl Iterator<Item = Place> {
        [place].into_iter().chain(self.around(place).map(|inclusion| inclusion.site))
    }

    /// `place` if it is in the machine's own file, and otherwise the `include` there that leads to it.
    pub fn outermost(&self, place: Place) -> Place {
        self.outwards(place).last().unwrap_or(place)
    }
}
