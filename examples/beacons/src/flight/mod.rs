//! The flight after the storm: a course of rings and thunderclouds, and then the storm itself.

mod course;
mod plane;
mod storm;
mod view;

use core::ops::ControlFlow;

use treize::overlay;
use treize::prelude::*;

use crate::settings::Move;
use crate::shell::{EscapeAction, SECOND, Scene, SceneExit, Shell, TickContext};
use crate::sounds::{Effect, Song};
use course::{Entity, Kind, SPEED};
use plane::Plane;
use storm::Storm;
use view::View;

/// Collecting this many rings restores a heart and raises the fire rate.
const RINGS_PER_BONUS: i32 = 8;
const SPARK_SPEED: i32 = 16;
const SPARK_RANGE: i32 = 340;

/// Runs the flight, and returns whether the storm was defeated. A crash restarts the course, or the
/// fight if it had begun.
pub fn play(shell: &mut Shell) -> Result<bool, Error> {
    shell.sounds.play_song(Song::Flight)?;
    // The loading code is an overlay of its own, whose memory the running code then reuses.
    let view: View = overlay(|| View::load(&shell.palette))?;
    overlay(|| Ok(run(shell, &view)))
}

fn run(shell: &mut Shell, view: &View) -> bool {
    let hearts = shell.settings.difficulty.hearts();
    let mut flight = Flight::new(view, hearts);
    loop {
        if shell.play(&mut flight) == SceneExit::Escaped || flight.storm.is_defeated() {
            return flight.storm.is_defeated();
        }
        let Flight { ticks, rings, .. } = flight;
        flight = Flight::new(view, hearts);
        if ticks >= storm::FIGHT_START_TICK {
            (flight.ticks, flight.rings) = (storm::FIGHT_START_TICK - 2 * SECOND, rings);
        }
    }
}

struct Flight<'a> {
    view: &'a View,
    plane: Plane,
    storm: Storm,
    /// The entities from far to near. All approach at one speed, so they stay sorted.
    entities: FixedVec<Entity, 40>,
    sparks: FixedVec<Entity, 8>,
    rings: i32,
    ticks: i32,
    /// The ticks until the next spark can be thrown.
    cooldown_ticks: i32,
    /// The ticks since the plane crashed or the storm was defeated.
    ticks_since_end: i32,
}

impl<'a> Flight<'a> {
    fn new(view: &'a View, hearts: i32) -> Self {
        let (plane, storm) = (Plane::new(hearts), Storm::new());
        let (entities, sparks) = (FixedVec::new(), FixedVec::new());
        Self {
            view,
            plane,
            storm,
            entities,
            sparks,
            rings: 0,
            ticks: 0,
            cooldown_ticks: 0,
            ticks_since_end: 0,
        }
    }

    fn add_entity(&mut self, entity: Entity) {
        let index = self.entities.partition_point(|other| other.distance > entity.distance);
        // If `entities` is full, the new entity is dropped.
        let _ = self.entities.insert(index, entity);
    }

    fn throw_sparks(&mut self, context: &mut TickContext) {
        self.cooldown_ticks -= 1;
        if self.cooldown_ticks <= 0 && context.held(Move::Spark) && !self.plane.is_down() {
            self.cooldown_ticks = (8 - self.rings / RINGS_PER_BONUS).max(4);
            let _ = self.sparks.push(Entity::new(Kind::Spark, self.plane.position, 0));
            context.sounds.play(Effect::Spark);
        }
        self.sparks.retain_mut(|spark| {
            spark.distance += SPARK_SPEED;
            let reaches =
                |distance: i32| (0..SPARK_SPEED + SPEED).contains(&(spark.distance - distance));
            if reaches(storm::FIGHT_DISTANCE) && self.storm.try_hit(spark.position, context) {
                return false;
            }
            let is_hit = |entity: &&mut Entity| {
                entity.kind == Kind::Cloud
                    && reaches(entity.distance)
                    && entity.is_aligned_with(spark.position)
            };
            let Some(cloud) = self.entities.iter_mut().find(is_hit) else {
                return spark.distance < SPARK_RANGE;
            };
            cloud.burst();
            context.sounds.play(Effect::Pop);
            false
        });
    }

    fn update_entities(&mut self, context: &mut TickContext) {
        for entity in self.entities.iter_mut() {
            entity.tick();
            if !(0..SPEED).contains(&entity.distance)
                || !entity.is_aligned_with(self.plane.position)
            {
                continue;
            }
            match entity.kind {
                Kind::Ring if !self.plane.is_down() => {
                    self.rings += 1;
                    let is_bonus = self.rings % RINGS_PER_BONUS == 0;
                    if is_bonus {
                        self.plane.heal();
                    }
                    // The pitch rises with each ring until the bonus.
                    let pitch = Fixed::ONE + Fixed::ratio(self.rings % RINGS_PER_BONUS, 16);
                    context.sounds.play_with_pitch(
                        if is_bonus { Effect::Pickup } else { Effect::Ember },
                        pitch,
                    );
                    entity.burst();
                }
                Kind::Cloud | Kind::Stack | Kind::Ball if !self.storm.is_defeated() => {
                    self.plane.hurt(context);
                }
                _ => {}
            }
        }
        self.entities.retain(|entity| !entity.is_expired());
    }
}

impl Scene for Flight<'_> {
    fn tick(&mut self, context: &mut TickContext) -> ControlFlow<()> {
        course::spawn_entities(self.ticks).for_each(|entity| self.add_entity(entity));
        self.ticks += 1;
        self.plane.tick(context);
        self.update_entities(context);
        self.throw_sparks(context);
        if let Some(entity) = self.storm.tick(self.ticks, self.plane.position, context) {
            self.add_entity(entity);
        }
        self.ticks_since_end += i32::from(self.plane.is_down() || self.storm.is_defeated());
        if self.ticks_since_end > 3 * SECOND {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, font: &Font) {
        self.view.draw(canvas, font, self);
    }

    fn escape_action(&self) -> EscapeAction {
        if self.storm.is_defeated() { EscapeAction::Exit } else { EscapeAction::Pause }
    }
}
