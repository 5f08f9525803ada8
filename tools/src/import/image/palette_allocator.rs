//! Allocates the 256 entries of a game's palette.

use std::collections::{BTreeMap, BTreeSet};

use treize::gfx::{Palette, Rgb};

use super::quantise::{self, Sample};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    Free,
    /// A colour from the palette of a picture that keeps its indices, which no pixel uses.
    Unused(Rgb),
    Assigned(Rgb),
}

/// A palette under construction.
pub struct PaletteAllocator {
    entries: [Entry; 256],
    /// The lowest index that a remapped colour may receive.
    first_index: u8,
    /// The only colour that entry 0 may take, if the user fixed the palette.
    fixed_zero: Option<Rgb>,
}

impl PaletteAllocator {
    /// Creates an allocator for a game's palette, which never remaps a colour to index 0.
    pub fn for_game(fixed: Option<&Palette>) -> Self {
        let mut entries = fixed.map_or([Entry::Free; 256], |fixed| fixed.0.map(Entry::Assigned));
        entries[0] = Entry::Free;
        Self { entries, first_index: 1, fixed_zero: fixed.map(|fixed| fixed[0]) }
    }

    /// Creates an allocator that treats index 0 like any other index.
    pub fn for_preview() -> Self {
        Self { entries: [Entry::Free; 256], first_index: 0, fixed_zero: None }
    }

    /// Returns whether entry `index` already has `colour`, or can be assigned it.
    pub fn can_assign(&self, index: u8, colour: Rgb) -> bool {
        match self.entries[usize::from(index)] {
            Entry::Assigned(assigned) => assigned == colour,
            _ => index != 0 || self.fixed_zero.is_none_or(|fixed| fixed == colour),
        }
    }

    /// Assigns `colour` to entry `index` permanently.
    pub fn assign(&mut self, index: u8, colour: Rgb) {
        self.entries[usize::from(index)] = Entry::Assigned(colour);
    }

    /// Copies `palette` into the free entries, which remain available for allocation.
    pub fn fill_free_entries(&mut self, palette: &Palette) {
        for (entry, &colour) in
            self.entries.iter_mut().zip(&palette.0).skip(self.first_index.into())
        {
            // Files pad their palettes with black, and a free entry becomes black anyway.
            if *entry == Entry::Free && colour != Rgb::BLACK {
                *entry = Entry::Unused(colour);
            }
        }
    }

    /// Allocates entries for `samples`, quantising if necessary, and returns each sample's index.
    pub fn allocate_colours(&mut self, samples: &[Sample]) -> Vec<u8> {
        let required_colours: BTreeSet<Rgb> = samples.iter().map(|sample| sample.colour).collect();
        let (mut present, mut free, mut unused) = (BTreeMap::new(), Vec::new(), Vec::new());
        let allocatable = self.first_index..=u8::MAX;
        for index in allocatable.clone() {
            if let Entry::Assigned(colour) = self.entries[usize::from(index)] {
                present.entry(colour).or_insert(index);
            }
        }
        for index in allocatable {
            match self.entries[usize::from(index)] {
                Entry::Unused(colour)
                    if required_colours.contains(&colour) && !present.contains_key(&colour) =>
                {
                    present.insert(colour, index);
                }
                Entry::Unused(_) => unused.push(index),
                Entry::Free => free.push(index),
                Entry::Assigned(_) => {}
            }
        }
        // Reuse high entries first, since art and games' colour constants tend to use low indices.
        free.extend(unused.into_iter().rev());

        let fixed: Vec<Rgb> = present.keys().copied().collect();
        let quantisation = quantise::quantise_colours(samples, &fixed, free.len());
        let indices: Vec<u8> = present.into_values().chain(free).collect();
        for (&index, &colour) in indices.iter().zip(&quantisation.colours) {
            self.assign(index, colour);
        }
        quantisation.nearest.into_iter().map(|colour_index| indices[colour_index]).collect()
    }

    pub fn into_palette(self) -> Palette {
        Palette(self.entries.map(|entry| match entry {
            Entry::Free => Rgb::BLACK,
            Entry::Unused(colour) | Entry::Assigned(colour) => colour,
        }))
    }
}
