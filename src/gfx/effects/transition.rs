//! Scene transitions: fade, mosaic and wipe.

use super::Mosaic;
use crate::gfx::{Canvas, Palette, Rgb, Screen};
use crate::math::{Fixed, Rect};

/// The direction in which a wipe's edge moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wipe {
    /// From the screen's right side to its left side.
    Left,
    /// From the screen's left side to its right side.
    Right,
    /// From the bottom of the screen to the top.
    Up,
    /// From the top of the screen to the bottom.
    Down,
}

/// An effect that hides a scene over a number of ticks, signals the switch, and reveals the next
/// scene over the same number.
///
/// Keep one value for the whole game: the default transition and a finished one have no effect. If
/// each scene has its own loop, pass the transition to a [`Curtain`](crate::game::Curtain) instead.
///
/// ```
/// use treize::gfx::Transition;
/// use treize::prelude::*;
///
/// let palette = Palette([Rgb::WHITE; 256]);
/// let mut game = Game::new(&palette)?;
/// let (mut scene, mut transition) = (1, Transition::mosaic(20).fading(Rgb::BLACK));
/// while transition.is_running() {
///     while game.tick().is_some() {
///         if transition.tick() {
///             scene = 2;
///         }
///     }
///     game.canvas().clear(scene);
///     transition.apply(&mut game.screen, &palette);
///     game.present();
/// }
/// assert_eq!((scene, game.screen.palette()), (2, palette));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Transition {
    /// The effect's drawing function. A pointer lets a game link only the effects that it uses.
    draw_effect: Option<fn(&Self, &mut Canvas)>,
    wipe: Option<(Wipe, u8)>,
    fade: Option<Rgb>,
    /// The duration of each half, in ticks.
    ticks: i32,
    /// The current tick: from `-ticks`, through 0 at the switch, to `ticks`.
    time: i32,
    running: bool,
}

impl Transition {
    fn with_duration(ticks: u16) -> Self {
        let ticks = ticks.max(1).into();
        Self { ticks, time: -ticks, running: true, ..Self::default() }
    }

    /// Creates a transition that fades the palette to `colour` in `ticks`, and back in `ticks`
    /// more.
    pub fn fade(colour: Rgb, ticks: u16) -> Self {
        Self::with_duration(ticks).fading(colour)
    }

    /// Creates a transition that grows a mosaic to blocks of 16 pixels in `ticks`, and shrinks it
    /// in `ticks` more.
    #[doc(alias = "pixelate")]
    pub fn mosaic(ticks: u16) -> Self {
        Self { draw_effect: Some(Self::draw_mosaic), ..Self::with_duration(ticks) }
    }

    /// Creates a transition that covers the screen with `colour` in `ticks`, and uncovers it in
    /// `ticks` more. The edge moves in the direction `towards` both times.
    pub fn wipe(towards: Wipe, colour: u8, ticks: u16) -> Self {
        Self {
            draw_effect: Some(Self::draw_wipe),
            wipe: Some((towards, colour)),
            ..Self::with_duration(ticks)
        }
    }

    /// Adds a palette fade to `colour` and back to this transition.
    #[doc(alias = "with_fade")]
    #[must_use]
    pub fn fading(self, colour: Rgb) -> Self {
        Self { fade: Some(colour), ..self }
    }

    /// Skips to the revealing half, for a game's first scene. [`tick`](Self::tick) then never
    /// returns true.
    #[doc(alias = "fade_in")]
    #[must_use]
    pub fn revealing(self) -> Self {
        Self { time: 0, running: true, ..self }
    }

    /// Reverses a revealing or finished transition, so that the scene starts to be hidden again by
    /// the next tick.
    pub(crate) fn reverse(&mut self) {
        (self.time, self.running) = ((1 - self.time).min(0), true);
    }

    pub(crate) fn is_at_switch(&self) -> bool {
        self.time == 0
    }

    /// Advances by one tick. Returns true once, when the old scene is fully hidden: switch scenes
    /// then.
    #[doc(alias = "update")]
    #[must_use = "the result is true when the scene must be switched"]
    pub fn tick(&mut self) -> bool {
        let advances = self.time < self.ticks;
        self.time += i32::from(advances);
        advances && self.time == 0
    }

    /// Returns the hidden fraction: 0 at both ends, and 1 at the switch. The value can also drive
    /// the music's volume.
    #[doc(alias = "progress")]
    pub fn amount(&self) -> Fixed {
        Fixed::from_bits(self.scale_by_progress(Fixed::ONE.to_bits()))
    }

    /// Returns true until the transition's last frame has been [applied](Self::apply).
    pub fn is_running(&self) -> bool {
        self.running
    }

    /// Applies the effect to `screen`, whose frame must be fully drawn. `palette` is the current
    /// scene's unfaded palette, which the screen has exactly after the last frame.
    pub fn apply(&mut self, screen: &mut Screen, palette: &Palette) {
        if !self.running {
            return;
        }
        self.running = self.time < self.ticks;
        if let Some(draw_effect) = self.draw_effect {
            draw_effect(self, &mut screen.canvas());
        }
        match self.fade {
            Some(colour) => screen.set_palette(&palette.faded(colour, self.amount())),
            // This transition may have replaced a partly finished fade.
            None => screen.set_palette(palette),
        }
    }

    /// Returns `total`, which is at most 65536, scaled by the hidden fraction.
    fn scale_by_progress(&self, total: i32) -> i32 {
        let hidden = (self.ticks - self.time.abs()) as u32;
        (total as u32 * hidden).checked_div(self.ticks as u32).unwrap_or(0) as i32
    }

    fn draw_mosaic(&self, canvas: &mut Canvas) {
        canvas.mosaic(canvas.clip(), 1 + self.scale_by_progress(Mosaic::LARGEST - 1));
    }

    fn draw_wipe(&self, canvas: &mut Canvas) {
        let Some((towards, colour)) = self.wipe else { return };
        let (width, height) = (canvas.width(), canvas.height());
        let size = match towards {
            Wipe::Left | Wipe::Right => (self.scale_by_progress(width), height),
            Wipe::Up | Wipe::Down => (width, self.scale_by_progress(height)),
        };
        let at_top_left = matches!(towards, Wipe::Right | Wipe::Down) == (self.time < 0);
        let (x, y) = if at_top_left { (0, 0) } else { (width - size.0, height - size.1) };
        canvas.fill_rect(Rect::new(x, y, size.0, size.1), colour);
    }
}
