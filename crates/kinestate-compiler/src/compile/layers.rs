//! Lowering cross-fading layers.

use kinestate_core::tables::{Fade, Features, Layer, RegionIndex, Span, TableIndex};

use super::outline::ReferenceScope;
use super::{Compiler, NameTable};
use crate::document::{CrossfadeDecl, TransitionDecl};
use crate::words::{DONE, EXIT};
use crate::{Code, Place};

impl Compiler<'_> {
    /// Works out which cross-fade the `__exit__` of each region borrows from its parent's `__done__`.
    pub(super) fn find_exit_fades(&mut self) {
        // A region comes after those around it.
        for region in (0..self.outline.regions.len()).map(RegionIndex::new) {
            let owner = self.outline.region(region).owner.map(|owner| self.outline.state(owner));
            let fade =
                owner.filter(|_| self.crossfade_around(region).is_some()).and_then(|owner| {
                    let is_done =
                        |it: &&TransitionDecl| it.event.as_ref().is_some_and(|it| it.value == DONE);
                    self.fade_of(owner.written.transitions.iter().find(is_done)?, owner.region)
                });
            self.exit_fades.push(fade);
        }
    }

    /// The fade of a transition of a state in `region`.
    pub(super) fn fade_of(&self, transition: &TransitionDecl, region: RegionIndex) -> Option<Fade> {
        let TransitionDecl { duration, easing, ref target, .. } = *transition;
        match duration {
            0 if target.as_ref().is_some_and(|target| target.value == EXIT) => {
                self.exit_fades[region.index()]
            }
            0 => None,
            _ => Some(Fade { duration, easing }),
        }
    }

    /// The place of the `crossfade` of the root's region that is or holds `region`.
    fn crossfade_around(&self, region: RegionIndex) -> Option<Place> {
        let root = self.outline.regions_outwards(region).last()?;
        Some(self.outline.region(root).written.crossfade.as_ref()?.place)
    }

    pub(super) fn lower_layers(&mut self) {
        for region in (0..self.outline.regions.len()).map(RegionIndex::new) {
            let outlined = self.outline.region(region);
            let Some(crossfade) = &outlined.written.crossfade else { continue };
            if outlined.owner.is_none() {
                self.add_layer(region, crossfade);
                continue;
            }
            let message = match outlined.written.is_included {
                true => "a file that a state includes cannot have a cross-fading layer",
                false => "only a layer of the root can have `crossfade`",
            };
            self.report
                .error(Code::BadValue, crossfade.place, message)
                .help("it covers all the states inside that layer");
        }
        self.check_parents_in_layers();
    }

    fn add_layer(
        &mut self,
        region: RegionIndex,
        CrossfadeDecl { weight, additive, mask, .. }: &CrossfadeDecl,
    ) {
        self.require(Features::CROSSFADES);
        let scope = ReferenceScope { region, state: None };
        let weight = weight.as_ref().and_then(|weight| self.plain_number(weight, scope));
        let weight = weight.map_or(Span::EMPTY, |weight| self.emit(weight));
        self.tables.animation.layers.push(Layer { region, weight, additive: *additive });
        self.counts.layers += 1;
        let mut names = NameTable::default();
        for name in mask {
            names.intern(&name.value);
        }
        self.names.masks.push(names);
    }

    /// A cross-fading layer plays one state at a time: its innermost.
    fn check_parents_in_layers(&mut self) {
        for state in self.outline.states.iter().filter(|state| !state.regions.is_empty()) {
            let Some(crossfade) = self.crossfade_around(state.region) else { continue };
            let (problem, advice) = if state.regions.len() > 1 {
                ("cannot have parallel layers", "make them layers of the root")
            } else if !state.written.pose.entries.is_empty() {
                (
                    "that holds states cannot animate",
                    "give the properties and the timeline to the states inside it",
                )
            } else {
                continue;
            };
            self.report
                .error(
                    Code::BadValue,
                    state.written.name.place,
                    format!("in a cross-fading layer, a state {problem}"),
                )
                .related(crossfade, "the layer cross-fades")
                .help(advice);
        }
    }
}
