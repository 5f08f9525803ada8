//! A preview image of an entire map.

use std::path::{Path, PathBuf};

use treize::gfx::{Canvas, Palette, Surface};
use treize::map::TileMap;
use treize::map::grid::Grid;
use treize::math::{Point, Rect};

use super::directory::AssetDirectory;
use super::image_asset::ImageAsset;
use super::options::ImageRole;
use super::tiles::TileSets;
use super::{ground, maps};
use crate::base::files::OPTIONS_FILE;
use crate::import::image::{
    MAX_SIDE, {self},
};
use crate::output::{Output, OutputKind};
use crate::{Context, Result, bail};

/// A callback that draws the map at a scroll offset.
type DrawMap<'a> = &'a dyn Fn(&mut Canvas, Point);

/// A map as the engine draws it, in the game's palette, over colour 0.
pub struct MapPreview {
    /// A one-line description of the map.
    pub summary: String,
    width: u16,
    pixels: Vec<u8>,
    palette: Palette,
    /// The map and its asset directory.
    inputs: [PathBuf; 2],
}

impl MapPreview {
    /// Draws the CSV file `map`, shrunk if a side is over [`MAX_SIDE`] pixels.
    ///
    /// The tile set comes from the nearest enclosing directory with an `assets.txt`, or else from
    /// `assets`. `tiles` names the set; the default is the set that the asset pipeline would use.
    pub fn new(map: &Path, tiles: Option<&str>, assets: &Path) -> Result<Self> {
        super::remove_far_memory_limit();
        std::fs::metadata(map).context(map.display())?;
        let fallback_directory = assets.join(OPTIONS_FILE).exists().then(|| assets.into());
        let Some(directory_path) = AssetDirectory::find_enclosing(map).or(fallback_directory)
        else {
            bail!(
                "{}: no assets.txt says which tiles it is for; give the game's directory with -C",
                map.display()
            );
        };
        let directory = AssetDirectory::read(&directory_path)?;
        let preview = Self::from_directory(map, tiles.or(directory.find_legend(map)), &directory)?;
        Ok(Self { inputs: [map.into(), directory_path], ..preview })
    }

    fn from_directory(
        map: &Path,
        legend: Option<&str>,
        directory: &AssetDirectory,
    ) -> Result<Self> {
        let (palette, images) = ImageAsset::load_all(directory)?;
        if let Some((asset, numbers)) = ground::find_legend(&images, legend) {
            let (name, ImageRole::Ground(shape)) = (&asset.file.name, &asset.file.options.role)
            else {
                bail!("{}: the file is a map of scenery; preview the ground's map", map.display());
            };
            let (ground, _) =
                ground::build_ground(asset, *shape).context(asset.file.path.display())?;
            let map = maps::read_for_grid(map, name, numbers)?;
            let grid = Grid::for_map(*shape, &map).context("the preview")?;
            return Self::render(&map, name, grid.bounds(), palette, &|canvas, scroll| {
                ground.draw(&mut canvas.scrolled(scroll), &grid, &map);
            });
        }
        let mut tile_sets = TileSets::new(&images, &palette)?;
        let tiles = tile_sets.find_set(legend).context(map.display())?;
        let render_tile_map = |map: &TileMap| {
            Self::render(map, tiles.name(), map.bounds(), palette, &|canvas, scroll| {
                map.draw(canvas, &tiles.set, scroll);
            })
        };
        let Some(terrains) = &tiles.terrains else {
            return render_tile_map(&maps::read_tile_map(map, tiles)?);
        };
        let (map, diagnostics) = terrains.read(map)?;
        let mut preview = render_tile_map(map.tile_map())?;
        preview.summary += &diagnostics.summary();
        Ok(preview)
    }

    fn render(
        map: &TileMap,
        tiles: &str,
        bounds: Rect,
        palette: Palette,
        draw_map: DrawMap,
    ) -> Result<Self> {
        let (width, height) = (bounds.right as usize, bounds.bottom as usize);
        let step = width.max(height).div_ceil(MAX_SIDE.into());
        let mut summary = format!("{} for {tiles}", maps::describe_map(map));
        if step > 1 {
            summary += &format!(", shrunk {step} times");
        }
        let pixels = sample_pixels(bounds, draw_map, step).context("the preview")?;
        Ok(Self {
            summary,
            width: width.div_ceil(step) as u16,
            pixels,
            palette,
            inputs: Default::default(),
        })
    }

    /// Writes the preview with [`image::save`], if `path` passes [`Output::check`].
    pub fn save(&self, path: &Path) -> Result<()> {
        let height = (self.pixels.len() / usize::from(self.width)) as u16;
        Output::check(path, OutputKind::Preview, &self.inputs)?
            .write_with(|path| image::save(path, self.width, height, &self.pixels, &self.palette))
    }
}

/// Draws `bounds` row by row, and returns every `step`th pixel of every `step`th row.
fn sample_pixels(
    bounds: Rect,
    draw_map: DrawMap,
    step: usize,
) -> std::result::Result<Vec<u8>, treize::Error> {
    let mut strip = Surface::new(bounds.right.min(Surface::LARGEST), 1)?;
    let strip_width = strip.width() as usize;
    let (mut pixels, mut row) = (Vec::new(), vec![0; bounds.right as usize]);
    for y in (0..bounds.bottom).step_by(step) {
        for (part, x) in row.chunks_mut(strip_width).zip((0..).step_by(strip_width)) {
            strip.canvas().clear(0);
            draw_map(&mut strip.canvas(), Point::new(x, y));
            strip.read_row((0, 0), part);
        }
        pixels.extend(row.iter().step_by(step));
    }
    Ok(pixels)
}
