//! The head-up display: hearts, embers, sandbags, the goal arrow and hints.

use treize::math::wave;
use treize::prelude::*;

use super::Level;
use super::lou::REFILL_TICKS;
use super::view::Icon;
use crate::colours::{DEEP, SAND};
use crate::menu::draw_notice;
use crate::shell::SECOND;

/// The bounds of the goal arrow, which exclude the hint text.
const ARROW_AREA: Rect = Rect::new(10, 28, Screen::WIDTH - 20, Screen::HEIGHT - 68);

impl Level<'_> {
    pub(super) fn draw_hud(&self, canvas: &mut Canvas, font: &Font) {
        let (Self { graphics, world, .. }, lou) = (self, &self.world.lou);
        for heart in 0..world.max_hearts {
            let icon = if heart < lou.hearts { Icon::Heart } else { Icon::LostHeart };
            canvas.draw(graphics.icon(icon), (9 + 12 * heart, 10));
        }
        for ember in 0..world.embers_needed {
            let icon = if ember < world.embers { Icon::Ember } else { Icon::LostEmber };
            canvas.draw(
                graphics.icon(icon),
                (Screen::WIDTH + 2 - 11 * (world.embers_needed - ember), 10),
            );
        }
        if world.isle.has_sandbags {
            canvas.draw(graphics.icon(Icon::Bag), (152, 9));
            if lou.bags > 0 {
                canvas.text(font, (161, 5), lou.bags);
            } else {
                canvas.fill_rect(Rect::new(161, 8, 18, 6), DEEP + 2);
                canvas.fill_rect(
                    Rect::new(162, 9, 16 * lou.refill_ticks / REFILL_TICKS, 4),
                    SAND + 13,
                );
            }
        }
        self.draw_hints(canvas, font);
        if !world.is_over() {
            self.draw_arrow(canvas);
        }
    }

    fn draw_arrow(&self, canvas: &mut Canvas) {
        let goal = self.camera.to_screen(self.world.goal().floor());
        if !canvas.clip().contains(goal) {
            let angle = (self.world.goal() - self.world.lou.position).angle();
            let octant = (angle + Angle::from_bits(0x1000)).to_bits() / 0x2000;
            let offset = (Vec2::from_angle(angle) * wave(self.ticks, 20, 2)).round();
            canvas.draw(self.graphics.arrows.frame(octant.into()), ARROW_AREA.clamp(goal) + offset);
        }
    }

    fn draw_hints(&self, canvas: &mut Canvas, font: &Font) {
        let (world, isle) = (&self.world, self.world.isle);
        if self.ticks < 3 * SECOND {
            canvas.text(font.centred(), (Screen::WIDTH / 2, 40), isle.name);
        }
        if self.offers_retry() {
            self.retry.draw_labels(canvas, font, &["Try again", "Give up"]);
        }
        let mut show_notice = |text: core::fmt::Arguments| draw_notice(canvas, font, text);
        if world.is_lit {
            show_notice(format_args!("{} shines again!", isle.name));
        } else if world.is_over() {
            show_notice(format_args!("The lantern has gone out."));
        } else if world.embers == world.embers_needed {
            show_notice(format_args!("Now light the beacon!"));
        } else if world.is_at_beacon() {
            show_notice(format_args!("It needs every ember. Follow the arrow."));
        } else if let Some(key) = self.hint {
            show_notice(format_args!("{key} {}", isle.hint.1));
        }
    }
}
