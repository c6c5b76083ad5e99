//! Text on the screen.

use bevy::prelude::*;

use crate::palette::{MIST, NIGHT};

/// UI text that leaves the pointer to whatever lies beneath it.
pub fn label(text: &str, size: f32, color: Color) -> impl Bundle + use<> {
    (Text::new(text), TextFont::from_font_size(size), TextColor(color), Pickable::IGNORE)
}

/// A line of help along the bottom of the window.
pub fn controls(text: &str) -> impl Bundle + use<> {
    (
        Node {
            position_type: PositionType::Absolute,
            bottom: px(0),
            padding: UiRect::vertical(px(10)),
            width: percent(100),
            justify_content: JustifyContent::Center,
            ..default()
        },
        BackgroundColor(NIGHT),
        GlobalZIndex(1),
        Pickable::IGNORE,
        children![label(text, 15.0, MIST)],
    )
}
