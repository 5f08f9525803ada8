//! The tile sheet of a terrain set: a row for each terrain, and optionally two rows for each pair.

use treize::gfx::Palette;
use treize::map::TileSet;
use treize::map::terrain::{Cell, TerrainSet, TransitionShape};
use treize::math::Point;

use super::Terrains;
use super::blend::Blender;
use crate::assets::image_asset::ImageAsset;
use crate::assets::options::TerrainOptions;
use crate::{Context, Result, bail};

/// A tile's pixels, row by row.
pub type Pixels = Vec<u8>;

/// Builds the tile set of `asset` in index order, and generates each transition tile that is blank.
pub fn build_tile_set<'a>(
    asset: &ImageAsset,
    options: &'a TerrainOptions,
    palette: &Palette,
) -> Result<(TileSet, Terrains<'a>)> {
    let side = options.size.pixels() as usize;
    let rows = split_tile_rows(asset, options).context(asset.describe_size())?;
    let (terrain_rows, pair_rows) = rows.split_at(options.names.len());
    let textures: Vec<_> = terrain_rows.iter().map(|row| trim_blank_tiles(row)).collect();
    let mut tile_pixels = textures.concat();
    let mut generated = 0;
    for (index, (pair, &edge)) in options.pairs.iter().zip(&options.edges).enumerate() {
        let [under, over] =
            [pair.influenced, pair.influencer].map(|terrain| textures[terrain.index()]);
        let blended = Blender::new(under, over, edge, side, palette).generate_tiles(index)?;
        for column in 0..usize::from(TransitionShape::COUNT) {
            let drawn = |variant: usize| {
                pair_rows.get(2 * index + variant)?.get(column).filter(|tile| !is_blank(tile))
            };
            for variant in 0..2 {
                let drawn = drawn(variant).or(drawn(1 - variant));
                let blended = &blended[(2 * column + variant) * side * side..][..side * side];
                generated += usize::from(drawn.is_none());
                tile_pixels.push(drawn.map_or(blended, Vec::as_slice).to_vec());
            }
        }
    }
    let fill = |id: usize, y: i32, row: &mut [u8]| {
        row.copy_from_slice(&tile_pixels[id][y as usize * side..][..side]);
    };
    let tiles = TileSet::from_fn(options.size, tile_pixels.len(), fill).context("too large")?;
    let variants: Vec<_> = textures.iter().map(|row| row.len() as u8).collect();
    Ok((tiles, Terrains { options, set: TerrainSet::new(&variants, &options.pairs), generated }))
}

fn split_tile_rows(asset: &ImageAsset, options: &TerrainOptions) -> Result<Vec<Vec<Pixels>>> {
    let Point { x: width, y: height } = asset.size();
    let (width, height, side) = (width as usize, height as usize, options.size.pixels() as usize);
    let terrain_row_count = options.names.len();
    let total_row_count = terrain_row_count + 2 * options.pairs.len();
    if height != terrain_row_count * side && height != total_row_count * side {
        let with_pairs =
            format!(", or {} with two more rows for each pair", total_row_count * side);
        bail!(
            "the sheet needs a row of tiles for each of {}, which makes it {} tall{}",
            options.names.join(", "),
            terrain_row_count * side,
            if total_row_count > terrain_row_count { &with_pairs } else { "" }
        );
    } else if width % side != 0 || width / side > Cell::MOST_VARIANTS.into() {
        bail!("the width must be 1 to {} whole tiles of {side} pixels", Cell::MOST_VARIANTS);
    } else if height > terrain_row_count * side && width / side < TransitionShape::COUNT.into() {
        bail!(
            "a pair's rows have a tile for each of the {} shapes; widen it",
            TransitionShape::COUNT
        );
    }
    let tile = |band: &[u8], x: usize| {
        band.chunks(width).flat_map(|line| &line[x..][..side]).copied().collect()
    };
    let row = |band| (0..width).step_by(side).map(|x| tile(band, x)).collect();
    Ok(asset.mapped.frames[0].chunks(width * side).map(row).collect())
}

/// Returns `row` without its trailing blank tiles. The first tile is always kept.
fn trim_blank_tiles(row: &[Pixels]) -> &[Pixels] {
    &row[..=row.iter().rposition(|tile| !is_blank(tile)).unwrap_or(0)]
}

fn is_blank(tile: &[u8]) -> bool {
    tile.iter().all(|&pixel| pixel == tile[0])
}
