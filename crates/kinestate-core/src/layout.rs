//! Where each field of an instance lies in its store.
//!
//! There is one little-endian array per field, widest first, so there is no padding and the bytes
//! are the same on every platform. Apart from the inputs' defaults, a new instance is all zeros,
//! and a cell that means nothing is zero, so equal instances have equal bytes.

use core::marker::PhantomData;
use core::ops::Range;

use crate::tables::Features;

/// The offset of an array of `V` cells.
#[derive(Debug)]
pub(crate) struct Array<V>(u32, PhantomData<V>);

impl<V> Clone for Array<V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for Array<V> {}

impl<V> Array<V> {
    #[inline(always)]
    pub(crate) const fn at(self, index: usize) -> usize {
        self.0 as usize + index * size_of::<V>()
    }

    /// Places `len` cells at `end`, and moves `end` past them.
    const fn append(end: &mut u32, len: u32) -> Self {
        let array = Self(*end, PhantomData);
        *end += len * size_of::<V>() as u32;
        array
    }
}

/// How many of each thing an instance keeps.
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    /// Regions with states.
    pub regions: u32,
    /// Places for suspended states, over all regions.
    pub slots: u32,
    /// Number inputs.
    pub numbers: u32,
    /// Bool and trigger inputs.
    pub flags: u32,
    /// Triggers with a buffer.
    pub buffers: u32,
    /// Properties that the machine names.
    pub properties: u32,
}

impl Counts {
    /// Nothing of anything.
    pub const NONE: Self =
        Self { regions: 0, slots: 0, numbers: 0, flags: 0, buffers: 0, properties: 0 };
}

/// The offsets of an instance's arrays.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    // By region. A state is kept as its id plus one, and none as zero.
    pub(crate) active: Array<u16>,
    pub(crate) previous: Array<u16>,
    pub(crate) history: Array<u16>,
    pub(crate) stack_height: Array<u16>,
    pub(crate) time: Array<u64>,
    pub(crate) phase: Array<u32>,
    pub(crate) marks: Array<u8>,
    // By slot.
    pub(crate) slot_state: Array<u16>,
    pub(crate) slot_time: Array<u64>,
    pub(crate) slot_phase: Array<u32>,
    // By input, each kind counted on its own.
    pub(crate) number: Array<u32>,
    pub(crate) flag: Array<u8>,
    pub(crate) trigger_age: Array<u64>,
    // By property.
    pub(crate) property_flags: Array<u8>,
    pub(crate) held: Array<u32>,
    pub(crate) fade: Array<u16>,
    pub(crate) fade_from: Array<u32>,
    pub(crate) fade_elapsed: Array<u64>,
    // Single cells.
    pub(crate) status: Array<u8>,
    pub(crate) overflows: Array<u8>,
    // What the game was last told. It comes last because it is no part of the machine's state.
    pub(crate) reported: Array<u32>,
    pub(crate) reported_kind: Array<u8>,
    pub(crate) stale: Array<u8>,
    /// The bytes that decide what the machine does next. They are the first of the store.
    pub state_size: usize,
    /// The bytes of a whole store.
    pub size: usize,
    /// What the layout was made for.
    pub counts: Counts,
}

/// Parts of a store, for one who keeps them apart. Fades are in none: they go through [`Kept`](crate::Kept).
#[derive(Clone, Debug)]
pub struct Areas {
    /// Which states are active, suspended and remembered.
    pub states: Range<usize>,
    /// A `u64` for each region: the time of its active state.
    pub times: Range<usize>,
    /// A `u32` for each region, or none: the phase of its active state.
    pub phases: Range<usize>,
    /// An `f32` for each number input.
    pub numbers: Range<usize>,
    /// A byte for each bool and trigger. It is 0 for false, and 1 for true unless a buffer keeps it so.
    pub flags: Range<usize>,
    /// All else.
    pub rest: [Range<usize>; 3],
}

impl Layout {
    /// Where its parts lie.
    pub const fn areas(&self) -> Areas {
        Areas {
            states: self.active.at(0)..self.fade.at(0),
            times: self.time.at(0)..self.slot_time.at(0),
            phases: self.phase.at(0)..self.slot_phase.at(0),
            numbers: self.number.at(0)..self.phase.at(0),
            flags: self.flag.at(0)..self.property_flags.at(0),
            rest: [
                self.slot_time.at(0)..self.fade_elapsed.at(0),
                self.slot_phase.at(0)..self.fade_from.at(0),
                self.property_flags.at(0)..self.state_size,
            ],
        }
    }

    /// Places the arrays that a chart with these features needs.
    pub const fn new(counts: Counts, features: Features) -> Self {
        const fn only(used: bool, len: u32) -> u32 {
            if used { len } else { 0 }
        }
        let Counts { regions, slots, numbers, flags, buffers, properties } = counts;
        let phases = features.has(Features::PHASES);
        let end = &mut 0;
        let time = Array::append(end, regions);
        let slot_time = Array::append(end, slots);
        let trigger_age = Array::append(end, buffers);
        let fade_elapsed = Array::append(end, properties);
        let number = Array::append(end, numbers);
        let phase = Array::append(end, only(phases, regions));
        let slot_phase = Array::append(end, only(phases, slots));
        let held = Array::append(end, properties);
        let fade_from = Array::append(end, properties);
        let active = Array::append(end, regions);
        let previous = Array::append(end, regions);
        let history = Array::append(end, only(features.has(Features::HISTORY), regions));
        let stack_height = Array::append(end, only(features.has(Features::STACK), regions));
        let slot_state = Array::append(end, slots);
        let fade = Array::append(end, properties);
        let marks = Array::append(end, regions);
        let flag = Array::append(end, flags);
        let property_flags = Array::append(end, properties);
        let status = Array::append(end, 1);
        let overflows = Array::append(end, 1);
        let state_size = *end as usize;
        let reported = Array::append(end, properties);
        let reported_kind = Array::append(end, properties);
        let stale = Array::append(end, only(properties > 0, 1));
        Self {
            active,
            previous,
            history,
            stack_height,
            time,
            phase,
            marks,
            slot_state,
            slot_time,
            slot_phase,
            number,
            flag,
            trigger_age,
            property_flags,
            held,
            fade,
            fade_from,
            fade_elapsed,
            status,
            overflows,
            reported,
            reported_kind,
            stale,
            state_size,
            size: *end as usize,
            counts,
        }
    }
}
