//! Finds the row at which a module starts to repeat, so that the sequencer only has to count rows.

use std::collections::HashSet;
use std::vec::Vec;

use crate::Error;
use crate::audio::music::{Field, MAX_TRACK_COUNT, Position};
use crate::audio::sequencer::Sequencer;
use crate::sys::shared::Shared;

/// Over four hours at the default speed and tempo. Only nested pattern loops exceed it.
const MAX_ROW_COUNT: usize = 1 << 17;

/// One row of playback.
struct Step {
    position: Position,
    /// Whether the pattern loops were in their initial state before this row.
    has_initial_loops: bool,
}

/// Returns, for each order, the number of rows from its start to the first repeated row.
///
/// The rows that lead from the start of the song to that order count as played.
pub(super) fn count_rows_by_order(music: &Shared) -> Result<Vec<u32>, Error> {
    let song = trace_rows(music, 0, &[])?;
    let count_rows = |order: u8| {
        let first_index = song.iter().position(|step| step.position.order == order);
        let row_count = match first_index {
            Some(index) if song[index].position.row == 0 && song[index].has_initial_loops => {
                song.len() - index
            }
            _ => trace_rows(music, order, &song[..first_index.unwrap_or(0)])?.len(),
        };
        Ok(row_count as u32)
    };
    (0..Field::OrderCount.read(music) as u8).map(count_rows).collect()
}

/// Returns the rows from the start of `order` until one repeats, or is in `played`.
///
/// Within a pattern loop, a row repeats only when the loop counters do too.
fn trace_rows(music: &Shared, order: u8, played: &[Step]) -> Result<Vec<Step>, Error> {
    let mut positions = [0_u64; 128];
    let mut insert_position = |Position { order, row }: Position| {
        let rows = &mut positions[usize::from(order)];
        core::mem::replace(rows, *rows | 1 << row) >> row & 1 == 0
    };
    played.iter().for_each(|step| _ = insert_position(step.position));

    let (mut sequencer, mut steps) = (Sequencer::default(), Vec::new());
    // The rows and loop counters since the current pattern was entered.
    let mut pattern_states = HashSet::<(u8, [u8; MAX_TRACK_COUNT])>::new();
    sequencer.start(music, order);
    while steps.len() < MAX_ROW_COUNT {
        let loops = sequencer.loops;
        let leaves_pattern = sequencer.read_row(music);
        let position = sequencer.position;
        let is_in_loop =
            !pattern_states.is_empty() && loops.iter().any(|state| state.remaining_count != 0);
        let is_new_state =
            pattern_states.insert((position.row, loops.map(|state| state.remaining_count)));
        if !(insert_position(position) || is_in_loop && is_new_state) {
            return Ok(steps);
        }
        let has_initial_loops =
            loops.iter().all(|state| state.row == 0 && state.remaining_count == 0);
        steps.push(Step { position, has_initial_loops });
        if leaves_pattern {
            pattern_states.clear();
        }
    }
    Err(Error::Limit("the module plays over 131,072 rows; reduce its nested pattern loops (E6x)"))
}
