//! The few shapes that every picture is made of.

use model::cluster::hash;

use crate::{Font, Point, Rect, Style, Tone};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Its `amount` is the radius of the corners.
    Box,
    Hexagon,
    Cylinder,
    /// These are rows of as many as their `amount`. One shape costs a frame far less than many.
    Boxes,
    Cylinders,
    Lids,
    /// It is the top of a cylinder that has the same area.
    Lid,
    /// It is a sheet with a folded corner.
    Paper,
    /// Its `amount` is the share of the circle that is drawn.
    Ring,
    /// It curves from the top left corner to the opposite one, and is upright at both ends.
    Link,
    /// It joins the same corners, first down and then across.
    Hook,
    /// It joins the same corners, and is level at both ends.
    Step,
    /// It goes down by its `amount`, then across, and then down again.
    Detour,
    /// It joins the same corners in a straight line.
    Straight,
    /// It is the same line with a head.
    Arrow,
    /// It zigzags from the top to the bottom.
    Crack,
    Tick,
    Cross,
    /// It is anchored at `x`, and has its middle at `y`.
    Text,
}

impl Form {
    pub(crate) const COUNT: usize = Self::Text as usize + 1;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// It is the same in every scene that shows this thing, which is what lets the shape travel.
    pub id: u32,
    pub form: Form,
    pub rect: Rect,
    /// Its meaning depends on the form.
    pub amount: f32,
    pub tone: Tone,
    pub style: Style,
    pub text: String,
    pub opacity: f32,
    /// This share of a transition passes before the shape starts to appear.
    pub lag: f32,
    /// In a transition, the shape moves this far to the right and comes back.
    pub lunge: f32,
}

impl Shape {
    /// Returns `None` for a shape that is not text.
    pub fn font(&self) -> Option<Font> {
        match self.style {
            Style::Font(font) => Some(font),
            Style::Paint(_) => None,
        }
    }

    /// Returns a number that tells apart the two looks of one thing, which are both drawn while
    /// one fades into the other.
    pub fn look(&self) -> u32 {
        hash(&self.style.classes()) ^ hash(&[self.tone.class(), &self.text])
    }
}

/// This is the way that a line takes from one point to another.
#[derive(Clone, Copy)]
pub struct Path {
    pub form: Form,
    pub span: Rect,
    /// A detour turns across at this depth.
    pub depth: f32,
}

impl Path {
    pub fn new(form: Form, from: Point, to: Point) -> Self {
        Self::along(form, Rect::between(from, to))
    }

    pub fn along(form: Form, span: Rect) -> Self {
        Self { form, span, depth: 0.0 }
    }

    pub fn detour(from: Point, across_at: f32, to: Point) -> Self {
        Self { depth: across_at - from.y, ..Self::new(Form::Detour, from, to) }
    }
}
