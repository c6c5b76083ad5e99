//! Reading a crowd: one instance, what has happened, or a whole column.

use std::time::Duration;

use kinestate_core::tables::{self, TableIndex};

use super::bits::LANES;
use super::packed::PackedValue;
use super::plan::CrowdPlan;
use super::{Crowd, InstanceId};
use crate::instance::held_value::HeldText;
use crate::view::ClipView;
use crate::{
    Cue, EnumId, Error, InputId, InputValue, Key, Named, Property, PropertyId, RegionId, State,
    StateId, Value, held,
};

/// A transition that an instance of a [`Crowd`] has taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrowdTransition<'c> {
    /// The instance, which may have been despawned since.
    pub instance: InstanceId,
    /// The outermost state that it exited or suspended, unless the region had finished.
    pub source: Option<State<'c>>,
    /// The state that it targeted or resumed, unless it finished the region.
    pub target: Option<State<'c>>,
}

reused! {
    /// A contiguous copy of one property's numbers.
    #[derive(Default)]
    pub(super) struct Column {
        numbers: Vec<f32>,
        /// The revision of each shard when it was last copied.
        revisions: Vec<Option<u64>>,
    }
}

#[inline]
fn unpack<'a>(
    plan: &'a CrowdPlan,
    texts: &'a [HeldText],
    lane: usize,
    value: PackedValue,
) -> Option<Value<'a>> {
    let own = |place| texts.get(lane * plan.texts + place).map_or("", AsRef::as_ref);
    value
        .number()
        .map(Value::Number)
        .or_else(|| Some(held::value(plan.chart.tables(), own, value.value()?)))
}

impl Crowd {
    /// Whether `state` is active in one instance.
    #[inline]
    pub fn is_active(&self, id: InstanceId, state: impl Key<StateId>) -> Result<bool, Error> {
        let state = self.chart().resolve(state)?;
        Ok(self.active_in(id, self.chart().tables().state(state).region)? == Some(state))
    }

    /// The instances in which `state` is active, by slot.
    ///
    /// ```
    /// use kinestate::{Chart, Crowd};
    ///
    /// let chart: Chart = r#"{"states": {"graze": {}, "flee": {}}}"#.parse()?;
    /// let mut herd = Crowd::new(&chart);
    /// let [_, scared] = [(); 2].map(|()| herd.spawn(&mut ()));
    /// herd.request(scared, "flee", &mut ())?;
    /// assert!(herd.ids_in("flee")?.eq([scared]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ids_in<K: Key<StateId>>(
        &self,
        state: K,
    ) -> Result<impl Iterator<Item = InstanceId> + use<'_, K>, Error> {
        let state = self.chart().resolve(state)?;
        let region = self.chart().tables().state(state).region;
        Ok(self.ids().filter(move |&id| self.active_in(id, region) == Ok(Some(state))))
    }

    /// The active state of a region of one instance.
    #[inline]
    pub fn active(
        &self,
        id: InstanceId,
        region: impl Key<RegionId>,
    ) -> Result<Option<State<'_>>, Error> {
        Ok(self
            .active_in(id, self.chart().resolve(region)?)?
            .map(|state| Named::new(self.chart(), state)))
    }

    /// The time of one instance in `state`, if that is active or suspended.
    pub fn time_in(
        &self,
        id: InstanceId,
        state: impl Key<StateId>,
    ) -> Result<Option<Duration>, Error> {
        let (state, (shard, lane)) = (self.chart().resolve(state)?, self.locate(id)?);
        let region = self.chart().tables().state(state).region;
        if self.active_in(id, region)? != Some(state) {
            // Reading a suspended state's time takes a whole instance.
            let has_no_stack = self.chart().tables().region(region).slots.is_empty();
            let name = Named::<StateId>::new(self.chart(), state);
            return if has_no_stack { Ok(None) } else { self.instance(id)?.time_in(name) };
        }
        let time = self
            .clock
            .wrapping_sub(self.shards[shard].since[lane * self.plan.regions + region.index()]);
        Ok(Some(Duration::from_micros(time)))
    }

    /// The value of an input of one instance.
    #[inline]
    pub fn get<V: InputValue>(
        &self,
        id: InstanceId,
        input: impl Key<InputId<V>>,
    ) -> Result<V, Error> {
        let (cell, (shard, lane)) =
            (self.plan.cell(self.chart().resolve(input)?), self.locate(id)?);
        let shard = &self.shards[shard];
        Ok(V::read(
            || shard.flags[lane * self.plan.flags + cell] != 0,
            || shard.numbers[cell].values[lane],
        ))
    }

    /// The name of the value that an enum input of one instance has.
    pub fn get_enum(&self, id: InstanceId, input: impl Key<EnumId>) -> Result<&str, Error> {
        let (input, (shard, lane)) = (self.chart().resolve(input)?, self.locate(id)?);
        let position = self.shards[shard].numbers[self.plan.cell(input)].values[lane];
        Ok(self.chart().all_names().enum_value(input, position as u16))
    }

    /// The value that `property` shows in one instance. A blend follows its input at the next update.
    #[inline]
    pub fn value(
        &self,
        id: InstanceId,
        property: impl Key<PropertyId>,
    ) -> Result<Option<Value<'_>>, Error> {
        let (property, (shard, lane)) = (self.chart().resolve(property)?, self.locate(id)?);
        let shard = &self.shards[shard];
        Ok(unpack(&self.plan, &shard.texts, lane, shard.values[property.index()].shown(lane)))
    }

    /// The [clips](crate::Instance::clips) of one instance.
    pub fn clips(&mut self, id: InstanceId) -> Result<impl Iterator<Item = ClipView<'_>>, Error> {
        let (shard, lane) = self.locate(id)?;
        let instance = &mut self.scratches[shard].instance;
        self.shards[shard].gather(lane, &self.plan, self.clock, instance);
        Ok(instance.clips())
    }

    /// The numbers that `property` shows, by slot. Where a slot is empty or shows no number, it has NaN.
    pub fn values(&mut self, property: impl Key<PropertyId>) -> Result<&[f32], Error> {
        self.values_of([property]).map(|[numbers]| numbers)
    }

    /// The [`values`](Self::values) of several properties at once.
    pub fn values_of<const N: usize>(
        &mut self,
        properties: [impl Key<PropertyId>; N],
    ) -> Result<[&[f32]; N], Error> {
        let mut indices = [0; N];
        for (index, property) in indices.iter_mut().zip(properties) {
            *index = self.chart().resolve(property)?.index();
            self.refresh_column(*index);
        }
        Ok(indices.map(|index| &self.columns[index].numbers[..]))
    }

    fn refresh_column(&mut self, property: usize) {
        let Column { numbers, revisions } = &mut self.columns[property];
        numbers.resize(self.slots, f32::NAN);
        revisions.resize(self.shards.len(), None);
        for ((shard, numbers), revision) in
            self.shards.iter().zip(numbers.chunks_mut(LANES)).zip(revisions)
        {
            if revision.replace(shard.revision) != Some(shard.revision) {
                shard.values[property].copy_numbers(numbers);
            }
        }
    }

    /// The values that have changed since this iterator last ran to its end. The first time, all known values.
    ///
    /// Their order depends only on the calls that were made. `for_each` is faster than `for`.
    #[inline]
    pub fn changed(&mut self) -> impl Iterator<Item = (InstanceId, Property<'_>, Value<'_>)> {
        let (plan, any_changed) = (&*self.plan, &mut self.any_changed);
        let shards = if *any_changed { &mut self.shards[..] } else { &mut [] };
        let changes = shards.iter_mut().flat_map(move |shard| {
            let (base, heads, texts) = (shard.base, &shard.heads, &shard.texts);
            shard.values.iter_mut().enumerate().flat_map(move |(property, values)| {
                let property = Named::new(&plan.chart, TableIndex::new(property));
                values.take_changes().filter_map(move |(lane, shown)| {
                    let id =
                        InstanceId { slot: base + lane as u32, generation: heads[lane].generation };
                    Some((id, property, unpack(plan, texts, lane, shown)?))
                })
            })
        });
        changes.chain(std::iter::from_fn(|| {
            *any_changed = false;
            None
        }))
    }

    /// Takes the transitions of the last update, and of the calls before and since it.
    ///
    /// They are ordered by block of 4,096 slots, and then as taken. The next update drops unread ones.
    pub fn transitions(&mut self) -> impl Iterator<Item = CrowdTransition<'_>> {
        let chart = &self.plan.chart;
        let shards = if self.due == 0 { &mut self.shards[..] } else { &mut [] };
        shards.iter_mut().flat_map(|shard| shard.events.take_moves()).map(
            move |(instance, ends)| {
                let [source, target] = ends.map(|end| end.map(|state| Named::new(chart, state)));
                CrowdTransition { instance, source, target }
            },
        )
    }

    /// Takes the cues that were reached, each with its state, as [`transitions`](Self::transitions) does.
    pub fn cues(&mut self) -> impl Iterator<Item = (InstanceId, Cue<'_>, State<'_>)> {
        let chart = &self.plan.chart;
        let shards = if self.due == 0 { &mut self.shards[..] } else { &mut [] };
        let cues = shards.iter_mut().flat_map(|shard| shard.events.take_cues());
        cues.map(move |(instance, cue, state)| {
            (instance, Cue::of(&chart.tables().animation, cue), Named::new(chart, state))
        })
    }

    #[inline]
    fn active_in(
        &self,
        id: InstanceId,
        region: tables::RegionIndex,
    ) -> Result<Option<tables::StateIndex>, Error> {
        let (shard, lane) = self.locate(id)?;
        let shard = &self.shards[shard];
        Ok(shard.modes.get(shard.heads[lane].mode).facts.active[region.index()])
    }
}
