//! Collects shapes, giving each its id and dimming what the sentence does not name.

use std::collections::BTreeSet;
use std::rc::Rc;

use model::cluster::{Uid, hash};
use model::sim::{Moment, State, Trace};
use report::{Object, Situation};

use super::{
    Form, Layout, MIN_HEIGHT, NARROW_BELOW, Rect, Scene, Shape, Shot, Size, Tone, rect, text,
};

const STEPPED_BACK: f32 = 0.6;
/// Words must stay easy to read.
const TEXT_STEPPED_BACK: f32 = 0.8;

pub struct Canvas<'a> {
    pub shot: &'a Shot,
    pub layout: &'a Layout,
    pub trace: &'a Trace,
    pub state: &'a State,
    pub moment: Moment,
    pub situation: Rc<Situation<'a>>,
    pub narrow: bool,
    pub size: Size,
    /// The whole picture, less the margins.
    pub page: Rect,
    /// The Pods that have been drawn or counted.
    pub shown: BTreeSet<Uid>,
    pub disks_left_out: usize,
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
    pub fn new(shot: &'a Shot, moment: Moment, size: Size) -> Self {
        let Size { width, height } = size;
        let narrow = width < NARROW_BELOW;
        let (side, end) = if narrow { (6.0, 5.0) } else { (16.0, height / 40.0) };
        Self {
            shot,
            layout: &shot.layout,
            trace: &shot.trace,
            state: shot.trace.state(moment),
            moment,
            situation: Rc::new(Situation::at(&shot.trace, moment)),
            narrow,
            size,
            page: rect(0.0, 0.0, width, height).inset(side, end),
            shown: BTreeSet::new(),
            disks_left_out: 0,
            scene: Scene { width, height, ..Scene::default() },
            front: Vec::new(),
            part: Part::default(),
        }
    }

    pub fn finish(mut self) -> Scene {
        self.scene.shapes.append(&mut self.front);
        self.scene
    }

    pub fn pick(&self, wide: f32, narrow: f32) -> f32 {
        if self.narrow { narrow } else { wide }
    }

    /// A length that shrinks with the picture, from what it is at the natural height.
    pub fn flex(&self, least: f32, natural: f32) -> f32 {
        let tallest = Size::natural(self.size.width).height;
        least + (natural - least) * (self.size.height - MIN_HEIGHT) / (tallest - MIN_HEIGHT)
    }

    /// The room between the control plane's edge and what stands in it.
    pub fn pad(&self) -> f32 {
        self.pick(self.flex(6.0, 12.0), 5.0)
    }

    /// A picture too short for all of its parts lets the least needed go.
    pub fn is_short(&self) -> bool {
        self.size.height < 380.0
    }

    pub fn has_zones(&self) -> bool {
        self.layout.zones && !(self.layout.is_apart() && self.is_short())
    }

    /// Whether the words name this subject.
    pub fn names(&self, subject: &str) -> bool {
        self.shot.focus.iter().any(|focus| focus == subject)
    }

    /// Starts one thing. Its shapes are matched between scenes by this key and their order.
    pub fn part(&mut self, key: &[&str]) -> &mut Self {
        self.part = Part { id: hash(key), ..Part::default() };
        self
    }

    /// Makes the part step back, unless the focus holds its name or one of its groups.
    pub fn subject(&mut self, name: &str, tone: Tone, groups: &[&str]) -> &mut Self {
        self.known_as(&[name], tone, groups)
    }

    /// The same for a part that has several names.
    pub fn known_as(&mut self, names: &[&str], tone: Tone, groups: &[&str]) -> &mut Self {
        let any = |subjects: &[&str]| subjects.iter().any(|subject| self.names(subject));
        let (named, grouped) = (any(names), any(groups));
        (self.part.named, self.part.dim) =
            (named, !(self.shot.focus.is_empty() || named || grouped));
        for name in names.iter().filter(|name| !name.is_empty()) {
            if self.scene.subjects.iter().all(|(known, _)| known != name) {
                self.scene.subjects.push((name.to_string(), tone));
            }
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
        let id = self.part.id ^ (*drawn * 32 + form as u32).wrapping_mul(0x9e37_79b9);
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
