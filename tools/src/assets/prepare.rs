//! Converts the files of an asset directory to the engine's types.

use treize::asset::Stored;
use treize::gfx::sprite::{Form, Sheet};
use treize::gfx::{BlendTable, Font, Palette, Sprite};
use treize::map::TileSet;
use treize::math::{Fixed, Point};

use super::budget::{
    SPRITE_FORMS, TILE_FORMS, {self},
};
use super::catalogue::{Catalogue, MAX_ASSET_SIZE};
use super::directory::AssetDirectory;
use super::image_asset::ImageAsset;
use super::options::{Blend, ImageRole, Table};
use super::tiles::{TileSetAsset, TileSets};
use super::{Assets, animations, ground, maps};
use crate::base::cache;
use crate::import::image::FixedPalette;
use crate::{Context, Format, Result, bail};

pub fn build_assets(directory: &AssetDirectory, format: Format) -> Result<Assets> {
    let mut catalogue = Catalogue::default();
    let (palette, assets) = ImageAsset::load_all(directory)?;
    let palette_art = assets.iter().find(|asset| directory.is_palette_file(asset.file));
    let layout = palette_art.and_then(|asset| {
        FixedPalette::from_picture(&asset.picture, asset.file.options.transparency()).layout
    });
    let note = layout.map_or("256 colours".into(), |layout| format!("256 colours; {layout}"));
    catalogue.add("palette", "the game's palette", &palette, &note)?;
    for asset in &assets {
        add_unbudgeted_image(asset, &mut catalogue).context(asset.file.path.display())?;
    }
    let mut tile_sets = TileSets::new(&assets, &palette)?;
    for (bit, name) in tile_sets.flags.iter().enumerate() {
        catalogue.add_flag(name, bit)?;
    }
    for set in &directory.marker_sets {
        catalogue.add_marker_set(set)?;
    }
    for file in &directory.grids {
        match ground::find_legend(&assets, file.options.legend.as_deref()) {
            Some((asset, legend)) => {
                maps::add_for_grid(file, &asset.file.name, legend, &mut catalogue)?
            }
            None => maps::add_map(file, &mut tile_sets, &directory.marker_sets, &mut catalogue)?,
        }
    }
    add_within_budget(&assets, &tile_sets, directory, format, &mut catalogue)?;
    animations::add_animations(&directory.animations, &palette, &assets, &mut catalogue)?;
    for table in &directory.tables {
        add_table(table, &palette, &mut catalogue)?;
    }
    super::sounds::add_all(&directory.sounds, &mut catalogue)?;
    for name in &directory.ignored_files {
        catalogue.add_report_line(&format!(
            "{name} is not a picture, a map or a sound, and was left out"
        ));
    }
    Ok(catalogue.finish())
}

/// Adds `asset` if it is a picture, a ground or a font, whose encoding the budget does not affect.
fn add_unbudgeted_image(asset: &ImageAsset, catalogue: &mut Catalogue) -> Result<()> {
    match &asset.file.options.role {
        ImageRole::Sprite | ImageRole::Tiles(_) | ImageRole::Map(_) | ImageRole::Terrain(_) => {
            Ok(())
        }
        ImageRole::Picture => {
            let Point { x: width, y: height } = asset.size();
            asset.add(catalogue, "", &asset.to_surface()?, &format!("{width}x{height}"))
        }
        ImageRole::Ground(shape) => {
            let (ground, note) = ground::build_ground(asset, *shape)?;
            asset.add(catalogue, "", &ground, &note)
        }
        ImageRole::Font(characters) => {
            let font = Font::from_picture(&asset.to_surface()?, characters, Form::Compiled);
            let count = characters.chars().count();
            let font = font.context(format_args!("assets.txt lists {count} characters"))?;
            asset.add(catalogue, "", &font, &format!("a font of {count} characters"))
        }
    }
}

fn add_within_budget(
    assets: &[ImageAsset],
    tile_sets: &TileSets,
    directory: &AssetDirectory,
    format: Format,
    catalogue: &mut Catalogue,
) -> Result<()> {
    // In a COM every byte is scarce, and is in memory twice once loaded.
    let select_allowed_forms =
        |forms: &'static [Form]| if format == Format::Com { &forms[..2] } else { forms };
    let (mut sprites, mut sets, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    for asset in assets.iter().filter(|asset| asset.file.options.role == ImageRole::Sprite) {
        let forms = build_sprite_forms(asset, select_allowed_forms(SPRITE_FORMS))
            .context(asset.file.path.display())?;
        // The image of `palette:` is also a sprite, but its pixels may be irrelevant.
        if !directory.is_palette_file(asset.file) {
            require_opaque_pixel(&forms[0]).context(asset.file.path.display())?;
        }
        let candidates = if asset.file.options.form.is_some() { &forms[..1] } else { &forms };
        sizes.push(candidates.iter().map(Sprite::memory).collect());
        sprites.push((asset, forms));
    }
    for tiles in &tile_sets.all {
        let forms = build_tile_forms(tiles, select_allowed_forms(TILE_FORMS))
            .context(tiles.asset.file.path.display())?;
        let candidates = if tiles.asset.file.options.form.is_some() { &forms[..1] } else { &forms };
        sizes.push(candidates.iter().map(TileSet::memory).collect());
        sets.push((tiles, forms));
    }

    let mut chosen = budget::choose_forms(&sizes, directory.budget).into_iter();
    for ((asset, forms), form) in sprites.iter().zip(&mut chosen) {
        let requested_index =
            SPRITE_FORMS.iter().position(|&form| Some(form) == asset.file.options.form);
        let form =
            requested_index.map_or(form, |requested_index| requested_index.min(forms.len() - 1));
        let (sprite, form) = (&forms[form], budget::describe_form(SPRITE_FORMS[form]));
        let (frames, width, height) = (sprite.frame_count(), sprite.width(), sprite.height());
        asset.add(catalogue, "", sprite, &format!("{frames} of {width}x{height}, {form}"))?;
    }
    for ((tiles, forms), form) in sets.iter().zip(chosen) {
        let requested_index =
            TILE_FORMS.iter().position(|&form| Some(form) == tiles.asset.file.options.form);
        let form =
            requested_index.map_or(form, |requested_index| requested_index.min(forms.len() - 1));
        add_tiles(tiles, &forms[form], TILE_FORMS[form], catalogue)?;
    }
    Ok(())
}

fn require_opaque_pixel(sprite: &Sprite) -> Result<()> {
    if (0..sprite.frame_count()).all(|index| sprite.frame(index).bounds((0, 0)).is_empty()) {
        bail!(
            "the sprite has no opaque pixel: alpha, the `key` colour or index 0 makes every pixel \
             transparent; repaint it, or give it the option `opaque` in assets.txt"
        );
    }
    Ok(())
}

fn add_tiles(
    tiles: &TileSetAsset,
    set: &TileSet,
    form: Form,
    catalogue: &mut Catalogue,
) -> Result<()> {
    let mut note = format!("{} tiles", set.count());
    if set.is_masked() {
        note += &format!(", masked, {}", budget::describe_form(form));
    }
    if let Some(terrains) = &tiles.terrains {
        note += &format!(", {} of them generated", terrains.generated);
        terrains.declare(tiles.asset.file, catalogue)?;
    }
    let Some(map) = &tiles.extracted_map else { return tiles.asset.add(catalogue, "", set, &note) };
    tiles.asset.add(catalogue, "", map, &maps::describe_map(map))?;
    tiles.asset.add(catalogue, "tiles", set, &note)
}

/// Returns the tile set in each of `forms`, up to the first encoding that cannot be built.
fn build_tile_forms(tiles: &TileSetAsset, forms: &[Form]) -> Result<Vec<TileSet>> {
    let fits = |set: &TileSet| set.is_masked() && set.memory() <= MAX_ASSET_SIZE;
    let faster = forms[1..].iter().map_while(|&form| tiles.build_form(form).ok().filter(fits));
    Ok([tiles.build_form(forms[0])?].into_iter().chain(faster).collect())
}

/// Returns the sprite in each of `forms`, up to the first encoding that cannot be built.
pub fn build_sprite_forms(asset: &ImageAsset, forms: &[Form]) -> Result<Vec<Sprite>> {
    let options = &asset.file.options;
    let file_durations = asset.picture.durations().map(|time| time.min(u16::MAX.into()) as u16);
    let mut sheet = Sheet {
        frame: options.frame,
        count: options.count,
        anchor: options.anchor,
        durations: &if options.durations.is_empty() {
            file_durations.collect()
        } else {
            options.durations.clone()
        },
        form: Form::Runs,
    };
    if let frames @ 2.. = asset.mapped.frames.len() {
        if options.frame.is_some() || options.count.is_some() {
            bail!("an animation has its own frames; remove `frames` and `count` from assets.txt");
        }
        (sheet.frame, sheet.count) = (Some(asset.size()), Some(frames));
    }
    let surface = asset.to_surface()?;
    let pixels = cache::hash(surface.to_bytes());
    let build_sprite = |sheet: &Sheet| {
        let key = (pixels, format!("{sheet:?}"));
        cache::get_or_compute_asset(key, || {
            Sprite::from_sheet(&surface, sheet).context(asset.describe_size())
        })
    };
    let rle_sprite = build_sprite(&sheet)?;
    if options.durations.len() > rle_sprite.frame_count() {
        bail!(
            "the sprite has {} frames, but assets.txt gives {} durations",
            rle_sprite.frame_count(),
            options.durations.len()
        );
    }
    let faster = forms[1..].iter().map_while(|&form| build_sprite(&Sheet { form, ..sheet }).ok());
    Ok([rle_sprite].into_iter().chain(faster).collect())
}

fn add_table(table: &Table, palette: &Palette, catalogue: &mut Catalogue) -> Result<()> {
    let (name, colours) = (&table.name, table.colours.clone());
    let (blends, note) = match table.blend {
        Blend::Translucent(percent) => (
            BlendTable::translucent(palette, colours, Fixed::ratio(percent.into(), 100)),
            "translucent",
        ),
        Blend::Add => (BlendTable::additive(palette, colours), "additive"),
        Blend::Multiply => (BlendTable::multiply(palette, colours), "multiplying"),
    };
    catalogue.add(name, &format!("the table `{name}`"), &blends.context(name)?, note)
}
