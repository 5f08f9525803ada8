//! The `hexes` scene: unit selection and pathfinding on an isometric hex grid.

mod demo;
mod land;
mod panel;
mod selection;
mod unit;

use core::ops::ControlFlow;

use treize::game::{Button, Mouse, Pointer};
use treize::prelude::*;

use crate::assets;
use crate::colours::{GREY, WHITE};
use crate::scene_runner::{Scene, SceneRunner, fade};
use demo::Demo;
use land::Land;
use panel::Panel;
use selection::{Mark, Selection};
use unit::{KINDS, Unit};

const VIEW: Rect = Rect::new(0, 0, Screen::WIDTH, Screen::HEIGHT - panel::HEIGHT);
const MILL_CELL: Point = Point::new(15, 20);
/// The clickable rectangle of a unit, relative to its feet.
const UNIT_HIT_BOX: Rect = Rect::new(-7, -20, 14, 20);
/// The demo restarts after this many ticks without input.
const IDLE_TIMEOUT_TICKS: i32 = 12 * 70;

pub fn play(runner: &mut SceneRunner) -> Result<(), Error> {
    // Building the font needs a large stack frame, so it runs before `Hexes` is on the stack.
    let panel = Panel::load()?;
    run(runner, panel)
}

#[inline(never)]
fn run(runner: &mut SceneRunner, panel: Panel) -> Result<(), Error> {
    let hexes = &mut Hexes::load(panel)?;
    hexes.panel.draw_portraits(&hexes.units, &hexes.figures);
    runner.play(hexes, fade());
    Ok(())
}

struct Hexes {
    land: Land,
    camera: Camera,
    units: [Unit; KINDS.len()],
    selection: Selection,
    /// The index of the walking unit that the camera follows.
    followed_unit: Option<usize>,
    mouse: Mouse,
    /// The pointer's screen position, from the mouse or the demo.
    pointer: Point,
    hovered: Option<Point>,
    demo: Demo,
    idle_ticks: i32,
    ticks: i32,
    panel: Panel,
    figures: Sprite,
    sails: Sprite,
    marks: Sprite,
    arrow: Sprite,
}

impl Hexes {
    fn load(panel: Panel) -> Result<Self, Error> {
        let land = Land::load()?;
        let mut camera = Camera::within(land.bounds, (VIEW.right, VIEW.bottom));
        camera.catch_up = fixed!(0.03);
        camera.dead_zone = Rect::new(140, 71, 40, 30);
        camera.centre_on(land.bounds.centre() - Point::new(0, 30));
        Ok(Self {
            units: core::array::from_fn(|index| Unit::new(index, &land.grid)),
            selection: Selection::new(&land)?,
            land,
            camera,
            followed_unit: None,
            mouse: Mouse::open(),
            pointer: VIEW.centre(),
            hovered: None,
            demo: Demo::default(),
            idle_ticks: IDLE_TIMEOUT_TICKS,
            ticks: 0,
            panel,
            figures: assets::HEXES_UNITS.load()?,
            sails: assets::HEXES_SAILS.load()?,
            marks: assets::HEXES_MARKS.load()?,
            arrow: Pointer::arrow(WHITE, GREY + 1)?,
        })
    }

    /// Updates the pointer from player input, or from the demo when idle. Returns whether the left
    /// button was pressed.
    fn update_pointer(&mut self, keys: &Keys) -> bool {
        let pointer = self.mouse.poll(keys);
        let arrows = if self.mouse.has_driver() { keys.arrows() } else { Point::ZERO };
        let scroll_direction = arrows + Camera::edge_push(pointer.position(), 2);
        let [is_clicked, cancels] =
            [Button::Left, Button::Right].map(|button| pointer.pressed(button));

        let has_player_input =
            is_clicked || cancels || pointer.motion() != Point::ZERO || arrows != Point::ZERO;
        self.idle_ticks =
            if has_player_input { 0 } else { IDLE_TIMEOUT_TICKS.min(self.idle_ticks + 1) };
        if self.idle_ticks == IDLE_TIMEOUT_TICKS {
            return self.demo.tick(&mut self.pointer, &mut self.camera, &self.land, &self.units);
        }
        self.demo.restart();
        self.pointer = pointer.position();
        if scroll_direction != Point::ZERO {
            self.followed_unit = None;
            self.camera.scroll_by(scroll_direction * 2);
        }
        if cancels {
            self.selection.select(None, &self.units);
        }
        is_clicked
    }

    /// Returns the index of the stationary unit in the hovered cell, or else of the unit whose hit
    /// box contains `pixel`.
    fn unit_at(&self, pixel: Point) -> Option<usize> {
        let find = |predicate: &dyn Fn(&Unit) -> bool| {
            self.units.iter().position(|unit| !unit.is_walking() && predicate(unit))
        };
        find(&|unit| Some(unit.cell) == self.hovered).or_else(|| {
            // Ignore hit boxes while a unit is selected, so that the cells behind units stay
            // clickable.
            find(&|unit| {
                self.selection.selected.is_none() && UNIT_HIT_BOX.contains(pixel - unit.feet)
            })
        })
    }

    fn draw_map(&self, canvas: &mut Canvas) {
        let Land { grid, ground, world, scenery, things, .. } = &self.land;
        ground.draw(canvas, grid, world);
        let mut draw_mark =
            |position, mark: Mark| canvas.draw(self.marks.frame(mark as usize), position);
        self.selection.marks().for_each(|(position, mark)| draw_mark(position, mark));
        if let Some(cell) = self.hovered {
            draw_mark(grid.centre(cell), Mark::Outline);
        }
        if let Some(index) = self.selection.selected {
            draw_mark(self.units[index].feet, Mark::Selected);
        }

        // The mill's sails are depth-sorted with the units, just in front of the mill's tower.
        let mut figures = [(grid.centre(MILL_CELL), None); KINDS.len() + 1];
        figures
            .iter_mut()
            .zip(&self.units)
            .for_each(|(figure, unit)| *figure = (unit.feet, Some(unit)));
        scenery.draw(canvas, grid, things, &mut figures, |canvas, feet, unit| {
            let frame = match unit {
                Some(unit) => self.figures.frame(unit.frame(self.ticks)).flip_x(unit.faces_left),
                None => self.sails.frame(self.ticks as usize / 9),
            };
            canvas.draw(frame, feet);
        });
    }
}

impl Scene for Hexes {
    fn tick(&mut self, keys: &Keys) -> ControlFlow<()> {
        self.ticks += 1;
        self.land.animate(self.ticks);
        self.units.iter_mut().for_each(|unit| unit.tick(&self.land.grid));
        if let Some(unit) =
            self.followed_unit.map(|index| &self.units[index]).filter(|unit| unit.is_walking())
        {
            self.camera.follow(unit.feet);
        }

        let is_clicked = self.update_pointer(keys);
        if let Some(index) = is_clicked.then(|| panel::unit_at(self.pointer)).flatten() {
            let unit = &self.units[index];
            self.camera.centre_on(unit.feet);
            self.followed_unit = Some(index);
            self.selection.select((!unit.is_walking()).then_some(index), &self.units);
        }
        let is_clicked = is_clicked && VIEW.contains(self.pointer);
        let pixel = self.camera.to_world(self.pointer);
        self.hovered = self.land.grid.cell_at(pixel).filter(|_| VIEW.contains(self.pointer));
        if let Some(index) = is_clicked.then(|| self.unit_at(pixel)).flatten() {
            self.selection.select(Some(index), &self.units);
        } else {
            let dispatched =
                self.selection.tick(&self.land, &mut self.units, self.hovered, is_clicked);
            self.followed_unit = dispatched.or(self.followed_unit);
        }
        ControlFlow::Continue(())
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        self.draw_map(&mut canvas.clipped(VIEW).scrolled(self.camera.scroll()));
        let terrain_name = self.hovered.map_or("", |cell| self.land.terrain(cell).name());
        let status = self.selection.selected.map(|index| (index, self.selection.cost));
        self.panel.draw(canvas, terrain_name, status, self.arrow.frame(0).bounds(self.pointer));
        canvas.draw(&self.arrow, self.pointer);
    }
}
