//! The instances of a shard that are kept whole, because the engine works on them.

use kinestate_core::time::Micros;
use kinestate_core::{Outcome, Report};

use super::bits::Lanes;
use super::plan::CrowdPlan;
use crate::Instance;

reused! {
    pub(super) struct Resident {
        pub(super) instance: Instance,
        /// `None` while this place is free.
        pub(super) lane: Option<u16>,
        /// The clock time that `instance` stands at. One that is asleep and still is not updated.
        pub(super) updated: Micros,
        /// The clock time until which it goes on moving, and cannot be packed.
        pub(super) moves_until: Micros,
        /// Whether the game has made a call on it since its last update, and so may soon do that again.
        pub(super) was_called: bool,
        /// How many updates it has had since its last transition or call, if that was made here.
        pub(super) quiet_updates: u8,
    }
}

impl Resident {
    #[inline(always)]
    pub(super) fn note_update(&mut self, report: Report, now: Micros) {
        let is_quiet = report.outcome != Outcome::Taken;
        self.quiet_updates = if is_quiet { self.quiet_updates.saturating_add(1) } else { 0 };
        self.updated = now;
    }

    /// Brings the instance to the clock time `now`.
    #[inline]
    pub(super) fn catch_up(&mut self, now: Micros) -> &mut Instance {
        let lag = now - std::mem::replace(&mut self.updated, now);
        if lag > 0 {
            self.instance.advance_by(lag);
        }
        &mut self.instance
    }
}

reused! {
    pub(super) struct Residents {
        /// A free place keeps its instance, so that reusing it allocates nothing.
        pub(super) places: Vec<Resident>,
        free: Vec<u16>,
        /// The places whose values may have changed since they were reported.
        pub(super) unreported: Lanes,
    }
}

impl Residents {
    pub(super) const NONE: Self =
        Self { places: Vec::new(), free: Vec::new(), unreported: Lanes::NONE };

    /// Gives `lane` a place. Its instance is left over from the last.
    pub(super) fn admit(&mut self, lane: usize, plan: &CrowdPlan, now: Micros) -> u16 {
        let place = self.free.pop().unwrap_or_else(|| {
            let instance = Instance::new(&plan.chart);
            // Doubling would leave up to half of the room unused.
            if self.places.len() == self.places.capacity() {
                self.places.reserve_exact(self.places.len() / 8 + 1);
            }
            self.places.push(Resident {
                instance,
                lane: None,
                updated: 0,
                moves_until: 0,
                was_called: false,
                quiet_updates: 0,
            });
            self.places.len() as u16 - 1
        });
        let resident = &mut self.places[usize::from(place)];
        (resident.lane, resident.updated) = (Some(lane as u16), now);
        (resident.moves_until, resident.was_called, resident.quiet_updates) = (0, false, u8::MAX);
        self.unreported.insert(place.into());
        place
    }

    pub(super) fn release(&mut self, place: usize) {
        self.places[place].lane = None;
        self.unreported.remove(place);
        self.free.push(place as u16);
    }

    /// Frees the places after the last that is in use.
    pub(super) fn shrink_to_fit(&mut self) {
        let len = self.places.iter().rposition(|it| it.lane.is_some()).map_or(0, |last| last + 1);
        self.places.truncate(len);
        self.free.retain(|&place| usize::from(place) < len);
        self.places.shrink_to_fit();
        self.free.shrink_to_fit();
    }

    /// Takes the residents whose values may have changed.
    #[inline]
    pub(super) fn take_unreported(&mut self) -> impl Iterator<Item = &mut Resident> {
        let (mut places, mut next) = (self.places.iter_mut(), 0);
        self.unreported
            .drain()
            .filter_map(move |place| places.nth(place - std::mem::replace(&mut next, place + 1)))
    }
}
