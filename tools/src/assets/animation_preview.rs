//! Preview images of a cutscene or a character, drawn by the engine's animator.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use treize::anim::{Animation, Animator, Numbers};
use treize::gfx::{Canvas, Font, Palette, Rgb, Screen, Surface};
use treize::math::{Affine, Fixed, Point, Rect, Vec2};

use super::animations::{build_rle_sprite, collect_sprite_metadata, iter_sprites};
use super::directory::AssetDirectory;
use super::image_asset::ImageAsset;
use crate::base::files::OPTIONS_FILE;
use crate::base::suggestions::did_you_mean;
use crate::import::animation::{
    CompiledAnimation, GameResources, {self},
};
use crate::import::image::{
    MAX_FRAMES, MAX_SIDE, {self},
};
use crate::output::{Output, OutputKind};
use crate::{Context, Result, bail};

/// A GIF counts in hundredths of a second, so it is sampled at a rate that divides 100.
const GIF_RATE: i32 = 25;
const DEFAULT_SHEET_FRAME_COUNT: i32 = 24;
/// The margin in pixels around a character, whose preview is cropped to its bounds.
const MARGIN: i32 = 12;

/// The options of an animation preview.
#[derive(Default)]
pub struct AnimationPreviewOptions {
    /// The name of a clip to play instead of the cutscene or the rest pose.
    pub gesture: Option<String>,
    /// The frame range, or `None` for every frame.
    pub frames: Option<RangeInclusive<u16>>,
    /// The sampling interval: one image in `every` is kept.
    pub every: Option<u16>,
    /// The integer magnification.
    pub zoom: Option<u8>,
    /// Whether to mark and label the joints.
    pub has_positions: bool,
}

/// A cutscene or a character, compiled for a preview.
pub struct AnimationPreview {
    /// A one-line description of the animation.
    pub summary: String,
    animation: Animation<Numbers>,
    is_cutscene: bool,
    clip: Option<u8>,
    joints: Vec<String>,
    palette: Palette,
    options: AnimationPreviewOptions,
    /// The animation's directory and its asset directory.
    inputs: [PathBuf; 2],
}

impl AnimationPreview {
    /// Compiles `path` with the palette and the sprites of its enclosing asset directory, or else
    /// of `assets`.
    pub fn new(path: &Path, assets: &Path, options: AnimationPreviewOptions) -> Result<Self> {
        super::remove_far_memory_limit();
        let absolute_path = path.canonicalize().context(path.display())?;
        let is_asset_directory = |candidate: &&Path| {
            candidate.join(OPTIONS_FILE).exists()
                || candidate.ends_with("assets") && candidate.is_dir()
        };
        let Some(directory) =
            absolute_path.ancestors().skip(1).chain([assets]).find(is_asset_directory)
        else {
            bail!(
                "{}: the animation is in no assets directory; give the game's directory with -C",
                path.display()
            );
        };
        let inputs = [path.into(), directory.into()];
        let directory = AssetDirectory::read(directory)?;
        let (palette, images) = ImageAsset::load_all(&directory)?;
        let resources =
            GameResources { palette: &palette, sprites: &collect_sprite_metadata(&images)? };

        // A character in a cutscene uses the cutscene's frame rate.
        let shot = absolute_path.parent().filter(|parent| animation::is_cutscene(parent));
        let name =
            shot.and(absolute_path.file_stem()).map(|stem| stem.to_string_lossy().to_lowercase());
        let compiled = animation::compile(shot.unwrap_or(path), &resources)?;
        let Some(compiled) = compiled.into_iter().find(|animation| animation.character == name)
        else {
            bail!("{}: the directory is not one of its shot's characters", path.display());
        };
        let CompiledAnimation { tables, clips, joints, summary, sprites: used, .. } = compiled;
        let clip = options.gesture.as_ref().map(|name| {
            let found = clips.iter().position(|candidate| *candidate == name.to_lowercase());
            found.ok_or_else(|| {
                format!("there is no gesture `{name}`{}", did_you_mean(name, &clips))
            })
        });
        let clip = clip.transpose().context(path.display())?.map(|number| number as u8);
        let pictures: Vec<_> = iter_sprites(&images).collect();
        let used =
            used.iter().map(|&index| build_rle_sprite(pictures[index])).collect::<Result<_>>()?;
        let (animation, is_cutscene) = (Animation::new(tables, used), animation::is_cutscene(path));
        Ok(Self { summary, animation, is_cutscene, clip, joints, palette, options, inputs })
    }

    /// Writes the first selected frame to `path`.
    pub fn save_frame(&self, path: &Path) -> Result<()> {
        let mut renderer = self.create_renderer()?;
        let (size, first) = (renderer.size, *renderer.frames.start());
        self.save(path, size, &renderer.render_frame(Fixed::from_int(first), false)?)
    }

    /// Writes a contact sheet to `path`: numbered frames in rows.
    pub fn save_sheet(&self, path: &Path) -> Result<()> {
        let mut renderer = self.create_renderer()?;
        let default_step =
            (renderer.frames.end() - renderer.frames.start()) / DEFAULT_SHEET_FRAME_COUNT + 1;
        let step = self.options.every.map_or(default_step, i32::from).max(1);
        let frames: Vec<_> = renderer.frames.clone().step_by(step as usize).collect();
        let (cell, count) = (renderer.size + Point::new(1, 1), frames.len() as i32);
        let columns = ((count * cell.y * 3 / 2 / cell.x).isqrt().max(1))
            .min(i32::from(MAX_SIDE) / cell.x)
            .min(count);
        let size = Point::new(columns * cell.x, (count + columns - 1) / columns.max(1) * cell.y);
        if columns == 0 || size.y > MAX_SIDE.into() {
            bail!("{count} frames do not fit on a sheet; choose fewer with --frames or --every");
        }
        let mut sheet = vec![0; (size.x * size.y) as usize];
        for (index, frame) in (0..).zip(frames) {
            let picture = renderer.render_frame(Fixed::from_int(frame), true)?;
            for (y, row) in
                (index / columns * cell.y..).zip(picture.chunks(renderer.size.x as usize))
            {
                let offset = (y * size.x + index % columns * cell.x) as usize;
                sheet[offset..][..row.len()].copy_from_slice(row);
            }
        }
        self.save(path, size, &sheet)
    }

    /// Writes an animated GIF to `path`, which plays at the animation's speed.
    pub fn save_animation(&self, path: &Path) -> Result<()> {
        let mut renderer = self.create_renderer()?;
        let every = self.options.every.unwrap_or(1).clamp(1, 1000);
        let step = i32::from(self.animation.rate()) * i32::from(every);
        let (first, size) = (*renderer.frames.start(), renderer.size);
        let count = (((renderer.frames.end() - first) * GIF_RATE + step - 1) / step).max(1);
        let max_frame_count =
            MAX_FRAMES as i32 * Screen::WIDTH * Screen::HEIGHT / (size.x * size.y);
        if count > max_frame_count {
            bail!(
                "a GIF of this size has up to {max_frame_count} frames, not {count}; use \
                 --frames or --every"
            );
        }
        let time = |index: i32| Fixed::ratio(index * step, GIF_RATE) + first;
        let centiseconds = every * (100 / GIF_RATE) as u16;
        let picture =
            |index| Ok((renderer.render_frame(time(index), false)?, self.palette, centiseconds));
        Output::check(path, OutputKind::Preview, &self.inputs)?
            .write_with(|path| image::save_animated_gif(path, size, (0..count).map(picture)))
    }

    fn save(&self, path: &Path, size: Point, pixels: &[u8]) -> Result<()> {
        Output::check(path, OutputKind::Preview, &self.inputs)?.write_with(|path| {
            image::save(path, size.x as u16, size.y as u16, pixels, &self.palette)
        })
    }

    fn create_renderer(&self) -> Result<FrameRenderer<'_>> {
        let mut animator = Animator::new(&self.animation).context("the preview")?;
        self.clip.into_iter().for_each(|clip| animator.play(clip, 0));
        let last = animator.frames().floor();
        let frames = self.options.frames.as_ref();
        let frames =
            frames.map_or(0..=last, |range| (*range.start()).into()..=(*range.end()).into());
        if frames.is_empty() || *frames.end() > last {
            bail!("the frame range {}-{} is not within 0 to {last}", frames.start(), frames.end());
        }
        let screen = Rect::new(0, 0, Screen::WIDTH, Screen::HEIGHT);
        let area = if self.is_cutscene {
            screen
        } else {
            compute_bounds(&mut animator, self.joints.len())
        };
        let default_zoom = if self.options.has_positions { 3 } else { 1 };
        let zoom = self.options.zoom.map_or(default_zoom, i32::from);
        let size = Point::new(area.width(), area.height()) * zoom;
        if !(1..MAX_SIDE.into()).contains(&size.x.max(size.y)) {
            bail!(
                "an image of {}x{} is empty or reaches the limit of {MAX_SIDE} a side; \
                 change --zoom",
                size.x,
                size.y
            );
        }
        (animator.at, animator.scale) = ((area.top_left() * -zoom).into(), Fixed::from_int(zoom));
        let font = Font::builtin().context("the preview")?;
        let mut unused_colours: Vec<_> = (0..=u8::MAX).collect();
        animator.each_outline(|_, colour| unused_colours.retain(|&index| index != colour));
        let distance_to_grey = |&index: &u8| self.palette[index].distance(Rgb::new(36, 36, 40));
        let background = unused_colours.into_iter().min_by_key(distance_to_grey).unwrap_or(0);
        Ok(FrameRenderer { preview: self, animator, frames, size, font, background })
    }
}

/// Returns the bounding box of a character's outlines and joints over all frames, with a margin.
fn compute_bounds(animator: &mut Animator<Numbers>, joints: usize) -> Rect {
    let add_margin = |point: Vec2| {
        Rect::new(point.x.floor() - MARGIN, point.y.floor() - MARGIN, 2 * MARGIN, 2 * MARGIN)
    };
    let mut area = add_margin(Vec2::ZERO);
    for frame in 0..=animator.frames().floor() {
        animator.seek(Fixed::from_int(frame));
        animator.each_outline(|points, _| {
            area = points.iter().map(|&point| add_margin(point)).fold(area, Rect::union)
        });
        area = (0..joints)
            .map(|index| add_margin(animator.place(index as u8)))
            .fold(area, Rect::union);
    }
    area
}

struct FrameRenderer<'a> {
    preview: &'a AnimationPreview,
    animator: Animator<'a, Numbers>,
    frames: RangeInclusive<i32>,
    size: Point,
    font: Font,
    /// The background of a character: the palette index nearest to grey that its outlines do not
    /// use.
    background: u8,
}

impl FrameRenderer<'_> {
    fn render_frame(&mut self, time: Fixed, is_numbered: bool) -> Result<Vec<u8>> {
        let AnimationPreview { palette, joints, options, is_cutscene, .. } = self.preview;
        let mut surface = Surface::new(self.size.x, self.size.y).context("the preview")?;
        let mut canvas = surface.canvas();
        canvas.clear(if *is_cutscene { 0 } else { self.background });
        self.animator.seek(time);
        self.animator.draw(&mut canvas);
        if is_numbered {
            self.draw_label(&mut canvas, Point::new(2, 2), &time.floor().to_string());
        }
        let mut labels: Vec<Rect> = Vec::new();
        for (name, number) in joints.iter().zip(0..=u8::MAX).filter(|_| options.has_positions) {
            let Affine { a, c, offset, .. } = self.animator.position(number);
            let (origin, mark) = (offset.floor(), palette.nearest(Rgb::new(63, 63, 0)));
            // A label moves down until it overlaps no other label.
            let mut area = self.font.coloured(0).bounds(origin + Point::new(12, 2), &**name);
            while labels.iter().any(|other| other.intersection(area).is_some()) {
                area = area.moved(Point::new(0, 1));
            }
            canvas.line(origin, area.top_left(), palette.nearest(Rgb::new(40, 40, 40)));
            canvas.line(
                origin,
                offset.saturating_add(Vec2::new(a, c).normalised() * 10).floor(),
                mark,
            );
            canvas.fill_circle(origin, 2, mark);
            self.draw_label(&mut canvas, area.top_left(), name);
            labels.push(area);
        }
        let mut pixels = vec![0; (self.size.x * self.size.y) as usize];
        for (y, row) in (0..).zip(pixels.chunks_mut(self.size.x as usize)) {
            surface.read_row((0, y), row);
        }
        Ok(pixels)
    }

    fn draw_label(&self, canvas: &mut Canvas, origin: Point, text: &str) {
        for (shift, colour) in [(1, Rgb::BLACK), (0, Rgb::WHITE)] {
            let font = self.font.coloured(self.preview.palette.nearest(colour));
            canvas.text(font, origin + Point::new(shift, shift), text);
        }
    }
}
