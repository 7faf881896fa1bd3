//! Collects shapes, giving each its id and dimming what the sentence does not name.

use super::{Form, NARROW_BELOW, Rect, Scene, Shape, Shot, Tone, rect, text};
use crate::cluster::hash;
use crate::report::Object;
use crate::sim::{Moment, State, Trace};

const STEPPED_BACK: f32 = 0.55;
/// Words must stay easy to read.
const TEXT_STEPPED_BACK: f32 = 0.8;

pub struct Canvas<'a> {
    pub shot: &'a Shot,
    pub trace: &'a Trace,
    pub state: &'a State,
    pub moment: Moment,
    pub narrow: bool,
    /// The whole width, less the margins.
    pub page: Rect,
    scene: Scene,
    /// Things that travel, which must pass over the rest.
    front: Vec<Shape>,
    part: Part,
}

#[derive(Default)]
struct Part {
    id: u32,
    drawn: [u32; Form::Text as usize + 1],
    dim: bool,
    named: bool,
    in_front: bool,
}

impl<'a> Canvas<'a> {
    pub fn new(shot: &'a Shot, moment: Moment, width: f32) -> Self {
        let narrow = width < NARROW_BELOW;
        let margin = if narrow { 8.0 } else { 20.0 };
        Self {
            shot,
            trace: &shot.trace,
            state: shot.trace.state(moment),
            moment,
            narrow,
            page: rect(margin, 0.0, width - 2.0 * margin, 0.0),
            scene: Scene { width, ..Scene::default() },
            front: Vec::new(),
            part: Part::default(),
        }
    }

    pub fn finish(mut self, height: f32) -> Scene {
        self.scene.shapes.append(&mut self.front);
        Scene { height, ..self.scene }
    }

    /// A strip across the page, by its top and height when wide and when narrow.
    pub fn band(&self, wide: (f32, f32), narrow: (f32, f32)) -> Rect {
        let (y, h) = if self.narrow { narrow } else { wide };
        Rect { y, h, ..self.page }
    }

    /// Starts one thing. Its shapes are matched between scenes by this key and their order.
    pub fn part(&mut self, key: &[&str]) -> &mut Self {
        self.part = Part { id: hash(key), ..Part::default() };
        self
    }

    /// Makes the part step back, unless the focus holds its name or one of its groups.
    pub fn subject(&mut self, name: &str, tone: Tone, groups: &[&str]) -> &mut Self {
        let focused = |subject: &str| self.shot.focus.iter().any(|focus| focus == subject);
        self.part.named = focused(name);
        self.part.dim =
            !self.shot.focus.is_empty() && !self.part.named && !groups.iter().any(|g| focused(g));
        if !name.is_empty() && self.scene.subjects.iter().all(|(known, _)| known != name) {
            self.scene.subjects.push((name.into(), tone));
        }
        self
    }

    /// For a part that no sentence names, which stands out only with one of these.
    pub fn detail(&mut self, groups: &[&str]) -> &mut Self {
        self.subject("", Tone::Ink, groups)
    }

    /// Numbers the part's shapes as if this many had been drawn.
    pub fn skip(&mut self, shapes: u32) {
        self.part.drawn.fill(shapes);
    }

    pub fn is_named(&self) -> bool {
        self.part.named
    }

    pub fn stay_lit(&mut self) {
        self.part.dim = false;
    }

    pub fn in_front(&mut self) -> &mut Self {
        self.part.in_front = true;
        self
    }

    pub fn target(&mut self, object: Object, area: Rect) {
        self.scene.targets.push((object, area));
    }

    pub fn shape(&mut self, form: Form, rect: Rect, tone: Tone, style: &'static str) -> &mut Shape {
        let drawn = &mut self.part.drawn[form as usize];
        *drawn += 1;
        let id = self.part.id ^ (*drawn * 16 + form as u32).wrapping_mul(0x9e37_79b9);
        let opacity = match form {
            _ if !self.part.dim => 1.0,
            Form::Text => TEXT_STEPPED_BACK,
            _ => STEPPED_BACK,
        };
        let layer = if self.part.in_front { &mut self.front } else { &mut self.scene.shapes };
        layer.push_mut(Shape {
            id,
            form,
            rect,
            amount: 1.0,
            tone,
            style,
            text: String::new(),
            opacity,
            lag: 0.0,
        })
    }

    pub fn rounded(
        &mut self,
        area: Rect,
        radius: f32,
        tone: Tone,
        style: &'static str,
    ) -> &mut Shape {
        let shape = self.shape(Form::Box, area, tone, style);
        shape.amount = radius;
        shape
    }

    /// A box with a halo while the sentence names it.
    pub fn card(&mut self, area: Rect, radius: f32, tone: Tone, style: &'static str) {
        self.rounded(area, radius, tone, style);
        if self.part.named {
            self.rounded(area.inset(-2.5, -2.5), radius + 2.5, tone, "halo").id ^= 1;
            self.part.drawn[Form::Box as usize] -= 1;
        }
    }

    pub fn text(
        &mut self,
        x: f32,
        y: f32,
        words: &str,
        tone: Tone,
        style: &'static str,
    ) -> &mut Shape {
        let shape = self.shape(Form::Text, rect(x, y, 0.0, 0.0), tone, style);
        shape.text = words.into();
        shape
    }

    /// The first wording that fits the area, placed by the style's alignment.
    pub fn label(&mut self, area: Rect, wordings: &[&str], tone: Tone, style: &'static str) {
        let x = match style {
            _ if text::has(style, "mid") => area.cx(),
            _ if text::has(style, "end") => area.right(),
            _ => area.x,
        };
        self.text(x, area.cy(), &text::fit(wordings, style, area.w), tone, style);
    }
}
