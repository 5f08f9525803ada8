//! Reads and writes MIFF, the only format in which ImageMagick preserves palettes and indices.
//!
//! Each image is a header of `key=value` fields, an optional palette, and the pixels.

use treize::gfx::Palette;
use treize::math::Point;

use super::Pixel;
use super::animation::{Disposal, Patch};

const HEADER_END: &[u8] = b"\x0C\n:\x1A";

/// Appends an indexed image with a delay of `centiseconds` to `stream`.
pub fn append(
    stream: &mut Vec<u8>,
    size: Point,
    indices: &[u8],
    palette: &Palette,
    centiseconds: u16,
) {
    let header = format!(
        "id=ImageMagick version=1.0 class=PseudoClass colors=256 depth=8 columns={} rows={} \
         delay={centiseconds}\n",
        size.x, size.y
    );
    stream.extend([header.as_bytes(), HEADER_END].concat());
    stream.extend(palette.0.iter().flat_map(|colour| colour.to_rgb8()));
    stream.extend_from_slice(indices);
}

/// Parses the images of an uncompressed `stream` of depth 8. Returns `None` for any other stream.
pub fn parse(mut stream: &[u8]) -> Option<Vec<Patch>> {
    let mut patches = Vec::new();
    while !stream.is_empty() {
        patches.push(parse_image(&mut stream)?);
    }
    Some(patches)
}

fn parse_image(stream: &mut &[u8]) -> Option<Patch> {
    let length = stream.windows(HEADER_END.len()).position(|bytes| bytes == HEADER_END)?;
    let header = String::from_utf8_lossy(stream.split_off(..length + HEADER_END.len())?);
    let field = |key: &str| {
        header.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    };
    let number = |key| field(key)?.parse::<u16>().ok();

    let (width, height) = (number("columns")?, number("rows")?);
    let page: Vec<u16> = field("page")
        .unwrap_or_default()
        .split(['x', '+'])
        .map_while(|number| number.parse().ok())
        .collect();
    let [page_width, page_height, left, top] = page.try_into().unwrap_or([width, height, 0, 0]);
    let has_alpha = field("matte") == Some("True");
    let grey = field("colorspace").is_some_and(|space| space.ends_with("Gray"));
    let palette = match field("class")? {
        "PseudoClass" => {
            let count = number("colors").filter(|&count| count <= 256)?;
            Some(stream.split_off(..3 * usize::from(count))?.as_chunks::<3>().0)
        }
        _ => None,
    };

    let channels = if grey || palette.is_some() { 1 } else { 3 };
    let stride = channels + usize::from(has_alpha);
    let samples = stream.split_off(..usize::from(width) * usize::from(height) * stride)?;
    let pixels = samples.chunks_exact(stride).map(|sample| {
        let colour = match palette {
            Some(palette) => *palette.get(usize::from(sample[0]))?,
            None if grey => [sample[0]; 3],
            None => *sample.first_chunk()?,
        };
        Some(Pixel::new(colour, sample[0], sample.get(channels).copied().unwrap_or(u8::MAX)))
    });
    Some(Patch {
        pixels: pixels.collect::<Option<_>>()?,
        width: width.into(),
        offset: (left.into(), top.into()),
        page: (page_width, page_height),
        // ImageMagick synthesises a palette for greyscale, where level 0 is black, not transparent.
        palette: palette.filter(|_| !grey).map(<[_]>::to_vec),
        has_alpha,
        centiseconds: number("delay").unwrap_or(0),
        disposal: match field("dispose") {
            Some("Background") => Disposal::Clear,
            Some("Previous") => Disposal::RestorePrevious,
            _ => Disposal::Keep,
        },
    })
}
