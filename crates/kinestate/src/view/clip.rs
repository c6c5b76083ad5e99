//! The view of a timeline that plays.

use core::fmt;
use core::time::Duration;

use kinestate_core::PlayingClip;

use super::{ChartView, RegionView, StateView, TimelineView};

/// A timeline that has weight in an instance: all that a host needs to pose a skeleton.
///
/// ```
/// use std::time::Duration;
///
/// let chart: kinestate::Chart = r#"{"crossfade": true, "states": {
///     "walk": {
///         "timeline": {"clip": "Walk", "duration": 1},
///         "transitions": [{"event": "JUMP", "target": "jump", "duration": "200ms"}]
///     },
///     "jump": {"timeline": {"clip": "Jump", "duration": 0.5}}
/// }}"#.parse()?;
/// let mut hero = kinestate::Instance::new(&chart);
/// hero.start(&mut ());
/// hero.send("JUMP", &mut ())?;
/// hero.update(Duration::from_millis(50), &mut ());
///
/// let clips = hero.clips().map(|clip| (clip.name(), clip.weight(), clip.position().as_millis()));
/// assert!(clips.eq([("Walk", 0.75, 50), ("Jump", 0.25, 50)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct ClipView<'c> {
    pub(crate) chart: ChartView<'c>,
    pub(crate) playing: PlayingClip,
}

impl<'c> ClipView<'c> {
    /// The timeline's [name](TimelineView::name).
    #[inline]
    pub fn name(self) -> &'c str {
        self.chart.names.clip(self.playing.entry)
    }

    /// The play position within the timeline itself, from 0 to its duration.
    #[inline]
    pub fn position(self) -> Duration {
        Duration::from_micros(self.playing.position)
    }

    /// Its weight in its blend, times that of its playback in a cross-fade. It is above 0, and leaves
    /// out the [weight of its layer](super::MachineView::layer_weight).
    #[inline]
    pub fn weight(self) -> f32 {
        self.playing.weight
    }

    /// The state that plays it. During a cross-fade, that may no longer be active.
    #[inline]
    pub fn state(self) -> StateView<'c> {
        StateView { chart: self.chart, id: self.playing.state }
    }

    /// The root's region that it plays in.
    #[inline]
    pub fn layer(self) -> RegionView<'c> {
        self.state().layer()
    }

    /// The timeline.
    #[inline]
    pub fn timeline(self) -> TimelineView<'c> {
        TimelineView { state: self.state(), entry: self.playing.entry }
    }
}

impl fmt::Debug for ClipView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ClipView({} at {:?} × {})", self.name(), self.position(), self.weight())
    }
}
