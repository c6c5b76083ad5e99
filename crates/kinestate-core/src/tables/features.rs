//! Which features a chart uses, so that the engine can skip the others.

/// A set of optional engine features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features(pub u64);

impl Features {
    /// One or more flat regions, with events, tests and commands.
    pub const NONE: Self = Self(0);
    /// States inside states.
    pub const NESTING: Self = Self(1 << 0);
    /// A state with several regions.
    pub const PARALLEL: Self = Self(1 << 1);
    /// Transitions with `interrupt`.
    pub const INTERRUPTS: Self = Self(1 << 2);
    /// Transitions with `history`.
    pub const HISTORY: Self = Self(1 << 3);
    /// Transitions with `push`.
    pub const STACK: Self = Self(1 << 4);
    /// Transitions to `__exit__`.
    pub const FINISHING: Self = Self(1 << 5);
    /// Trigger inputs.
    pub const TRIGGERS: Self = Self(1 << 6);
    /// Arithmetic, or comparisons of numbers.
    pub const NUMBERS: Self = Self(1 << 7);
    /// Properties.
    pub const PROPERTIES: Self = Self(1 << 8);
    /// Timelines.
    pub const TIMELINES: Self = Self(1 << 9);
    /// Blend states.
    pub const BLENDS: Self = Self(1 << 10);
    /// 1D and 2D blends of timelines.
    pub const PHASES: Self = Self(1 << 11);
    /// States with a `cooldown`.
    pub const COOLDOWNS: Self = Self(1 << 12);
    /// Transitions with `carry`.
    pub const CARRY: Self = Self(1 << 13);
    /// An `after` or a `before` that is an expression.
    pub const DATA_TIMES: Self = Self(1 << 14);
    /// Events with fields.
    pub const FIELDS: Self = Self(1 << 15);
    /// `%`, or a function of numbers such as `min`.
    pub const FUNCTIONS: Self = Self(1 << 16);
    /// `time`, `progress` or `dt` in an expression.
    pub const CLOCKS: Self = Self(1 << 17);
    /// A random number generator, for `random` or `chance`.
    pub const RANDOM: Self = Self(1 << 18);
    /// Transitions with a `chance`.
    pub const CHANCE: Self = Self(1 << 19);
    /// A `speed` or an `offset`, so that a play position is kept apart from the time in state.
    pub const TIMING: Self = Self(1 << 20);
    /// Transitions with both `carry` and `exitTime`.
    pub const EXIT_CARRY: Self = Self(1 << 21);
    /// Inputs with `smoothing`.
    pub const SMOOTHING: Self = Self(1 << 22);
    /// Property values with `bind`.
    pub const BINDINGS: Self = Self(1 << 23);
    /// Blend trees, which include 2D and `nearest` blends.
    pub const TREES: Self = Self(1 << 24);
    /// Properties that are steps.
    pub const STEPS: Self = Self(1 << 25);
    /// Properties that are angles.
    pub const ANGLES: Self = Self(1 << 26);
    /// Cross-fading layers.
    pub const CROSSFADES: Self = Self(1 << 27);
    /// Every feature.
    pub const ALL: Self = Self(u64::MAX);

    /// Whether the two sets share a feature.
    #[inline(always)]
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether this set is a subset of `other`.
    #[inline(always)]
    pub const fn within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// The features of this set that are not in `other`.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The union of the two sets.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
