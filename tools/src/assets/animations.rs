//! Adds cutscenes and characters to the catalogue, each with enums that name its parts.

use std::fmt::Write;

use treize::gfx::Palette;

use super::catalogue::{Catalogue, constant_name, type_name};
use super::directory::File;
use super::image_asset::ImageAsset;
use super::options::ImageRole;
use super::prepare::build_sprite_forms;
use crate::import::animation::{
    CompiledAnimation, GameResources, SpriteMetadata, {self},
};
use crate::{Context, Result};

/// Yields the images in `assets` that are sprites, which an element can draw.
pub fn iter_sprites<'a>(assets: &'a [ImageAsset<'a>]) -> impl Iterator<Item = &'a ImageAsset<'a>> {
    assets.iter().filter(|asset| asset.file.options.role == ImageRole::Sprite)
}

pub fn build_rle_sprite(asset: &ImageAsset) -> Result<treize::gfx::Sprite> {
    let forms = build_sprite_forms(asset, &[treize::gfx::sprite::Form::Runs]);
    Ok(forms.context(asset.file.path.display())?.remove(0))
}

pub fn collect_sprite_metadata(assets: &[ImageAsset]) -> Result<Vec<SpriteMetadata>> {
    let metadata = iter_sprites(assets).map(|asset| {
        let (name, anchor) =
            (asset.file.stem().into(), asset.file.options.anchor.unwrap_or_default());
        Ok(SpriteMetadata { name, frames: build_rle_sprite(asset)?.frame_count(), anchor })
    });
    metadata.collect()
}

pub fn add_animations(
    files: &[File<()>],
    palette: &Palette,
    assets: &[ImageAsset],
    catalogue: &mut Catalogue,
) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let sprites = &collect_sprite_metadata(assets)?;
    for file in files {
        for compiled in animation::compile(&file.path, &GameResources { palette, sprites })? {
            let (name, origin) = match &compiled.character {
                Some(local_name) => (
                    format!("{} {local_name}", file.stem()),
                    format!("{}/{local_name}.perso", file.name),
                ),
                None => (file.stem().into(), file.name.clone()),
            };
            let names =
                declare_name_types(&type_name(&name), &origin, &compiled, sprites, catalogue)?;
            let path = format!("::treize::anim::Animation<{names}>");
            catalogue.add_as(&path, &name, &origin, &compiled.tables, &compiled.summary)?;
        }
    }
    Ok(())
}

/// Declares the enums of `compiled` and the type that groups them, and returns that type's name.
fn declare_name_types(
    type_prefix: &str,
    origin: &str,
    compiled: &CompiledAnimation,
    sprites: &[SpriteMetadata],
    catalogue: &mut Catalogue,
) -> Result<String> {
    let mut types = String::new();
    for (kind, names) in [
        ("Gesture", &compiled.clips),
        ("Position", &compiled.joints),
        ("Element", &compiled.elements),
        ("Event", &compiled.events),
    ] {
        let name = catalogue.reserve_name(format!("{type_prefix}{kind}"), origin)?;
        let (mut variants, mut variant_list) = (String::new(), String::new());
        for local_name in names {
            let qualified_name = format!(".{local_name}");
            let variant = type_name(&if kind == "Position" {
                qualified_name.replace(".p_", ".")
            } else {
                qualified_name
            });
            catalogue.reserve_name(
                format!("{name}::{variant}"),
                &format!("`{local_name}` in {origin}"),
            )?;
            let _ = writeln!(variants, "    {variant},");
            let _ = write!(variant_list, "Self::{variant}, ");
        }
        let index_expression = if names.is_empty() { "match self {}" } else { "self as u8" };
        catalogue.declare(
            &format!("The {}s of {origin}.", kind.to_lowercase()),
            &format!(
                "#[derive(Clone, Copy, Debug, PartialEq, Eq)]\n\
                 #[allow(clippy::enum_variant_names)]\n\
                 pub enum {name} {{\n{variants}}}\n\
                 impl ::treize::anim::Named for {name} {{\n    \
                     const ALL: &'static [Self] = &[{variant_list}];\n    \
                     fn number(self) -> u8 {{ {index_expression} }}\n}}"
            ),
        );
        let _ = writeln!(types, "    type {kind} = {name};");
    }
    // The suffix prevents a directory's name from shadowing a standard type such as `Option`.
    let name = catalogue.reserve_name(format!("{type_prefix}Names"), origin)?;
    let load_expressions = compiled
        .sprites
        .iter()
        .map(|&index| format!("{}.load()?", constant_name(&sprites[index].name)));
    let (count, load_expressions) =
        (load_expressions.len(), load_expressions.collect::<Vec<_>>().join(", "));
    catalogue.declare(
        &format!("The names in {origin}."),
        &format!(
            "pub enum {name} {{}}\n\
             impl ::treize::anim::Names for {name} {{\n{types}    \
                 type Sprites = [::treize::gfx::Sprite; {count}];\n    \
                 fn load_sprites() -> ::core::result::Result<Self::Sprites, ::treize::Error> {{\n        \
                     Ok([{load_expressions}])\n    }}\n}}"
        ),
    );
    Ok(name)
}
