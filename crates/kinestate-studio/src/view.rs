//! The read-only data that the canvas and the panels draw.

use crate::model::{Draft, Findings, Positions};
use crate::play::RunPlayer;

pub(crate) struct DraftView<'a> {
    pub(crate) draft: &'a Draft,
    pub(crate) findings: &'a Findings,
    pub(crate) player: Option<&'a RunPlayer>,
    /// Where the canvas has each node.
    pub(crate) shown: &'a Positions,
}

impl DraftView<'_> {
    pub(crate) fn is_read_only(&self) -> bool {
        self.player.is_some_and(|player| player.is_attached)
    }
}
