//! Turning the SVG of a picture into a PNG.

use resvg::{tiny_skia, usvg};

use crate::status::Stop;

const SCALE: f32 = 1.5;
/// Each pixel takes four bytes while it is drawn.
const MEGAPIXELS: u64 = 64;

pub(crate) fn render(svg: &str) -> Result<Vec<u8>, Stop> {
    to_png(svg).map_err(|error| Stop::Message(format!("cannot draw: {error}")))
}

fn to_png(svg: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let fonts = usvg::FontdbResolver::new(|| {
        // One font is built in, so that labels always show. System fonts supply missing glyphs.
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts.load_system_fonts();
        fonts.set_sans_serif_family("DejaVu Sans");
        fonts
    });
    let resolvers = usvg::Resolvers { font: &fonts, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)?;
    let size = tree.size().to_int_size().scale_by(SCALE);
    let mut pixels = size
        .filter(|size| u64::from(size.width()) * u64::from(size.height()) <= MEGAPIXELS * 1_000_000)
        .and_then(|size| tiny_skia::Pixmap::new(size.width(), size.height()))
        .ok_or_else(|| format!("a PNG is limited to {MEGAPIXELS} million pixels; write an .svg"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(SCALE, SCALE), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}
