//! The view of a property, and what well-known property paths mean.

use kinestate_core::tables::{Curve, PropertyIndex};

use crate::{PropertyKind, held};

entry_view! {
    /// A property, such as `Sprite.color.a`. [`MachineView::value`](super::MachineView::value) reads it.
    ///
    /// ```
    /// let chart: kinestate::Chart = r#"{"states": {
    ///     "shut": {"properties": {"Lid/Sprite.texture": "shut.png"}},
    ///     "open": {"properties": {"Lid/Sprite.texture": "open.png"}}
    /// }}"#.parse()?;
    /// let lid = chart.view().properties().next().unwrap();
    /// assert_eq!(lid.path().child_path, "Lid");
    /// assert!(lid.texts().eq(["shut.png", "open.png"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    PropertyView(PropertyIndex) in Properties
}

impl<'c> PropertyView<'c> {
    /// Its name, split into parts.
    pub fn path(self) -> PropertyPath<'c> {
        PropertyPath::parse(self.name())
    }

    /// How its numbers mix.
    pub fn kind(self) -> PropertyKind {
        with_tables!(self.chart, |tables| tables.animation.properties[self.index()].kind)
    }

    /// The strings that the machine can give it, such as textures to preload. There may be duplicates.
    pub fn texts(self) -> impl Iterator<Item = &'c str> {
        let (root, settings, channels, switches) = with_tables!(self.chart, |tables| {
            let animation = &tables.animation;
            let root = animation.properties[self.index()].root.and_then(|root| root.fixed());
            // Most properties are numbers, and need no search.
            match animation.text_properties.binary_search(&self.id) {
                Ok(_) => (root, &*animation.settings, &*animation.channels, &*animation.switches),
                Err(_) => (root, &[][..], &[][..], &[][..]),
            }
        });
        let fixed = settings
            .iter()
            .filter(move |it| it.property == self.id)
            .filter_map(|it| it.value.fixed());
        let channels = channels.iter().filter(move |it| it.property == self.id);
        let keyed = channels.flat_map(move |channel| match channel.curve {
            Curve::Switches(span) => span.of(switches),
            Curve::Keys(_) => &[],
        });
        root.into_iter().chain(fixed).chain(keyed.map(|it| it.value)).filter_map(move |value| {
            with_tables!(self.chart, |tables| held::value(tables, |_| "", value).as_text())
        })
    }
}

/// A property's path, split into parts. Every host reads the well-known paths through this, so that a
/// machine looks the same in each.
///
/// ```
/// use kinestate::view::{PropertyMeaning, PropertyPath};
///
/// let path = PropertyPath::parse("Arm/Hand/Sprite.color.alpha");
/// assert_eq!((path.child_path, path.field), ("Arm/Hand", "Sprite.color.alpha"));
/// assert_eq!((path.meaning, path.part), (Some(PropertyMeaning::Color), "a"));
/// assert_eq!(PropertyPath::parse("Lamp.glow").meaning, None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PropertyPath<'p> {
    /// The child entity that it is on, as names joined by `/`. Empty for the machine's own.
    pub child_path: &'p str,
    /// The rest of the path, as written.
    pub field: &'p str,
    /// What the field means, if it is a well-known one.
    pub meaning: Option<PropertyMeaning>,
    /// The component of the field, such as `x` or `r`, in its usual spelling. Empty for the whole field.
    pub part: &'p str,
}

/// What a well-known property path stands for. One number for a whole vector goes to every axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PropertyMeaning {
    /// `enabled`: whether the entity takes part in the game.
    Enabled,
    /// `Transform.position`, with the parts `x`, `y` and `z`.
    Position,
    /// `Transform.rotation`: radians about Z, or the parts `x`, `y`, `z` and `w` of a quaternion.
    Rotation,
    /// `Transform.scale`, with the parts `x`, `y` and `z`.
    Scale,
    /// `Sprite.color`, with the parts `r`, `g`, `b` and `a`, from 0 to 1 in sRGB.
    Color,
    /// `Sprite.texture`: the path of an image.
    Texture,
    /// `Sprite.frame`: the index of a frame in a sheet.
    Frame,
    /// `Sprite.rect`, with the parts `x`, `y`, `w` and `h`: the pixels of the texture to show, from its top left.
    FrameRect,
    /// `Sprite.trim`, with the parts `x` and `y`: where those pixels lie on the frame's
    /// [canvas](super::SheetView::canvas).
    FrameTrim,
    /// `Sprite.size`, with the parts `x` and `y`.
    SpriteSize,
    /// `UIRect.size`, with the parts `x` and `y`: the size of a UI element, or else of a sprite.
    RectSize,
}

/// The well-known fields, with other engines' names for them.
const FIELDS: &[(&str, PropertyMeaning)] = &[
    ("enabled", PropertyMeaning::Enabled),
    ("Transform.position", PropertyMeaning::Position),
    ("Transform.translation", PropertyMeaning::Position),
    ("Transform.rotation", PropertyMeaning::Rotation),
    ("Transform.scale", PropertyMeaning::Scale),
    ("Sprite.color", PropertyMeaning::Color),
    ("Sprite.texture", PropertyMeaning::Texture),
    ("Sprite.image", PropertyMeaning::Texture),
    ("Sprite.frame", PropertyMeaning::Frame),
    ("Sprite.rect", PropertyMeaning::FrameRect),
    ("Sprite.trim", PropertyMeaning::FrameTrim),
    ("Sprite.size", PropertyMeaning::SpriteSize),
    ("Sprite.custom_size", PropertyMeaning::SpriteSize),
    ("UIRect.size", PropertyMeaning::RectSize),
];

impl<'p> PropertyPath<'p> {
    /// Splits `path` into its parts.
    pub fn parse(path: &'p str) -> Self {
        let (child_path, field) = path.rsplit_once('/').unwrap_or(("", path));
        let known = FIELDS.iter().find_map(|&(name, meaning)| match field.strip_prefix(name)? {
            "" => Some((meaning, "")),
            rest => Some((meaning, rest.strip_prefix('.').filter(|part| !part.is_empty())?)),
        });
        // An engine's own `Sprite.rect` may have other fields.
        let known = known.filter(|&(meaning, part)| {
            meaning != PropertyMeaning::FrameRect || ["x", "y", "w", "h"].contains(&part)
        });
        let part = match known {
            Some((PropertyMeaning::Color, "red")) => "r",
            Some((PropertyMeaning::Color, "green")) => "g",
            Some((PropertyMeaning::Color, "blue")) => "b",
            Some((PropertyMeaning::Color, "alpha")) => "a",
            Some((PropertyMeaning::Rotation, "angle")) | None => "",
            Some((_, part)) => part,
        };
        Self { child_path, field, meaning: known.map(|(meaning, _)| meaning), part }
    }
}
