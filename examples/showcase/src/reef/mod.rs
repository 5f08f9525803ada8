//! The `sprites` scene: a submarine collects coins on a reef, under player or autopilot control.

mod creatures;
mod hazards;
mod panel;
mod sounds;
mod submarine;

use core::ops::ControlFlow;

use treize::gfx::BlendTable;
use treize::gfx::sprite::{Form, Sheet};
use treize::overlay;
use treize::prelude::*;

use crate::assets;
use crate::scene_runner::{RATE, Scene, SceneRunner, fade};
use creatures::Creatures;
use hazards::Hazards;
use panel::Panel;
use sounds::{Event, Sounds};
use submarine::Submarine;

/// The reef's width in pixels. The map wraps horizontally.
const WIDTH: i32 = 768;
const SEABED_Y: i32 = 284;
/// The region in which bodies move.
const WATER_BOUNDS: Rect = Rect { left: i32::MIN, top: 44, right: i32::MAX, bottom: SEABED_Y - 14 };
const VIEW: Rect = Rect::new(0, 0, Screen::WIDTH, Screen::HEIGHT - panel::HEIGHT);
/// The offsets from the submarine at which a coin may touch it, for the collision's broad phase.
const COIN_REACH: Rect = Rect::new(-40, -40, 80, 80);

#[rustfmt::skip]
const COINS: [(i32, i32); 11] = [
    (124, 168), (144, 160), (164, 164), (216, 190), (306, 82), (376, 130),
    (431, 250), (516, 200), (590, 170), (680, 78), (745, 130),
];

/// The per-frame drawing state.
struct Viewport<'a> {
    /// The world position of the view's top-left corner.
    camera: Point,
    ticks: i32,
    blend_table: &'a BlendTable,
}

impl Viewport<'_> {
    /// Converts the world position `point` to view coordinates. Returns `None` if it is more than
    /// `margin` pixels outside the view.
    fn to_screen(&self, point: impl Into<Point>, margin: i32) -> Option<Point> {
        let Point { x, y } = point.into() - self.camera;
        let position = Point::new((x + margin).rem_euclid(WIDTH) - margin, y);
        (position.x < VIEW.right + margin && (-margin..VIEW.bottom + margin).contains(&y))
            .then_some(position)
    }

    fn milliseconds(&self) -> u32 {
        RATE.milliseconds(self.ticks)
    }
}

/// Returns the shortest offset between the world positions `from` and `to`, allowing for wrapping.
fn wrapped_offset(from: impl Into<Point>, to: impl Into<Point>) -> Point {
    let Point { x, y } = to.into() - from.into();
    Point::new((x + WIDTH / 2).rem_euclid(WIDTH) - WIDTH / 2, y)
}

/// Advances `body` by one tick, wrapping horizontally and bouncing vertically.
fn step_body(body: &mut Body) {
    body.step();
    if !(Rect { left: 0, right: WIDTH, ..WATER_BOUNDS }).contains(body.point()) {
        body.position.x =
            Fixed::from_int(body.position.x.floor().rem_euclid(WIDTH)) + body.position.x.fract();
        body.bounce_within(WATER_BOUNDS);
    }
}

/// Renders `title` in a proportional font to a new sprite.
fn render_banner(title: &str) -> Result<Sprite, Error> {
    let font = assets::LETTERS.load()?;
    let size = font.measure(title);
    let mut surface = Surface::new(size.x, size.y)?;
    surface.canvas().text(&font, Point::ZERO, title);
    drop(font);
    Sprite::from_sheet(&surface, &Sheet { form: Form::Runs, ..Sheet::default() })
}

/// Runs the scene. It needs the most memory, so its loading code and its running code are separate
/// overlays.
#[inline(never)]
pub fn play(runner: &mut SceneRunner) -> Result<(), Error> {
    let mut reef = overlay(|| Reef::load(&mut runner.game.screen, &runner.palette))?;
    overlay(|| Ok(runner.play(&mut reef, fade()))).map(drop)
}

struct Reef {
    map: TileMap,
    tiles: TileSet,
    blend_table: BlendTable,
    banner: Sprite,
    coin: Sprite,
    coins: FixedVec<Point, { COINS.len() }>,
    score: u32,
    submarine: Submarine,
    creatures: Creatures,
    hazards: Hazards,
    panel: Panel,
    sounds: Sounds,
    /// The camera's horizontal offset from the submarine, in pixels.
    look_ahead: Fixed,
    rng: Rng,
    ticks: i32,
}

impl Reef {
    fn load(screen: &mut Screen, palette: &Palette) -> Result<Self, Error> {
        let mut rng = Rng::new(13);
        // Load these first, while there is free memory for their temporary allocations.
        let banner = render_banner("Récif aux écus")?;
        let creatures = Creatures::load(palette, &mut rng)?;
        Ok(Self {
            map: assets::REEF.load()?,
            tiles: assets::REEF_TILES.load()?,
            blend_table: assets::GLASS.load()?,
            banner,
            coin: assets::COIN.load()?,
            coins: FixedVec::new(),
            score: 0,
            submarine: Submarine::load()?,
            creatures,
            hazards: Hazards::load()?,
            panel: Panel::load(screen)?,
            sounds: Sounds::load()?,
            look_ahead: fixed!(50),
            rng,
            ticks: 0,
        })
    }

    fn camera(&self) -> Point {
        let Point { x, y } = self.submarine.body.point() - VIEW.centre();
        Point::new(
            x + self.look_ahead.round(),
            (y + 24).clamp(0, self.map.bounds().bottom - VIEW.bottom),
        )
    }
}

impl Scene for Reef {
    fn tick(&mut self, keys: &Keys) -> ControlFlow<()> {
        self.ticks += 1;
        if self.coins.is_empty() {
            for coin in COINS {
                let _ = self.coins.push(coin.into());
            }
        }
        self.submarine.tick(keys.arrows(), self.coins[0], &mut self.rng);
        self.look_ahead = self.look_ahead.lerp(self.submarine.body.velocity.x * 48, fixed!(0.02));

        let (position, hull) = (self.submarine.body.point(), self.submarine.frame(self.ticks));
        let (coin, previous_count) =
            (self.coin.frame_at(RATE.milliseconds(self.ticks)), self.coins.len());
        self.coins.retain(|&coin_position| {
            let offset: Point = wrapped_offset(position, coin_position);
            !(COIN_REACH.contains(offset) && hull.touches(Point::ZERO, coin, offset))
        });
        self.score += 10 * (previous_count - self.coins.len()) as u32;
        if self.coins.len() < previous_count {
            self.sounds.event = Some(Event::Coin { left: self.coins.len() });
        }
        if let Some(knockback) = self.hazards.tick(self.ticks, hull, position) {
            if !self.submarine.is_flashing() {
                self.sounds.event = Some(Event::Hit { knockback });
            }
            self.submarine.knock_back(knockback);
        }
        self.creatures.tick(&mut self.rng);
        ControlFlow::Continue(())
    }

    fn play_sounds(&mut self, audio: &mut Audio) {
        self.sounds.play(audio);
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        let viewport =
            &Viewport { camera: self.camera(), ticks: self.ticks, blend_table: &self.blend_table };
        let view = &mut canvas.view(VIEW);
        self.map.draw(view, &self.tiles, viewport.camera);
        self.creatures.draw_distant(view, viewport);
        self.hazards.draw(view, viewport);
        for coin in &self.coins {
            if let Some(position) = viewport.to_screen(*coin, 8) {
                view.draw(
                    self.coin.frame_at(viewport.milliseconds() + coin.x as u32 * 4),
                    position,
                );
            }
        }
        self.submarine.draw(view, viewport);
        self.creatures.draw_near(view, viewport);
        view.draw(&self.banner, (6, 5 - (self.ticks - 5 * 70).clamp(0, 80) / 4));

        let position = self.submarine.body.point();
        let echoes = self.coins.iter().map(|&coin| wrapped_offset(position, coin));
        self.panel.draw(canvas, self.ticks, self.score, echoes);
    }
}
