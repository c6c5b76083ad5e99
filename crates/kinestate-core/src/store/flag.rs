//! The byte that a bool or a trigger is stored as, and how a trigger expires.

/// The stored form of a bool or a trigger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flag(pub u8);

impl Flag {
    const TRUE: u8 = 1;
    /// The trigger has been true for a whole update pass, so only its buffer keeps it true.
    pub(super) const HAD_PASS: u8 = 2;
    /// The trigger was fired during this round, and turns true when the round ends.
    pub(super) const PENDING: u8 = 4;
    /// A transition used the trigger in this round.
    pub(super) const USED: u8 = 8;

    /// A bool, or a trigger that has just been fired or dropped.
    #[inline(always)]
    pub const fn new(value: bool) -> Self {
        Self(value as u8)
    }

    /// Its value.
    #[inline(always)]
    pub const fn is_true(self) -> bool {
        self.has(Self::TRUE)
    }

    /// A trigger's flag after a round ends. `is_buffered` says whether its buffer still lasts.
    #[inline]
    pub fn after_round(self, update_pass: bool, is_buffered: impl FnOnce() -> bool) -> Self {
        let has_had_pass = update_pass && self.is_true();
        if self.has(Self::PENDING) {
            Self::new(true)
        } else if self.has(Self::USED) || (has_had_pass && !is_buffered()) {
            Self::new(false)
        } else if has_had_pass {
            self.with(Self::HAD_PASS)
        } else {
            self
        }
    }

    /// True if the bits that only last for a round are clear.
    pub(super) const fn is_settled(self) -> bool {
        !self.has(Self::PENDING | Self::USED)
    }

    #[inline(always)]
    pub(super) const fn has(self, bits: u8) -> bool {
        self.0 & bits != 0
    }

    #[inline(always)]
    pub(super) const fn with(self, bits: u8) -> Self {
        Self(self.0 | bits)
    }
}
