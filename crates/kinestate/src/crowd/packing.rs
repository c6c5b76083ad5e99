//! Moving an instance between a shard's columns and a whole store.

use kinestate_core::tables::{FadeIndex, RawValue, TableIndex};
use kinestate_core::time::Micros;
use kinestate_core::{Field, Flag, PropertyKind, PropertyState, RawMachine};

use super::bits::{Lanes, of_lane, of_lane_mut, reach};
use super::bundle::Fading;
use super::facts::MachineRef;
use super::modes::{ModeId, NewMode, Shared};
use super::plan::{Bundle, CrowdPlan};
use super::quad::Quad;
use super::shard::Shard;
use crate::Instance;

/// Packed times are differences of clock times, and cannot saturate. So they and the clock stay below this.
pub(super) const LONGEST_TIME: Micros = 1 << 62;

/// What keeps a resident from being packed.
pub(super) enum Obstacle {
    /// A cross-fade, smoothing or a fade, which goes on for this long.
    Passing(Micros),
    /// Something that only a transition or a call can change.
    Lasting,
    /// Its mode, which is in the `key` that was given, must be added first.
    NewMode,
}

/// The time that a packed instance is copied out at.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    /// The clock time.
    pub(super) time: Micros,
    /// How far the shard's fades are ahead of that, during an update.
    pub(super) fades_ahead: Micros,
}

impl Moment {
    pub(super) fn between_updates(time: Micros) -> Self {
        Self { time, fades_ahead: 0 }
    }
}

impl Shard {
    /// Makes `instance` a copy of the packed one in `lane`, apart from its fades.
    pub(super) fn copy_logic(
        &self,
        lane: usize,
        (plan, modes): Shared<'_>,
        now: Micros,
        instance: &mut Instance,
    ) {
        let (mode, (_, store)) = (modes.get(self.heads[lane].mode), instance.disturb());
        let layout = &plan.tables().layout;
        store.copy_from_slice(&mode.store);
        let time = |state| self.time(lane, plan, plan.times.of(state), now);
        let times = mode.active.iter().map(|active| active.map_or(0, time));
        put_all(&mut store[layout.range(Field::Time)], times.map(u64::to_le_bytes));
        put_all(
            &mut store[layout.range(Field::Number)],
            self.numbers.iter().map(|it| it[lane].to_le_bytes()),
        );
        put_all(
            &mut store[layout.range(Field::Flag)],
            (0..plan.flags).map(|cell| [Flag::new(self.flags.get(lane, cell)).0]),
        );
        let cooldowns = of_lane(&self.cooled_at, lane, plan.cooldowns).iter();
        put_all(
            &mut store[layout.range(Field::Cooldown)],
            cooldowns.map(|end| end.saturating_sub(now).to_le_bytes()),
        );
        let generators = of_lane(&self.generators, lane, plan.generators).iter();
        put_all(&mut store[layout.range(Field::Generator)], generators.map(|it| it.to_le_bytes()));

        let mut machine = RawMachine::new(plan.tables(), store);
        machine.settle_smoothing();
        for player in mode.players.iter().map(|&player| &modes.players[player]) {
            machine.set_playback(player.playback(&self.playing[player.column], lane));
        }
    }

    /// Makes `instance` a copy of the one in `lane`.
    pub(super) fn copy(
        &self,
        lane: usize,
        (plan, modes): Shared<'_>,
        at: Moment,
        instance: &mut Instance,
    ) {
        if let Some(resident) = self.resident(lane) {
            instance.clone_from(&resident.instance);
            if at.time > resident.updated {
                instance.advance_by(at.time - resident.updated);
            }
            return instance.forget_reported();
        }
        self.copy_logic(lane, (plan, modes), at.time, instance);
        let mut machine = instance.writer();
        machine.forget_all_reported();
        for (values, bundle) in self.bundles.iter().zip(&plan.bundles) {
            let Some(fading) = values.fading(lane) else { continue };
            let fade = Some((fading.fade, Micros::from(fading.elapsed) - at.fades_ahead));
            for (place, property) in bundle.properties().enumerate() {
                let (held, origin) = (machine.held(property), fading.from.value(place));
                machine.set_property_state(property, PropertyState { held, origin, fade });
            }
        }
    }

    /// Makes the instance in `lane` a resident, if it is packed, and returns its place. It wakes.
    pub(super) fn unpack(
        &mut self,
        lane: usize,
        (plan, modes): Shared<'_>,
        at: Moment,
        spare: &mut Instance,
    ) -> usize {
        if let Some(place) = self.heads[lane].place() {
            return place;
        }
        self.copy(lane, (plan, modes), at, spare);
        let mut machine = spare.writer();
        for (index, bundle) in plan.bundles.iter().enumerate() {
            let (shown, unreported) =
                (self.shown(lane, modes, index), self.bundles[index].take(lane));
            for (place, property) in bundle.properties().enumerate() {
                machine.set_reported(
                    property,
                    shown.value(place).filter(|_| unreported >> place & 1 == 0),
                );
            }
        }
        self.clear(lane, modes);
        let place = self.admit(lane, plan, at.time);
        std::mem::swap(&mut self.residents.places[place].instance, spare);
        self.awake.insert(lane);
        place
    }

    /// Packs the resident at `place`, which stands at `now`, and leaves it with no time to wake.
    pub(super) fn pack(
        &mut self,
        place: usize,
        (plan, modes): Shared<'_>,
        now: Micros,
        scratch: (&mut Instance, &mut Vec<u8>),
    ) -> Result<(), Obstacle> {
        let (resident, (spare, key)) = (&mut self.residents.places[place], scratch);
        let (mode, lane) = (
            mode_of(&resident.instance, (plan, modes), now, key)?,
            resident.lane.unwrap_or_default(),
        );
        std::mem::swap(&mut resident.instance, spare);
        let lane = usize::from(lane);
        self.clear(lane, modes);
        self.heads[lane].mode = mode;
        self.packed.insert(lane);
        self.store_logic(lane, (plan, modes), now, spare);
        self.store_values(lane, (plan, modes), spare);
        Ok(())
    }

    fn store_logic(
        &mut self,
        lane: usize,
        (plan, modes): Shared<'_>,
        now: Micros,
        instance: &Instance,
    ) {
        let (layout, store) = (&plan.tables().layout, instance.bytes());
        let wide = |field| get_all(&store[layout.range(field)]).map(u64::from_le_bytes);
        for (time, active) in wide(Field::Time).zip(&modes.get(self.heads[lane].mode).active) {
            if let Some(state) = *active {
                self.since[lane * plan.times.len + plan.times.of(state)] = now.wrapping_sub(time);
            }
        }
        fill(
            of_lane_mut(&mut self.cooled_at, lane, plan.cooldowns),
            wide(Field::Cooldown).map(|it| now + it),
        );
        fill(of_lane_mut(&mut self.generators, lane, plan.generators), wide(Field::Generator));
        for (cell, &flag) in store[layout.range(Field::Flag)].iter().enumerate() {
            self.flags.set(lane, cell, Flag(flag).is_true());
        }
        for (numbers, bytes) in
            self.numbers.iter_mut().zip(get_all(&store[layout.range(Field::Number)]))
        {
            numbers[lane] = f32::from_le_bytes(bytes);
        }
        self.players.resize(modes.players.len(), Lanes::NONE);
        for &index in &modes.get(self.heads[lane].mode).players {
            let player = &modes.players[index];
            player.store(&mut self.playing[player.column], lane, instance.machine());
            self.players[index].insert(lane);
        }
    }

    fn store_values(&mut self, lane: usize, (plan, modes): Shared<'_>, instance: &Instance) {
        let (head, machine) = (self.heads[lane], instance.machine());
        for (index, (values, bundle)) in self.bundles.iter_mut().zip(&plan.bundles).enumerate() {
            let (goals, PropertyState { fade, .. }) =
                (modes.fixed_goals(head.mode, index), machine.property_state(bundle.property(0)));
            let shown = goals.filter(|_| fade.is_none());
            let shown =
                shown.unwrap_or_else(|| Quad::new(bundle.properties().map(|it| machine.shown(it))));
            if let Some((fade, elapsed)) = fade {
                let from =
                    Quad::new(bundle.properties().map(|it| machine.property_state(it).origin));
                let (generation, mode, elapsed) = (head.generation, head.mode, elapsed as u32);
                values.add(Fading {
                    from,
                    shown,
                    elapsed,
                    generation,
                    lane: lane as u16,
                    mode,
                    fade,
                    unreported: 0,
                });
            } else if goals.is_none() {
                reach(&mut values.played, lane, 1, shown);
                values.played[lane] = shown;
            }
            values.mark(
                lane,
                shown.differences(Quad::new(bundle.properties().map(|it| machine.reported(it)))),
            );
        }
    }
}

/// The mode that `instance` can be packed in. `key` is room for a store.
fn mode_of(
    instance: &Instance,
    (plan, modes): Shared<'_>,
    now: Micros,
    key: &mut Vec<u8>,
) -> Result<ModeId, Obstacle> {
    let (machine, store, layout) = (instance.machine(), instance.bytes(), &plan.tables().layout);
    if let wait @ 1.. = machine.settles_in() {
        return Err(Obstacle::Passing(wait));
    }
    let clocks =
        [Field::Time, Field::Cooldown].into_iter().flat_map(|it| get_all(&store[layout.range(it)]));
    if !machine.is_running()
        || machine.has_fired_trigger()
        || clocks.map(u64::from_le_bytes).chain([now]).any(|time| time >= LONGEST_TIME)
        || plan.zeros.iter().any(|range| store[range.clone()].iter().any(|&byte| byte != 0))
    {
        return Err(Obstacle::Lasting);
    }
    store.clone_into(key);
    RawMachine::new(plan.tables(), &mut key[..]).clear_fades();
    for range in &plan.in_columns {
        key[range.clone()].fill(0);
    }
    let mode =
        modes.find(key, plan).map_err(|NewMode| Obstacle::NewMode)?.ok_or(Obstacle::Lasting)?;
    let fits = |(index, bundle): (usize, &Bundle)| {
        let mut fades = bundle.properties().map(|it| machine.property_state(it).fade);
        let first = fades.next().flatten();
        fades.all(|other| other == first)
            && first.is_none_or(|(fade, _)| {
                can_fade(plan, bundle, fade, modes.fixed_goals(mode, index))
                    && has_number_origins(machine, bundle)
            })
    };
    if plan.bundles.iter().enumerate().all(fits) {
        Ok(mode)
    } else {
        Err(Obstacle::Passing(machine.fades_for()))
    }
}

/// Whether a packed instance can fade `bundle` to `goals`.
pub(super) fn can_fade(
    plan: &CrowdPlan,
    bundle: &Bundle,
    fade: FadeIndex,
    goals: Option<Quad>,
) -> bool {
    let animation = &plan.tables().animation;
    animation.properties[bundle.property(0).index()].kind == PropertyKind::Plain
        && Fading::can_time(animation.fades[fade.index()])
        && goals.is_some_and(Quad::has_only_numbers)
}

fn has_number_origins(machine: MachineRef<'_>, bundle: &Bundle) -> bool {
    bundle
        .properties()
        .all(|it| matches!(machine.property_state(it).origin, Some(RawValue::Number(_))))
}

#[inline(always)]
fn fill<T>(places: &mut [T], values: impl Iterator<Item = T>) {
    for (place, value) in places.iter_mut().zip(values) {
        *place = value;
    }
}

#[inline(always)]
fn put_all<const N: usize>(range: &mut [u8], cells: impl Iterator<Item = [u8; N]>) {
    fill(range.as_chunks_mut().0, cells);
}

#[inline(always)]
fn get_all<const N: usize>(range: &[u8]) -> impl Iterator<Item = [u8; N]> {
    range.as_chunks().0.iter().copied()
}
