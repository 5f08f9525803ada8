//! An affine tile map that the arrow keys rotate and zoom, under translucent fog.

use core::ops::ControlFlow;

use treize::gfx::BlendTable;
use treize::map::{AffineMap, Viewpoint};
use treize::math::wave;
use treize::prelude::*;

use super::{Autopilot, load_islands, wrap_position};
use crate::assets;
use crate::colours::GREY;
use crate::scene_runner::Scene;

const PLANE_POSITION: Point = Point::new(Screen::WIDTH / 2, 130);

pub struct Chart {
    autopilot: Autopilot,
    islands: AffineMap,
    blend_table: BlendTable,
    mist: Sprite,
    plane: Sprite,
    view: Viewpoint,
}

impl Chart {
    pub fn load() -> Result<Self, Error> {
        Ok(Self {
            autopilot: Autopilot::new("Arrows turn and zoom, Space goes on")?,
            blend_table: assets::GLASS.load()?,
            islands: load_islands()?,
            mist: assets::MIST.load()?,
            plane: assets::PILOT.load()?,
            view: Viewpoint::new(Point::new(340, 600), PLANE_POSITION),
        })
    }
}

impl Scene for Chart {
    fn tick(&mut self, keys: &Keys) -> ControlFlow<()> {
        let ticks = self.autopilot.ticks;
        let Vec2 { x: turn, y: dive } = self
            .autopilot
            .steer(keys, Vec2::new(wave(ticks, 1100, 1) / 2, -wave(ticks, 560, 1) / 3));
        let view = &mut self.view;
        view.angle -= Angle::from_turns(turn / 400);
        let zoom = view.texels_per_pixel * (Fixed::ONE - dive / 80);
        view.texels_per_pixel = zoom.clamp(fixed!(0.25), fixed!(4));
        let forward = Vec2::from_angle(-view.angle - Angle::QUARTER);
        view.layer_anchor = wrap_position(view.layer_anchor + forward * fixed!(0.75));
        self.autopilot.control_flow(keys)
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        self.islands.layer().draw(canvas, self.view);
        // The shadow's offset grows with the plane's altitude.
        let shadow = Vec2::from_angle(self.view.angle + Angle::from_degrees(45))
            * (self.view.texels_per_pixel * 9);
        canvas.draw(
            self.plane.frame(0).silhouette(GREY + 1).blended(&self.blend_table),
            PLANE_POSITION + shadow.round(),
        );
        canvas.draw(&self.plane, PLANE_POSITION);
        for (x, y, speed) in [(-10, 20, 5), (40, 34, 4), (190, 110, 6), (230, 200, 5), (90, 170, 7)]
        {
            let y = (y + self.autopilot.ticks * speed / 4) % (Screen::HEIGHT + 60) - 40;
            canvas.draw(self.mist.frame(0).blended(&self.blend_table), (x, y));
        }
        self.autopilot.draw(canvas);
    }
}
