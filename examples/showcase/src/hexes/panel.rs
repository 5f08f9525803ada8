//! The status panel below the map, cached on a surface and redrawn only on change.

use treize::gfx::sprite::Form;
use treize::prelude::*;

use super::unit::{KINDS, Unit};
use crate::colours::{WOOD, YELLOW};

pub const HEIGHT: i32 = 48;
const TOP: i32 = Screen::HEIGHT - HEIGHT;

const TERRAIN_BOX: Rect = Rect::new(128, 9, 84, 15);
const STATUS_BOX: Rect = Rect::new(128, 27, 187, 15);

/// Returns the rectangle of unit `index`'s portrait, in panel coordinates.
fn portrait_bounds(index: usize) -> Rect {
    Rect::new(5 + 30 * index as i32, 9, 28, 33)
}

/// Returns the index of the unit whose portrait contains the screen position `pixel`.
pub fn unit_at(pixel: Point) -> Option<usize> {
    (0..KINDS.len()).find(|&index| portrait_bounds(index).moved((0, TOP)).contains(pixel))
}

/// The selected unit's index, and its route's cost if known.
type UnitStatus = Option<(usize, Option<u32>)>;

pub struct Panel {
    surface: Surface,
    font: Font,
    terrain_name: &'static str,
    status: Option<UnitStatus>,
    /// The status passed to the previous `draw` call.
    previous_status: UnitStatus,
    /// The part of the back buffer that may differ from the surface.
    dirty_rect: Rect,
}

impl Panel {
    pub fn load() -> Result<Self, Error> {
        let mut surface = Surface::new(Screen::WIDTH, HEIGHT)?;
        for (y, shade) in [(0, 1), (1, 14), (2, 11), (25, 10), (45, 8), (47, 5)] {
            surface.canvas().fill_rect(Rect::new(0, y, Screen::WIDTH, HEIGHT), WOOD + shade);
        }
        for area in (0..KINDS.len()).map(portrait_bounds).chain([TERRAIN_BOX, STATUS_BOX]) {
            for (offset, shade) in [(1, 13), (-1, 1), (0, 3)] {
                surface.canvas().fill_rect(area.moved((offset, offset)), WOOD + shade);
            }
        }
        Ok(Self {
            surface,
            font: Font::builtin_as(Form::Runs)?,
            terrain_name: "?",
            status: None,
            previous_status: None,
            dirty_rect: Rect::new(0, TOP, Screen::WIDTH, HEIGHT),
        })
    }

    pub fn draw_portraits(&mut self, units: &[Unit], figures: &Sprite) {
        for (index, unit) in units.iter().enumerate() {
            let feet = portrait_bounds(index).top_left() + Point::new(14, 28);
            self.surface.canvas().draw(figures.frame(unit.frame(0)), feet);
        }
    }

    /// Copies the dirty rectangle to `canvas`. Renders at most one text line per frame, and none in
    /// the expensive frame in which `status` changes. The next call restores the pixels under the
    /// `pointer` rectangle.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        terrain_name: &'static str,
        status: UnitStatus,
        pointer: Rect,
    ) {
        let mut dirty_rect = core::mem::replace(&mut self.dirty_rect, pointer);
        let (mut panel_canvas, pale) = (self.surface.canvas(), self.font.coloured(WOOD + 15));
        let bright = self.font.coloured(YELLOW + 13);
        let mut clear = |area: Rect| {
            panel_canvas.fill_rect(area, WOOD + 3);
            dirty_rect = dirty_rect.union(area.moved((0, TOP)));
            area.top_left() + Point::new(5, 4)
        };
        let is_status_unchanged = core::mem::replace(&mut self.previous_status, status) == status;
        if is_status_unchanged && self.status != Some(status) {
            self.status = Some(status);
            let position = clear(STATUS_BOX);
            match status.map(|(unit, cost)| (KINDS[unit].name, cost)) {
                None => panel_canvas.text(pale, position, "Click a unit"),
                Some((name, None)) => panel_canvas.text(bright, position, name),
                Some((name, Some(1))) => {
                    panel_canvas.text(bright, position, format_args!("{name}: 1 move"))
                }
                Some((name, Some(cost))) => {
                    panel_canvas.text(bright, position, format_args!("{name}: {cost} moves"))
                }
            }
        } else if is_status_unchanged && self.terrain_name != terrain_name {
            self.terrain_name = terrain_name;
            let position = clear(TERRAIN_BOX);
            panel_canvas.text(pale, position, terrain_name);
        }
        canvas.clipped(dirty_rect).blit(&self.surface, (0, TOP));
    }
}
