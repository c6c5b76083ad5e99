//! What the canvas and the panels look at.

use crate::model::{Draft, Findings, Positions};
use crate::play::Player;

pub(crate) struct Subject<'a> {
    pub(crate) draft: &'a Draft,
    pub(crate) findings: &'a Findings,
    pub(crate) player: Option<&'a Player>,
    /// Where the canvas has each node.
    pub(crate) shown: &'a Positions,
}

impl Subject<'_> {
    pub(crate) fn is_read_only(&self) -> bool {
        self.player.is_some_and(|player| player.is_attached)
    }
}
