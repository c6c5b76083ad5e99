//! The bound on a search. It counts work and not time, so a search always ends in the same place.

/// The steps between two reports of progress.
const STRIDE: u64 = 1 << 18;

/// Steps spent and left. A step is about one transition asked.
pub(crate) struct Budget<'p> {
    spent: u64,
    limit: u64,
    progress: &'p mut dyn FnMut(u64),
}

impl<'p> Budget<'p> {
    /// `progress` is called now and then with the steps spent so far.
    pub(crate) fn new(progress: &'p mut dyn FnMut(u64)) -> Self {
        Self { spent: 0, limit: 0, progress }
    }

    /// Allows steps until `total` have been spent in all.
    pub(crate) fn allow_until(&mut self, total: u64) -> &mut Self {
        self.limit = total;
        self
    }

    pub(crate) fn spend(&mut self, steps: usize) {
        let before = self.spent;
        self.spent += steps as u64;
        if before / STRIDE != self.spent / STRIDE {
            (self.progress)(self.spent);
        }
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.spent >= self.limit
    }
}
