//! The iterator over the changed values of one bundle. It is written out, so that `for_each` is a tight loop.

use super::InstanceId;
use super::bits::ones;
use super::bundle::Unreported;
use super::plan::{Bundle, CrowdPlan};
use super::quad::Quad;
use crate::{Named, Property, Value, held};

type Change<'c> = (InstanceId, Property<'c>, Value<'c>);

/// A value of a packed instance, which holds no string of its own.
#[inline]
pub(super) fn packed_value(plan: &CrowdPlan, values: Quad, place: usize) -> Option<Value<'_>> {
    Some(held::value(plan.tables(), |_| "", values.value(place)?))
}

/// What it takes to name a change of one bundle in one shard.
#[derive(Clone, Copy)]
pub(super) struct ChangeNames<'c> {
    pub(super) plan: &'c CrowdPlan,
    pub(super) bundle: &'c Bundle,
    pub(super) base: u32,
}

impl<'c> ChangeNames<'c> {
    #[inline(always)]
    fn change(self, lane: &Unreported, place: usize, value: Value<'c>) -> Change<'c> {
        let id = InstanceId { slot: self.base + lane.lane, generation: lane.generation };
        (id, Named::new(&self.plan.chart, self.bundle.property(place)), value)
    }

    #[inline(always)]
    fn fold<A>(self, lane: Unreported, mut sum: A, add: &mut impl FnMut(A, Change<'c>) -> A) -> A {
        if lane.values.has_only_numbers() {
            for (place, number) in lane.values.numbers().into_iter().enumerate() {
                if lane.mask >> place & 1 != 0 {
                    sum = add(sum, self.change(&lane, place, Value::Number(number)));
                }
            }
            return sum;
        }
        for place in ones(lane.mask.into()) {
            if let Some(value) = packed_value(self.plan, lane.values, place) {
                sum = add(sum, self.change(&lane, place, value));
            }
        }
        sum
    }
}

pub(super) struct BundleChanges<'c, R, F> {
    /// Those that rest, and those that fade.
    pub(super) lanes: (R, F),
    /// The unreported changes of the current lane.
    pub(super) current: Unreported,
    pub(super) names: ChangeNames<'c>,
}

impl<'c, R: Iterator<Item = Unreported>, F: Iterator<Item = Unreported>> Iterator
    for BundleChanges<'c, R, F>
{
    type Item = Change<'c>;

    #[inline]
    fn next(&mut self) -> Option<Change<'c>> {
        loop {
            let Some(place) = ones(self.current.mask.into()).next() else {
                self.current = self.lanes.0.next().or_else(|| self.lanes.1.next())?;
                continue;
            };
            self.current.mask &= self.current.mask - 1;
            if let Some(value) = packed_value(self.names.plan, self.current.values, place) {
                return Some(self.names.change(&self.current, place, value));
            }
        }
    }

    #[inline]
    fn fold<A, G: FnMut(A, Change<'c>) -> A>(self, first: A, mut add: G) -> A {
        let Self { lanes: (resting, fading), current, names } = self;
        let mut sum = names.fold(current, first, &mut add);
        for lane in resting {
            sum = names.fold(lane, sum, &mut add);
        }
        for lane in fading {
            sum = names.fold(lane, sum, &mut add);
        }
        sum
    }
}
