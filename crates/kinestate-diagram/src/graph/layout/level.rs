//! One region as a problem in geometry alone: boxes of known sizes, and links that run downwards.

use super::geometry::Size;

/// A box to place.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub(super) size: Size,
    /// Whether it is a dot, which links meet at its top and bottom alone.
    pub(super) is_dot: bool,
}

/// Where a link ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    /// Anywhere on the top or bottom of the level.
    Border,
    /// Anywhere on an item.
    Free(usize),
    /// This far from an item's left side, because the edge goes on inside it.
    Pinned(usize, f64),
}

/// A line to route. Unless it is a loop, its upper item comes before its lower one.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The upper end, and the lower.
    pub(super) ends: [End; 2],
    pub(super) label: Option<Size>,
}

#[derive(Clone)]
pub(super) struct Level {
    pub(super) items: Vec<Item>,
    pub(super) links: Vec<Link>,
}

impl End {
    pub(super) fn item(self) -> Option<usize> {
        match self {
            Self::Border => None,
            Self::Free(item) | Self::Pinned(item, _) => Some(item),
        }
    }
}

impl Link {
    /// The item that it leaves and comes back to.
    pub(super) fn loops_on(self) -> Option<usize> {
        let [upper, lower] = self.ends.map(End::item);
        upper.filter(|_| upper == lower)
    }
}

impl Level {
    /// It with x and y swapped, unless an edge passes through a top or a bottom that would move.
    pub(super) fn transposed(&self) -> Option<Self> {
        let mut ends = self.links.iter().flat_map(|link| link.ends);
        ends.all(|end| matches!(end, End::Free(_))).then(|| {
            let mut level = self.clone();
            level.items.iter_mut().for_each(|item| item.size = item.size.transposed());
            level.links.iter_mut().for_each(|link| link.label = link.label.map(Size::transposed));
            level
        })
    }
}
