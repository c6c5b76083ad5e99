//! The colours of a diagram.

/// Which colours a diagram has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagramTheme {
    /// Those that the viewer prefers where the format can ask, and otherwise the light ones.
    Auto,
    /// Dark on white.
    Light,
    /// Light on near black.
    Dark,
}

/// A colour in both themes.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub(super) name: &'static str,
    light: &'static str,
    dark: &'static str,
}

impl Paint {
    pub(super) fn colour(self, theme: DiagramTheme) -> &'static str {
        if theme == DiagramTheme::Dark { self.dark } else { self.light }
    }
}

pub(super) const PAGE: Paint = Paint { name: "page", light: "#ffffff", dark: "#0f131a" };
pub(super) const PANEL: Paint = Paint { name: "panel", light: "#f4f6f9", dark: "#181e28" };
pub(super) const RULE: Paint = Paint { name: "rule", light: "#d3d9e2", dark: "#333d4d" };
pub(super) const INK: Paint = Paint { name: "ink", light: "#202630", dark: "#e6ebf2" };
pub(super) const FAINT: Paint = Paint { name: "faint", light: "#636c7a", dark: "#98a3b4" };
pub(super) const STATE: Paint = Paint { name: "state", light: "#e3edfe", dark: "#1b2f52" };
pub(super) const OUTLINE: Paint = Paint { name: "outline", light: "#7fa3e6", dark: "#4a74be" };
pub(super) const EVENT: Paint = Paint { name: "event", light: "#1d54cf", dark: "#8ab6ff" };
pub(super) const ANY: Paint = Paint { name: "any", light: "#dcf4e9", dark: "#14352c" };
pub(super) const WILDCARD: Paint = Paint { name: "wildcard", light: "#0d9470", dark: "#3fbf98" };
pub(super) const STACK: Paint = Paint { name: "stack", light: "#7343d6", dark: "#b89bf7" };
pub(super) const MANNER: Paint = Paint { name: "manner", light: "#b0540a", dark: "#f0a860" };

pub(super) const ALL: [Paint; 12] =
    [PAGE, PANEL, RULE, INK, FAINT, STATE, OUTLINE, EVENT, ANY, WILDCARD, STACK, MANNER];
