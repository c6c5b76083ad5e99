//! The colours of every example.

use bevy::color::Color;

pub const NIGHT: Color = Color::srgb_u8(24, 26, 46);
pub const DUSK: Color = Color::srgb_u8(43, 46, 78);
pub const SLATE: Color = Color::srgb_u8(68, 73, 116);
pub const MIST: Color = Color::srgb_u8(160, 168, 204);
pub const CREAM: Color = Color::srgb_u8(250, 240, 220);
pub const GOLD: Color = Color::srgb_u8(250, 196, 84);
pub const WOOD: Color = Color::srgb_u8(166, 116, 76);
pub const CORAL: Color = Color::srgb_u8(240, 98, 96);
pub const TEAL: Color = Color::srgb_u8(72, 196, 176);
