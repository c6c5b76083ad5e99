//! Setting the inputs of a crowd.

use kinestate_core::tables::{InputDef, InputIndex, TableIndex};

use super::bits::{BATCH, LANES};
use super::numbers::{RUN, all_finite, replace_all};
use super::packing::Moment;
use super::plan::NumberPlan;
use super::shard::Shard;
use super::{Crowd, InstanceId};
use crate::chart::id::{InputScalar, NameKind};
use crate::error::Cause;
use crate::{EnumId, Error, InputId, InputValue, Key, TriggerId};

impl Crowd {
    /// [Sets](crate::Instance::set) an input of one instance.
    #[inline(always)]
    pub fn set<V: InputValue>(
        &mut self,
        id: InstanceId,
        input: impl Key<InputId<V>>,
        value: V,
    ) -> Result<(), Error> {
        self.set_scalar(id, self.chart().resolve(input)?, value.scalar())
    }

    /// [Sets](Self::set) an input of some instances, in order. A value that is refused does not stop the
    /// others, and the first such error is returned at the end.
    ///
    /// For instances that lie scattered in a large crowd, it is faster than a call for each, because
    /// it fetches their memory together.
    ///
    /// ```
    /// use kinestate::{Chart, Crowd};
    ///
    /// let chart: Chart = r#"{"inputs": [{"name": "hp", "type": "number"}], "states": {"idle": {}}}"#.parse()?;
    /// let mut crowd = Crowd::new(&chart);
    /// let [orc, _, troll] = [(); 3].map(|()| crowd.spawn(&mut ()));
    /// crowd.set_each("hp", [(orc, 30.0), (troll, 80.0)])?;
    /// assert_eq!(crowd.get::<f32>(troll, "hp")?, 80.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_each<V: InputValue>(
        &mut self,
        input: impl Key<InputId<V>>,
        values: impl IntoIterator<Item = (InstanceId, V)>,
    ) -> Result<(), Error> {
        let (input, mut values) = (self.chart().resolve(input)?, values.into_iter());
        let (cell, mut result) = (self.plan.cell(input), Ok(()));
        // Gather a batch, prefetch it, and only then set it, so that its cache misses overlap.
        let mut batch = [(InstanceId { slot: 0, generation: 0 }, InputScalar::Flag(false)); BATCH];
        loop {
            let mut len = 0;
            for (place, (id, value)) in batch.iter_mut().zip(&mut values) {
                (*place, len) = ((id, value.scalar()), len + 1);
            }
            for (id, _) in &batch[..len] {
                if let Some(shard) = self.shards.get(id.index() / LANES) {
                    shard.prefetch_input(id.index() % LANES, cell);
                }
            }
            for &(id, value) in &batch[..len] {
                if let Err(error) = self.set_scalar(id, input, value) {
                    result = result.and(Err(error));
                }
            }
            if len < BATCH {
                return result;
            }
        }
    }

    #[inline(always)]
    fn set_scalar(
        &mut self,
        id: InstanceId,
        input: InputIndex,
        value: InputScalar,
    ) -> Result<(), Error> {
        match value {
            InputScalar::Flag(flag) => {
                self.locate(id).map(|(shard, lane)| self.set_flag(shard, lane, input, flag))
            }
            InputScalar::Number(number) => match self.set_plain_number(id, input, number) {
                Some(()) => Ok(()),
                None => self.set_any_number(id, input, number),
            },
        }
    }

    /// The usual case. The fewer instructions it takes, the more calls wait for memory at the same time.
    #[inline(always)]
    fn set_plain_number(&mut self, id: InstanceId, input: InputIndex, number: f32) -> Option<()> {
        let (cell, thresholds) = (*self.plan.plain_numbers.get(input.index())?)?;
        let (shard, lane) = (self.shards.get_mut(id.index() / LANES)?, id.index() % LANES);
        let (old, head) = (shard.numbers.get_mut(cell)?.get_mut(lane)?, shard.heads.get(lane)?);
        if head.generation != id.generation || head.place().is_some() || !number.is_finite() {
            return None;
        }
        shard.awake.insert_if(lane, thresholds.are_crossed(std::mem::replace(old, number), number));
        self.due = 0;
        Some(())
    }

    fn set_any_number(
        &mut self,
        id: InstanceId,
        input: InputIndex,
        number: f32,
    ) -> Result<(), Error> {
        let (shard, lane) = self.locate(id)?;
        if !number.is_finite() {
            return Err(self.refusal(Cause::NotFinite, input));
        }
        self.set_number(shard, lane, self.plan.cell(input), number);
        Ok(())
    }

    /// [Sets](crate::Instance::set_enum) an enum input of one instance.
    pub fn set_enum(
        &mut self,
        id: InstanceId,
        input: impl Key<EnumId>,
        value: &str,
    ) -> Result<(), Error> {
        let ((input, position), (shard, lane)) =
            (self.chart().resolve_enum(input, value)?, self.locate(id)?);
        self.set_number(shard, lane, self.plan.cell(input), position.into());
        Ok(())
    }

    /// [Fires](crate::Instance::fire) a trigger of one instance.
    #[inline]
    pub fn fire(&mut self, id: InstanceId, trigger: impl Key<TriggerId>) -> Result<(), Error> {
        let (trigger, (shard, lane)) = (self.chart().resolve(trigger)?, self.locate(id)?);
        self.set_flag(shard, lane, trigger, true);
        Ok(())
    }

    /// Sets an input of every instance. `column` has a value for each of the [`slots`](Self::slots).
    /// Values for empty slots are ignored. If any other is NaN or an infinity, nothing is set.
    pub fn set_all<V: InputValue>(
        &mut self,
        input: impl Key<InputId<V>>,
        column: &[V],
    ) -> Result<(), Error> {
        let input = self.chart().resolve(input)?;
        if column.len() != self.slots {
            return Err(self.refusal(Cause::WrongLength, input));
        }
        let Some(numbers) = V::numbers(column) else {
            for (slot, value) in column.iter().enumerate() {
                if self.shards[slot / LANES].is_alive(slot % LANES) {
                    self.set_flag(
                        slot / LANES,
                        slot % LANES,
                        input,
                        matches!(value.scalar(), InputScalar::Flag(true)),
                    );
                }
            }
            return Ok(());
        };
        let (cell, is_finite) = (self.plan.cell(input), all_finite(numbers));
        // A column from `values` has NaN in the empty slots.
        if !is_finite && !self.ids().all(|id| numbers[id.index()].is_finite()) {
            return Err(self.refusal(Cause::NotFinite, input));
        }
        for (index, numbers) in numbers.chunks(LANES).enumerate() {
            let (groups, _) = numbers.as_chunks();
            let grouped = if self.plan.numbers[cell].is_smoothed { 0 } else { groups.len() * RUN };
            self.set_packed_numbers(index, cell, &groups[..grouped / RUN]);
            for place in 0..self.shards[index].residents.places.len() {
                if let Some(lane) = self.shards[index].residents.places[place]
                    .lane
                    .map(usize::from)
                    .filter(|&it| it < grouped)
                {
                    self.set_number(index, lane, cell, numbers[lane]);
                }
            }
            for (lane, &number) in numbers.iter().enumerate().skip(grouped) {
                if self.shards[index].is_alive(lane) {
                    self.set_number(index, lane, cell, number);
                }
            }
        }
        Ok(())
    }

    /// Sets a number of the packed instances among the first lanes of a shard.
    fn set_packed_numbers(&mut self, index: usize, cell: usize, groups: &[[f32; RUN]]) {
        let (Shard { numbers, packed, awake, reweigh, .. }, plan) =
            (&mut self.shards[index], &self.plan.numbers[cell]);
        replace_all(&plan.thresholds, (&mut numbers[cell], groups), |first, crossed| {
            let crossed = crossed & packed.mask_from(first);
            awake.insert_mask(first, crossed);
            if plan.is_played {
                reweigh.insert_mask(first, crossed);
            }
        });
        self.due = if awake.is_empty() { self.due } else { 0 };
    }

    #[inline(always)]
    fn set_number(&mut self, index: usize, lane: usize, cell: usize, number: f32) {
        let (shard, plan) = (&mut self.shards[index], &self.plan.numbers[cell]);
        if plan.is_smoothed || shard.heads[lane].place().is_some() {
            return self.set_resident_number(index, lane, cell, number);
        }
        let wakes = plan
            .thresholds
            .are_crossed(std::mem::replace(&mut shard.numbers[cell][lane], number), number);
        shard.awake.insert_if(lane, wakes);
        if plan.is_played {
            shard.reweigh.insert_if(lane, wakes);
        }
        self.due = std::hint::select_unpredictable(wakes, 0, self.due);
    }

    #[inline(never)]
    fn set_resident_number(&mut self, index: usize, lane: usize, cell: usize, number: f32) {
        let (shard, NumberPlan { input, is_smoothed, .. }) =
            (&mut self.shards[index], &self.plan.numbers[cell]);
        let old = shard
            .resident(lane)
            .map_or(shard.numbers[cell][lane], |it| it.instance.machine().number(*input));
        if old.to_bits() != number.to_bits() {
            let (at, spare) =
                (Moment::between_updates(self.clock), &mut self.scratches[index].instance);
            let place = shard.unpack(lane, (&self.plan, &self.modes), at, spare);
            _ = shard.residents.places[place].catch_up(self.clock).set_number(*input, number);
            shard.awake.insert_if(lane, *is_smoothed);
            self.note_resident_input(index, lane, place);
        }
    }

    #[inline]
    fn set_flag(&mut self, index: usize, lane: usize, input: InputIndex, value: bool) {
        let (shard, InputDef { kind, cell }) =
            (&mut self.shards[index], self.plan.tables().inputs[input.index()]);
        if let Some(place) = shard.heads[lane].place() {
            shard.residents.places[place].catch_up(self.clock).set_flag(input, value);
            return self.note_resident_input(index, lane, place);
        }
        let is_new = shard.flags.set(lane, cell as usize, value);
        let wakes = is_new & self.plan.chart.wakers().wakes_for_flag(kind, cell);
        shard.awake.insert_if(lane, wakes);
        self.due = std::hint::select_unpredictable(wakes, 0, self.due);
    }

    /// An input may have woken a resident, or changed its values.
    #[inline]
    fn note_resident_input(&mut self, index: usize, lane: usize, place: usize) {
        let shard = &mut self.shards[index];
        shard.awake.insert_if(lane, shard.residents.places[place].instance.__wake_in() == 0);
        shard.residents.unreported.insert(place);
        shard.revision += 1;
        self.mark_dirty();
    }

    fn refusal(&self, cause: Cause, input: InputIndex) -> Error {
        Error::new(cause, self.chart().names(NameKind::Inputs).name(input.index()))
    }
}
