//! Map screen rendering.

use treize::map::grid::{Ground, Scenery};
use treize::math::wave;
use treize::prelude::*;

use super::chart::{self, CellKind, SEAPLANE};
use super::{FRONT_CLEAR_TICK, Map};
use crate::menu::draw_panel;
use crate::{assets, isles};

const PANEL: Rect = Rect::new(0, Screen::HEIGHT - 17, Screen::WIDTH, 17);
pub const VIEW: Rect = Rect::new(0, 0, Screen::WIDTH, PANEL.top);

/// The tile IDs of the sea's animation frames.
const WAVE_TILES: core::ops::Range<u16> = 10..13;

// Frame indices in `figures.pcx`. The lit tower and the boat have two frames each.
const DARK_TOWER: usize = 0;
const LIT_TOWER: usize = 1;
const PLANE: usize = 3;
const BOAT: usize = 4;

// Frame indices in `marks.pcx`.
const OPEN: usize = 0;
const BLOCKED: usize = 1;
const STEP: usize = 2;

pub struct Graphics {
    pub ground: Ground,
    scenery: Scenery,
    figures: Sprite,
    marks: Sprite,
    lou: Sprite,
    puff: Sprite,
    arrows: Sprite,
    pointer: Sprite,
}

impl Graphics {
    pub fn load() -> Result<Self, Error> {
        Ok(Self {
            ground: assets::MAP_LAND.load()?,
            scenery: Scenery::new(assets::MAP_SCENERY.load()?),
            figures: assets::MAP_FIGURES.load()?,
            marks: assets::MAP_MARKS.load()?,
            lou: assets::LOU.load()?,
            puff: assets::PUFF.load()?,
            arrows: assets::LEVEL_ARROW.load()?,
            pointer: assets::POINTER.load()?,
        })
    }

    pub fn animate(&mut self, ticks: i32) {
        self.ground.cycle(WAVE_TILES, ticks as u32 / 7);
    }
}

impl Map<'_> {
    pub(super) fn draw_chart(&self, canvas: &mut Canvas) {
        let (Self { graphics, chart, lou, .. }, grid) = (self, &self.chart.grid);
        graphics.ground.draw(canvas, grid, &chart.world);
        let mut draw_mark =
            |cell, frame| canvas.draw(graphics.marks.frame(frame), grid.centre(cell));
        lou.path.iter().for_each(|&cell| draw_mark(cell, STEP));
        if let Some(cell) = self.hovered_cell().filter(|_| lou.path.is_empty()) {
            lou.trail(cell).for_each(|cell| draw_mark(cell, STEP));
            draw_mark(cell, if self.is_unreachable(cell) { BLOCKED } else { OPEN });
        }

        let phase = self.ticks as usize / 8 % 2;
        let mut figures =
            [(grid.centre(SEAPLANE), graphics.figures.frame(PLANE)); isles::ALL.len() + 2];
        for (index, isle) in isles::ALL.iter().enumerate() {
            let frame = if index < self.voyage.lit { LIT_TOWER + phase } else { DARK_TOWER };
            figures[index] = (grid.centre(isle.cell), graphics.figures.frame(frame));
        }
        let figure = match grid.cell_at(lou.feet).map(|cell| chart.cell_kind(cell)) {
            Some(CellKind::Sea) => graphics.figures.frame(BOAT + phase),
            _ if lou.path.is_empty() => graphics.lou.frame(0),
            _ => graphics.lou.frame(8 + self.ticks as usize / 4 % 4),
        };
        // The offset sorts Lou in front of a tower in the same cell.
        figures[isles::ALL.len()] = (lou.feet + Point::new(0, 4), figure.flip_x(lou.faces_left));
        graphics.scenery.draw(canvas, grid, &chart.things, &mut figures, |canvas, feet, &frame| {
            canvas.draw(frame, feet);
        });

        if let age @ 0..20 = self.ticks - FRONT_CLEAR_TICK {
            for &cell in &self.front {
                canvas.draw(
                    graphics.puff.frame(age as usize / 4),
                    grid.centre(cell) - Point::new(0, 16),
                );
            }
        }
        let height = if self.voyage.lit < isles::ALL.len() { 50 } else { 28 };
        let above = Point::new(0, height + wave(self.ticks, 24, 2).round());
        canvas.draw(graphics.arrows.frame(2), grid.centre(chart::goal(self.voyage.lit)) - above);
        if !self.follows_mouse && lou.path.is_empty() {
            canvas.draw(&graphics.pointer, self.cursor);
        }
    }

    fn is_unreachable(&self, cell: Point) -> bool {
        self.lou.is_resolved(cell) && self.lou.minutes_to(cell).is_none()
    }

    pub(super) fn draw_panel(&self, canvas: &mut Canvas, font: &Font) {
        draw_panel(canvas, PANEL);
        let (y, now) = (PANEL.top + 3, self.voyage.minutes);
        if self.ticks < self.message.1 {
            return canvas.text(font.centred(), (PANEL.centre().x, y), self.message.0);
        }
        let clock = format_args!("{}:{}{}", now / 60 % 24, now / 10 % 6, now % 10);
        canvas.text(font.right_aligned(), (PANEL.right - 6, y), clock);
        if let Some(cell) = self.hovered_cell() {
            let (name, position) = (self.chart.cell_kind(cell).name(), (6, y));
            match self.lou.minutes_to(cell).filter(|&minutes| minutes > 0) {
                Some(minutes) => {
                    canvas.text(font, position, format_args!("{name}: {minutes} minutes"))
                }
                None if self.is_unreachable(cell) => {
                    canvas.text(font, position, format_args!("{name}: no way through"));
                }
                None => canvas.text(font, position, name),
            }
        }
    }
}
