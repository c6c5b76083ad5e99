//! The queue of rounds that hooks and commands ask for during a call. It lives on the stack.

use crate::{Queued, Round};

/// The most rounds in a chain, including the first.
pub const MAX_ROUNDS: usize = 8;
/// The most rounds that can be queued at once.
pub const MAX_WAITING: usize = 16;

pub(crate) struct Chain {
    /// Filled on first use, because most calls queue nothing.
    waiting: Option<[Round; MAX_WAITING]>,
    len: usize,
    pub(crate) overflowed: bool,
    /// Whether a hook has set an input.
    pub(crate) inputs_were_set: bool,
}

impl Chain {
    #[inline(always)]
    pub(crate) const fn new() -> Self {
        Self { waiting: None, len: 0, overflowed: false, inputs_were_set: false }
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(crate) fn push(&mut self, round: Round) -> Queued {
        let waiting = self.waiting.get_or_insert([Round::Start; MAX_WAITING]);
        let Some(free) = waiting.get_mut(self.len) else {
            self.overflowed = true;
            return Queued::TurnedAway;
        };
        *free = round;
        self.len += 1;
        Queued::Waiting
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Round> {
        if self.is_empty() { None } else { self.remove(|_| true) }
    }

    /// Removes the first round that `matches`.
    pub(crate) fn remove(&mut self, matches: impl Fn(Round) -> bool) -> Option<Round> {
        let waiting = self.waiting.as_mut()?;
        let mut removed = None;
        for index in 0..self.len.min(MAX_WAITING) {
            if removed.is_none() {
                removed = Some(waiting[index]).filter(|&round| matches(round));
            } else if let Some(earlier) = index.checked_sub(1) {
                waiting[earlier] = waiting[index];
            }
        }
        self.len -= usize::from(removed.is_some());
        removed
    }
}
