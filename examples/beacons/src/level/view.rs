//! Level rendering.

use treize::gfx::sprite::Frame;
use treize::map::grid::{CellShape, Grid, Scenery};
use treize::math::wave;
use treize::prelude::*;

use super::Level;
use super::effects::PUFF_TICKS;
use super::enemy::{Enemy, Kind, SQUID_CYCLE_TICKS, SQUID_RISE_TICK, SQUID_SPIT_TICK};
use super::lou::INVULNERABLE_TICKS;
use super::world::{BAG_FLIGHT_TICKS, Item, ProjectileKind};
use crate::colours::{RED, WHITE};
use crate::isles::Isle;
use crate::rain::Rain;
use crate::shell::RATE;
use crate::{assets, beam};

/// The offset from the lighthouse's base to its lamp.
pub const LAMP_OFFSET: Point = Point::new(0, -61);
/// The offset from the ground to the height at which projectiles and particles are drawn.
const CHEST_OFFSET: Point = Point::new(0, -8);

/// The last frame of Lou's sprite sheet, after four frames each facing down, up and right.
const FALLEN_FRAME: usize = 12;

/// The frames of `icons.pcx`.
#[derive(Clone, Copy)]
pub enum Icon {
    Heart,
    LostHeart,
    Bag,
    Sacks,
    Ink,
    Spark,
    RotatedSpark,
    Target,
    Shadow,
    Ember,
    LostEmber,
}

pub struct Graphics {
    tiles: TileSet,
    props: Scenery,
    grid: Grid,
    lou: Sprite,
    /// Alternate scanlines of Lou's sprite, drawn last so that Lou shows through occluding props.
    ghost: Sprite,
    crab: Sprite,
    squid: Sprite,
    spout: Sprite,
    tower: Sprite,
    puff: Sprite,
    icons: Sprite,
    ember: Sprite,
    pub arrows: Sprite,
    pub cloud: Sprite,
    pub gull: Sprite,
    pub rain: Rain,
}

impl Graphics {
    pub fn load(isle: &Isle) -> Result<Self, Error> {
        Ok(Self {
            tiles: isle.tiles.load()?,
            props: Scenery::new(isle.props.load()?),
            lou: assets::LOU.load()?,
            ghost: assets::LEVEL_GHOST.load()?,
            crab: assets::LEVEL_CRAB.load()?,
            squid: assets::LEVEL_SQUID.load()?,
            spout: assets::LEVEL_SPOUT.load()?,
            tower: assets::LEVEL_TOWER.load()?,
            puff: assets::PUFF.load()?,
            icons: assets::LEVEL_ICONS.load()?,
            ember: assets::LEVEL_EMBER.load()?,
            arrows: assets::LEVEL_ARROW.load()?,
            cloud: assets::LEVEL_CLOUD.load()?,
            gull: assets::GULL.load()?,
            rain: Rain::load()?,
            grid: Grid::for_map(CellShape::square(16), &isle.prop_map.load()?)?,
        })
    }

    pub fn icon(&self, icon: Icon) -> Frame<'_> {
        self.icons.frame(icon as usize)
    }
}

/// An object that is depth-sorted with the props.
#[derive(Clone, Copy, Default)]
enum Figure<'a> {
    #[default]
    Lou,
    Tower,
    Enemy(&'a Enemy),
    Item(Item),
}

impl Level<'_> {
    pub(super) fn draw_world(&self, screen: &mut Canvas) {
        let (Self { graphics, world, .. }, shake_ticks) = (self, self.world.effects.shake_ticks);
        let mut camera = self.camera;
        camera.scroll_to(
            camera.scroll() + Point::new(0, (shake_ticks + 2) / 3 * (shake_ticks % 2 * 2 - 1)),
        );
        world.land.terrain.tile_map().draw(screen, &graphics.tiles, camera.scroll());

        self.draw_cloud_shadows(screen);
        let canvas = &mut screen.scrolled(camera.scroll());
        if let Some(position) = world.lou.sandbag_target(&world.land).filter(|_| world.lou.bags > 0)
        {
            canvas.draw(graphics.icon(Icon::Target), position);
        }
        self.draw_figures(canvas);
        self.draw_lou(canvas, &graphics.ghost);
        self.draw_projectiles(canvas);
        if world.is_lit {
            beam::draw(canvas, world.beacon.floor() + LAMP_OFFSET, self.ticks_since_end * 3);
        }
        for &(position, age) in world.effects.puffs.iter() {
            let frame = age as usize * graphics.puff.frame_count() / PUFF_TICKS as usize;
            canvas.draw(graphics.puff.frame(frame), position + CHEST_OFFSET);
        }
        for particle in world.effects.particles.iter() {
            let size = if particle.remaining_ticks > 5 { 2 } else { 1 };
            let area = Rect::new(0, CHEST_OFFSET.y, size, size).moved(particle.body);
            canvas.fill_rect(area, particle.ramp + 8 + particle.remaining_ticks / 2);
        }
        self.draw_weather(screen);
    }

    fn draw_figures(&self, canvas: &mut Canvas) {
        let Self { graphics, world, .. } = self;
        // The margin keeps figures whose feet are off screen but whose sprites are partly visible.
        let cull_bounds = Rect::new(-24, -12, Screen::WIDTH + 48, Screen::HEIGHT + 96);
        let cull_bounds = cull_bounds.moved(self.camera.scroll());
        let mut figures = FixedVec::<_, 50>::new();
        let mut add = |position: Vec2, figure| {
            if cull_bounds.contains(position.floor()) {
                let _ = figures.push((position.floor(), figure));
            }
        };
        add(world.beacon, Figure::Tower);
        add(world.lou.position, Figure::Lou);
        world.enemies.iter().for_each(|enemy| add(enemy.position, Figure::Enemy(enemy)));
        world.items.iter().for_each(|&(item, position)| add(position, Figure::Item(item)));

        let prop_map = &world.land.props;
        graphics.props.draw(
            canvas,
            &graphics.grid,
            prop_map,
            &mut figures,
            |canvas, position, &figure| match figure {
                Figure::Lou => self.draw_lou(canvas, &graphics.lou),
                Figure::Tower => canvas.draw(graphics.tower.frame(world.is_lit.into()), position),
                Figure::Enemy(enemy) => self.draw_enemy(canvas, position, enemy),
                Figure::Item(item) => {
                    canvas.draw(graphics.icon(Icon::Shadow), position);
                    let above = position + Point::new(0, wave(self.ticks, 32, 2).round() - 4);
                    match item {
                        Item::Ember => canvas
                            .draw(graphics.ember.frame_at(RATE.milliseconds(self.ticks)), above),
                        Item::Heart => {
                            canvas.draw(graphics.icon(Icon::Heart), above - Point::new(0, 4))
                        }
                        Item::Sacks => canvas.draw(graphics.icon(Icon::Sacks), above),
                    }
                }
            },
        );
    }

    fn draw_lou(&self, canvas: &mut Canvas, sheet: &Sprite) {
        let (lou, position) = (&self.world.lou, self.world.lou.position.floor());
        let row = if lou.facing.x != 0 { 2 } else { usize::from(lou.facing.y < 0) };
        let frame = sheet.frame(4 * row + lou.walk_ticks.div_ceil(4) % 4);
        let frame = frame.flip_x(lou.facing.x < 0);
        if lou.hearts <= 0 {
            canvas.draw(sheet.frame(FALLEN_FRAME), position);
        } else if lou.invulnerable_ticks > INVULNERABLE_TICKS - 4 {
            canvas.draw(frame.silhouette(RED + 11), position);
        } else if lou.invulnerable_ticks % 4 < 3 {
            canvas.draw(frame, position);
        }
    }

    fn draw_enemy(&self, canvas: &mut Canvas, position: Point, enemy: &Enemy) {
        let (graphics, phase) = (self.graphics, enemy.age as usize / 3);
        let frame = match enemy.kind {
            Kind::Crab => graphics.crab.frame(phase / 2 % 2),
            Kind::Thief => graphics.crab.frame(2 + phase / 2 % 2),
            Kind::Spout if !enemy.is_active() => graphics.squid.frame(0),
            Kind::Spout => graphics.spout.frame(phase),
            Kind::Squid => graphics.squid.frame(match enemy.age % SQUID_CYCLE_TICKS {
                ..SQUID_RISE_TICK => 0,
                age if !(SQUID_RISE_TICK + 5..SQUID_CYCLE_TICKS - 5).contains(&age) => 1,
                age if (SQUID_SPIT_TICK - 10..SQUID_SPIT_TICK).contains(&age) => 3,
                _ => 2,
            }),
        };
        canvas.draw(if enemy.stun_ticks > 1 { frame.silhouette(WHITE) } else { frame }, position);
        if enemy.kind == Kind::Thief {
            canvas.draw(
                graphics.ember.frame_at(RATE.milliseconds(self.ticks)),
                position - Point::new(0, 13),
            );
        }
    }

    fn draw_projectiles(&self, canvas: &mut Canvas) {
        for projectile in self.world.projectiles.iter() {
            let (icon, height) = match projectile.kind {
                ProjectileKind::Spark if projectile.remaining_ticks / 2 % 2 == 0 => {
                    (Icon::Spark, 0)
                }
                ProjectileKind::Spark => (Icon::RotatedSpark, 0),
                ProjectileKind::Ink => (Icon::Ink, 0),
                ProjectileKind::Sandbag => (
                    Icon::Bag,
                    projectile.remaining_ticks
                        * (BAG_FLIGHT_TICKS + 2 - projectile.remaining_ticks)
                        / 2
                        - 6,
                ),
            };
            canvas.draw(self.graphics.icon(Icon::Shadow), projectile.body);
            canvas.draw(
                self.graphics.icon(icon),
                projectile.body.point() + CHEST_OFFSET - Point::new(0, height),
            );
        }
    }
}
