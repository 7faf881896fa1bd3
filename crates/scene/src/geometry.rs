//! Points and rectangles, in pixels from the top left corner of the picture.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

pub const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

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
    /// Returns an area whose centre is at `x` and `y`.
    pub const fn around(x: f32, y: f32, w: f32, h: f32) -> Self {
        rect(x - w / 2.0, y - h / 2.0, w, h)
    }

    pub const fn square_around(x: f32, y: f32, side: f32) -> Self {
        Self::around(x, y, side, side)
    }

    /// Returns the path of a line. Its width or height is negative if it runs left or up.
    pub const fn between(from: Point, to: Point) -> Self {
        rect(from.x, from.y, to.x - from.x, to.y - from.y)
    }

    pub const fn vertical(x: f32, from: f32, to: f32) -> Self {
        rect(x, from, 0.0, to - from)
    }

    pub const fn horizontal(y: f32, from: f32, to: f32) -> Self {
        rect(from, y, to - from, 0.0)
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

    pub const fn with_width(self, w: f32) -> Self {
        Self { w, ..self }
    }

    pub const fn with_height(self, h: f32) -> Self {
        Self { h, ..self }
    }

    /// Returns an area of this size that has the same centre.
    pub const fn centred(self, w: f32, h: f32) -> Self {
        Self::around(self.cx(), self.cy(), w, h)
    }

    /// Returns a strip of this height that runs across the middle.
    pub const fn middle_strip(self, h: f32) -> Self {
        Self { y: self.cy() - h / 2.0, h, ..self }
    }

    /// Returns a square at the left side, half way down.
    pub const fn square_at_left(self, side: f32) -> Self {
        self.middle_strip(side).with_width(side)
    }

    pub const fn lowered(self, by: f32) -> Self {
        Self { y: self.y + by, ..self }
    }

    pub const fn raised(self, by: f32) -> Self {
        self.lowered(-by)
    }

    pub const fn inset(self, x: f32, y: f32) -> Self {
        rect(self.x + x, self.y + y, self.w - 2.0 * x, self.h - 2.0 * y)
    }

    pub const fn outset(self, x: f32, y: f32) -> Self {
        self.inset(-x, -y)
    }

    pub const fn trim_left(self, by: f32) -> Self {
        Self { x: self.x + by, w: self.w - by, ..self }
    }

    pub const fn trim_right(self, by: f32) -> Self {
        self.with_width(self.w - by)
    }

    pub const fn trim_top(self, by: f32) -> Self {
        Self { y: self.y + by, h: self.h - by, ..self }
    }

    pub const fn trim_bottom(self, by: f32) -> Self {
        self.with_height(self.h - by)
    }

    /// Moves the left side to `x`, and keeps the right side.
    pub const fn starting_at(self, x: f32) -> Self {
        Self { x, w: self.right() - x, ..self }
    }

    /// Cuts a strip off the top, and returns it.
    pub const fn take_top(&mut self, height: f32) -> Self {
        let strip = self.with_height(height);
        *self = self.trim_top(height);
        strip
    }

    /// Cuts a strip off the foot, and returns it.
    pub const fn take_bottom(&mut self, height: f32) -> Self {
        *self = self.trim_bottom(height);
        Self { y: self.bottom(), h: height, ..*self }
    }

    /// Returns whether both corners of an area, or both ends of a line, lie within this area.
    pub fn holds(self, other: Self) -> bool {
        let has =
            |x: f32, y: f32| self.x <= x && x <= self.right() && self.y <= y && y <= self.bottom();
        has(other.x, other.y) && has(other.right(), other.bottom())
    }

    /// Returns the least area that holds both.
    pub fn union(self, other: Self) -> Self {
        let top_left = point(self.x.min(other.x), self.y.min(other.y));
        let bottom_right =
            point(self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::between(top_left, bottom_right)
    }

    /// Returns one of `count` equal cells that fill this area row by row.
    pub fn cell(self, index: usize, count: usize, columns: usize, gap: f32) -> Self {
        let columns = columns.max(1);
        let rows = count.div_ceil(columns).max(1);
        let step_across = (self.w + gap) / columns as f32;
        let step_down = (self.h + gap) / rows as f32;
        let x = self.x + (index % columns) as f32 * step_across;
        let y = self.y + (index / columns) as f32 * step_down;
        rect(x, y, step_across - gap, step_down - gap)
    }

    pub fn row(self, index: usize, count: usize, gap: f32) -> Self {
        self.cell(index, count, 1, gap)
    }

    pub fn column(self, index: usize, count: usize, gap: f32) -> Self {
        self.cell(index, count, count, gap)
    }

    /// Returns columns whose widths are in proportion to the weights. A weight of one gets no
    /// more than `widest`, so the columns may end short of the right side.
    pub fn weighted_columns(self, weights: &[f32], gap: f32, widest: f32) -> Vec<Self> {
        let gaps = gap * weights.len().saturating_sub(1) as f32;
        let unit = ((self.w - gaps) / weights.iter().sum::<f32>()).min(widest);
        let mut columns = Vec::new();
        let mut x = self.x;
        for weight in weights {
            columns.push(Self { x, w: unit * weight, ..self });
            x += unit * weight + gap;
        }
        columns
    }
}
