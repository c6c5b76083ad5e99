//! Which changes of inputs can change what an update's pass does.

use kinestate_core::tables::{
    Dependency, EventIndex, InputIndex, InputKind, StateIndex, TableIndex, TransitionDef,
};

use super::LoadedTables;

/// With more thresholds than this, comparing with each costs more than waking does.
const MAX_THRESHOLDS: usize = 16;

/// What some update transitions read of the inputs.
#[derive(Clone)]
pub(crate) struct Wakers {
    /// By cell.
    pub(crate) numbers: Box<[Thresholds]>,
    /// By cell: whether they read the bool or trigger.
    pub(crate) flags: Box<[bool]>,
}

/// The sorted values at which tests of one number change their result. They split its range into
/// bands. `None` if any change of the number can matter.
#[derive(Clone)]
pub(crate) struct Thresholds(pub(crate) Option<Vec<f32>>);

impl Thresholds {
    /// Whether a change from `old` to `new` can change the result of a test.
    #[inline(always)]
    pub(crate) fn are_crossed(&self, old: f32, new: f32) -> bool {
        match &self.0 {
            Some(all) => reached(all, old) != reached(all, new),
            None => old.to_bits() != new.to_bits(),
        }
    }

    fn add(&mut self, threshold: f32) {
        if let Some(all) = &mut self.0
            && let Err(place) = all.binary_search_by(|it| it.total_cmp(&threshold))
        {
            all.insert(place, threshold);
        }
        self.0.take_if(|all| all.len() > MAX_THRESHOLDS);
    }
}

/// How many of the sorted `limits` `value` has reached.
#[inline(always)]
pub(crate) fn reached<T: PartialOrd + Copy>(limits: &[T], value: T) -> usize {
    // The optimiser would otherwise prepare for long lists, which costs more than short ones take.
    match *limits {
        [first, second] => usize::from(first <= value) + usize::from(second <= value),
        [only] => usize::from(only <= value),
        _ => limits.partition_point(|&limit| limit <= value),
    }
}

/// The transitions that an update asks in `state`.
pub(crate) fn update_transitions(
    tables: &LoadedTables,
    state: StateIndex,
) -> impl Iterator<Item = &TransitionDef> {
    let state = tables.state(state);
    let ids = state.transitions.ids().chain(tables.region(state.region).wildcards.ids());
    ids.map(|id| &tables.transitions[id.index()]).filter(|it| it.event == EventIndex::UPDATE)
}

impl Wakers {
    /// Whether a change of this bool or trigger wakes an instance. A trigger needs a pass to drop, even if
    /// no transition reads it.
    #[inline]
    pub(crate) fn wakes_for_flag(&self, kind: InputKind, cell: u32) -> bool {
        matches!(kind, InputKind::Trigger(_)) || self.flags[cell as usize]
    }

    /// Collects the inputs that the update transitions among `transitions` read.
    pub(crate) fn of<'t>(
        tables: &LoadedTables,
        transitions: impl Iterator<Item = &'t TransitionDef>,
    ) -> Self {
        let counts = tables.layout.counts;
        let mut numbers = vec![Thresholds(Some(Vec::new())); counts.numbers as usize];
        let mut flags = vec![false; counts.flags as usize];
        let cell = |input: InputIndex| tables.inputs[input.index()].cell as usize;
        for transition in transitions.filter(|it| it.event == EventIndex::UPDATE) {
            tables.transition_reads(transition, &mut |dependency| match dependency {
                Dependency::Flag(input) => flags[cell(input)] = true,
                Dependency::Number(input) => numbers[cell(input)].0 = None,
                Dependency::Comparison(comparison) => {
                    comparison.thresholds().for_each(|it| numbers[cell(comparison.input)].add(it));
                }
                // No input changes these.
                Dependency::Active(_)
                | Dependency::Guard(_)
                | Dependency::Deadline(_)
                | Dependency::DataDeadline
                | Dependency::Crossing
                | Dependency::ExitTime(_)
                | Dependency::Cooldown(_)
                | Dependency::Field(_)
                | Dependency::Time(_)
                | Dependency::Progress(_)
                | Dependency::Dt
                | Dependency::Generator => {}
            });
        }
        Self { numbers: numbers.into(), flags: flags.into() }
    }
}
