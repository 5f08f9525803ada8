//! Rotated and scaled sprites: mines that swing on chains, a pufferfish and starfish.

use treize::gfx::sprite::{Form, Frame, Sheet};
use treize::math::wave;
use treize::prelude::*;

use super::{SEABED_Y, VIEW, Viewport, wrapped_offset};
use crate::assets;
use crate::colours::STEEL;

/// Each mine's mooring x coordinate and chain length.
const MINES: [(i32, i32); 3] = [(186, 50), (358, 56), (556, 44)];
const STARFISH: [(i32, i32); 3] = [(100, 300), (316, 302), (620, 298)];
const PUFFER: Point = Point::new(128, 212);

pub struct Hazards {
    mine: Sprite,
    mooring: Sprite,
    puffer: Sprite,
    star: Sprite,
    /// The pufferfish's inflation, from 0 to 1.
    inflation: Fixed,
}

/// Renders the weight that holds a mine's chain.
fn render_mooring() -> Result<Sprite, Error> {
    const RADII: Point = Point::new(5, 2);
    let mut surface = Surface::new(2 * RADII.x + 1, 2 * RADII.y + 1)?;
    surface.canvas().fill_ellipse(RADII, RADII, STEEL + 4);
    surface.canvas().ellipse(RADII, RADII, STEEL + 1);
    Sprite::from_sheet(
        &surface,
        &Sheet { anchor: Some(RADII), form: Form::Runs, ..Sheet::default() },
    )
}

impl Hazards {
    pub fn load() -> Result<Self, Error> {
        let (mine, puffer, star) =
            (assets::MINE.load()?, assets::PUFFER.load()?, assets::STAR.load()?);
        Ok(Self { mine, mooring: render_mooring()?, puffer, star, inflation: Fixed::ZERO })
    }

    /// Returns the mines that are moored less than `distance` to the side of `point`: each one's
    /// mooring, its frame rotated about the mooring, and the offset from the mooring to its centre.
    fn list_mines(
        &self,
        ticks: i32,
        point: Point,
        distance: i32,
    ) -> impl Iterator<Item = (Point, Frame<'_>, Point)> {
        let is_near = move |&(x, _): &(i32, i32)| wrapped_offset(point, (x, 0)).x.abs() < distance;
        MINES.into_iter().filter(is_near).map(move |(x, chain)| {
            let swing = Angle::from_turns(wave(ticks + x, 260, 1) / 26);
            let frame = self.mine.frame(0).pivot((16, 16 + chain)).rotated(swing);
            (
                Point::new(x, SEABED_Y + 6),
                frame,
                Vec2::from(Point::new(0, -chain)).rotated(swing).round(),
            )
        })
    }

    /// Updates the pufferfish. Returns the knockback direction if `hull` at `position` hits a mine.
    pub fn tick(&mut self, ticks: i32, hull: Frame, position: Point) -> Option<Point> {
        // The pufferfish tests bounding boxes; the mines use pixel-perfect collision.
        let is_near =
            Rect::new(-50, -40, 100, 80).overlaps(hull.bounds(wrapped_offset(PUFFER, position)));
        self.inflation =
            self.inflation.lerp(if is_near { Fixed::ONE } else { Fixed::ZERO }, fixed!(0.06));

        let mut mines = self.list_mines(ticks, position, 64);
        let (mooring, _, mine_offset) = mines.find(|&(mooring, mine, _)| {
            hull.touches(Point::ZERO, mine, wrapped_offset(position, mooring))
        })?;
        Some(wrapped_offset(mooring + mine_offset, position))
    }

    pub fn draw(&self, canvas: &mut Canvas, viewport: &Viewport) {
        let (centre, distance) = (viewport.camera + VIEW.centre(), VIEW.width() / 2 + 48);
        for (mooring, mine, mine_offset) in self.list_mines(viewport.ticks, centre, distance) {
            if let Some(position) = viewport.to_screen(mooring + mine_offset, 24) {
                let mooring = position - mine_offset;
                canvas.line(mooring, position, STEEL + 9);
                canvas.line(mooring + Point::new(1, 0), position + Point::new(1, 0), STEEL + 3);
                canvas.draw(&self.mooring, mooring);
                canvas.draw(mine, mooring);
            }
        }
        for (index, position) in (0..)
            .zip(STARFISH)
            .filter_map(|(index, star)| Some((index, viewport.to_screen(star, 14)?)))
        {
            let angle = Angle::from_degrees(viewport.ticks / 2 + index * 40);
            canvas.draw(
                self.star.frame(0).rotated(angle).stretched(Fixed::ONE, fixed!(0.7)),
                position,
            );
        }
        if let Some(position) =
            viewport.to_screen(PUFFER + Point::new(0, wave(viewport.ticks, 170, 3).round()), 26)
        {
            let size = |deflated_scale: Fixed| deflated_scale.lerp(fixed!(1.4), self.inflation);
            canvas.draw(
                self.puffer.frame(0).flip_x(true).stretched(size(fixed!(0.9)), size(fixed!(0.6))),
                position,
            );
        }
    }
}
