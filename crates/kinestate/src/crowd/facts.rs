//! What a mode's active states imply: what can wake an instance, and what its values depend on.

use std::collections::BTreeMap;
use std::sync::Arc;

use kinestate_core::tables::{
    Dependency, EventIndex, InputIndex, PropertyIndex, StateIndex, TableIndex,
};
use kinestate_core::time::Micros;
use kinestate_core::{Claim, ExitWindow, RawMachine};

use super::numbers::{Band, EVERYTHING, NOTHING};
use super::packed::PackedValue;
use super::plan::CrowdPlan;
use crate::chart::LoadedTables;

/// A mode with more cases than this has none cached.
const CASES: usize = 256;

pub(super) struct ModeFacts {
    /// The active state of each region.
    pub(super) active: Box<[Option<StateIndex>]>,
    /// The thresholds of each number input.
    pub(super) cuts: Box<[Thresholds]>,
    /// The cells of the bools and triggers that its update transitions read.
    pub(super) flags: Box<[usize]>,
    /// Each region whose time in state is tested, with the sorted times at which a test changes its result.
    pub(super) deadlines: Box<[(usize, Box<[Micros]>)]>,
    /// Each region that keeps the instance awake, and the time in state until which it does.
    pub(super) awake_until: Box<[(usize, Micros)]>,
    /// By property: its goal, if that is the same in every instance at every time.
    pub(super) fixed: Box<[Option<PackedValue>]>,
    pub(super) players: Box<[PlayingState]>,
    /// The number of cases, or zero if there are too many or they do not determine what an update does.
    pub(super) cases: usize,
}

/// The sorted thresholds at which tests of one number change their result. They split its range into
/// bands. `None` if any change of the number can matter.
pub(super) struct Thresholds(Option<Box<[f32]>>);

impl Thresholds {
    /// The number of bands, and the index of the one that holds `value`.
    #[inline]
    pub(super) fn place(&self, value: f32) -> (usize, usize) {
        let cuts = self.0.as_deref().unwrap_or_default();
        (cuts.len() + 1, cuts.iter().filter(|&&cut| cut <= value).count())
    }

    /// True if each of these thresholds is also in `other`, so that a band there implies the band here.
    pub(super) fn are_among(&self, other: &Self) -> bool {
        self.0
            .as_ref()
            .zip(other.0.as_ref())
            .is_some_and(|(ours, theirs)| ours.iter().all(|cut| theirs.contains(cut)))
    }

    #[inline]
    pub(super) fn band(&self, value: f32) -> Band {
        let Some(cuts) = &self.0 else { return NOTHING };
        let (_, place) = self.place(value);
        let low = place.checked_sub(1).map_or(EVERYTHING[0], |below| cuts[below]);
        [low, cuts.get(place).map_or(EVERYTHING[1], |above| above.next_down())]
    }
}

/// A state whose timelines are played for sleeping instances.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PlayingState {
    pub(super) state: StateIndex,
    /// The cell of the one number that its weights depend on, if any.
    pub(super) input: Option<usize>,
    /// The properties whose goals depend only on this state's timelines and weights.
    pub(super) properties: Arc<[PropertyIndex]>,
}

/// What the goal of a property depends on.
#[derive(Clone, Copy, PartialEq)]
enum GoalSource {
    /// Nothing.
    Fixed,
    /// The held value, or the inputs of blends.
    Settled,
    /// Only the playback of this state.
    Played(StateIndex),
    /// Time, in some other way.
    Moving,
}

/// What can change the test results of the active states' update transitions.
struct Wakers {
    /// As in [`ModeFacts`], but not yet sorted.
    cuts: Vec<Option<Vec<f32>>>,
    flags: Vec<usize>,
    deadlines: Vec<(usize, Box<[Micros]>)>,
    /// False if a result also depends on something that no case covers, such as the delta.
    is_regular: bool,
}

impl Wakers {
    fn add_state(&mut self, plan: &CrowdPlan, id: StateIndex) {
        let (tables, mut deadlines) = (plan.chart.tables(), Vec::new());
        let state = tables.state(id);
        let mut add = |dependency| match dependency {
            Dependency::Flag(input) => self.flags.push(plan.cell(input)),
            Dependency::Number(input) => self.cuts[plan.cell(input)] = None,
            Dependency::Comparison(comparison) => {
                if let Some(cuts) = &mut self.cuts[plan.cell(comparison.input)] {
                    cuts.extend(comparison.thresholds());
                }
            }
            // The mode fixes the active states, and an instance that calls a guard stays awake.
            Dependency::Active(_) | Dependency::Guard(_) => {}
            Dependency::Deadline(time) => deadlines.push(time),
            // No update has fields, and a draw is never replayed.
            Dependency::Field(_) | Dependency::Generator => {}
            // The trace of an update says when these next matter.
            Dependency::DataDeadline | Dependency::Cooldown(_) => self.is_regular = false,
            Dependency::Crossing
            | Dependency::Time(_)
            | Dependency::Progress(_)
            | Dependency::Dt => {
                self.is_regular = false;
            }
            Dependency::ExitTime(fraction) => match tables.animation.exit_window(id, fraction) {
                ExitWindow::Always => {}
                ExitWindow::From(time) => deadlines.push(time),
                ExitWindow::EachLap { .. } | ExitWindow::Travelled(_) => self.is_regular = false,
            },
        };
        let transitions =
            state.transitions.ids().chain(tables.region(state.region).wildcards.ids());
        for transition in transitions
            .map(|transition| &tables.transitions[transition.index()])
            .filter(|it| it.event == EventIndex::UPDATE)
        {
            tables.transition_reads(transition, &mut add);
        }
        self.is_regular &= !plan.is_carried_into[id.index()];
        deadlines.sort_unstable();
        deadlines.dedup();
        if !deadlines.is_empty() {
            self.deadlines.push((state.region.index(), deadlines.into()));
        }
    }
}

impl ModeFacts {
    /// Computes the facts for the states that are active in `machine`.
    pub(super) fn new(plan: &CrowdPlan, machine: RawMachine<&LoadedTables, &[u8]>) -> Self {
        let (tables, animation) = (plan.chart.tables(), &plan.chart.tables().animation);
        let active: Vec<_> = machine.active_states().collect();
        let cuts = vec![Some(Vec::new()); tables.layout.counts.numbers as usize];
        let mut wakers =
            Wakers { cuts, flags: Vec::new(), deadlines: Vec::new(), is_regular: true };
        for &state in &active {
            wakers.add_state(plan, state);
        }
        let Wakers { mut cuts, mut flags, deadlines, is_regular } = wakers;
        flags.sort_unstable();
        flags.dedup();

        let properties = || (0..animation.properties.len()).map(PropertyIndex::new);
        let mut depends_on = |input| cuts[plan.cell(input)] = None;
        let goals: Vec<_> = properties().map(|it| goal(machine, it, &mut depends_on)).collect();
        let moving = goals.contains(&GoalSource::Moving);
        let awake_until = |&state: &StateIndex| {
            let mut timelines = animation.clips(animation.pose(state)).map(|clip| clip.timeline);
            let has_cues = timelines.any(|it| !animation.timelines[it.index()].cues.is_empty());
            let until = if plan.update_hooks[state.index()] {
                Micros::MAX
            } else if moving || has_cues || player_input(tables, state).is_err() {
                plan.plays_until(state)
            } else {
                0
            };
            (until > 0).then(|| (tables.state(state).region.index(), until))
        };
        let awake_until: Box<[_]> = active.iter().filter_map(awake_until).collect();

        // A blend's phase must advance even if no property depends on it.
        let phased = active.iter().filter(|&&state| has_phase(tables, state));
        let mut played: BTreeMap<_, _> = phased.map(|&state| (state, Vec::new())).collect();
        for (property, &goal) in properties().zip(&goals) {
            if let GoalSource::Played(state) = goal {
                played.entry(state).or_default().push(property);
            }
        }
        let player = |(state, properties): (StateIndex, Vec<_>)| {
            let input = player_input(tables, state).ok()?.map(|input| plan.cell(input));
            Some(PlayingState { state, input, properties: properties.into() })
        };

        let sorted = |mut cuts: Vec<f32>| {
            cuts.sort_unstable_by(f32::total_cmp);
            cuts.dedup();
            cuts.into_boxed_slice()
        };
        let cuts: Box<[_]> = cuts.into_iter().map(|cuts| Thresholds(cuts.map(sorted))).collect();
        // With no active state the instance may be stopped, and then its triggers do not drop.
        let regular = is_regular
            && !plan.stays_awake
            && !active.is_empty()
            && awake_until.is_empty()
            && cuts.iter().all(|cuts| cuts.0.is_some());
        let sizes = cuts
            .iter()
            .map(|cuts| cuts.place(0.0).0)
            .chain(flags.iter().map(|_| 2))
            .chain(deadlines.iter().map(|(_, times)| times.len() + 1));
        let cases =
            Some(sizes.fold(1, usize::saturating_mul)).filter(|&cases| regular && cases <= CASES);
        let fixed = |(property, goal)| {
            (goal == GoalSource::Fixed).then(|| PackedValue::new(machine.goal(property)))
        };
        Self {
            active: (0..tables.regions.len())
                .map(|region| machine.active(TableIndex::new(region)))
                .collect(),
            cuts,
            flags: flags.into(),
            deadlines: deadlines.into(),
            awake_until,
            fixed: properties().zip(goals).map(fixed).collect(),
            players: played.into_iter().filter(|_| !plan.stays_awake).filter_map(player).collect(),
            cases: cases.unwrap_or(0),
        }
    }
}

/// Classifies the goal of `property`. Calls `depends_on` for each input it reads outside of playback.
fn goal(
    machine: RawMachine<&LoadedTables, &[u8]>,
    property: PropertyIndex,
    depends_on: &mut impl FnMut(InputIndex),
) -> GoalSource {
    let (tables, animation) = (machine.tables(), &machine.tables().animation);
    let root = animation.properties[property.index()].root;
    let base = if root.is_some() { GoalSource::Fixed } else { GoalSource::Settled };
    machine.writers(property).fold(base, |beneath, (state, claim)| {
        let pose = animation.pose(state);
        let mut entries = pose.entries.of(&animation.entries).iter();
        let has_curve = entries.any(|entry| animation.curve(entry, property).is_some());
        let plays = has_curve || has_phase(tables, state);
        if claim == Claim::Sets && plays && player_input(tables, state).is_ok() {
            return GoalSource::Played(state);
        }
        let mut goal = match (claim, beneath) {
            _ if has_curve => GoalSource::Moving,
            (Claim::Sets, _) => GoalSource::Fixed,
            (Claim::Mixes, GoalSource::Played(_)) => GoalSource::Moving,
            (Claim::Mixes, GoalSource::Fixed | GoalSource::Settled | GoalSource::Moving) => beneath,
        };
        animation.pose_reads(pose, &mut |input| {
            depends_on(input);
            if goal == GoalSource::Fixed {
                goal = GoalSource::Settled;
            }
        });
        goal
    })
}

fn has_phase(tables: &LoadedTables, state: StateIndex) -> bool {
    let pose = tables.animation.pose(state);
    pose.is_synced() && tables.animation.clips(pose).next().is_some()
}

/// A state's weights depend on several inputs, so only the engine can play it.
struct SeveralInputs;

/// The one input that the weights of `state` depend on, if any.
fn player_input(
    tables: &LoadedTables,
    state: StateIndex,
) -> Result<Option<InputIndex>, SeveralInputs> {
    let mut inputs = Vec::new();
    tables.animation.pose_reads(tables.animation.pose(state), &mut |input| inputs.push(input));
    if inputs.len() > 1 { Err(SeveralInputs) } else { Ok(inputs.pop()) }
}
