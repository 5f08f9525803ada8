//! Allocates the memory budget to the sprite and tile encodings that gain the most speed.

use treize::gfx::sprite::Form;

/// The sprite encodings, from the smallest to the fastest.
pub const SPRITE_FORMS: &[Form] = &[Form::Runs, Form::Compiled, Form::Mirrored, Form::Edged];
/// The tile set encodings. Each includes the flips that the maps use, so there is no mirrored one.
pub const TILE_FORMS: &[Form] = &[Form::Runs, Form::Compiled, Form::Edged];

/// Returns an encoding index for each asset. `sizes` has each asset's size in each of its
/// encodings, and the upgrades total at most `budget` bytes.
///
/// Each upgrade gains less than the previous one, so every asset is offered one upgrade before any
/// is offered the next. The cheapest come first: small sprites are drawn most often.
pub fn choose_forms(sizes: &[Vec<usize>], mut budget: usize) -> Vec<usize> {
    let mut chosen = vec![0; sizes.len()];
    for form in 1..SPRITE_FORMS.len() {
        let step = |asset: usize| {
            Some((sizes[asset].get(form)?.saturating_sub(sizes[asset][form - 1]), asset))
        };
        let mut steps: Vec<_> =
            (0..sizes.len()).filter(|&asset| chosen[asset] == form - 1).filter_map(step).collect();
        steps.sort_unstable();
        for (cost, asset) in steps {
            // A cost of 0 means that the frames are too large for this encoding.
            if (1..=budget).contains(&cost) {
                budget -= cost;
                chosen[asset] = form;
            }
        }
    }
    chosen
}

pub fn describe_form(form: Form) -> &'static str {
    match form {
        Form::Runs => "RLE",
        Form::Compiled => "compiled",
        Form::Mirrored => "compiled and mirrored",
        Form::Edged => "compiled, mirrored and edge-clipped",
    }
}
