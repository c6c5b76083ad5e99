//! Cross-fading layers: the weights of their playbacks, and the value that those give a property.

use core::ops::{Deref, DerefMut};

use super::mixing::{Mean, mixable, near};
use super::{TIE, mix, ratio};
use crate::store::crossfades::{Crossfade, MAX_OUTGOING, Outgoing};
use crate::tables::{
    FadeIndex, Features, LayerIndex, PropertyIndex, RawValue, RegionIndex, StateIndex, TableIndex,
    TableSource,
};
use crate::time::Micros;
use crate::{Playback, RawMachine, Store};

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The cross-fading layer that is `region`, or contains it.
    #[inline(always)]
    pub fn layer_of(&self, region: RegionIndex) -> Option<LayerIndex> {
        if self.uses(Features::CROSSFADES) { self.tables().layer_of(region) } else { None }
    }

    /// The `weight` of `layer` now.
    #[inline]
    pub fn layer_weight(&self, layer: LayerIndex) -> f32 {
        let weight = self.tables().animation.layers[layer.index()].weight;
        self.plain_number(weight, 0).unwrap_or(1.0).clamp(0.0, 1.0)
    }

    /// The innermost active state of `layer`, which is its current playback.
    #[inline]
    pub(super) fn innermost(&self, layer: LayerIndex) -> Option<StateIndex> {
        let top = self.active(self.tables().animation.layers[layer.index()].region);
        core::iter::successors(top, |&state| self.first_active(self.tables().state(state).regions))
            .last()
    }

    /// The playbacks of `layer` with their weights, which sum to 1: the outgoing ones, oldest first, and
    /// then the current one. `None` stands for a layer with no active state.
    #[inline]
    pub fn playbacks(
        &self,
        layer: LayerIndex,
    ) -> impl Iterator<Item = (Option<Playback>, f32)> + Clone + use<T, P> {
        let (eased, outgoing) = self.crossfade(layer).map_or((1.0, [None; MAX_OUTGOING]), |it| {
            let fade = self.tables().animation.fades[it.fade.index()];
            (fade.easing.at(ratio(it.elapsed, fade.duration)).clamp(0.0, 1.0), it.outgoing)
        });
        let outgoing =
            outgoing.into_iter().flatten().map(move |it| (it.playback, it.from * (1.0 - eased)));
        outgoing.chain([(self.innermost(layer).map(|state| self.playback(state)), eased)])
    }

    /// Applies `layer` on top of the value `beneath`.
    #[inline(never)]
    pub(super) fn apply_layer(
        &self,
        layer: LayerIndex,
        property: PropertyIndex,
        beneath: Option<RawValue>,
    ) -> Option<RawValue> {
        let (kind, weight) = (self.kind(property), self.layer_weight(layer));
        if weight <= 0.0 {
            return beneath;
        }
        let number = |value: Option<RawValue>| mixable(kind, value?);
        let zero = Some(RawValue::Number(0.0));
        let adds = self.tables().animation.layers[layer.index()].additive
            && number(beneath.or(zero)).is_some();
        let base = if adds { zero } else { beneath };

        let (mut mean, mut current, mut is_named) = (Mean::new(kind), base, false);
        for (playback, share) in self.playbacks(layer) {
            let naming = playback.filter(|it| self.claim(it.state, property).is_some());
            current = naming.map_or(base, |playback| self.apply(playback, property, base));
            if let Some(number) = number(current).filter(|_| share > 0.0) {
                mean.add([number], share);
                is_named |= naming.is_some();
            }
        }
        if current.is_some() && number(current).is_none() {
            return current;
        }
        let Some(own) = mean.get().map(|[it]| it).or(number(current)) else { return beneath };
        Some(RawValue::Number(match (adds, number(beneath)) {
            (true, _) if !is_named => return beneath,
            (true, below) => (below.unwrap_or(0.0) + own * weight).clamp(f32::MIN, f32::MAX),
            (false, Some(below)) if weight < 1.0 => mix(below, near(kind, own, below), weight),
            (false, _) => own,
        }))
    }
}

impl<T: TableSource, P: DerefMut<Target: Store>> RawMachine<T, P> {
    /// Makes every playback of `layer` outgoing or, with no `fade`, drops the outgoing ones.
    #[inline(never)]
    pub(crate) fn start_crossfade(&mut self, layer: LayerIndex, fade: Option<FadeIndex>) {
        let crossfade = fade.map(|fade| {
            let weighted = self.playbacks(layer).filter(|&(_, weight)| weight > 0.0);
            let outgoing =
                heaviest_three(weighted.map(|(playback, from)| Outgoing { playback, from }));
            Crossfade { fade, elapsed: 0, outgoing }
        });
        self.set_crossfade(layer, crossfade);
    }

    /// Advances the cross-fade of `layer`, and plays its outgoing playbacks on.
    #[inline]
    pub(crate) fn advance_crossfade(&mut self, layer: LayerIndex, dt: Micros) {
        // The layer's weight may read a time.
        self.mark_stale();
        let Some(mut crossfade) = self.crossfade(layer) else { return };
        crossfade.elapsed = crossfade.elapsed.saturating_add(dt);
        if self.tables().animation.fades[crossfade.fade.index()].is_over(crossfade.elapsed) {
            return self.set_crossfade(layer, None);
        }
        for playback in
            crossfade.outgoing.iter_mut().flatten().filter_map(|it| it.playback.as_mut())
        {
            *playback = self.travel(*playback, dt).to;
        }
        self.set_crossfade(layer, Some(crossfade));
    }
}

/// `playbacks`, unless there are four. Then the lightest goes, and the others share its weight.
fn heaviest_three(
    playbacks: impl Iterator<Item = Outgoing> + Clone,
) -> [Option<Outgoing>; MAX_OUTGOING] {
    let weights = playbacks.clone().map(|it| it.from);
    let lightest = weights.clone().fold(1.0, f32::min);
    let dropped = weights.clone().position(|weight| weight <= lightest + TIE);
    let dropped = dropped.filter(|_| weights.count() > MAX_OUTGOING);
    let mut kept =
        playbacks.enumerate().filter(move |&(place, _)| Some(place) != dropped).map(|it| it.1);
    // Scaling each time also keeps rounding errors from adding up over many interruptions.
    let total: f32 = kept.clone().map(|it| it.from).sum();
    core::array::from_fn(|_| kept.next().map(|it| Outgoing { from: it.from / total, ..it }))
}
