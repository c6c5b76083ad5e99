//! What follows from which states are active: what can wake an instance, and what its values depend on.

use std::collections::BTreeMap;

use kinestate_core::tables::{Blend, Curve, Entry, Id, InputId, PropertyId, StateId, Value};
use kinestate_core::time::Micros;

use super::numbers::{Band, EVERYTHING, NOTHING};
use super::plan::Plan;
use super::playback::Player;
use super::values::Packed;

/// The most cases of a mode that are remembered.
const CASES: usize = 256;

pub(super) struct Facts {
    /// By region.
    pub(super) active: Box<[Option<StateId>]>,
    /// By number input.
    pub(super) cuts: Box<[Cuts]>,
    /// The cells of the bools and triggers that its update rows read.
    pub(super) flags: Box<[usize]>,
    /// Each region whose time matters, with its deadlines in order.
    pub(super) deadlines: Box<[(usize, Box<[Micros]>)]>,
    /// Each region that keeps the instance awake, with the time until which it does.
    pub(super) restless: Box<[(usize, Micros)]>,
    /// By property: its goal, if that is the same in every instance at every time.
    pub(super) fixed: Box<[Option<Packed>]>,
    pub(super) players: Box<[Player]>,
    /// How many cases its inputs and times make, if they are few and decide an update. Otherwise zero.
    pub(super) cases: usize,
}

/// Where the tests of one number change their answers, in order. `None` if any change can matter.
pub(super) struct Cuts(Option<Box<[f32]>>);

impl Cuts {
    /// How many bands there are, and in which `value` lies.
    #[inline]
    pub(super) fn place(&self, value: f32) -> (usize, usize) {
        let cuts = self.0.as_deref().unwrap_or_default();
        (cuts.len() + 1, cuts.iter().filter(|&&cut| cut <= value).count())
    }

    /// Whether a value's band here follows from its band in `other`.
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

/// What the goal of a property depends on.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Fixed(Value),
    /// The held value, or the inputs of blends.
    Settled,
    /// The timelines of this state alone.
    Played(StateId),
    /// Time, in some other way.
    Moving,
}

impl Facts {
    /// `active` is in entry order.
    pub(super) fn new(plan: &Plan, active: &[StateId]) -> Self {
        let (compiled, tables) = (plan.chart.compiled(), plan.chart.tables());
        let cell = |input: InputId| tables.inputs[input.index()].cell as usize;
        let region = |state| tables.state(state).region.index();
        let mut cuts = vec![Some(Vec::new()); tables.layout.counts.numbers as usize];
        let (mut flags, mut deadlines, mut regular) = (Vec::new(), Vec::new(), true);
        let mut by_region = vec![None; tables.regions.len()];
        for &state in active {
            let mut wakers = compiled.wakers(state);
            wakers.cuts.iter().for_each(|&(input, cut)| {
                cuts[cell(input)].iter_mut().for_each(|cuts| cuts.push(cut))
            });
            wakers.computed.iter().for_each(|&input| cuts[cell(input)] = None);
            flags.extend(wakers.flags.into_iter().map(cell));
            wakers.deadlines.sort_unstable();
            wakers.deadlines.dedup();
            deadlines.extend(
                (!wakers.deadlines.is_empty())
                    .then(|| (region(state), wakers.deadlines.into_boxed_slice())),
            );
            regular &= !wakers.irregular;
            by_region[region(state)] = Some(state);
        }
        flags.sort_unstable();
        flags.dedup();

        let goals = goals(plan, active, &mut |input| cuts[cell(input)] = None);
        let moving = goals.contains(&Goal::Moving);
        let restless = |&state: &StateId| {
            let has_cues = |entry: &Entry| {
                entry.clip.is_some_and(|clip| {
                    !tables.animation.timelines[clip.timeline.index()].cues.is_empty()
                })
            };
            let until = if plan.update_hooks[state.index()] {
                Micros::MAX
            } else {
                plan.plays_until(state)
            };
            (until > 0
                && (plan.update_hooks[state.index()]
                    || moving
                    || plan.entries(state).iter().any(has_cues)))
            .then(|| (region(state), until))
        };
        let restless: Box<[_]> = active.iter().filter_map(restless).collect();

        let mut played: BTreeMap<_, Vec<_>> = active
            .iter()
            .filter(|&&state| plan.has_phase(state))
            .map(|&state| (state, Vec::new()))
            .collect();
        for (property, goal) in goals.iter().enumerate() {
            if let Goal::Played(state) = *goal {
                played.entry(state).or_default().push(PropertyId::new(property));
            }
        }

        let sorted = |mut cuts: Vec<f32>| {
            cuts.sort_unstable_by(f32::total_cmp);
            cuts.dedup();
            cuts.into_boxed_slice()
        };
        let cuts: Box<[_]> = cuts.into_iter().map(|cuts| Cuts(cuts.map(sorted))).collect();
        // With no active state it may have stopped, and then it keeps its triggers.
        let regular = regular
            && !active.is_empty()
            && restless.is_empty()
            && cuts.iter().all(|cuts| cuts.0.is_some());
        let sizes = cuts
            .iter()
            .map(|cuts| cuts.place(0.0).0)
            .chain(flags.iter().map(|_| 2))
            .chain(deadlines.iter().map(|(_, times)| times.len() + 1));
        let cases =
            Some(sizes.fold(1, usize::saturating_mul)).filter(|&cases| regular && cases <= CASES);
        Self {
            active: by_region.into(),
            cuts,
            flags: flags.into(),
            deadlines: deadlines.into(),
            restless,
            fixed: goals
                .iter()
                .map(|goal| {
                    if let Goal::Fixed(value) = *goal {
                        Some(Packed::new(Some(value)))
                    } else {
                        None
                    }
                })
                .collect(),
            players: played
                .into_iter()
                .map(|(state, properties)| Player::new(state, properties))
                .collect(),
            cases: cases.unwrap_or(0),
        }
    }
}

/// By property. `depends_on` is told each input that a goal follows, unless a player sees to that.
fn goals(plan: &Plan, active: &[StateId], depends_on: &mut dyn FnMut(InputId)) -> Vec<Goal> {
    let animation = &plan.chart.tables().animation;
    let mut goals: Vec<_> = animation
        .properties
        .iter()
        .map(|property| property.root.map_or(Goal::Settled, Goal::Fixed))
        .collect();
    for &state in active {
        let (entries, blend) = (plan.entries(state), plan.blend(state));
        for property in entries.iter().flat_map(|entry| animation.named_by(entry)) {
            let has_curve = entries.iter().any(|entry| animation.curve(entry, property).is_some());
            let gives_a_number = |entry| match animation.curve(entry, property) {
                Some(curve) => matches!(curve, Curve::Keys(_)),
                None => matches!(animation.setting(entry, property), Some(Value::Number(_))),
            };
            let goal = &mut goals[property.index()];
            *goal = match (blend, animation.setting(&entries[0], property)) {
                (Blend::Standard, Some(value)) if !has_curve => Goal::Fixed(value),
                (Blend::Standard, _) => Goal::Played(state),
                (Blend::Axis(_), _)
                    if plan.has_phase(state) && entries.iter().all(gives_a_number) =>
                {
                    Goal::Played(state)
                }
                _ => {
                    let axis = if let Blend::Axis(input) = blend { Some(input) } else { None };
                    entries
                        .iter()
                        .filter_map(|entry| entry.mix_input)
                        .chain(axis)
                        .for_each(&mut *depends_on);
                    if has_curve || matches!(goal, Goal::Played(_) | Goal::Moving) {
                        Goal::Moving
                    } else {
                        Goal::Settled
                    }
                }
            };
        }
    }
    goals
}
