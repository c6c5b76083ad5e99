//! What a timeline tells the game.

use core::time::Duration;

use kinestate_core::tables::{self, Animation, CueIndex, TableIndex, TableStorage, TextIndex};

/// A point that a timeline has reached: a marker, a custom event, or the start of a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue<'a> {
    /// The marker's or custom event's name, and otherwise the clip's.
    pub name: &'a str,
    /// The child entity that its track is on, as names joined by `/`. Empty for the owner.
    pub child_path: &'a str,
    /// Its position in the timeline.
    pub time: Duration,
    /// The type of its track, with that type's own fields.
    pub kind: CueKind<'a>,
}

/// The type of track that a [`Cue`] is on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CueKind<'a> {
    /// A `marker` track.
    #[non_exhaustive]
    Marker {},
    /// A `customEvent` track.
    #[non_exhaustive]
    CustomEvent {
        /// The event's `payload`, as strict JSON.
        payload: &'a str,
    },
    /// An `audio` track.
    #[non_exhaustive]
    Audio {
        /// How loud to play the clip.
        volume: f32,
    },
    /// A `spriteAnim` track.
    #[non_exhaustive]
    SpriteAnim {},
    /// A `spine` track.
    #[non_exhaustive]
    Spine {
        /// How long the clip plays.
        duration: Duration,
        /// Whether it loops.
        looping: bool,
        /// Its rate, where 1 is as authored.
        speed: f32,
        /// How long it takes to blend in.
        blend_in: Duration,
    },
}

impl<'a> Cue<'a> {
    #[doc(hidden)]
    #[inline]
    pub fn of<L: TableStorage>(animation: &'a Animation<L>, cue: CueIndex) -> Self {
        let text = |id: TextIndex| &*animation.texts[id.index()];
        let cue = &animation.cues[cue.index()];
        let kind = match cue.kind {
            tables::RawCueKind::Marker => CueKind::Marker {},
            tables::RawCueKind::Event { payload } => {
                CueKind::CustomEvent { payload: text(payload) }
            }
            tables::RawCueKind::Audio { volume } => CueKind::Audio { volume },
            tables::RawCueKind::SpriteAnimation => CueKind::SpriteAnim {},
            tables::RawCueKind::Spine { duration, looping, speed, blend_in } => {
                let [duration, blend_in] = [duration, blend_in].map(Duration::from_micros);
                CueKind::Spine { duration, looping, speed, blend_in }
            }
        };
        Self {
            name: text(cue.name),
            child_path: text(cue.child_path),
            time: Duration::from_micros(cue.time),
            kind,
        }
    }
}
