//! The mouse driver interface, INT 33h.
//!
//! The driver is polled, and counts clicks between polls itself, so no vector is hooked.

use super::call::{Registers, Vector, raise_interrupt};
use super::segment::Segment;
use crate::base::{SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::math::Point;
use crate::platform::mouse_report::{ButtonTransitions, Report, clamp_to_screen};

const RESET: u16 = 0;
const GET_STATE: u16 = 3;
const SET_POSITION: u16 = 4;
const GET_PRESSES: u16 = 5;
const GET_RELEASES: u16 = 6;
const SET_COLUMNS: u16 = 7;
const SET_ROWS: u16 = 8;

/// Driver coordinate units per pixel: in mode 13h, the driver's screen is 640 units wide.
const UNITS_PER_COLUMN: i32 = 2;

/// A connection to the DOS mouse driver, which may be absent.
pub struct Driver {
    /// The number of buttons, or 0 if there is no driver or no mouse.
    button_count: u16,
}

impl Driver {
    /// Detects and resets the mouse driver.
    pub fn open() -> Self {
        const INSTALLED: u16 = 0xFFFF;
        const IRET: u8 = 0xCF;
        let handler = Vector(0x33).get();
        // An old BIOS leaves the vector null, and a call would run the interrupt table as code.
        // SAFETY: a read of the handler, which stays in memory.
        let has_handler = handler.segment | handler.offset != 0
            && unsafe { Segment::from_raw(handler.segment) }.byte_unchecked(handler.offset) != IRET;
        // A two-button driver may answer a query for the third button with the second's state.
        let button_count = match has_handler.then(|| call_driver(RESET, 0, 0, 0)) {
            Some(Registers { ax: INSTALLED, bx: 3, .. }) => 3,
            Some(Registers { ax: INSTALLED, .. }) => 2,
            _ => 0,
        };
        Self { button_count }
    }

    /// Returns whether a driver and a mouse were detected.
    pub fn is_present(&self) -> bool {
        self.button_count > 0
    }

    /// Limits the pointer's range to the screen, and moves the pointer to `position`.
    pub fn fit_to_screen(&self, position: Point) {
        if self.is_present() {
            call_driver(SET_COLUMNS, 0, 0, (SCREEN_WIDTH * UNITS_PER_COLUMN - 1) as u16);
            call_driver(SET_ROWS, 0, 0, (SCREEN_HEIGHT - 1) as u16);
        }
        self.move_to(position);
    }

    /// Moves the pointer to the pixel (`x`, `y`).
    pub fn move_to(&self, Point { x, y }: Point) {
        if self.is_present() {
            call_driver(SET_POSITION, 0, (x * UNITS_PER_COLUMN) as u16, y as u16);
        }
    }

    /// Polls the mouse state and the button transitions since the last poll, if there is a mouse.
    pub fn report(&self) -> Option<Report> {
        // The state is read first, so that the counts include every change that it shows.
        let state = self.is_present().then(|| call_driver(GET_STATE, 0, 0, 0))?;
        let mut report =
            Report { position: decode_position(&state), held: state.bx as u8, ..Report::IDLE };
        for (button, button_edges) in (0..self.button_count).zip(&mut report.edges) {
            for (service, edges) in (GET_PRESSES..=GET_RELEASES).zip(button_edges) {
                let response = call_driver(service, button, 0, 0);
                *edges = ButtonTransitions { count: response.bx, at: decode_position(&response) };
            }
        }
        Some(report)
    }
}

/// Calls the INT 33h service `ax`, and returns the output registers.
#[inline(never)]
fn call_driver(ax: u16, bx: u16, cx: u16, dx: u16) -> Registers {
    let mut registers = Registers { ax, bx, cx, dx, ..Registers::default() };
    // SAFETY: there is a handler, and these services touch only its own memory.
    unsafe { raise_interrupt::<0x33>(&mut registers) };
    registers
}

/// Converts the driver coordinates in CX and DX of `response` to a screen pixel.
#[inline(never)]
fn decode_position(response: &Registers) -> Point {
    let sign_extend = |value: u16| i32::from(value as i16);
    clamp_to_screen(Point::new(
        sign_extend(response.cx) / UNITS_PER_COLUMN,
        sign_extend(response.dx),
    ))
}
