//! Setting the inputs of a crowd.

use kinestate_core::tables::{self, InputKind, TableIndex};

use super::bits::LANES;
use super::numbers::all_finite;
use super::{Crowd, InstanceId};
use crate::chart::id::{InputScalar, NameKind};
use crate::error::Cause;
use crate::{EnumId, Error, InputId, InputValue, Key, TriggerId};

impl Crowd {
    /// [Sets](crate::Instance::set) an input of one instance.
    #[inline]
    pub fn set<V: InputValue>(
        &mut self,
        id: InstanceId,
        input: impl Key<InputId<V>>,
        value: V,
    ) -> Result<(), Error> {
        let (input, (shard, lane)) = (self.chart().resolve(input)?, self.locate(id)?);
        match value.scalar() {
            InputScalar::Flag(flag) => self.set_flag(shard, lane, input, flag),
            InputScalar::Number(number) if !number.is_finite() => {
                return Err(self.refusal(Cause::NotFinite, input));
            }
            InputScalar::Number(number) => {
                self.set_number(shard, lane, self.plan.cell(input), number)
            }
        }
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
        let cell = self.plan.cell(input);
        if !all_finite(numbers) {
            // A column from `values` has NaN in the empty slots.
            if !self.ids().all(|id| numbers[id.index()].is_finite()) {
                return Err(self.refusal(Cause::NotFinite, input));
            }
            for (slot, &number) in numbers.iter().enumerate().filter(|(_, it)| it.is_finite()) {
                self.set_number(slot / LANES, slot % LANES, cell, number);
            }
            return Ok(());
        }
        for (shard, numbers) in self.shards.iter_mut().zip(numbers.chunks(LANES)) {
            shard.numbers[cell].set_all(numbers, &mut shard.awake);
            self.due = if shard.awake.is_empty() { self.due } else { 0 };
        }
        Ok(())
    }

    #[inline]
    fn set_number(&mut self, index: usize, lane: usize, cell: usize, number: f32) {
        let shard = &mut self.shards[index];
        let wakes = shard.numbers[cell].set(lane, number);
        shard.awake.insert_if(lane, wakes);
        self.due = if wakes { 0 } else { self.due };
    }

    #[inline]
    fn set_flag(&mut self, index: usize, lane: usize, input: tables::InputIndex, value: bool) {
        let (cell, kind) =
            (self.plan.cell(input), self.plan.chart.tables().inputs[input.index()].kind);
        let shard = &mut self.shards[index];
        let flag = &mut shard.flags[lane * self.plan.flags + cell];
        if let InputKind::Trigger(Some(_)) = kind
            && *flag != 0
        {
            // Firing it again resets its age, which takes a whole instance.
            let id = shard.id(lane);
            _ = self.edit(id, |instance| instance.writer().set_flag(input, value));
        } else if std::mem::replace(flag, value.into()) != u8::from(value) {
            // A trigger needs an update to drop, even if no transition reads it.
            let matters = matches!(kind, InputKind::Trigger(_))
                || shard.modes.get(shard.heads[lane].mode).facts.flags.contains(&cell);
            shard.awake.insert_if(lane, matters);
            self.due = if matters { 0 } else { self.due };
        }
    }

    fn refusal(&self, cause: Cause, input: tables::InputIndex) -> Error {
        Error::new(cause, self.chart().names(NameKind::Inputs).name(input.index()))
    }
}
