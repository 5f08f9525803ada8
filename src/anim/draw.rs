//! Culls, transforms and draws the elements of a posed animation, from back to front.

use core::mem::MaybeUninit;

use super::player::{ElementState, Player};
use super::pose::Outline;
use super::tables::{Element, FILL, NONE, POINT_BITS, Part, SPRITE, SpriteKeyframe};
use crate::gfx::kernel::uninitialised::initialise_slice;
use crate::gfx::{Canvas, ColourMap, Sprite};
use crate::math::{Affine, Fixed, Point, Rect, Vec2};

/// The maximum number of vertices in an outline.
pub const MAX_POINT_COUNT: usize = 256;

/// One part of an element, in canvas coordinates.
pub enum Shape<'a> {
    Fill(&'a [Vec2], u8),
    Line(&'a [Vec2], u8),
    /// A polygon in integer pixels, because a vertex is outside the range of [`Vec2`].
    WideFill(&'a [Point], u8),
    /// A polyline in integer pixels, because a vertex is outside the range of [`Vec2`].
    WideLine(&'a [Point], u8),
    /// A sprite frame, its matrix, whose offset is ignored, and the pixel position of its anchor.
    Sprite(SpriteKeyframe, Affine, Point),
}

impl Shape<'_> {
    /// Draws the shape. Inlining keeps the sprite rotation code out of games whose animations have
    /// no sprites.
    #[inline(always)]
    pub fn draw(self, canvas: &mut Canvas, sprites: &[Sprite], colours: Option<&ColourMap>) {
        let map_colour = |colour: u8| colours.map_or(colour, |map| map.0[usize::from(colour)]);
        match self {
            Self::Fill(points, colour) => canvas.fill_polygon(points, map_colour(colour)),
            Self::Line(points, colour) => canvas.polyline(points, map_colour(colour)),
            Self::WideFill(points, colour) => draw_wide(canvas, points, map_colour(colour), true),
            Self::WideLine(points, colour) => draw_wide(canvas, points, map_colour(colour), false),
            Self::Sprite(keyframe, matrix, anchor) => {
                if let Some(sprite) = sprites.get(usize::from(keyframe.sprite)) {
                    draw_sprite(canvas, sprite, keyframe, matrix, anchor, colours);
                }
            }
        }
    }
}

#[cold]
#[inline(never)]
fn draw_wide(canvas: &mut Canvas, points: &[Point], colour: u8, is_filled: bool) {
    if is_filled { canvas.fill_polygon(points, colour) } else { canvas.polyline(points, colour) }
}

#[inline(never)]
fn draw_sprite(
    canvas: &mut Canvas,
    sprite: &Sprite,
    keyframe: SpriteKeyframe,
    matrix: Affine,
    anchor: Point,
    colours: Option<&ColourMap>,
) {
    let mut frame = sprite.frame(keyframe.frame.into());
    let matrix = Affine { offset: Vec2::ZERO, ..matrix };
    if matrix != Affine::IDENTITY {
        let pivot = ((keyframe.pivot_x as i16).into(), (keyframe.pivot_y as i16).into());
        frame = frame.pivot(pivot).transformed(matrix);
    }
    canvas.draw(colours.map_or(frame, |colours| frame.recoloured(colours)), anchor);
}

/// Returns true only if `element`, transformed by `frame`, is entirely outside `area`.
#[inline(always)]
fn is_outside(element: &Element, frame: &Affine, area: &Rect) -> bool {
    let is_outside_axis =
        |x_coefficient: Fixed, y_coefficient: Fixed, origin: Fixed, start: i32, end: i32| {
            // The magnitude has 8 fractional bits, and is rounded up.
            let magnitude = |entry: Fixed| (entry.to_bits().unsigned_abs() >> 8) + 1;
            let extent = ((magnitude(x_coefficient) + magnitude(y_coefficient))
                .saturating_mul(element.extent.into())
                >> 8) as i32
                + 2;
            origin.floor() + extent < start || origin.floor() - extent > end
        };
    element.extent != NONE
        && (is_outside_axis(frame.a, frame.b, frame.offset.x, area.left, area.right)
            || is_outside_axis(frame.c, frame.d, frame.offset.y, area.top, area.bottom))
}

/// One visible part of an element, before it is transformed.
pub enum Primitive {
    Sprite(SpriteKeyframe),
    Outline { outline: Outline, point_count: u16, is_filled: bool, colour: u8 },
}

impl<'a> Shape<'a> {
    #[inline(always)]
    pub fn from_points(points: &'a [Vec2], is_filled: bool, colour: u8) -> Self {
        if is_filled { Self::Fill(points, colour) } else { Self::Line(points, colour) }
    }
}

/// Returns the matrix `[a, b, c, d]` of `frame` with [`POINT_BITS`] fewer fractional bits, so that
/// the product of an entry and a vertex coordinate has 16.
#[inline(always)]
pub fn reduce_matrix(frame: &Affine) -> [i32; 4] {
    let reduce = |entry: Fixed| entry.to_bits().wrapping_add(1 << (POINT_BITS - 1)) >> POINT_BITS;
    [reduce(frame.a), reduce(frame.b), reduce(frame.c), reduce(frame.d)]
}

impl Player<'_> {
    /// Calls `visit` for each shape that may be visible in `area`, from back to front. The player
    /// must be posed.
    #[inline(always)]
    pub fn for_each_shape(&self, area: &Rect, visit: &mut dyn FnMut(Shape)) {
        /// Most animations fit a buffer of this size, which leaves more stack for `visit`.
        const SMALL_POINT_COUNT: usize = 48;
        if self.is_wide {
            self.for_each_wide_shape(area, visit);
        } else if usize::from(self.header.max_point_count) <= SMALL_POINT_COUNT {
            self.for_each_shape_with_buffer::<SMALL_POINT_COUNT>(area, visit);
        } else {
            self.for_each_shape_with_buffer::<MAX_POINT_COUNT>(area, visit);
        }
    }

    #[inline(never)]
    fn for_each_shape_with_buffer<const POINT_COUNT: usize>(
        &self,
        area: &Rect,
        visit: &mut dyn FnMut(Shape),
    ) {
        self.for_each_narrow_shape(area, &mut [MaybeUninit::uninit(); POINT_COUNT], visit);
    }

    #[cfg(not(target_os = "none"))]
    fn for_each_narrow_shape(
        &self,
        area: &Rect,
        buffer: &mut [MaybeUninit<Vec2>],
        visit: &mut dyn FnMut(Shape),
    ) {
        self.for_each_primitive(
            area,
            |index| (self.frames.get(index), ()),
            |frame, (), primitive| self.visit_narrow_primitive(frame, primitive, buffer, visit),
        );
    }

    /// Calls `visit` with `primitive` transformed by `frame`, with any vertices in `buffer`.
    #[inline(always)]
    pub fn visit_narrow_primitive(
        &self,
        frame: &Affine,
        primitive: Primitive,
        buffer: &mut [MaybeUninit<Vec2>],
        visit: &mut dyn FnMut(Shape),
    ) {
        visit(match primitive {
            Primitive::Sprite(keyframe) => Shape::Sprite(keyframe, *frame, frame.offset.round()),
            Primitive::Outline { outline, point_count, is_filled, colour } => {
                let slots: &mut [MaybeUninit<Vec2>] = &mut buffer[..point_count.into()];
                Shape::from_points(
                    self.transform_outline(&outline, frame, slots),
                    is_filled,
                    colour,
                )
            }
        });
    }

    /// Calls `visit` for each part of each element that may be visible in `area`, with the values
    /// that `get_frame` returns for the element's frame of reference.
    #[inline(always)]
    pub fn for_each_primitive<T: Copy>(
        &self,
        area: &Rect,
        get_frame: impl Fn(u16) -> (Affine, T),
        mut visit: impl FnMut(&Affine, T, Primitive),
    ) {
        let hierarchy = self.get_hierarchy();
        for order_offset in hierarchy.order..hierarchy.order + hierarchy.order_count {
            let element_index = self.data.0.byte_unchecked(order_offset);
            let state = self.elements.get(element_index.into());
            if state.is_hidden {
                continue;
            }
            let element: Element = self.data.get(self.header.elements, element_index.into());
            let (frame, frame_data) = get_frame(element.frame);
            if is_outside(&element, &frame, area) {
                continue;
            }
            for index in 0..element.part_count {
                if let Some(primitive) = self.read_primitive(&element, &state, index) {
                    visit(&frame, frame_data, primitive);
                }
            }
        }
    }

    /// Returns part `index` of `element` in its `state`, or `None` if the part is hidden.
    #[inline(always)]
    pub fn read_primitive(
        &self,
        element: &Element,
        state: &ElementState,
        index: u16,
    ) -> Option<Primitive> {
        let keyframe = self.get_part_keyframe(element, state.keyframes.nearest_key(), index);
        let Part { kind, point_count, .. } = self.data.get(element.parts, index);
        if keyframe.colour == NONE {
            return None;
        }
        Some(if kind == SPRITE {
            Primitive::Sprite(self.data.get(keyframe.points, 0))
        } else {
            let outline: Outline = self.get_outline(element, index, state);
            let (is_filled, colour) = (kind == FILL, keyframe.colour as u8);
            Primitive::Outline { outline, point_count, is_filled, colour }
        })
    }

    /// Transforms `outline` by `frame` into `slots`. The vertices are exact modulo 65,536.
    #[inline(never)]
    fn transform_outline<'b>(
        &self,
        outline: &Outline,
        frame: &Affine,
        slots: &'b mut [MaybeUninit<Vec2>],
    ) -> &'b [Vec2] {
        let [a, b, c, d] = reduce_matrix(frame);
        initialise_slice(slots, |index| {
            let point: u32 = self.compute_point(outline, index as u16);
            let (x, y) = (i32::from(point as i16), point as i32 >> 16);
            let row = |a: i32, b: i32| a.wrapping_mul(x).wrapping_add(b.wrapping_mul(y));
            Vec2::new(Fixed::from_bits(row(a, b)), Fixed::from_bits(row(c, d)))
                .wrapping_add(frame.offset)
        })
    }
}
