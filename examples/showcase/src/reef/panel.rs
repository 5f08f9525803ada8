//! The instrument panel: shapes and text, which stay in the back buffer until they change.

use treize::gfx::sprite::Form;
use treize::prelude::*;

use crate::colours::{CYAN, DEEP, GREEN, RED, STEEL, WHITE, YELLOW};

pub const HEIGHT: i32 = 28;

const BOUNDS: Rect = Rect::new(0, Screen::HEIGHT - HEIGHT, Screen::WIDTH, HEIGHT);
const SONAR: Point = Point::new(20, HEIGHT / 2);
const SONAR_RADII: Point = Point::new(14, 11);
const CAPTION: Rect = Rect::new(42, 4, 204, 20);
const SCORE: Rect = Rect::new(251, 4, 64, 20);
/// The part of `SCORE` to the right of the star.
const DIGITS: Rect = Rect { left: SCORE.left + 21, ..SCORE };
const TICKS_PER_CAPTION: i32 = 280;

const CAPTIONS: [&str; 7] = [
    "Plongée! Steer with the arrows, or just watch.",
    "Sprites flip, scale and turn about any pivot.",
    "One fish, five colours, and more in the haze.",
    "Jellyfish are sheared and translucent at once.",
    "Coins and mines are hit to the exact pixel.",
    "Surf and anemones glow by palette cycling.",
    "Ça va? ¡Olé! Grüße! All of this is UTF-8 source.",
];

pub struct Panel {
    /// The left end of the panel, with an empty sonar.
    sonar: Surface,
    font: Font,
    /// The caption index and the score currently in the back buffer.
    rendered: Option<(usize, u32)>,
}

impl Panel {
    /// Draws the parts that never change on the back buffer of `screen`.
    pub fn load(screen: &mut Screen) -> Result<Self, Error> {
        let mut canvas = screen.canvas();
        let mut canvas = canvas.view(BOUNDS);
        for (y, shade) in [(0, 1), (1, 12), (2, 8), (3, 7), (12, 6), (20, 5), (26, 3), (27, 1)] {
            canvas.fill_rect(Rect::new(0, y, Screen::WIDTH, HEIGHT), STEEL + shade);
        }
        canvas.ellipse(SONAR + Point::new(0, 1), SONAR_RADII, STEEL + 12);
        canvas.ellipse(SONAR, SONAR_RADII, STEEL + 1);
        canvas.fill_ellipse(SONAR, SONAR_RADII - Point::new(1, 1), GREEN + 1);
        canvas.circle(SONAR, 5, GREEN + 4);
        canvas.flood_fill(SONAR, GREEN + 2)?;
        for window in [CAPTION, SCORE] {
            canvas.rect(window.moved((1, 1)), STEEL + 11);
        }
        draw_star(&mut canvas.view(SCORE));
        let mut sonar = Surface::new(SONAR.x + SONAR_RADII.x, HEIGHT)?;
        sonar.canvas().blit(screen.surface(), -BOUNDS.top_left());
        let mut texts: [&str; CAPTIONS.len() + 1] = ["0123456789"; _];
        texts[1..].copy_from_slice(&CAPTIONS);
        Ok(Self { sonar, font: Font::builtin_subset(Form::Runs, &texts)?, rendered: None })
    }

    /// Draws the panel. `echoes` are the offsets from the submarine to the objects on the sonar.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        ticks: i32,
        score: u32,
        echoes: impl Iterator<Item = Point>,
    ) {
        let caption = (ticks / TICKS_PER_CAPTION) as usize % CAPTIONS.len();
        let mut panel = canvas.view(BOUNDS);
        if self.rendered.replace((caption, score)) != Some((caption, score)) {
            self.draw_text(&mut panel, CAPTIONS[caption], score);
        }
        panel.blit(&self.sonar, Point::ZERO);

        for (lag, shade) in [(24, 4), (12, 7), (0, 12)] {
            let sweep = Vec2::from_angle(Angle::from_degrees(ticks * 3 - lag));
            panel.line(
                SONAR,
                SONAR + Point::new((sweep.x * 12).round(), (sweep.y * 9).round()),
                GREEN + shade,
            );
        }
        for Point { x, y } in echoes.map(|offset| Point::new(offset.x / 20, offset.y / 20)) {
            if x * x * 9 + y * y * 16 < 12 * 12 * 9 {
                panel.set_pixel(SONAR + Point::new(x, y), YELLOW + 14);
            }
        }
        panel.set_pixel(SONAR, RED + 12);
    }

    fn draw_text(&self, canvas: &mut Canvas, caption: &str, score: u32) {
        [CAPTION, DIGITS].into_iter().for_each(|window| canvas.fill_rect(window, DEEP + 1));
        let style = self.font.coloured(CYAN + 13).centred().wrapped(CAPTION.width());
        canvas.view(CAPTION).text(style, (CAPTION.width() / 2, 2), caption);

        let style = self.font.coloured(YELLOW + 13).right_aligned();
        canvas.view(SCORE).text(style, (SCORE.width() - 5, 7), format_args!("{score:04}"));
    }
}

fn draw_star(window: &mut Canvas) {
    // A pentagram crosses itself, and the even-odd rule leaves its middle open.
    let tip = |index| {
        Vec2::from_angle(Angle::from_degrees(index * 144 - 90)) * 9 + Point::new(11, 11).into()
    };
    window.clear(DEEP + 1);
    window.fill_circle((11, 11), 3, WHITE);
    window.fill_polygon(&[0, 1, 2, 3, 4].map(tip), YELLOW + 11);
}
