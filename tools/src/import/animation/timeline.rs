//! Flattens exposure sheets: holds, clips and loops all become plain keyframe rows.

use std::collections::{BTreeSet, HashMap};

use treize::anim::plan::{
    Easing, MAX_FRAME_COUNT, {self},
};

use super::element::Element;
use super::path::Vector;
use super::rotation::check_rotation;
use super::statement::Name;
use super::track_file::{ExposureSheet, LINEAR, Row, RowAction, TrackFile};
use crate::base::lexer::SourceLocation;
use crate::{Result, bail};

type Events = BTreeSet<(u16, String)>;

/// A flattened clip or cutscene. A track's element index refers to the list of [`TrackTarget`]s.
pub struct Timeline {
    pub frames: u16,
    pub is_loop: bool,
    pub travel: Vector,
    pub tracks: Vec<plan::Pilot>,
    pub events: Events,
}

/// An element that a track can animate.
pub struct TrackTarget<'a> {
    /// The name of the element's character and a dot, or empty.
    pub scope: &'a str,
    pub element: &'a Element,
    /// The clips of the element's character.
    pub clips: &'a [(String, Timeline)],
    /// The element's index in those clips.
    pub number: u8,
}

/// The exposure sheets and events of the character called `scope`.
pub struct TrackSource<'a> {
    pub scope: &'a str,
    pub track_file: &'a TrackFile,
    /// Whether the source belongs to a `copy`, whose tracks earlier sources override.
    pub is_inherited: bool,
}

impl Timeline {
    fn find_track(&self, element: u8) -> Option<&plan::Pilot> {
        self.tracks.iter().find(|track| track.element == element)
    }

    /// Flattens the tracks of `sources` for `targets`. The settings come from the first source.
    pub fn new(sources: &[TrackSource], targets: &[TrackTarget]) -> Result<Self> {
        let settings = sources[0].track_file;
        let (mut tracks, mut events, mut looped_events, mut end) =
            (Vec::new(), Events::new(), Vec::new(), 1);
        for (sheet, elements) in assign_tracks(sources, targets)? {
            let mut unused_rows: Vec<_> = sheet.rows.iter().collect();
            for &element in &elements {
                let mut builder = TrackBuilder::default();
                for row in &sheet.rows {
                    if builder.add_row(row, &targets[element])? {
                        unused_rows.retain(|unused| !std::ptr::eq(*unused, row));
                    }
                }
                if builder.rows.is_empty() {
                    continue;
                }
                end = end.max(builder.end);
                let (period, start) = (builder.period, builder.end - builder.period);
                let repeated = builder.events.iter().filter(|event| period > 0 && event.0 >= start);
                looped_events.extend(repeated.map(|event| (event.clone(), period)));
                events.extend(builder.events);
                tracks.push(plan::Pilot { element: element as u8, rows: builder.rows, period });
            }
            if let (Some(row), false) = (unused_rows.first(), elements.is_empty()) {
                bail!(
                    "{}: that gesture has no pilot for any of this pilot's elements",
                    row.location
                );
            }
        }
        for TrackSource { track_file, .. } in sources.iter().filter(|source| !source.is_inherited) {
            events
                .extend(track_file.events.iter().map(|(frame, name)| (*frame, name.text.clone())));
            end = track_file.changes.iter().map(|change| change.0).fold(end, u16::max);
        }
        let frames = settings.frames.unwrap_or(events.last().map_or(end, |last| last.0.max(end)));
        for ((frame, name), period) in looped_events {
            events.extend(
                (frame..=frames)
                    .step_by(period.into())
                    .map(|event_frame| (event_frame, name.clone())),
            );
        }
        for track in tracks.iter_mut().filter(|track| settings.is_loop && track.period == 0) {
            if track.rows[track.rows.len() - 1].frame < frames {
                track.rows.push(plan::Row { frame: frames, ..track.rows[0] });
            }
        }
        Ok(Self { frames, is_loop: settings.is_loop, travel: settings.travel, tracks, events })
    }
}

/// Returns each exposure sheet with the indices of the `targets` that it animates. An element's own
/// name takes precedence over its keyframe set's name.
fn assign_tracks<'a>(
    sources: &[TrackSource<'a>],
    targets: &[TrackTarget],
) -> Result<Vec<(&'a ExposureSheet, Vec<usize>)>> {
    let list_track_names =
        |target: &TrackTarget| target.element.list_names(&format!("{}a_", target.scope));
    let mut track_names: Vec<_> = targets.iter().flat_map(list_track_names).collect();
    track_names.sort();
    track_names.dedup();
    let (mut sheets, mut assignments) = (Vec::new(), HashMap::<&str, (usize, &Name)>::new());
    for source in sources {
        for sheet in &source.track_file.sheets {
            for name in &sheet.tracks {
                let track = &track_names[name.find_scoped_index(
                    source.scope,
                    "element for the pilot",
                    &track_names,
                )?];
                match assignments.get(&**track) {
                    Some(_) if source.is_inherited => {}
                    Some((_, other)) => {
                        bail!(
                            "{}: `{}` is also at {}; keep one",
                            name.location,
                            name.text,
                            other.location
                        )
                    }
                    None => drop(assignments.insert(track, (sheets.len(), name))),
                }
            }
            sheets.push((sheet, Vec::new()));
        }
    }
    for (element, target) in targets.iter().enumerate() {
        if let Some(&(sheet, _)) =
            list_track_names(target).iter().find_map(|name| assignments.get(&**name))
        {
            sheets[sheet].1.push(element);
        }
    }
    Ok(sheets)
}

/// The flattened rows and events of one element's track.
#[derive(Default)]
struct TrackBuilder {
    rows: Vec<plan::Row>,
    events: Events,
    /// The frame where the last row of the sheet ends.
    end: u16,
    period: u16,
}

impl TrackBuilder {
    /// Appends `row`, and returns whether the row animates `target`.
    fn add_row(&mut self, row: &Row, target: &TrackTarget) -> Result<bool> {
        let Row { location, frame, is_relative, action } = row;
        let frame = add_frames(if *is_relative { self.end } else { 0 }, (*frame).into(), location)?;
        if self.period > 0 {
            bail!(
                "{location}: the row after `loop` is unreachable; make `loop` the pilot's last row"
            );
        } else if frame < self.end {
            bail!("{location}: frame {frame} is before {}, where the row above it ends", self.end);
        }
        self.end = frame;
        match action {
            RowAction::Key { key, hold, easing } => {
                let keyframe_set = &target.element.keyframe_set;
                let kind = format!("key in {}.serie called", keyframe_set.name.text);
                let key =
                    target.element.keys[key.find_index(&kind, &keyframe_set.list_key_names())?];
                self.check_interpolation(frame, key, target, location)?;
                self.end = add_frames(frame, (*hold).into(), location)?;
                self.push(frame, key, LINEAR);
                self.push(self.end, key, *easing);
            }
            RowAction::Loop { to } => {
                let to = to.or(self.rows.first().map(|first| first.frame)).unwrap_or(frame);
                let Some(start) = self.rows.iter().rfind(|row| row.frame == to && to < frame)
                else {
                    bail!("{location}: a loop goes back to an earlier row, and {to} is not one");
                };
                self.period = frame - to;
                self.push(frame, start.key, LINEAR);
            }
            RowAction::Play { clip, times, easing } => {
                let names: Vec<_> = target.clips.iter().map(|(name, _)| name).collect();
                let clip = &target.clips[clip.find_index("gesture", &names)?].1;
                self.end = add_frames(frame, u32::from(clip.frames) * u32::from(*times), location)?;
                if let Some(track) = clip.find_track(target.number) {
                    self.check_interpolation(frame, track.rows[0].key, target, location)?;
                }
                return Ok(self.append_clip(clip, frame, target.number, *easing));
            }
        }
        Ok(true)
    }

    /// Checks the rotation from the last row to `key` at `frame`, unless that is a jump.
    ///
    /// A loop's return to its start is not checked: from 360 degrees to 0, no rotation is intended.
    fn check_interpolation(
        &self,
        frame: u16,
        key: u8,
        target: &TrackTarget,
        row_location: &SourceLocation,
    ) -> Result<()> {
        match self.rows.last() {
            Some(last) if last.frame < frame && last.easing != Easing::Cut => {
                check_rotation(target.element, [last.key, key], row_location)
            }
            _ => Ok(()),
        }
    }

    /// Repeats `clip` from `frame` to `self.end`, and returns whether the clip has a
    /// track for `element`. Without a track, the element holds its keyframe.
    fn append_clip(&mut self, clip: &Timeline, frame: u16, element: u8, easing: Easing) -> bool {
        let track = clip.find_track(element);
        let held_key = self.rows.last().map_or(0, |last| last.key);
        let held_rows = [plan::Row { frame: 0, key: held_key, easing: LINEAR }];
        let rows = track.map_or(&held_rows[..], |track| &track.rows);
        for start in (frame..self.end).step_by(clip.frames.into()) {
            self.push(start, rows[0].key, LINEAR);
            rows.iter().for_each(|row| self.push(start + row.frame, row.key, row.easing));
            self.push(start + clip.frames, rows[rows.len() - 1].key, easing);
            self.events.extend(
                clip.events.iter().map(|(event_frame, name)| (start + event_frame, name.clone())),
            );
        }
        track.is_some()
    }

    /// Appends a row, replacing a redundant one. Of two rows at one frame, the first ends the
    /// preceding interpolation and the second starts the next.
    fn push(&mut self, frame: u16, key: u8, easing: Easing) {
        let is_redundant = match self.rows[..] {
            [.., last] if (last.frame, last.key) == (frame, key) => true,
            [.., before, last] => before.frame == frame && last.frame == frame,
            _ => false,
        };
        self.rows.truncate(self.rows.len() - usize::from(is_redundant));
        self.rows.push(plan::Row { frame, key, easing });
    }
}

/// Returns `frame + frame_count`, or an error at `location` if the sum is past the last frame.
fn add_frames(frame: u16, frame_count: u32, location: &SourceLocation) -> Result<u16> {
    match u16::try_from(u32::from(frame) + frame_count) {
        Ok(sum) if sum <= MAX_FRAME_COUNT => Ok(sum),
        _ => bail!(
            "{location}: this row goes past frame {MAX_FRAME_COUNT}, the last; split the shot"
        ),
    }
}
