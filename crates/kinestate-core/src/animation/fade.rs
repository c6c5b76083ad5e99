//! The value shown, and what transitions and teardown do to it.

use core::ops::{Deref, DerefMut};

use super::cells::{TOUCHED, WILL_NAME, WILL_SET};
use super::goal::Claim;
use super::{mix, ratio};
use crate::machine::FADING;
use crate::tables::{Fade, FadeId, Features, Id, PropertyId, RegionId, Source, StateId, Value};
use crate::time::Micros;
use crate::{Machine, NotFinite, Note, Store};

impl Fade {
    /// The number shown `elapsed` into it, which is less than its duration.
    #[inline]
    pub fn at(self, from: f32, to: f32, elapsed: Micros) -> f32 {
        mix(from, to, self.easing.at(ratio(elapsed, self.duration)))
    }
}

impl<T: Source, P: Deref<Target: Store>> Machine<T, P> {
    /// The value to show: the goal, unless the property is fading or the machine is not running.
    #[inline]
    pub fn shown(&self, property: PropertyId) -> Option<Value> {
        if !self.is_running() {
            return self.origin(property).or_else(|| self.held(property));
        }
        let goal = self.goal(property);
        let Some((fade, elapsed)) = self.fade(property) else { return goal };
        let (Some(Value::Number(from)), Some(Value::Number(to))) = (self.origin(property), goal)
        else {
            return goal;
        };
        Some(Value::Number(self.tables().animation.fades[fade.index()].at(from, to, elapsed)))
    }

    /// Whether the root, an active state or a fade has a say in `property`, so that it is not just held.
    pub fn is_driven(&self, property: PropertyId) -> bool {
        self.tables().animation.properties[property.index()].root.is_some()
            || self.fade(property).is_some()
            || self.possible_writers(property).any(|state| self.claim(state, property).is_some())
    }

    /// The last active state that sets `property`.
    fn last_setter(&self, property: PropertyId) -> Option<StateId> {
        let sets = |&state: &StateId| self.claim(state, property) == Some(Claim::Sets);
        self.possible_writers(property).filter(sets).last()
    }
}

impl<T: Source, P: DerefMut<Target: Store>> Machine<T, P> {
    /// Supplies the held value of `property`. An activation's stays false.
    pub fn hold(&mut self, property: PropertyId, value: Value) -> Result<(), NotFinite> {
        if matches!(value, Value::Number(number) if !number.is_finite()) {
            return Err(NotFinite);
        }
        // A fade to something that is no number has switched already, and must not come back.
        if self.fade(property).is_some() && !matches!(self.goal(property), Some(Value::Number(_))) {
            self.set_fade(property, None, None);
        }
        self.set_held(property, Some(value));
        self.mark_stale();
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn advance_fades(&mut self, dt: Micros) {
        if !self.status(FADING) {
            return;
        }
        let mut fading = false;
        for property in self.properties() {
            let Some((fade, elapsed)) = self.fade(property) else { continue };
            let elapsed = elapsed.saturating_add(dt);
            if elapsed < self.tables().animation.fades[fade.index()].duration {
                self.set_fade_elapsed(property, elapsed);
                fading = true;
            } else {
                self.set_fade(property, None, None);
            }
        }
        self.set_status(FADING, fading);
        self.mark_stale();
    }

    /// Tags the properties of a state that a transition is about to leave or, if `arriving`, enter.
    pub(crate) fn tag_properties(&mut self, state: StateId, arriving: bool) {
        let animation = &self.tables().animation;
        for property in self.entries(state).iter().flat_map(|entry| animation.named_by(entry)) {
            let tags = match arriving.then(|| self.claim(state, property)).flatten() {
                Some(Claim::Sets) => TOUCHED | WILL_NAME | WILL_SET,
                Some(Claim::Mixes) => TOUCHED | WILL_NAME,
                None => TOUCHED,
            };
            self.add_tags(property, tags);
        }
    }

    /// Deals with each property of `state` that is still tagged by the transition in `region`.
    pub(crate) fn hand_over(
        &mut self,
        state: StateId,
        region: RegionId,
        fade: Option<FadeId>,
        mut observe: impl FnMut(Note),
    ) {
        let animation = &self.tables().animation;
        for property in self.entries(state).iter().flat_map(|entry| animation.named_by(entry)) {
            let tags = self.take_tags(property);
            if tags & TOUCHED != 0 {
                self.hand_over_property(property, tags, region, fade, &mut observe);
            }
        }
    }

    fn hand_over_property(
        &mut self,
        property: PropertyId,
        tags: u8,
        region: RegionId,
        fade: Option<FadeId>,
        mut observe: impl FnMut(Note),
    ) {
        let tables = self.tables();
        let at_root = tables.animation.properties[property.index()].root.is_some();
        let leaving = self.active(region);
        let mut named_after = at_root || tags & WILL_NAME != 0;
        let mut set_after = at_root || tags & WILL_SET != 0;
        let (mut last_claim, mut last_setter) = (None, None);
        for state in self.possible_writers(property) {
            let Some(claim) = self.claim(state, property) else { continue };
            let stays = !leaving.is_some_and(|leaving| tables.holds(leaving, state));
            named_after |= stays;
            last_claim = Some(claim);
            if claim == Claim::Sets {
                if state > tables.region(region).last_inside {
                    return;
                }
                set_after |= stays;
                last_setter = Some(state);
            }
        }

        let keeps_its_fade = !named_after && last_claim == Some(Claim::Sets);
        if !keeps_its_fade {
            let origin = fade
                .and_then(|_| self.shown(property))
                .filter(|shown| matches!(shown, Value::Number(_)));
            self.set_fade(property, origin.and(fade), origin);
            observe(Note::Refaded(property, origin.and(fade)));
            if origin.is_some() {
                self.set_status(FADING, true);
            }
        }
        if !set_after && let Some(setter) = last_setter {
            self.set_held(property, self.apply(setter, property, None));
            observe(Note::Held(property));
        }
        self.mark_stale();
    }

    /// Keeps the values shown for while the machine is not running, as if every state were left.
    #[inline]
    pub(crate) fn freeze_properties(&mut self) {
        self.mark_stale();
        if !self.uses(Features::PROPERTIES) || !self.is_running() {
            return;
        }
        for property in self.properties() {
            let definition = &self.tables().animation.properties[property.index()];
            let shown = if definition.activation { None } else { self.shown(property) };
            if definition.root.is_none()
                && let Some(setter) = self.last_setter(property)
            {
                self.set_held(property, self.apply(setter, property, None));
            }
            self.set_fade(property, None, shown);
        }
        self.set_status(FADING, false);
    }

    /// Lets go of the values that [`freeze_properties`](Self::freeze_properties) kept.
    #[inline]
    pub(crate) fn thaw_properties(&mut self) {
        for property in self.properties() {
            self.set_fade(property, None, None);
        }
        self.mark_stale();
    }
}
