//! Draws the flight from behind the plane.

use treize::gfx::{ColourMap, LightTable};
use treize::map::{AffineLayer, Floor, Fog, Projection, Wrap};
use treize::math::wave;
use treize::prelude::*;

use super::Flight;
use super::course::{Entity, Kind, SPAWN_DISTANCE, SPEED};
use super::storm::{self, Storm};
use crate::assets;
use crate::colours::{DEEP, PINK, RED, SHIMMER, STEEL};
use crate::rain::{MAX_RAINDROP_COUNT, Rain};
use crate::shell::{RATE, SECOND};

/// The height of the sky image.
const HORIZON: i32 = 88;
/// The camera's distance behind the plane.
const CAMERA_DISTANCE: i32 = 64;
const HAZE_COLOUR: u8 = RED + 13;
const CENTRE_X: i32 = Screen::WIDTH / 2;

pub struct View {
    haze: LightTable,
    flash: ColourMap,
    sea: Surface,
    sky: Surface,
    /// The entity sprites, indexed by `Kind`.
    entities: [Sprite; 7],
    plane: Sprite,
    storm: Sprite,
    face: Sprite,
    icons: Sprite,
    rain: Rain,
}

impl View {
    pub fn load(palette: &Palette) -> Result<Self, Error> {
        let static_colours = 1..=SHIMMER.start() - 1;
        Ok(Self {
            haze: LightTable::new(palette, static_colours.clone(), palette[HAZE_COLOUR], 16)?,
            flash: ColourMap::tinted(palette, static_colours, Rgb::WHITE, fixed!(0.2)),
            sea: assets::FLIGHT_SEA.load()?,
            sky: assets::FLIGHT_SKY.load()?,
            entities: [
                assets::FLIGHT_RING.load()?,
                assets::FLIGHT_CLOUD.load()?,
                assets::FLIGHT_STACK.load()?,
                assets::FLIGHT_BOAT.load()?,
                assets::FLIGHT_BALL.load()?,
                assets::FLIGHT_SPARK.load()?,
                assets::FLIGHT_BURST.load()?,
            ],
            plane: assets::FLIGHT_PLANE.load()?,
            storm: assets::FLIGHT_STORM.load()?,
            face: assets::FLIGHT_FACE.load()?,
            icons: assets::FLIGHT_ICONS.load()?,
            rain: Rain::load()?,
        })
    }

    pub fn draw(&self, canvas: &mut Canvas, font: &Font, flight: &Flight) {
        let Flight { plane, storm, ticks, .. } = flight;
        // The camera follows the plane, and yaws slightly into its turns.
        let shake_offset = wave(*ticks, 3, if plane.is_shaking() { 2 } else { 0 });
        let floor_position = Vec2::new(
            Fixed::from_int(-CAMERA_DISTANCE),
            plane.position.x * fixed!(0.7) + shake_offset,
        );
        let (height, heading) =
            (plane.position.y * fixed!(0.6) + fixed!(40), plane.velocity.x / 240);
        let camera = Floor {
            horizon: HORIZON,
            ..Floor::new(floor_position, height, Angle::from_turns(heading))
        };

        canvas.blit(&self.sky, (CENTRE_X - self.sky.width() / 2 - (heading * 1000).round(), 0));
        let scroll = Point::new(ticks * SPEED % self.sea.width(), 0);
        let fog = Fog { table: &self.haze, near: fixed!(300), far: fixed!(1700) };
        let sea = AffineLayer::new(&self.sea).wrapping(Wrap::Both);
        Floor { position: floor_position + scroll.into(), ..camera }.draw_in_fog(canvas, sea, fog);

        self.draw_storm(canvas, &camera, storm);
        let (in_front, behind) = flight
            .entities
            .split_at(flight.entities.partition_point(|entity| entity.distance >= 0));
        for entity in in_front.iter().chain(&flight.sparks) {
            self.draw_entity(canvas, &camera, entity, flight);
        }
        if let Some(projection) =
            project(&camera, plane.position, 0).filter(|_| plane.invulnerable_ticks % 4 < 2)
        {
            let bank = Angle::from_turns(plane.velocity.x / 36 + wave(*ticks, 70, 1) / 200);
            canvas.draw(self.plane.frame(*ticks as usize).rotated(bank), projection.at);
        }
        for entity in behind {
            self.draw_entity(canvas, &camera, entity, flight);
        }
        if !storm.is_defeated() {
            let drop_count =
                (MAX_RAINDROP_COUNT + (storm::FIGHT_DISTANCE - storm.distance) / 10).max(0);
            self.rain.draw(canvas, *ticks, drop_count, Point::ZERO);
        }
        self.draw_hud(canvas, font, flight);
    }

    fn draw_entity(&self, canvas: &mut Canvas, camera: &Floor, entity: &Entity, flight: &Flight) {
        let Some(Projection { at: position, scale, .. }) =
            project(camera, entity.position, entity.distance)
        else {
            return;
        };
        let sprite = &self.entities[entity.kind as usize];
        let frame = match entity.kind {
            // Depth is hard to judge, so a ring turns gold when the plane is aligned with it.
            Kind::Ring => sprite.frame(entity.is_aligned_with(flight.plane.position).into()),
            Kind::Spark => sprite.frame(flight.ticks as usize),
            _ => sprite.frame_at(RATE.milliseconds(entity.age)),
        };
        // Entities scale up from zero after spawning, to avoid pop-in.
        let growth = Fixed::ratio((SPAWN_DISTANCE - entity.distance).clamp(0, 60), 60);
        canvas.draw(frame.scaled(scale * growth * fixed!(0.7)), position);
    }

    fn draw_storm(&self, canvas: &mut Canvas, camera: &Floor, storm: &Storm) {
        let Some(projection) = project(camera, storm.position, storm.distance) else { return };
        let scale =
            Fixed::ratio(storm::FIGHT_DISTANCE + CAMERA_DISTANCE, storm.distance + CAMERA_DISTANCE);
        let (body, face) = (self.storm.frame(0), self.face.frame(storm.mood() as usize));
        // In the fight the scale is 1, and an untransformed sprite draws several times faster.
        let [body, face] =
            [body, face].map(|frame| if scale == Fixed::ONE { frame } else { frame.scaled(scale) });
        canvas.draw(
            if storm.flash_ticks > 0 { body.recoloured(&self.flash) } else { body },
            projection.at,
        );
        canvas.draw(face, projection.at);
    }

    fn draw_hud(&self, canvas: &mut Canvas, font: &Font, flight: &Flight) {
        let Flight { plane, storm, ticks, rings, .. } = flight;
        for heart in 0..plane.max_hearts {
            canvas.draw(self.icons.frame((heart >= plane.hearts).into()), (4 + 12 * heart, 4));
        }
        canvas.draw(self.icons.frame(2), (304, 4));
        canvas.text(font.right_aligned(), (301, 5), *rings);
        if storm.is_fighting() {
            let bar = Rect::new(CENTRE_X - storm::MAX_HEALTH, 7, 2 * storm::MAX_HEALTH, 5);
            canvas.fill_rect(Rect::new(bar.left - 1, 6, bar.width() + 2, 7), STEEL + 12);
            canvas.fill_rect(bar, DEEP + 1);
            canvas.fill_rect(Rect { right: bar.left + 2 * storm.health, ..bar }, PINK + 9);
        }
        let hint = match ticks / SECOND {
            _ if storm.is_defeated() => "The storm has blown itself out!",
            _ if plane.is_down() => "Ditched! Dry off and try again.",
            0..=3 => "Rings turn gold when you are in line.",
            5..=8 => "Sparks burst the thunderclouds.",
            10..=13 => "Eight rings: a heart, and faster sparks.",
            36..=39 => "Aim for its face, and keep moving!",
            _ => "",
        };
        canvas.text(font.centred(), (CENTRE_X, 20), hint);
    }
}

/// Projects the point at `position` (x and altitude), `distance` ahead of the plane, to the screen.
fn project(camera: &Floor, position: Vec2, distance: i32) -> Option<Projection> {
    let floor_position = Vec2::new(Fixed::from_int(distance), position.x);
    Floor { height: camera.height - position.y, ..*camera }.project(floor_position)
}
