//! How text is set. Each value here stands for classes of `static/picture.css`.

use crate::metrics::{HUGE_SIZE, TEXT_SIZE, TITLE_SIZE};
use crate::style::{Classes, Ground};

/// Start from a constant, and change what differs: `Font::BOLD.centred()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub(crate) face: Face,
    pub align: Align,
    pub(crate) ground: Ground,
    /// The text counts Pods that are not drawn. It looks no different, but tests add these up.
    pub counts_pods: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Face {
    Plain,
    Bold,
    Title,
    Huge,
    Mono,
    BoldMono,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

impl Font {
    pub const PLAIN: Self = Self::of(Face::Plain);
    pub const BOLD: Self = Self::of(Face::Bold);
    pub const TITLE: Self = Self::of(Face::Title);
    pub const HUGE: Self = Self::of(Face::Huge);
    pub const MONO: Self = Self::of(Face::Mono);
    pub const BOLD_MONO: Self = Self::of(Face::BoldMono);

    const fn of(face: Face) -> Self {
        Self { face, align: Align::Left, ground: Ground::Page, counts_pods: false }
    }

    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    pub const fn centred(self) -> Self {
        self.aligned(Align::Centre)
    }

    pub const fn right(self) -> Self {
        self.aligned(Align::Right)
    }

    /// The canvas knows what is dark, so text on a machine needs no ground of its own.
    pub const fn on(self, ground: Ground) -> Self {
        Self { ground, ..self }
    }

    pub const fn counting_pods(self) -> Self {
        Self { counts_pods: true, ..self }
    }

    /// Returns whether the text is the label of a filled shape.
    pub(crate) fn is_stamped(self) -> bool {
        matches!(self.ground, Ground::Body | Ground::Solid)
    }

    pub fn size(self) -> f32 {
        match self.face {
            Face::Plain | Face::Bold | Face::Mono | Face::BoldMono => TEXT_SIZE,
            Face::Title => TITLE_SIZE,
            Face::Huge => HUGE_SIZE,
        }
    }

    pub(crate) fn classes(self) -> Classes {
        let face = match self.face {
            Face::Plain => "",
            Face::Bold => "bold",
            Face::Title => "title",
            Face::Huge => "huge",
            Face::Mono => "mono",
            Face::BoldMono => "typed",
        };
        let align = match self.align {
            Align::Left => "",
            Align::Centre => "mid",
            Align::Right => "end",
        };
        let count = if self.counts_pods { "more" } else { "" };
        [face, align, self.ground.class(), count, "", ""]
    }
}
