//! A skeletal vector character, 100 pixels tall, with 12 elements, 120 vertices and every joint
//! moving.

use treize::anim::Animator;
use treize::far::largest_free;
use treize::prelude::*;

use crate::assets::{self, PuppetGesture};
use bench::inputs::FRAME_COUNT;
use bench::runner::Runner;

pub fn run(runner: &mut Runner) -> Result<(), Error> {
    let free = largest_free();
    let character = assets::PUPPET.load()?;
    let mut puppet = Animator::new(&character)?;
    let asset_bytes = free - largest_free();
    puppet.play(PuppetGesture::Walk, 0);
    for (name, scale, y) in [
        ("puppet", fixed!(1), 150),
        ("puppet-small", fixed!(0.3), 150),
        ("puppet-close", fixed!(4), 400),
        ("puppet-unseen", fixed!(1), 400),
        ("puppet-blending", fixed!(1), 150),
    ] {
        (puppet.scale, puppet.at) = (scale, Point::new(160, y).into());
        if name == "puppet-blending" {
            puppet.play(PuppetGesture::Stride, 1000);
        }
        runner.time_draws(name, asset_bytes, 0..FRAME_COUNT, |canvas, _| {
            puppet.tick();
            puppet.draw(canvas);
        });
    }
    Ok(())
}
