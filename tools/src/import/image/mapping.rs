//! Maps pictures to one palette.

use treize::gfx::{Palette, Rgb};

use super::palette_allocator::PaletteAllocator;
use super::quantise::Sample;
use super::report::measure_error;
use super::transparency::TransparencyMask;
use super::{Picture, Pixel, Report, Transparency};

/// The number of colours that the VGA can display.
const VGA_COLOUR_COUNT: usize = 1 << 18;

/// A picture as indices into the palette that it was mapped to.
#[derive(Clone, Debug, PartialEq)]
pub struct Mapped {
    /// Each frame's palette indices, top row first.
    pub frames: Vec<Vec<u8>>,
    /// The changes that the mapping made to the indices and the colours.
    pub report: Report,
}

/// Maps all of a game's `pictures` to one palette, and returns them in the same order.
///
/// An indexed picture keeps its indices if they conflict neither with `fixed` nor with an earlier
/// picture. Other pictures reuse exact colours, then use free entries, and are quantised only when
/// no entry is free.
///
/// Transparent pixels become index 0. No other pixel does, unless its picture has
/// [`Transparency::None`] and already used index 0. Entry 0, the screen's border, is black unless
/// such a picture sets it. `fixed` determines all the other entries.
pub fn map_to_palette(
    pictures: &[(&Picture, Transparency)],
    fixed: Option<&Palette>,
) -> (Palette, Vec<Mapped>) {
    map_pictures(pictures, PaletteAllocator::for_game(fixed))
}

/// Maps `picture` to a palette of its own, with no transparency and all 256 entries available.
pub fn map_for_preview(picture: &Picture) -> (Palette, Mapped) {
    let (palette, mut mapped) =
        map_pictures(&[(picture, Transparency::None)], PaletteAllocator::for_preview());
    (palette, mapped.remove(0))
}

fn map_pictures(
    pictures: &[(&Picture, Transparency)],
    mut entries: PaletteAllocator,
) -> (Palette, Vec<Mapped>) {
    let plans: Vec<MappingPlan> = pictures
        .iter()
        .map(|&(picture, transparency)| MappingPlan::new(picture, transparency, &mut entries))
        .collect();

    let mut histogram = vec![Sample { colour: Rgb::BLACK, weight: 0 }; VGA_COLOUR_COUNT];
    for pixel in plans.iter().flat_map(MappingPlan::remapped_pixels) {
        let sample = &mut histogram[to_histogram_index(pixel.rgb())];
        *sample = Sample { colour: pixel.rgb(), weight: sample.weight + 1 };
    }
    histogram.retain(|sample| sample.weight > 0);

    let mut index_by_colour = vec![0; VGA_COLOUR_COUNT];
    for (sample, index) in histogram.iter().zip(entries.allocate_colours(&histogram)) {
        index_by_colour[to_histogram_index(sample.colour)] = index;
    }
    let palette = entries.into_palette();
    let mapped = plans.iter().map(|plan| plan.apply(&index_by_colour, &palette)).collect();
    (palette, mapped)
}

/// Returns the index of `colour` in a table of [`VGA_COLOUR_COUNT`] entries.
fn to_histogram_index(colour: Rgb) -> usize {
    let [red, green, blue] = colour.levels();
    usize::from(red) << 12 | usize::from(green) << 6 | usize::from(blue)
}

/// Which of a picture's opaque pixels get new indices.
#[derive(Clone, Copy)]
enum RemapScope {
    None,
    /// Only the pixels of index 0, whose colour is the field.
    Zero(Rgb),
    All,
}

/// The mapping decisions for one picture.
struct MappingPlan<'a> {
    picture: &'a Picture,
    mask: TransparencyMask,
    scope: RemapScope,
}

impl<'a> MappingPlan<'a> {
    /// Plans the mapping of `picture`, and assigns its entries if it can keep its indices.
    fn new(
        picture: &'a Picture,
        transparency: Transparency,
        entries: &mut PaletteAllocator,
    ) -> Self {
        let mask = TransparencyMask::resolve(picture, transparency);
        let plan = |scope| Self { picture, mask, scope };
        let Some(palette) = picture.palette() else { return plan(RemapScope::All) };

        let mut used = [false; 256];
        for pixel in picture.pixels().filter(|&pixel| !mask.is_transparent(pixel)) {
            used[usize::from(pixel.index)] = true;
        }
        let above_zero = (1..=u8::MAX).filter(|&index| used[usize::from(index)]);
        if !above_zero.clone().all(|index| entries.can_assign(index, palette[index])) {
            return plan(RemapScope::All);
        }
        above_zero.for_each(|index| entries.assign(index, palette[index]));
        entries.fill_free_entries(&palette);

        if used[0] {
            if mask != TransparencyMask::None || !entries.can_assign(0, palette[0]) {
                return plan(RemapScope::Zero(palette[0]));
            }
            entries.assign(0, palette[0]);
        }
        plan(RemapScope::None)
    }

    fn is_remapped(&self, pixel: Pixel) -> bool {
        match self.scope {
            RemapScope::None => false,
            RemapScope::Zero(_) => pixel.index == 0,
            RemapScope::All => true,
        }
    }

    fn remapped_pixels(&self) -> impl Iterator<Item = Pixel> {
        self.picture
            .pixels()
            .filter(|&pixel| self.is_remapped(pixel) && !self.mask.is_transparent(pixel))
    }

    /// Maps the picture's pixels. `index_by_colour` holds the new palette index of each colour, at
    /// its [`to_histogram_index`].
    fn apply(&self, index_by_colour: &[u8], palette: &Palette) -> Mapped {
        let new_index = |colour| index_by_colour[to_histogram_index(colour)];
        let report = match self.scope {
            RemapScope::None => Report::Kept,
            RemapScope::Zero(colour) => {
                let to = new_index(colour);
                Report::MovedZero { to, error: measure_error(colour, palette[to]) }
            }
            RemapScope::All => Report::from_errors(
                self.remapped_pixels()
                    .map(|pixel| measure_error(pixel.rgb(), palette[new_index(pixel.rgb())])),
            ),
        };
        let index = |&pixel: &Pixel| {
            if self.mask.is_transparent(pixel) {
                0
            } else if self.is_remapped(pixel) {
                new_index(pixel.rgb())
            } else {
                pixel.index
            }
        };
        let frames =
            self.picture.frames.iter().map(|frame| frame.pixels.iter().map(index).collect());
        Mapped { frames: frames.collect(), report }
    }
}
