//! The view of a sprite sheet.

/// An Aseprite sheet that a chart plays. [`ChartView::sheet`](super::ChartView::sheet) finds it.
///
/// ```
/// let sheet = br#"{"meta": {"image": "hero.png"}, "frames": [{
///     "frame": {"x": 0, "y": 0, "w": 20, "h": 30}, "duration": 100,
///     "spriteSourceSize": {"x": 6, "y": 1}, "sourceSize": {"w": 32, "h": 32}
/// }]}"#;
/// let chart = kinestate::Loader::new()
///     .files(|_| Some(sheet.to_vec()))
///     .parse("art/hero.fsm.json", r#"{"states": {"idle": {"timeline": "hero.json"}}}"#)?;
///
/// let sheet = chart.view().sheet("hero.png").unwrap();
/// assert_eq!(sheet.canvas(0), Some([32, 32]));
/// assert_eq!(sheet.image(), std::path::Path::new("art/hero.png"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SheetView<'c> {
    pub(super) canvases: &'c [[u32; 2]],
    #[cfg(feature = "std")]
    pub(super) image: &'c std::path::Path,
}

impl<'c> SheetView<'c> {
    /// The width and height of the canvas that a `Sprite.frame` was trimmed from. Its `Sprite.rect`
    /// belongs at `Sprite.trim` on that canvas, counted from the top left.
    pub fn canvas(self, frame: usize) -> Option<[u32; 2]> {
        self.canvases.get(frame).copied()
    }

    /// The path of its image, beside the sheet as that was loaded. In a machine from a macro, it is
    /// the `Sprite.texture` itself.
    #[cfg(feature = "std")]
    pub fn image(self) -> &'c std::path::Path {
        self.image
    }
}
