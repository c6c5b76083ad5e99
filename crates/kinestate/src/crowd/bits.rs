//! A bit set of a shard's lanes. A lane is the position of one instance in its shard.

/// The number of lanes in a shard. With 64 words to a set, one more word can summarise them.
pub(super) const LANES: usize = 64 * 64;

/// How many lanes are worked on at once, with SIMD.
pub(super) const WIDTH: usize = 8;

/// The most lanes that an update lists at once.
pub(super) const BATCH: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Lanes {
    /// One bit for each word that is not zero.
    used: u64,
    words: [u64; 64],
}

impl Lanes {
    pub(super) const NONE: Self = Self { used: 0, words: [0; 64] };

    #[inline]
    pub(super) fn insert(&mut self, lane: usize) {
        self.insert_if(lane, true);
    }

    /// Inserts `lane` if `wanted`, without a branch, for conditions that cannot be predicted.
    #[inline]
    pub(super) fn insert_if(&mut self, lane: usize, wanted: bool) {
        self.words[lane / 64 % 64] |= u64::from(wanted) << (lane % 64);
        self.used |= u64::from(wanted) << (lane / 64 % 64);
    }

    /// Inserts lane `first + i` for each bit `i` of `mask`. They must all lie in one word.
    #[inline]
    pub(super) fn insert_mask(&mut self, first: usize, mask: impl Into<u64>) {
        let mask = mask.into();
        self.words[first / 64 % 64] |= mask << (first % 64);
        self.used |= u64::from(mask != 0) << (first / 64 % 64);
    }

    #[inline]
    pub(super) fn remove(&mut self, lane: usize) {
        let word = &mut self.words[lane / 64 % 64];
        *word &= !(1 << (lane % 64));
        self.used &= !(u64::from(*word == 0) << (lane / 64 % 64));
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.used == 0
    }

    #[inline]
    pub(super) fn has(&self, lane: usize) -> bool {
        self.words[lane / 64 % 64] >> (lane % 64) & 1 != 0
    }

    /// Removes its lowest word of lanes. Returns the first lane of that word, and its bits.
    #[inline]
    pub(super) fn take_word(&mut self) -> Option<(usize, u64)> {
        let word = ones(self.used).next()?;
        self.used &= !(1 << word);
        Some((word * 64, std::mem::take(&mut self.words[word % 64])))
    }

    /// Moves its lowest lanes into `batch`, a word at a time while there is room for one.
    #[inline]
    pub(super) fn take_batch<'b>(&mut self, batch: &'b mut [u16; BATCH]) -> &'b [u16] {
        let mut len = 0;
        while len + 64 <= BATCH
            && let Some((first, word)) = self.take_word()
        {
            for bit in ones(word) {
                (batch[len % BATCH], len) = ((first + bit) as u16, len + 1);
            }
        }
        &batch[..len]
    }

    /// Its lanes from `first` on, as the bits of a mask, to the end of that word.
    #[inline]
    pub(super) fn mask_from(&self, first: usize) -> u32 {
        (self.words[first / 64 % 64] >> (first % 64)) as u32
    }

    /// The first lane and the bits of each word that is not zero.
    #[inline]
    pub(super) fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        ones(self.used).map(|word| (word * 64, self.words[word % 64]))
    }

    /// As `iter().for_each`, but sure to be inlined.
    #[inline(always)]
    pub(super) fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (first, word) in self.words() {
            for bit in ones(word) {
                visit(first + bit);
            }
        }
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        ones(self.used).flat_map(|word| ones(self.words[word]).map(move |bit| word * 64 + bit))
    }

    /// Yields its lanes in order, clearing each word as the iterator reaches it.
    #[inline]
    pub(super) fn drain(&mut self) -> impl Iterator<Item = usize> {
        let (mut first, mut word) = (0, 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if word == 0 {
                    (first, word) = self.take_word()?;
                }
                let lane = first + word.trailing_zeros() as usize;
                word &= word - 1;
                Some(lane)
            },
        )
    }
}

reused! {
    /// Some bits for each lane. Those of a whole shard are few enough to stay in the cache.
    pub(super) struct BitColumns {
        /// By word of lanes, and then by column.
        words: Vec<u64>,
        columns: usize,
    }
}

impl BitColumns {
    pub(super) fn new(columns: usize) -> Self {
        Self { words: Vec::new(), columns }
    }

    pub(super) fn reach(&mut self, lane: usize) {
        reach(&mut self.words, lane / 64, self.columns, 0);
    }

    #[inline(always)]
    pub(super) fn get(&self, lane: usize, column: usize) -> bool {
        self.words[lane / 64 * self.columns + column] >> (lane % 64) & 1 != 0
    }

    /// Returns whether that changed it.
    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, column: usize, value: bool) -> bool {
        let word = &mut self.words[lane / 64 * self.columns + column];
        let change = (*word ^ u64::from(value) << (lane % 64)) & 1 << (lane % 64);
        *word ^= change;
        change != 0
    }
}

/// The indices of the set bits of `word`, lowest first.
#[inline]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// The `each` entries that `lane` has in `column`.
#[inline(always)]
pub(super) fn of_lane<T>(column: &[T], lane: usize, each: usize) -> &[T] {
    &column[lane * each..][..each]
}

#[inline(always)]
pub(super) fn of_lane_mut<T>(column: &mut [T], lane: usize, each: usize) -> &mut [T] {
    &mut column[lane * each..][..each]
}

/// Lengthens `column` until it has `lane`. It grows to a power of two of lanes, so that a full shard has
/// no spare capacity.
#[inline]
pub(super) fn reach<T: Clone>(column: &mut Vec<T>, lane: usize, each: usize, filler: T) {
    if column.len() < (lane + 1) * each {
        let len = (lane + 1).next_power_of_two() * each;
        column.reserve_exact(len - column.len());
        column.resize(len, filler);
    }
}
