//! Colour quantisation by greedy seeding and k-means.
//!
//! Each new colour is seeded where the weighted error is greatest, and k-means then refines the new
//! colours. Unlike median cut, this allocates nothing near the colours that the palette already
//! has, and is exact whenever there are enough free entries for every colour.

use treize::gfx::Rgb;

const MAX_ITERATION_COUNT: usize = 16;

/// A histogram entry: a colour and its pixel count.
#[derive(Clone, Copy)]
pub struct Sample {
    pub colour: Rgb,
    pub weight: u64,
}

/// The colours that represent a set of samples.
pub struct Quantisation {
    /// The fixed colours, then the new ones.
    pub colours: Vec<Rgb>,
    /// For each sample, the index in `colours` of the nearest colour.
    pub nearest: Vec<usize>,
}

/// Adds up to `max_new_count` colours to `fixed`, chosen to minimise the error of `samples`.
pub fn quantise_colours(samples: &[Sample], fixed: &[Rgb], max_new_count: usize) -> Quantisation {
    let mut quantisation =
        Quantisation { colours: fixed.to_vec(), nearest: vec![0; samples.len()] };
    quantisation.reassign(samples);
    quantisation.add_initial_colours(samples, max_new_count);
    for _ in 0..MAX_ITERATION_COUNT {
        if !quantisation.recentre(samples, fixed.len()) {
            break;
        }
        quantisation.reassign(samples);
    }
    quantisation
}

/// Returns whether another colour can be nearer to a sample than its current colour. `to_other` and
/// `to_sample` are squared distances from the current colour. By the triangle inequality, the other
/// colour must be within twice the sample's distance.
fn may_be_nearer(to_other: u32, to_sample: u32) -> bool {
    to_other / 4 < to_sample
}

impl Quantisation {
    /// Repeatedly adds the sample with the greatest weighted error, until every error is 0 or
    /// `max_new_count` colours are added.
    fn add_initial_colours(&mut self, samples: &[Sample], max_new_count: usize) {
        let error = |(sample, &nearest): (&Sample, &usize)| {
            self.colours.get(nearest).map_or(u32::MAX, |colour| colour.distance(sample.colour))
        };
        let mut errors: Vec<u32> = samples.iter().zip(&self.nearest).map(error).collect();
        for _ in 0..max_new_count {
            let inexact = samples.iter().zip(&errors).filter(|&(_, &error)| error > 0);
            let worst =
                inexact.max_by_key(|&(sample, &error)| sample.weight.saturating_mul(error.into()));
            let Some((&Sample { colour: new, .. }, _)) = worst else { return };

            let colour_index = self.colours.len();
            self.colours.push(new);
            let distances: Vec<u32> =
                self.colours.iter().map(|colour| colour.distance(new)).collect();
            for ((sample, nearest), error) in samples.iter().zip(&mut self.nearest).zip(&mut errors)
            {
                if may_be_nearer(distances[*nearest], *error)
                    && let distance = new.distance(sample.colour)
                    && distance < *error
                {
                    (*nearest, *error) = (colour_index, distance);
                }
            }
        }
    }

    /// Moves each colour from index `fixed` onwards to the weighted mean of its samples. Returns
    /// whether any colour changed.
    fn recentre(&mut self, samples: &[Sample], fixed: usize) -> bool {
        let mut sums = vec![([0; 3], 0); self.colours.len()];
        for (sample, &nearest) in samples.iter().zip(&self.nearest) {
            let (levels, weight) = &mut sums[nearest];
            for (sum, level) in levels.iter_mut().zip(sample.colour.levels()) {
                *sum += u64::from(level) * sample.weight;
            }
            *weight += sample.weight;
        }
        let mut moved = false;
        for (colour, (levels, weight)) in self.colours.iter_mut().zip(sums).skip(fixed) {
            if weight > 0 {
                let [red, green, blue] = levels.map(|sum| ((sum + weight / 2) / weight) as u8);
                let mean = Rgb::new(red, green, blue);
                moved |= mean != *colour;
                *colour = mean;
            }
        }
        moved
    }

    /// Finds each sample's nearest colour, searching outwards from its previous colour.
    fn reassign(&mut self, samples: &[Sample]) {
        let by_distance_from = |origin: &Rgb| {
            let mut others: Vec<_> =
                self.colours.iter().map(|colour| colour.distance(*origin)).zip(0..).collect();
            others.sort_unstable();
            others
        };
        let neighbours: Vec<Vec<(u32, usize)>> =
            self.colours.iter().map(by_distance_from).collect();
        for (sample, nearest) in samples.iter().zip(&mut self.nearest) {
            let Some(others) = neighbours.get(*nearest) else { return };
            let error = |colour_index: usize| self.colours[colour_index].distance(sample.colour);
            let before = error(*nearest);
            let candidates =
                others.iter().take_while(|&&(distance, _)| may_be_nearer(distance, before));
            *nearest = candidates
                .map(|&(_, candidate)| candidate)
                .min_by_key(|&candidate| error(candidate))
                .unwrap_or(*nearest);
        }
    }
}
