//! The properties that the stage knows how to show.

use std::fmt::Write;

use kinestate::Chart;
use kinestate_scenario::Session;

/// The number properties that the stage shows, with their starting values.
pub(crate) const STAGE_PROPERTIES: &[(&str, f32)] = &[
    ("Sprite.color.r", 0.25),
    ("Sprite.color.g", 0.5),
    ("Sprite.color.b", 1.0),
    ("Sprite.color.a", 1.0),
    ("Transform.position.x", 0.0),
    ("Transform.position.y", 0.0),
    ("Transform.rotation", 0.0),
    ("Transform.scale", 1.0),
    ("Transform.scale.x", 1.0),
    ("Transform.scale.y", 1.0),
    ("UIRect.size.x", 120.0),
    ("UIRect.size.y", 48.0),
];

/// Other engines' names for those properties, each with its usual name.
pub(super) const SYNONYMS: &[(&str, &str)] = &[
    ("Transform.translation.x", "Transform.position.x"),
    ("Transform.translation.y", "Transform.position.y"),
    ("Transform.rotation.angle", "Transform.rotation"),
    ("Sprite.size.x", "UIRect.size.x"),
    ("Sprite.size.y", "UIRect.size.y"),
    ("Sprite.custom_size.x", "UIRect.size.x"),
    ("Sprite.custom_size.y", "UIRect.size.y"),
    ("Sprite.color.red", "Sprite.color.r"),
    ("Sprite.color.green", "Sprite.color.g"),
    ("Sprite.color.blue", "Sprite.color.b"),
    ("Sprite.color.alpha", "Sprite.color.a"),
];

pub(super) fn start_value(name: &str) -> Option<f32> {
    let name =
        SYNONYMS.iter().find(|(synonym, _)| *synonym == name).map_or(name, |&(_, usual)| usual);
    STAGE_PROPERTIES.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}

/// Whether the machine changes the shape, or listens to the pointer on it.
pub(super) fn are_used_by(chart: &Chart) -> bool {
    let is_shown =
        |name| start_value(name).is_some() || ["Sprite.texture", "enabled"].contains(&name);
    !chart.compiled().tables.listeners.is_empty()
        || chart.properties().any(|it| is_shown(it.name()))
}

/// Scenario lines that give a value to each of the shape's properties that has none yet.
pub(super) fn held_values(session: &Session) -> String {
    let (instance, mut lines) = (session.instance(), String::new());
    for property in
        instance.chart().properties().filter(|&it| matches!(instance.value(it), Ok(None)))
    {
        if let Some(value) = start_value(property.name()) {
            _ = writeln!(lines, "property {} {value}", property.name());
        }
    }
    lines
}
