//! The parts that screens are made of.

use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::label;
use kinestate_bevy_examples::palette::*;

use crate::flow::Flow;

/// Covers the window, and centres its children.
pub fn overlay() -> impl Bundle {
    (
        Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            height: percent(100),
            align_items: AlignItems::Center,
            justify_content: JustifyContent::Center,
            ..default()
        },
        Pickable::IGNORE,
    )
}

pub fn panel() -> impl Bundle {
    (
        Node {
            flex_direction: FlexDirection::Column,
            align_items: AlignItems::Center,
            row_gap: px(14),
            padding: UiRect::axes(px(48), px(28)),
            border_radius: BorderRadius::all(px(22)),
            ..default()
        },
        BackgroundColor(NIGHT),
    )
}

/// The event that a button sends to the flow.
#[derive(Component)]
pub struct Sends(&'static str);

pub fn button(assets: &AssetServer, text: &str, event: &'static str) -> impl Bundle + use<> {
    (
        StateMachine::new(assets.load("button.fsm.json")),
        RealTime,
        Sends(event),
        Node {
            width: px(200),
            padding: UiRect::vertical(px(10)),
            justify_content: JustifyContent::Center,
            border_radius: BorderRadius::all(px(12)),
            ..default()
        },
        BackgroundColor(SLATE),
        children![label(text, 20.0, CREAM)],
    )
}

pub fn forward_click(
    acted: On<Acted>,
    buttons: Query<&Sends>,
    mut flow: Single<&mut StateMachine, With<Flow>>,
) {
    if let Ok(&Sends(event)) = buttons.get(acted.entity)
        && acted.action == "click"
    {
        flow.send(event);
    }
}
