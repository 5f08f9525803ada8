//! The `terrain` scene: a map editor with autotiling, which adds shores to each brush stroke.

mod demo;
mod document;
mod panel;

use core::fmt::{Display, Write};
use core::ops::ControlFlow;

use treize::game::{Button, Mouse};
use treize::gfx::sprite::Form;
use treize::map::terrain::Terrain;
use treize::prelude::*;

use crate::assets;
use crate::colours::{GREY, WHITE, YELLOW};
use crate::scene_runner::Scene;
use demo::Demo;
use document::Document;
use panel::{BUTTONS, Command, MINIMAP};

const VIEW: Rect = Rect::new(panel::WIDTH, 0, Screen::WIDTH - panel::WIDTH, Screen::HEIGHT);
const CELL_SIZE: i32 = 16;
/// The scroll speed in pixels per tick.
const SCROLL_SPEED: i32 = 3;
/// The display duration of a message, in ticks.
const MESSAGE_TICKS: u16 = 4 * 70;

/// The pointer position and left button state, from the player or the demo.
#[derive(Clone, Copy)]
struct PointerInput {
    position: Point,
    is_button_down: bool,
}

/// The widget that received the button press, and captures the pointer until the release.
#[derive(Clone, Copy, PartialEq)]
enum PointerCapture {
    None,
    /// The map, with the top-left cell of the last brush application.
    Map(Point),
    Minimap,
    Button(Command),
}

pub struct Editor {
    document: Document,
    camera: Camera,
    panel: Surface,
    /// The terrain and the brush that the back buffer's panel shows, or `None` if it is stale.
    drawn_selection: Option<(Terrain, u8)>,
    cursor: Sprite,
    font: Font,
    mouse: Mouse,
    demo: Option<Demo>,
    input: PointerInput,
    capture: PointerCapture,
    terrain: Terrain,
    brush: u8,
    message: FixedString<96>,
    message_ticks: u16,
}

impl Editor {
    pub fn load() -> Result<Self, Error> {
        let (document, mouse) = (Document::new()?, Mouse::open());
        let mut camera = Camera::new(document.map.tile_map(), (VIEW.width(), VIEW.height()));
        camera.centre_on(
            document.minimap.to_world((demo::START_CELL.0.into(), demo::START_CELL.1.into())),
        );
        let input = PointerInput { position: mouse.pointer().position(), is_button_down: false };
        let mut editor = Self {
            document,
            camera,
            panel: assets::PANEL.load()?,
            drawn_selection: None,
            cursor: assets::GAUNTLET.load()?,
            font: Font::builtin_as(Form::Runs)?,
            mouse,
            demo: Some(Demo::new(input.position)),
            input,
            capture: PointerCapture::None,
            terrain: Terrain::GRASS,
            brush: 2,
            message: FixedString::new(),
            message_ticks: 0,
        };
        editor.show_message(if editor.mouse.has_driver() {
            &"Move the mouse to paint"
        } else {
            &"Arrows point, Space paints"
        });
        Ok(editor)
    }

    fn show_message(&mut self, message: &dyn Display) {
        (self.message, self.message_ticks) = (FixedString::new(), MESSAGE_TICKS);
        let _ = write!(self.message, "{message}");
    }

    fn run_command(&mut self, command: Command) {
        self.document.end_stroke();
        match command {
            Command::Terrain(terrain) => self.terrain = terrain,
            Command::Brush(side) => self.brush = side,
            Command::Undo if !self.document.undo() => self.show_message(&"Nothing to undo"),
            Command::Redo if !self.document.redo() => self.show_message(&"Nothing to redo"),
            Command::Undo | Command::Redo => {}
            Command::Save => match self.document.save() {
                Ok(()) => self.show_message(&"Saved as REALM.SAV"),
                Err(error) => self.show_message(&error),
            },
            Command::Load => match self.document.load() {
                Ok(true) => self.show_message(&"Loaded REALM.SAV"),
                Ok(false) => self.show_message(&"Nothing has been saved"),
                Err(error) => self.show_message(&error),
            },
        }
    }

    /// Returns the top-left cell of the brush, which is centred on the pointer.
    fn brush_corner(&self) -> Point {
        let (position, offset) = (
            self.camera.to_world(self.input.position - VIEW.top_left()),
            i32::from(self.brush - 1) * CELL_SIZE / 2,
        );
        Point::new(
            (position.x - offset).div_euclid(CELL_SIZE),
            (position.y - offset).div_euclid(CELL_SIZE),
        )
    }

    fn apply_brush(&mut self, corner: Point) {
        let side = self.brush.into();
        self.document.paint(Rect::new(corner.x, corner.y, side, side), self.terrain);
        self.capture = PointerCapture::Map(corner);
    }

    fn handle_pointer(&mut self, input: PointerInput) {
        let was_button_down = core::mem::replace(&mut self.input, input).is_button_down;
        if input.is_button_down && !was_button_down {
            if VIEW.contains(input.position) {
                self.apply_brush(self.brush_corner());
            } else if MINIMAP.contains(input.position) {
                self.capture = PointerCapture::Minimap;
            } else if let Some(command) = Command::from_position(input.position) {
                self.capture = PointerCapture::Button(command);
            }
        }
        match self.capture {
            PointerCapture::Minimap => self
                .camera
                .centre_on(self.document.minimap.to_world(input.position - MINIMAP.top_left())),
            // Over the panel, track the pointer without painting, so that the stroke resumes where
            // the pointer returns to the map.
            PointerCapture::Map(_) if !VIEW.contains(input.position) => {
                self.capture = PointerCapture::Map(self.brush_corner())
            }
            // Paint each intermediate cell, so that a fast stroke has no gaps.
            PointerCapture::Map(mut corner) => {
                let end = self.brush_corner();
                while corner != end {
                    let delta = end - corner;
                    corner += if delta.x.abs() > delta.y.abs() {
                        (delta.x.signum(), 0)
                    } else {
                        (0, delta.y.signum())
                    }
                    .into();
                    self.apply_brush(corner);
                }
            }
            PointerCapture::Button(command)
                if !input.is_button_down && command.button_bounds().contains(input.position) =>
            {
                self.run_command(command)
            }
            _ => {}
        }
        if !input.is_button_down {
            self.release_capture();
        }
    }

    fn release_capture(&mut self) {
        self.document.end_stroke();
        self.capture = PointerCapture::None;
    }

    /// Scrolls by `extra_offset` pixels, plus edge scrolling if the pointer is at a screen edge.
    fn scroll(&mut self, extra_offset: Point) {
        self.camera
            .scroll_by(Camera::edge_push(self.input.position, 1) * SCROLL_SPEED + extra_offset);
    }

    fn draw_map(&self, canvas: &mut Canvas) {
        let scroll = self.camera.scroll();
        self.document.map.tile_map().draw(canvas, &self.document.tiles, scroll);
        if VIEW.contains(self.input.position)
            && matches!(self.capture, PointerCapture::None | PointerCapture::Map(_))
        {
            let (corner, side) =
                (self.brush_corner() * CELL_SIZE - scroll, i32::from(self.brush) * CELL_SIZE);
            canvas.rect(Rect::new(corner.x + 1, corner.y + 1, side, side), GREY + 1);
            canvas.rect(Rect::new(corner.x, corner.y, side, side), YELLOW + 13);
        }
        if self.message_ticks > 0 {
            let style = self.font.centred().wrapped(VIEW.width() - 16);
            let size = style.measure(self.message.as_str());
            let position = Point::new(VIEW.width() / 2, VIEW.height() - 10 - size.y);
            let background =
                Rect::new(position.x - size.x / 2 - 5, position.y - 4, size.x + 10, size.y + 8);
            canvas.fill_rect(background, GREY + 1);
            canvas.rect(background, YELLOW + 8);
            canvas.text(style.coloured(WHITE), position, self.message.as_str());
        }
    }

    fn draw_minimap(&self, canvas: &mut Canvas) {
        let (minimap, scroll) = (&self.document.minimap, self.camera.scroll());
        canvas.blit(minimap.picture(), MINIMAP.top_left());
        let viewport = minimap.frame(Rect::new(scroll.x, scroll.y, VIEW.width(), VIEW.height()));
        canvas.rect(viewport.moved(MINIMAP.top_left()), WHITE);
    }

    fn draw_panel(&self, canvas: &mut Canvas) {
        canvas.blit(&self.panel, Point::ZERO);
        for selected in [Command::Terrain(self.terrain), Command::Brush(self.brush)] {
            let Rect { left, top, right, bottom } = selected.button_bounds();
            canvas.rect(
                Rect { left: left + 1, top: top + 1, right: right - 1, bottom: bottom - 1 },
                YELLOW + 13,
            );
            canvas.rect(selected.button_bounds(), YELLOW + 8);
        }
        if let PointerCapture::Button(pressed) = self.capture {
            canvas.rect(pressed.button_bounds(), WHITE);
        }
        canvas.text(
            self.font.coloured(YELLOW + 12).centred(),
            panel::LABEL_POSITION,
            panel::terrain_name(self.terrain),
        );
    }
}

impl Scene for Editor {
    fn tick(&mut self, keys: &Keys) -> ControlFlow<()> {
        let pointer = self.mouse.poll(keys);
        let player_input = PointerInput {
            position: pointer.position(),
            is_button_down: pointer.held(Button::Left),
        };
        let has_player_input =
            keys.any_pressed() || player_input.is_button_down || pointer.motion() != Point::ZERO;
        if has_player_input && self.demo.take().is_some() {
            self.input.is_button_down = false;
            self.release_capture();
        }
        self.message_ticks = self.message_ticks.saturating_sub(1);
        let input = self.demo.as_mut().map_or(player_input, Demo::tick);
        self.handle_pointer(input);
        let arrows =
            if self.mouse.has_driver() { keys.arrows() * SCROLL_SPEED } else { Point::ZERO };
        self.scroll(if pointer.held(Button::Right) { arrows - pointer.motion() } else { arrows });
        if let Some(&(command, _)) = BUTTONS.iter().find(|&&(_, key)| keys.pressed(key)) {
            self.run_command(command);
        }
        ControlFlow::Continue(())
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        self.draw_map(&mut canvas.view(VIEW));
        // The back buffer keeps the panel, until the cursor or a pressed button is drawn on it.
        let selection: Option<(Terrain, u8)> = Some((self.terrain, self.brush));
        let is_panel_clean: bool = self.input.position.x >= panel::WIDTH
            && !matches!(self.capture, PointerCapture::Button(_));
        if !is_panel_clean || self.drawn_selection != selection {
            self.draw_panel(canvas);
        }
        self.drawn_selection = selection.filter(|_| is_panel_clean);
        self.draw_minimap(canvas);
        canvas.draw(&self.cursor, self.input.position);
    }
}
