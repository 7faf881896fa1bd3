//! How shapes look. Each value here stands for classes of `static/picture.css`, and no other file
//! knows their names.

use crate::metrics::{TEXT_SIZE, TITLE_SIZE};

/// This is a colour, by what it means.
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

    pub const fn with(self, paint: Paint) -> Look {
        Look { tone: self, paint }
    }
}

/// This is all that decides how a shape other than text looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub tone: Tone,
    pub paint: Paint,
}

/// These looks mean the same wherever they are used.
impl Look {
    pub const RUNNING: Self = Tone::Pod.with(Paint::TINT);
    pub const DISK: Self = Tone::Disk.with(Paint::TINT);
    pub const WAITING: Self = Tone::Wait.with(Paint::TINT.dashed());
    pub const BROKEN: Self = Tone::Bad.with(Paint::TINT);
    pub const TERMINATING: Self = Tone::Bad.with(Paint::TINT.dashed());
    pub const DELETED: Self = Tone::Soft.with(Paint::STROKE.thin().dashed());
    pub const POWERED_OFF: Self = Tone::Ink.with(Paint::NIGHT);
    pub const TERMINAL: Self = Tone::Ink.with(Paint::NIGHT);
    pub const PANEL: Self = Tone::Soft.with(Paint::SUNK);
    pub const TILE: Self = Tone::Soft.with(Paint::PLAIN);
    pub const TROUBLED_TILE: Self = Tone::Bad.with(Paint::PLAIN.toned());
    pub const FAINT_OUTLINE: Self = Tone::Soft.with(Paint::STROKE.thin().faint().dashed());
    pub const FREE_SLOT: Self = Tone::Soft.with(Paint::PLAIN.vacant().dashed());
    pub const TRACK: Self = Tone::Soft.with(Paint::TRACK);
    pub const RAIL: Self = Tone::Soft.with(Paint::RAIL);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Paint(Paint),
    Font(Font),
}

/// A style has a class for each of its properties, which is empty where that is as usual.
pub type Classes = [&'static str; 5];

impl Style {
    pub(crate) fn classes(self) -> Classes {
        match self {
            Self::Paint(paint) => paint.classes(),
            Self::Font(font) => font.classes(),
        }
    }
}

/// This says how a shape is filled and outlined. Start from a constant, and change what differs:
/// `Paint::STROKE.thin().dashed()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    base: Base,
    edge: Edge,
    weight: Weight,
    dashes: Dashes,
    has_flat_ends: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Base {
    Solid,
    Tint,
    Pill,
    Plain,
    Sunk,
    Track,
    Night,
    Stroke,
    Halo,
    Rail,
    Wire,
    Heartbeats,
    Writes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edge {
    Usual,
    Toned,
    Vacant,
    Faint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Weight {
    Usual,
    Hair,
    Thin,
    Heavy,
    Thick,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dashes {
    None,
    Dashed,
    Dotted,
}

impl Paint {
    /// It is filled with the tone.
    pub const SOLID: Self = Self::of(Base::Solid);
    /// It is filled with a wash of the tone, and outlined in the tone.
    pub const TINT: Self = Self::of(Base::Tint);
    /// It has the same wash, and no outline.
    pub const PILL: Self = Self::of(Base::Pill);
    /// It has the colour of the page, and a grey outline.
    pub const PLAIN: Self = Self::of(Base::Plain);
    /// It is a shade off the colour of the page, and has a grey outline.
    pub const SUNK: Self = Self::of(Base::Sunk);
    /// It is filled with grey, for a bar to run along.
    pub const TRACK: Self = Self::of(Base::Track);
    /// It is dark in both themes.
    pub const NIGHT: Self = Self::of(Base::Night);
    /// It is a line in the tone.
    pub const STROKE: Self = Self::of(Base::Stroke);
    /// It is a wide, pale line in the tone.
    pub const HALO: Self = Self::of(Base::Halo);
    /// It is a grey line, for something else to run along.
    pub const RAIL: Self = Self::of(Base::Rail);
    pub const WIRE: Self = Self::of(Base::Wire);
    /// It is a row of dots, which the player sets moving.
    pub const HEARTBEATS: Self = Self::of(Base::Heartbeats);
    /// It is a row of squares, which the player sets moving.
    pub const WRITES: Self = Self::of(Base::Writes);

    const fn of(base: Base) -> Self {
        Self {
            base,
            edge: Edge::Usual,
            weight: Weight::Usual,
            dashes: Dashes::None,
            has_flat_ends: false,
        }
    }

    /// Gives a grey outline the tone's colour.
    pub const fn toned(self) -> Self {
        Self { edge: Edge::Toned, ..self }
    }

    /// Darkens a grey outline, so that an empty box can be seen.
    pub const fn vacant(self) -> Self {
        Self { edge: Edge::Vacant, ..self }
    }

    pub const fn faint(self) -> Self {
        Self { edge: Edge::Faint, ..self }
    }

    pub const fn hair(self) -> Self {
        Self { weight: Weight::Hair, ..self }
    }

    pub const fn thin(self) -> Self {
        Self { weight: Weight::Thin, ..self }
    }

    pub const fn heavy(self) -> Self {
        Self { weight: Weight::Heavy, ..self }
    }

    /// Makes the line wider still than a heavy one.
    pub const fn thick(self) -> Self {
        Self { weight: Weight::Thick, ..self }
    }

    pub const fn dashed(self) -> Self {
        Self { dashes: Dashes::Dashed, ..self }
    }

    pub const fn dotted(self) -> Self {
        Self { dashes: Dashes::Dotted, ..self }
    }

    pub const fn flat_ended(self) -> Self {
        Self { has_flat_ends: true, ..self }
    }

    fn classes(self) -> Classes {
        let base = match self.base {
            Base::Solid => "solid",
            Base::Tint => "tint",
            Base::Pill => "pill",
            Base::Plain => "plain",
            Base::Sunk => "sunk",
            Base::Track => "track",
            Base::Night => "night",
            Base::Stroke => "stroke",
            Base::Halo => "halo",
            Base::Rail => "rail",
            Base::Wire => "wire",
            Base::Heartbeats => "beats",
            Base::Writes => "writes",
        };
        let edge = match self.edge {
            Edge::Usual => "",
            Edge::Toned => "toned",
            Edge::Vacant => "vacant",
            Edge::Faint => "faint",
        };
        let weight = match self.weight {
            Weight::Usual => "",
            Weight::Hair => "hair",
            Weight::Thin => "thin",
            Weight::Heavy => "heavy",
            Weight::Thick => "thick",
        };
        let dashes = match self.dashes {
            Dashes::None => "",
            Dashes::Dashed => "dashed",
            Dashes::Dotted => "dotted",
        };
        let ends = if self.has_flat_ends { "flat" } else { "" };
        [base, edge, weight, dashes, ends]
    }
}

/// This says how text is set. Start from a constant, and change what differs:
/// `Font::BOLD.centred()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub(crate) face: Face,
    pub align: Align,
    ground: Ground,
    /// The text counts Pods that are not drawn. It looks no different, but tests add these up.
    pub counts_pods: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Face {
    Plain,
    Bold,
    Title,
    Mono,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// Text changes its colour to suit what it stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Ground {
    Page,
    Solid,
    Night,
}

impl Font {
    pub const PLAIN: Self = Self::of(Face::Plain);
    pub const BOLD: Self = Self::of(Face::Bold);
    pub const TITLE: Self = Self::of(Face::Title);
    pub const MONO: Self = Self::of(Face::Mono);
    pub const TERMINAL: Self = Self::MONO.on_night();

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

    pub const fn on_solid(self) -> Self {
        Self { ground: Ground::Solid, ..self }
    }

    pub const fn on_night(self) -> Self {
        Self { ground: Ground::Night, ..self }
    }

    pub const fn counting_pods(self) -> Self {
        Self { counts_pods: true, ..self }
    }

    pub fn size(self) -> f32 {
        if self.face == Face::Title { TITLE_SIZE } else { TEXT_SIZE }
    }

    fn classes(self) -> Classes {
        let face = match self.face {
            Face::Plain => "",
            Face::Bold => "bold",
            Face::Title => "title",
            Face::Mono => "mono",
        };
        let align = match self.align {
            Align::Left => "",
            Align::Centre => "mid",
            Align::Right => "end",
        };
        let ground = match self.ground {
            Ground::Page => "",
            Ground::Solid => "inverse",
            Ground::Night => "lit",
        };
        let count = if self.counts_pods { "more" } else { "" };
        [face, align, ground, count, ""]
    }
}
