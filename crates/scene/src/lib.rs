//! A moment of a trace, laid out as plain shapes. One picture serves every cluster: the control
//! plane on top, the Nodes and their disks under it, and a note or lanes of time at the foot.

mod canvas;
mod card;
mod clock;
mod disks;
mod grid;
mod lanes;
mod layout;
mod motion;
mod note;
mod parts;
mod picture;
mod plane;
mod pods;
mod shape;
pub mod svg;
pub mod text;
mod ties;
mod tween;
mod wires;

use std::rc::Rc;

use canvas::Canvas;
pub use layout::{Card, ChainLink, Count, Lanes, Layout, Round, Verdicts, View};
use model::sim::{Moment, Trace};
pub use motion::{Ends, Motion};
pub use note::{Note, Tally};
use report::Object;
pub use shape::{Form, Rect, Shape, Tone, rect};

/// Below this width the picture is laid out for a phone.
pub const NARROW_BELOW: f32 = 680.0;
pub const MIN_WIDTH: f32 = 300.0;
pub const MAX_WIDTH: f32 = 960.0;
pub const MIN_HEIGHT: f32 = 300.0;

/// In pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: f32,
}

impl Size {
    /// The size of a picture that has all the height it wants.
    pub fn natural(width: f32) -> Self {
        let width = width.clamp(MIN_WIDTH, MAX_WIDTH);
        Self { width, height: if width < NARROW_BELOW { 398.0 } else { 452.0 } }
    }

    /// The size to lay a picture out at, so that it fills this room. It is scaled only where the
    /// room is past the limits of the layout.
    pub fn to_fill(self) -> Self {
        let tallest = Self::natural(self.width).height;
        let least = (self.width / MAX_WIDTH).max(1.0);
        // A stage that is hidden has no size at all.
        let most = (self.width.max(1.0) / MIN_WIDTH).min(self.height.max(1.0) / MIN_HEIGHT);
        let scale = (self.height / tallest).max(least).min(most);
        let natural = Self::natural((self.width / scale).round());
        Self { height: (self.height / scale).round().clamp(MIN_HEIGHT, natural.height), ..natural }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub width: f32,
    pub height: f32,
    /// From back to front.
    pub shapes: Vec<Shape>,
    /// Everything here that a sentence can name, in the colour that it is drawn in.
    pub subjects: Vec<(String, Tone)>,
    /// Where each object is, for a reader to point at.
    pub targets: Vec<(Object, Rect)>,
}

/// One picture to draw, as a film has shots: which run, at which moment, with which parts, and
/// with what standing out. Given a size, it becomes a `Scene`.
#[derive(Clone)]
pub struct Shot {
    pub trace: Rc<Trace>,
    pub moment: Moment,
    pub layout: Layout,
    pub note: Note,
    /// Marks a run that is not the story's own.
    pub caption: &'static str,
    /// The subjects that stand out. With none, nothing steps back.
    pub focus: Vec<String>,
}

impl Shot {
    pub fn new(trace: &Rc<Trace>, layout: Layout) -> Self {
        let (trace, moment) = (trace.clone(), Moment::default());
        Self { trace, moment, layout, note: Note::None, caption: "", focus: Vec::new() }
    }

    /// At its natural height.
    pub fn scene(&self, width: f32) -> Scene {
        self.scene_in(Size::natural(width))
    }

    pub fn scene_in(&self, size: Size) -> Scene {
        self.scene_at(self.moment, 1, size)
    }

    /// `rate` is how many times faster than life the clocks are running.
    fn scene_at(&self, moment: Moment, rate: i32, size: Size) -> Scene {
        let mut canvas = Canvas::new(self, moment, size);
        picture::draw(&mut canvas, rate);
        canvas.finish()
    }
}
