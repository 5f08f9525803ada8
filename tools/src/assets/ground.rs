//! A grid's ground tiles: the blank template sheet, and the conversion of a painted sheet.

use std::path::Path;

use treize::gfx::{Palette, Rgb, Surface};
use treize::map::grid::{CellShape, Ground, Legend};
use treize::math::Point;

use super::image_asset::ImageAsset;
use super::options::{ImageRole, is_same_name};
use super::tile_extraction::iter_points;
use crate::import::image::{
    MAX_SIDE, Transparency, {self},
};
use crate::output::{Output, OutputKind};
use crate::{Context, Result, bail};

/// Writes a template of grey tiles of `shape` on magenta, with `cells` columns and rows. Fails if
/// `path` exists.
pub fn write_blank_tiles(path: &Path, shape: CellShape, cells: (u16, u16)) -> Result<()> {
    let output = Output::check(path, OutputKind::NewSource, &[] as &[&Path])?;
    let size = shape.size();
    let (width, height) = (size.x * i32::from(cells.0), size.y * i32::from(cells.1));
    if ![width, height].iter().all(|side| (1..=MAX_SIDE.into()).contains(side)) {
        bail!(
            "the sheet would be {width}x{height}, and a picture is 1 to {MAX_SIDE} pixels a side"
        );
    }
    let mut palette = Palette::BLACK;
    palette.0[..2].copy_from_slice(&[Rgb::new(63, 0, 63), Rgb::new(40, 40, 40)]);
    let pixel = |point: Point| shape.covers((point.x % size.x, point.y % size.y)).into();
    let pixels: Vec<u8> = iter_points(width, height).map(pixel).collect();
    output.write_with(|path| image::save(path, width as u16, height as u16, &pixels, &palette))
}

/// Masks the tiles of `asset` to `shape`, and returns them with a note for the report.
pub(super) fn build_ground(asset: &ImageAsset, shape: CellShape) -> Result<(Ground, String)> {
    let (mut sheet, size, options) = (asset.to_surface()?, shape.size(), &asset.file.options);
    if sheet.width() % size.x != 0 || sheet.height() % size.y != 0 {
        bail!(
            "{}, which does not divide into tiles of {}x{}; `cargo treize tile` writes a \
             sheet to paint on",
            asset.describe_size(),
            size.x,
            size.y
        );
    }
    let mut patched = 0;
    if options.transparency() != Transparency::None {
        let cells = iter_points(sheet.width() / size.x, sheet.height() / size.y);
        for (tile, cell) in cells.enumerate() {
            let corner = Point::new(cell.x * size.x, cell.y * size.y);
            patched += fill_gaps(&mut sheet, corner, shape, options.patches)
                .context(format_args!("tile {tile}"))?;
        }
    }
    let ground = Ground::new(shape, &sheet).context(asset.describe_size())?;
    let mut note = format!("{} ground tiles of {}x{}", ground.count(), size.x, size.y);
    if patched > 0 {
        note += &format!(", with {patched} pixels patched");
    }
    Ok((ground, note))
}

/// Fills each transparent pixel inside the tile at `corner` with the nearest opaque colour, and
/// returns the pixel count. Fails on such a pixel unless `is_patch_enabled`.
fn fill_gaps(
    sheet: &mut Surface,
    corner: Point,
    shape: CellShape,
    is_patch_enabled: bool,
) -> Result<usize> {
    let inside = iter_points(shape.size().x, shape.size().y).filter(|&point| shape.covers(point));
    let (gaps, painted): (Vec<_>, Vec<_>) =
        inside.map(|point| corner + point).partition(|&point| sheet.pixel(point) == Some(0));
    // A fully transparent cell is an unused tile.
    if painted.is_empty() {
        return Ok(0);
    } else if let (Some(Point { x, y }), false) = (gaps.first(), is_patch_enabled) {
        bail!(
            "the tile has transparent pixels within its shape, {} in all, the first at x {x}, \
             y {y} of the sheet. Paint them, or add `patch` in assets.txt to fill them",
            gaps.len()
        );
    }
    for &gap in &gaps {
        let nearest =
            painted.iter().min_by_key(|point| (point.x - gap.x).pow(2) + (point.y - gap.y).pow(2));
        let colour = nearest.and_then(|&point| sheet.pixel(point));
        sheet.write_row(gap, colour.as_slice());
    }
    Ok(gaps.len())
}

/// Returns the ground or sprite called `name`, with its legend. Without `name`, returns the game's
/// only tile image, if that is a ground.
pub(super) fn find_legend<'a>(
    assets: &'a [ImageAsset],
    name: Option<&str>,
) -> Option<(&'a ImageAsset<'a>, Legend)> {
    let is_selected = |asset: &&ImageAsset| match name {
        Some(name) => is_same_name(&asset.file.name, name),
        None => matches!(asset.file.options.role, ImageRole::Tiles(_) | ImageRole::Ground(_)),
    };
    let [asset] = assets.iter().filter(is_selected).collect::<Vec<_>>()[..] else { return None };
    let (options, size) = (&asset.file.options, asset.size());
    let cells = |cell: Point| (size.x / cell.x * (size.y / cell.y)) as usize;
    let legend = match options.role {
        ImageRole::Ground(shape) => Legend::Ground(cells(shape.size())),
        // An image with no anchor is more likely a tile set that `assets.txt` omits.
        ImageRole::Sprite if options.anchor.is_some() => Legend::Scenery(
            options.count.or(options.frame.map(cells)).unwrap_or(asset.mapped.frames.len()),
        ),
        _ => return None,
    };
    Some((asset, legend))
}
