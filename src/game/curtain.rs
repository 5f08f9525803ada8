//! The transitions at the start and the end of a scene.

use super::{Game, Keys};
use crate::gfx::{Palette, Transition};
use crate::math::Fixed;

/// A scene transition that reveals a scene, and hides the scene again once it has a result of type
/// `T`.
///
/// Call the curtain's [`tick`](Self::tick) and [`present`](Self::present) instead of the
/// [`Game`]'s, so that a scene is a plain function with its own loop.
///
/// ```
/// use treize::gfx::Transition;
/// use treize::prelude::*;
///
/// /// Runs the title screen, and returns whether the player starts a game.
/// fn run_title(game: &mut Game, palette: &Palette) -> bool {
///     let mut curtain = Curtain::new(Transition::fade(Rgb::BLACK, 20));
///     loop {
///         while let Some(keys) = curtain.tick(game) {
///             if keys.any_pressed() {
///                 curtain.close(!keys.pressed(Key::Escape));
///             }
///         }
///         game.canvas().clear(1);
///         if let Some(should_play) = curtain.present(game, palette) {
///             return should_play;
///         }
///     }
/// }
///
/// let mut game = Game::new(&Palette::BLACK)?;
/// treize::host::press(Key::Enter);
/// assert!(run_title(&mut game, &Palette([Rgb::WHITE; 256])));
/// assert_eq!(treize::host::shown_palette(), Palette::BLACK);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "SceneTransition")]
pub struct Curtain<T> {
    transition: Transition,
    result: Option<T>,
    has_started: bool,
}

impl<T> Curtain<T> {
    /// Creates a curtain that opens with the second half of `transition` and closes with the first
    /// half. With the default transition, the curtain opens and closes instantly.
    pub fn new(transition: Transition) -> Self {
        Self { transition: transition.revealing(), result: None, has_started: false }
    }

    /// Starts a logic tick as [`Game::tick`] does. Returns `None` while the curtain is closing,
    /// which pauses the scene.
    ///
    /// The first call also calls [`Game::resume`], so the scene starts at its first tick regardless
    /// of the loading time.
    pub fn tick<'a>(&mut self, game: &'a mut Game) -> Option<&'a Keys> {
        if !core::mem::replace(&mut self.has_started, true) {
            game.resume();
        }
        if self.result.is_some() {
            while !self.transition.is_at_switch() && game.tick().is_some() {
                let _ = self.transition.tick();
            }
            return None;
        }
        let keys = game.tick()?;
        let _ = self.transition.tick();
        Some(keys)
    }

    /// Starts to hide the scene from the current [`amount`](Self::amount), and stores `result` for
    /// [`present`](Self::present) to return. Later calls are ignored.
    pub fn close(&mut self, result: T) {
        if self.result.is_none() {
            self.result = Some(result);
            self.transition.reverse();
        }
    }

    /// Returns the hidden fraction of the scene, from 0 to 1. Use it to fade the music's volume.
    #[doc(alias = "progress")]
    pub fn amount(&self) -> Fixed {
        self.transition.amount()
    }

    /// Presents a fully drawn frame as [`Game::present`] does. Returns the scene's result once a
    /// completely hidden frame is displayed. That frame stays on the screen while the next scene
    /// loads.
    ///
    /// During the transition, the screen's colours are computed from `palette`.
    #[must_use = "the scene has ended when the result is `Some`"]
    pub fn present(&mut self, game: &mut Game, palette: &Palette) -> Option<T> {
        self.transition.apply(&mut game.screen, palette);
        game.present();
        self.result.take_if(|_| self.transition.is_at_switch())
    }
}
