//! The fields of an instance, and where each lies in its store.
//!
//! Each field is one little-endian array. The widest come first, so there is no padding and the
//! bytes are the same on every platform. A cell that is not in use is zero, so equal instances have
//! equal bytes. A new instance is all zeros, apart from the inputs' defaults.

use core::marker::PhantomData;
use core::ops::Range;

use super::crossfades::MAX_OUTGOING;
use crate::tables::Features;

/// How many of each thing an instance keeps.
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    /// Regions with states.
    pub regions: u32,
    /// Slots for suspended states, over all regions.
    pub slots: u32,
    /// States with a cooldown.
    pub cooldowns: u32,
    /// Number and enum inputs.
    pub numbers: u32,
    /// Bool and trigger inputs.
    pub flags: u32,
    /// Triggers with a buffer.
    pub buffers: u32,
    /// Properties that the machine names.
    pub properties: u32,
    /// Inputs with smoothing.
    pub smoothings: u32,
    /// Cross-fading layers.
    pub layers: u32,
}

impl Counts {
    /// All zero.
    pub const NONE: Self = Self {
        regions: 0,
        slots: 0,
        cooldowns: 0,
        numbers: 0,
        flags: 0,
        buffers: 0,
        properties: 0,
        smoothings: 0,
        layers: 0,
    };

    /// The places for outgoing playbacks, over all layers.
    const fn outgoing(self) -> u32 {
        self.layers * MAX_OUTGOING as u32
    }
}

/// What a [`Field`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldRole {
    /// Which states are active, suspended or remembered. Only transitions change it.
    Configuration,
    /// Something that updates advance. It is zero while the machine is not running.
    Clock,
    /// An input's value.
    Input,
    /// A property's held value or fade.
    Value,
    /// A fact about the whole instance.
    Status,
    /// Temporary data of one call. It is zero between calls.
    Scratch,
    /// The values last reported to the game. They affect nothing, so checksums and saves omit them.
    Reported,
}

/// The offset of an array of `V` cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Array<V>(u32, PhantomData<V>);

impl<V: Copy> Array<V> {
    #[inline(always)]
    pub(crate) const fn at(self, index: usize) -> usize {
        self.0 as usize + index * size_of::<V>()
    }
}

macro_rules! fields {
    ($counts:ident; $(
        $(#[$doc:meta])*
        $role:ident $variant:ident $name:ident: [$cell:ty; $len:expr] $(if $feature:ident)?;
    )*) => {
        /// One array of an instance's store. Code that must treat every field matches on this.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Field {
            $($(#[$doc])* $variant,)*
        }

        impl Field {
            /// Every field, in the order of their bytes.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// What it is for.
            pub const fn role(self) -> FieldRole {
                match self {
                    $(Self::$variant => FieldRole::$role,)*
                }
            }

            /// The size of one cell, in bytes.
            pub const fn width(self) -> usize {
                match self {
                    $(Self::$variant => size_of::<$cell>(),)*
                }
            }
        }

        /// Where each [`Field`] lies in the stores of one chart.
        #[derive(Clone, Copy, Debug)]
        pub struct Layout {
            $(pub(crate) $name: Array<$cell>,)*
            /// The size of a whole store, in bytes.
            pub size: usize,
            /// The counts that the layout was computed from.
            pub counts: Counts,
        }

        impl Layout {
            /// Places the fields. Those of features that the chart lacks are empty.
            pub const fn new($counts: Counts, features: Features) -> Self {
                let mut end = 0;
                $(
                    let $name = Array(end, PhantomData);
                    if true $(&& features.has(Features::$feature))? {
                        end += $len * size_of::<$cell>() as u32;
                    }
                )*
                Self { $($name,)* size: end as usize, counts: $counts }
            }

            /// The byte range of `field`.
            #[inline]
            pub const fn range(&self, field: Field) -> Range<usize> {
                let bounds = [$(self.$name.at(0),)* self.size];
                bounds[field as usize]..bounds[field as usize + 1]
            }
        }
    };
}

// A state or a fade is stored as its index plus one, so that zero means none.
fields! {
    counts;
    /// The time in each region's active state.
    Clock Time time: [u64; counts.regions];
    /// The time in each suspended state, which stands still.
    Clock SlotTime slot_time: [u64; counts.slots];
    /// The time since each buffered trigger was fired.
    Clock TriggerAge trigger_age: [u64; counts.buffers];
    /// How long each property's fade has run.
    Clock FadeElapsed fade_elapsed: [u64; counts.properties];
    /// The time left of each cooldown.
    Clock Cooldown cooldown: [u64; counts.cooldowns];
    /// The play position of each region's active state, if that has a timing and no phase.
    Clock Position position: [u64; counts.regions] if TIMING;
    /// The same for each suspended state.
    Clock SlotPosition slot_position: [u64; counts.slots] if TIMING;
    /// How long each smoothed value has left to reach its input.
    Clock SmoothingLeft smoothing_left: [u64; counts.smoothings];
    /// How long each layer's cross-fade has run.
    Clock CrossfadeElapsed crossfade_elapsed: [u64; counts.layers];
    /// How far each outgoing playback has played.
    Clock OutgoingPlayed outgoing_played: [u64; counts.outgoing()];
    /// Where each region's playhead stood before this update moved it.
    Scratch TravelFrom travel_from: [u64; counts.regions] if EXIT_CARRY;
    /// How far this update moved it.
    Scratch TravelDistance travel_distance: [u64; counts.regions] if EXIT_CARRY;
    /// The state of the random number generator.
    Status Generator generator: [u64; 1] if RANDOM;
    /// The bits of each number or enum input.
    Input Number number: [u32; counts.numbers];
    /// The phase of each region's active state.
    Clock Phase phase: [u32; counts.regions] if PHASES;
    /// The phase of each suspended state, which stands still.
    Clock SlotPhase slot_phase: [u32; counts.slots] if PHASES;
    /// The bits of each smoothed value.
    Clock Smoothed smoothed: [u32; counts.smoothings];
    /// The bits of the input's value that it is moving towards.
    Clock SmoothingTarget smoothing_target: [u32; counts.smoothings];
    /// The bits of each outgoing playback's weight when its cross-fade began. Zero for a free place.
    Clock OutgoingWeight outgoing_weight: [u32; counts.outgoing()];
    /// The bits of each property's held value.
    Value Held held: [u32; counts.properties];
    /// The bits of the value that each fade started from, or that a stopped machine still shows.
    Value FadeFrom fade_from: [u32; counts.properties];
    /// Each region's active state.
    Configuration Active active: [u16; counts.regions];
    /// The state that each region left last.
    Configuration Previous previous: [u16; counts.regions];
    /// The state that `history` would enter in each region.
    Configuration History history: [u16; counts.regions] if HISTORY;
    /// How many states are suspended in each region.
    Configuration StackHeight stack_height: [u16; counts.regions] if STACK;
    /// The suspended states.
    Configuration SlotState slot_state: [u16; counts.slots];
    /// The fade that each property is in.
    Value Fade fade: [u16; counts.properties];
    /// The cross-fade that each layer is in.
    Clock Crossfade crossfade: [u16; counts.layers];
    /// The state of each outgoing playback, which is none if the layer had finished.
    Clock OutgoingState outgoing_state: [u16; counts.outgoing()];
    /// Whether each outgoing playback plays backwards.
    Clock OutgoingBackwards outgoing_backwards: [u8; counts.outgoing()];
    /// The same for each region's active state.
    Clock Backwards backwards: [u8; counts.regions] if TIMING;
    /// The same for each suspended state.
    Clock SlotBackwards slot_backwards: [u8; counts.slots] if TIMING;
    /// Whether all the time in each region's active state was carried, with no update since.
    Clock Carried carried: [u8; counts.regions] if CARRY;
    /// The same for each suspended state.
    Clock SlotCarried slot_carried: [u8; counts.slots] if CARRY;
    /// Each region's `FRESH`, `LAPPED` and `CARRIED` marks, during an update.
    Scratch Marks marks: [u8; counts.regions];
    /// The [`Flag`](crate::Flag) of each bool and trigger.
    Input Flag flag: [u8; counts.flags];
    /// The types of each property's `Held` and `FadeFrom`.
    Value Types types: [u8; counts.properties];
    /// Whether the machine is running, and whether any property is fading.
    Status Status status: [u8; 1];
    /// How many chains have overflowed.
    Status Overflows overflows: [u8; 1];
    /// The bits of the value that was last reported for each property.
    Reported Reported reported: [u32; counts.properties];
    /// The type of that value.
    Reported ReportedType reported_type: [u8; counts.properties];
    /// Whether any value may differ from the one that was reported.
    Reported Stale stale: [u8; 1] if PROPERTIES;
}

impl Layout {
    /// The bytes that decide what the machine does next: all but the [`FieldRole::Reported`] fields.
    #[inline]
    pub const fn state(&self) -> Range<usize> {
        0..self.range(const { run_of(FieldRole::Reported)[0] }).start
    }

    /// The bytes of the fields whose role is [`FieldRole::Configuration`].
    #[inline]
    pub const fn configuration(&self) -> Range<usize> {
        let [first, last] = const { run_of(FieldRole::Configuration) };
        self.range(first).start..self.range(last).end
    }
}

/// The first and last field with `role`. It is a compile error if another role lies between them.
const fn run_of(role: FieldRole) -> [Field; 2] {
    let (mut first, mut len, mut index) = (0, 0, 0);
    while index < Field::ALL.len() {
        if Field::ALL[index].role() as u8 == role as u8 {
            if len == 0 {
                first = index;
            }
            assert!(index == first + len, "the fields of this role must lie together");
            len += 1;
        }
        index += 1;
    }
    [Field::ALL[first], Field::ALL[first + len - 1]]
}

const _: () = {
    let reported = run_of(FieldRole::Reported);
    assert!(reported[1] as usize + 1 == Field::ALL.len(), "what was reported comes last");
    let mut index = 1;
    while index < reported[0] as usize {
        assert!(Field::ALL[index].width() <= Field::ALL[index - 1].width(), "widest first");
        index += 1;
    }
};
