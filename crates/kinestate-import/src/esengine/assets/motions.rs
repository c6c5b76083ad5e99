//! What a state of an `.esanimator` plays: a clip, or a blend of motions.

use kinestate_compiler::{Code, Diagnostic, Json};

use super::value::{AssetValue, Read};
use super::{AssetImporter, JsonMembers};
use crate::inputs;
use crate::json::{allow, object, optional, unless};

impl AssetImporter<'_> {
    /// The keys by which a state plays its motion.
    pub(super) fn played(&mut self, state: AssetValue<'_>) -> Read<JsonMembers> {
        let motion = ["motion", "blend", "spine"].into_iter().find_map(|key| state.get(key));
        let mut members = self.motion(motion.unwrap_or(state), state.flag("loop")?)?;
        let speed = motion.unwrap_or(state).number("speed")?.or(state.number("speed")?);
        let input = match state.text("speedParameter")? {
            "" => None,
            name => Some(self.inputs.number(&state, name, &mut self.warnings)),
        };
        members.push(("speed", inputs::speed(speed.unwrap_or(1.0), input)));
        Ok(members)
    }

    /// A motion in any of its spellings, which its keys tell apart. `loops` is what its owner says.
    fn motion(&mut self, motion: AssetValue<'_>, loops: Option<bool>) -> Read<JsonMembers> {
        let loops = motion.flag("loop")?.or(loops);
        let mut input = |key| {
            let input = self.inputs.number(&motion, motion.text(key)?, &mut self.warnings);
            Ok::<_, Diagnostic>(Json::String(input.name))
        };
        let (mut members, stops) = if motion.get("thresholds").is_some() {
            (
                vec![("type", "blend1d".into()), ("blendInput", input("parameter")?)],
                motion.list("thresholds")?,
            )
        } else if motion.get("points").is_some() {
            let inputs =
                [("blendInput", input("parameterX")?), ("blendInputY", input("parameterY")?)];
            ([&[("type", "blend2d".into())][..], &inputs].concat(), motion.list("points")?)
        } else {
            let key = if motion.get("animation").is_some() { "animation" } else { "clip" };
            return Ok(match motion.text(key)? {
                "" => Vec::new(),
                name => self.clip(motion.required(key)?, name, loops)?.into(),
            });
        };
        let entries = self.entries(&stops, loops)?;
        let selects = motion.get("points").is_some() && are_sprites(&stops);
        let has_repeats = entries.len() > stops.len();
        members.push(("blendMode", optional(selects.then_some("nearest"))));
        members.push(("blendStates", Json::List(entries)));
        members.push(allow(Code::EqualThresholds, has_repeats));
        Ok(members)
    }

    fn entries(&mut self, stops: &[AssetValue<'_>], loops: Option<bool>) -> Read<Vec<Json>> {
        let mut placed = Vec::new();
        for &stop in stops {
            let motion = stop.get("motion").unwrap_or(stop);
            let speed = motion.number("speed")?.unwrap_or(1.0);
            if speed <= 0.0 {
                self.warnings.add(&motion, "a speed in a blend has to be above 0", "it plays at 1");
            }
            let mut members = vec![("speed", optional((speed > 0.0).then(|| unless(1.0, speed))))];
            members.extend(self.motion(motion, loops)?);
            placed.push((stop.number("value")?.unwrap_or(0.0), stop.get("position"), members));
        }
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (selects, mut entries) = (are_sprites(stops), Vec::new());
        for (index, (threshold, position, members)) in placed.iter().enumerate() {
            let mut entry =
                |place| entries.push(object([place].into_iter().chain(members.clone())));
            match position {
                Some(position) => {
                    entry(("position", Json::List(position.point()?.map(Json::from).into())))
                }
                None => entry(("threshold", (*threshold).into())),
            }
            // A sprite clip plays alone up to the next threshold, so it is repeated there.
            if let Some((next, None, _)) = placed.get(index + 1).filter(|_| selects) {
                entry(("threshold", (*next).into()));
            }
        }
        Ok(entries)
    }
}

/// Whether the stops of a blend are sprite clips, among which ESEngine selects without mixing.
fn are_sprites(stops: &[AssetValue<'_>]) -> bool {
    let is_sprite = |motion: AssetValue<'_>| motion.text("kind").is_ok_and(|kind| kind == "sprite");
    stops.iter().all(|stop| stop.get("motion").is_none_or(is_sprite))
}
