//! A vertical menu, and the panels behind menus and notices.

use core::fmt::Arguments;

use treize::game::{Button, Input, Joy};
use treize::prelude::*;

use crate::colours::{DEEP, STEEL, YELLOW};
use crate::shell::TickContext;
use crate::sounds::Effect;

const LINE_HEIGHT: i32 = 12;

pub struct Menu {
    pub line: usize,
    line_count: usize,
    area: Rect,
}

impl Menu {
    /// Creates a menu of `line_count` lines, centred horizontally, with its first line at y =
    /// `top`.
    pub const fn new(line_count: usize, top: i32, width: i32) -> Self {
        let area =
            Rect::new((Screen::WIDTH - width) / 2, top, width, LINE_HEIGHT * line_count as i32);
        Self { line: 0, line_count, area }
    }

    /// Handles keyboard, joystick and mouse input. Returns the index of the line chosen in this
    /// tick, if any.
    pub fn tick(&mut self, context: &mut TickContext) -> Option<usize> {
        let (previous_line, pointer) = (self.line, context.input.pointer);
        self.line = (previous_line as i32 + context.menu_direction().y)
            .rem_euclid(self.line_count as i32) as usize;
        let is_hovered = self.area.contains(pointer.position());
        let is_clicked = is_hovered && pointer.pressed(Button::Left);
        if is_clicked || (is_hovered && pointer.motion() != Point::ZERO) {
            self.line = ((pointer.position().y - self.area.top) / LINE_HEIGHT) as usize;
        }
        let is_chosen = is_clicked || context.is_confirm_pressed();
        if is_chosen || self.line != previous_line {
            context.sounds.play(if is_chosen { Effect::Confirm } else { Effect::Blip });
        }
        is_chosen.then_some(self.line)
    }

    /// Returns the text rectangle of the line with index `line`.
    pub fn row(&self, line: usize) -> Rect {
        Rect::new(
            self.area.left + 4,
            self.area.top + LINE_HEIGHT * line as i32 + 1,
            self.area.width() - 8,
            LINE_HEIGHT,
        )
    }

    /// Draws the panel and the cursor.
    pub fn draw(&self, canvas: &mut Canvas) {
        let Rect { left, top, .. } = self.area;
        let width = self.area.width();
        draw_panel(canvas, Rect::new(left - 4, top - 4, width + 8, self.area.height() + 8));
        let y = top + LINE_HEIGHT * self.line as i32;
        canvas.fill_rect(Rect::new(left, y, width, LINE_HEIGHT), DEEP + 9);
        for x in [left, left + width - 2] {
            canvas.fill_rect(Rect::new(x, y, 2, LINE_HEIGHT), YELLOW + 11);
        }
    }

    /// Draws the menu with one of `labels` centred on each line.
    pub fn draw_labels(&self, canvas: &mut Canvas, font: &Font, labels: &[&str]) {
        self.draw(canvas);
        for (line, &label) in labels.iter().enumerate() {
            canvas.text(font.centred(), (Screen::WIDTH / 2, self.row(line).top), label);
        }
    }
}

pub fn draw_panel(canvas: &mut Canvas, area: Rect) {
    let (Rect { left, top, .. }, width, height) = (area, area.width(), area.height());
    canvas.fill_rect(area, DEEP + 2);
    for (y, colour) in [(top, STEEL + 11), (area.bottom - 1, STEEL + 5)] {
        canvas.fill_rect(Rect::new(left, y, width, 1), colour);
    }
    for x in [left, area.right - 1] {
        canvas.fill_rect(Rect::new(x, top, 1, height), STEEL + 8);
    }
}

/// Draws `text`, word-wrapped, in a panel at the bottom of the screen.
pub fn draw_notice(canvas: &mut Canvas, font: &Font, text: Arguments) {
    let style = font.centred().wrapped(Screen::WIDTH - 16);
    let size = style.measure(text);
    let position = Point::new(Screen::WIDTH / 2, Screen::HEIGHT - 6 - size.y);
    draw_panel(
        canvas,
        Rect::new(position.x - size.x / 2 - 5, position.y - 3, size.x + 10, size.y + 5),
    );
    canvas.text(style, position, text);
}

/// Menu input ignores the player's bindings, so that no binding can make the menus unusable.
impl TickContext<'_> {
    /// Returns the direction pressed in this tick: −1, 0 or 1 on each axis.
    pub fn menu_direction(&self) -> Point {
        let Input { keys, stick, .. } = self.input;
        let pressed = |key, joy| i32::from(keys.pressed(key) || stick.pressed(joy));
        Point::new(
            pressed(Key::Right, Joy::Right) - pressed(Key::Left, Joy::Left),
            pressed(Key::Down, Joy::Down) - pressed(Key::Up, Joy::Up),
        )
    }

    pub fn is_escape_pressed(&self) -> bool {
        self.input.keys.pressed(Key::Escape)
    }

    /// Returns whether Enter, Space or joystick button 1 was pressed.
    pub fn is_confirm_pressed(&self) -> bool {
        let Input { keys, stick, .. } = self.input;
        [Key::Enter, Key::PadEnter, Key::Space].iter().any(|&key| keys.pressed(key))
            || stick.pressed(Joy::Button1)
    }
}
