//! Overlays: code that is in memory only while it runs.

use crate::Error;

/// Loads the code of `work` from the executable, calls `work`, and frees the code on return.
///
/// With each scene of a large game in its own overlay, memory holds one scene's code at a time. The
/// build moves every function that only overlays reach, including the engine's, and the source
/// needs no other change.
///
/// ```
/// # use treize::prelude::*;
/// # fn title(_: &mut Game) -> Result<u32, Error> { Ok(1) }
/// # fn play(_: &mut Game, _: u32) -> Result<(), Error> { Ok(()) }
/// let mut game = Game::new(&Palette::BLACK)?;
/// let level = treize::overlay(|| title(&mut game))?;
/// treize::overlay(|| play(&mut game, level))?;
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
///
/// Returns the error of `work`, or an error if its code cannot be read or does not fit in memory.
#[inline(always)]
pub fn overlay<T, E: From<Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    #[cfg(all(target_os = "none", not(feature = "com")))]
    return crate::dos::overlay::run(work);
    #[cfg(not(all(target_os = "none", not(feature = "com"))))]
    work()
}
