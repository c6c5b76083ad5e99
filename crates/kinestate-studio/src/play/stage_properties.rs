//! The properties that the stage knows how to show.

use std::fmt::Write;

use kinestate::view::{MachineView, PropertyMeaning, PropertyPath};
use kinestate::{Chart, Value};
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

/// What `path` means on the machine's own entity. The shape has one size, for a sprite and for UI.
fn meaning(path: &str) -> Option<(PropertyMeaning, &str)> {
    let path = PropertyPath::parse(path);
    match path.meaning.filter(|_| path.child_path.is_empty())? {
        PropertyMeaning::SpriteSize => Some((PropertyMeaning::RectSize, path.part)),
        meaning => Some((meaning, path.part)),
    }
}

pub(super) fn start_value(path: &str) -> Option<f32> {
    let wanted = Some(meaning(path)?);
    STAGE_PROPERTIES.iter().find(|(known, _)| meaning(known) == wanted).map(|&(_, value)| value)
}

/// The value that the machine shows at `path`, under any of its spellings.
pub(super) fn value<'m>(machine: MachineView<'m>, path: &str) -> Option<Value<'m>> {
    let wanted = Some(meaning(path)?);
    let mut properties = machine.chart().properties().filter(|it| meaning(it.name()) == wanted);
    properties.find_map(|property| machine.value(property))
}

/// The number at `path`. An axis that no state drives takes the number of its whole vector.
pub(super) fn number(machine: MachineView<'_>, path: &str) -> f32 {
    let whole = path.strip_suffix(".x").or(path.strip_suffix(".y"));
    let is_driven = |path: &str| {
        (machine.chart().properties())
            .any(|it| meaning(it.name()) == meaning(path) && machine.is_driven(it))
    };
    let first = whole.filter(|whole| is_driven(whole) && !is_driven(path));
    let mut paths = first.into_iter().chain([path]).chain(whole);
    let shown = paths.find_map(|path| value(machine, path)?.as_number());
    shown.or(start_value(path)).unwrap_or_default().clamp(-1e5, 1e5)
}

/// Whether the machine changes the shape, or listens to the pointer on it.
pub(super) fn are_used_by(chart: &Chart) -> bool {
    chart.view().has_listeners() || chart.properties().any(|it| meaning(it.name()).is_some())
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
