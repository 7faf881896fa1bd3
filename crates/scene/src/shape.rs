//! The few shapes that every picture is made of.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

pub const fn rect(x: f32, y: f32, w: f32, h: f32) -> Rect {
    Rect { x, y, w, h }
}

impl Rect {
    pub const fn around(x: f32, y: f32, w: f32, h: f32) -> Self {
        rect(x - w / 2.0, y - h / 2.0, w, h)
    }

    pub const fn right(self) -> f32 {
        self.x + self.w
    }

    pub const fn bottom(self) -> f32 {
        self.y + self.h
    }

    pub const fn cx(self) -> f32 {
        self.x + self.w / 2.0
    }

    pub const fn cy(self) -> f32 {
        self.y + self.h / 2.0
    }

    pub const fn inset(self, x: f32, y: f32) -> Self {
        rect(self.x + x, self.y + y, self.w - 2.0 * x, self.h - 2.0 * y)
    }

    /// The least area that holds both.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        rect(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    /// One of `count` equal cells that fill this area row by row.
    pub fn cell(self, index: usize, count: usize, columns: usize, gap: f32) -> Self {
        let columns = columns.max(1);
        let w = (self.w + gap) / columns as f32;
        let h = (self.h + gap) / count.div_ceil(columns).max(1) as f32;
        let (column, row) = ((index % columns) as f32, (index / columns) as f32);
        rect(self.x + column * w, self.y + row * h, w - gap, h - gap)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Ink,
    Soft,
    Pod,
    Disk,
    Wait,
    Bad,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Ink => "ink",
            Self::Soft => "soft",
            Self::Pod => "pod",
            Self::Disk => "disk",
            Self::Wait => "wait",
            Self::Bad => "bad",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// `amount` is the corners' radius.
    Box,
    Hexagon,
    Cylinder,
    /// `amount` is the part of the circle that is drawn.
    Ring,
    /// A curve from the top left corner to the opposite one, upright at both ends.
    Link,
    /// The same way, first down and then across.
    Hook,
    /// The same way, level at both ends.
    Step,
    Arrow,
    /// A split from the top to the bottom.
    Crack,
    Lock,
    Tick,
    Cross,
    /// At `x`, with its middle at `y`.
    Text,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// The same in every scene that shows this thing, which is what lets it travel.
    pub id: u32,
    pub form: Form,
    pub rect: Rect,
    pub amount: f32,
    pub tone: Tone,
    /// Classes of `static/picture.css`.
    pub style: &'static str,
    pub text: String,
    pub opacity: f32,
    /// The part of a transition that passes before this shape starts to appear.
    pub lag: f32,
}

impl Shape {
    /// Tells apart the two looks of one thing, which are both drawn while one fades into the other.
    pub fn look(&self) -> u32 {
        model::cluster::hash(&[self.tone.class(), self.style, &self.text])
    }
}
