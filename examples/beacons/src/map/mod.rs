//! The map of the archipelago, on which Lou travels from beacon to beacon.

mod chart;
mod traveller;
mod view;

use core::ops::ControlFlow;

use treize::game::Button;
use treize::prelude::*;

use crate::isles;
use crate::part::Part;
use crate::shell::{SECOND, Scene, SceneExit, Shell, TickContext};
use crate::sounds::{Effect, Song};
use crate::voyage::{self, Voyage};
use chart::{CellKind, Chart, Front};
use traveller::Traveller;
use view::{Graphics, VIEW};

/// The tick at which a newly lit beacon clears its storm front.
const FRONT_CLEAR_TICK: i32 = 25;

struct Map<'a> {
    voyage: &'a mut Voyage,
    graphics: Graphics,
    chart: Chart,
    lou: Traveller,
    camera: Camera,
    /// The cursor's position in world pixels.
    cursor: Point,
    follows_mouse: bool,
    /// The chosen destination cell, pending until the search resolves it.
    destination: Option<Point>,
    /// The storm front that the new beacon clears, if any.
    front: Front,
    /// The current message, and the tick at which it expires.
    message: (&'static str, i32),
    ticks: i32,
}

/// Runs the map screen, saving the game first if `has_just_lit`. Returns the part that Lou reaches,
/// or `None` if the player quits.
pub fn choose_part(
    shell: &mut Shell,
    voyage: &mut Voyage,
    has_just_lit: bool,
) -> Result<Option<Part>, Error> {
    let message = match has_just_lit {
        true if voyage::FILE.save(voyage).is_err() => "The disk would not save the game.",
        _ if voyage.lit == isles::ALL.len() => "All three burn. Now to the seaplane!",
        true => "The storm gives way. Game saved.",
        false => "Point at a place. Enter or a click goes.",
    };
    shell.sounds.play_song(Song::Map)?;
    let graphics = Graphics::load()?;
    let cleared = voyage.lit - usize::from(has_just_lit);
    let chart = Chart::load(graphics.ground.shape(), cleared)?;
    let lou = Traveller::new(&chart, voyage.cell)?;
    let mut camera = Camera::within(chart.bounds, (VIEW.right, VIEW.bottom));
    camera.catch_up = fixed!(0.08);
    camera.dead_zone = Rect::new(70, 66, 180, 74);
    camera.centre_on(lou.feet);
    let mut map = Map {
        cursor: chart.grid.centre(chart::goal(voyage.lit)),
        front: if has_just_lit { chart.front(cleared) } else { Front::new() },
        voyage,
        graphics,
        chart,
        lou,
        camera,
        follows_mouse: false,
        destination: None,
        message: (message, 3 * SECOND),
        ticks: 0,
    };
    let exit = shell.play(&mut map);
    let lit = map.voyage.lit;
    let part = if lit < isles::ALL.len() { Part::Level(lit) } else { Part::Flight };
    Ok((exit == SceneExit::Finished).then_some(part))
}

impl Map<'_> {
    fn hovered_cell(&self) -> Option<Point> {
        self.chart.grid.cell_at(self.cursor)
    }

    fn update_cursor(&mut self, context: &TickContext) {
        let (pointer, direction) = (context.input.pointer, context.direction());
        let is_clicked = pointer.pressed(Button::Left);
        self.follows_mouse |= is_clicked || pointer.motion() != Point::ZERO;
        self.follows_mouse &= direction == Point::ZERO;
        let target = match self.follows_mouse {
            true => self.camera.to_world(pointer.position()),
            false => self.cursor + direction * 4,
        };
        self.cursor = self.chart.bounds.clamp(target);
        if (is_clicked || context.is_confirm_pressed()) && self.lou.path.is_empty() {
            self.destination = self.hovered_cell();
        }
    }

    fn handle_arrival(&mut self) -> ControlFlow<()> {
        let text = match self.chart.cell_kind(self.voyage.cell) {
            _ if self.voyage.cell == chart::goal(self.voyage.lit) => return ControlFlow::Break(()),
            CellKind::Beacon(_) => "This one burns bright already.",
            CellKind::Seaplane => "No flying until all three beacons burn.",
            _ => return ControlFlow::Continue(()),
        };
        self.message = (text, self.ticks + 3 * SECOND);
        ControlFlow::Continue(())
    }
}

impl Scene for Map<'_> {
    fn tick(&mut self, context: &mut TickContext) -> ControlFlow<()> {
        self.ticks += 1;
        self.graphics.animate(self.ticks);
        self.update_cursor(context);
        self.camera.follow(if self.lou.path.is_empty() { self.cursor } else { self.lou.feet });

        if !self.front.is_empty() && self.ticks <= FRONT_CLEAR_TICK {
            if self.ticks == FRONT_CLEAR_TICK {
                self.chart.clear(&self.front);
                context.sounds.play(Effect::Thunder);
            }
            return ControlFlow::Continue(());
        }
        if let Some(cell) = self.destination.take_if(|cell| self.lou.is_resolved(*cell)) {
            self.lou.start_walk(cell);
            let is_reachable = self.lou.minutes_to(cell).is_some();
            context.sounds.play(if is_reachable { Effect::Confirm } else { Effect::Reject });
            if cell == self.voyage.cell {
                self.handle_arrival()?;
            }
        }
        if self.lou.tick(&self.chart, self.voyage) {
            self.handle_arrival()?;
        }
        ControlFlow::Continue(())
    }

    fn draw(&mut self, canvas: &mut Canvas, font: &Font) {
        self.draw_chart(&mut canvas.clipped(VIEW).scrolled(self.camera.scroll()));
        self.draw_panel(canvas, font);
    }
}
