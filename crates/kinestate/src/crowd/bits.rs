//! A bit set of a shard's lanes. A lane is the position of one instance in its shard.

/// The number of lanes in a shard. With 64 words to a set, one more word can summarise them.
pub(super) const LANES: usize = 64 * 64;

/// How many lanes are worked on at once, with SIMD.
pub(super) const WIDTH: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Lanes {
    /// One bit for each word that may be non-zero.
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
    pub(super) fn insert_mask(&mut self, first: usize, mask: u32) {
        self.words[first / 64 % 64] |= u64::from(mask) << (first % 64);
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

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        ones(self.used).flat_map(|word| ones(self.words[word]).map(move |bit| word * 64 + bit))
    }

    /// Yields its lanes in order, clearing each word as the iterator reaches it.
    #[inline]
    pub(super) fn drain(&mut self) -> impl Iterator<Item = usize> {
        ones(self.used).flat_map(|word| {
            self.used &= !(1 << word);
            ones(std::mem::take(&mut self.words[word])).map(move |bit| word * 64 + bit)
        })
    }
}

/// The indices of the set bits of `word`, lowest first.
#[inline]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
