//! How shapes look. Each value here stands for classes of `static/picture.css`, and only this file
//! and `font.rs` know their names.

use crate::Font;

/// This is a colour, by what it means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Ink,
    Soft,
    Pod,
    Disk,
    Wait,
    Bad,
    /// This tells a second writer from the first.
    Rival,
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
            Self::Rival => "rival",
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

/// These looks mean the same wherever they are used. What works is filled, what is in trouble is
/// hollow, and only what waits has dashes.
impl Look {
    pub const RUNNING: Self = Tone::Pod.with(Paint::BODY);
    pub const DISK: Self = Tone::Disk.with(Paint::BODY);
    pub const WAITING: Self = Tone::Wait.with(Paint::TINT.dashed());
    pub const BROKEN: Self = Tone::Bad.with(Paint::TINT);
    pub const DELETED: Self = Tone::Soft.with(Paint::STROKE.thin().faint());
    pub const MACHINE: Self = Tone::Ink.with(Paint::STEEL);
    pub const POWERED_OFF: Self = Tone::Ink.with(Paint::NIGHT);
    pub const TERMINAL: Self = Tone::Ink.with(Paint::NIGHT);
    pub const PANEL: Self = Tone::Soft.with(Paint::SUNK);
    pub const TILE: Self = Tone::Soft.with(Paint::PLAIN);
    pub const TROUBLED_TILE: Self = Tone::Bad.with(Paint::PLAIN.toned());
    pub const SOCKET: Self = Tone::Soft.with(Paint::SOCKET);
    pub const TRACK: Self = Tone::Soft.with(Paint::TRACK);
    pub const RAIL: Self = Tone::Soft.with(Paint::RAIL);
    pub const WAITS_FOR: Self = Tone::Wait.with(Paint::STROKE.dashed());
}

/// This is what a shape stands on. Its colours change to suit that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ground {
    #[default]
    Page,
    /// It is a box that is filled with a tone.
    Solid,
    /// It is a Pod's or a disk's own body.
    Body,
    /// It is a machine or a terminal, which are dark in both themes.
    Dark,
}

impl Ground {
    pub(crate) fn class(self) -> &'static str {
        match self {
            Self::Page => "",
            Self::Solid => "inverse",
            Self::Body => "stamped",
            Self::Dark => "lit",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Paint(Paint),
    Font(Font),
}

/// A style has a class for each of its properties, which is empty where that is as usual.
pub type Classes = [&'static str; 6];

impl Style {
    /// Returns the style for a shape that stands on something dark, unless it has a ground already.
    pub(crate) fn on_dark(self) -> Self {
        match self {
            Self::Paint(paint) => Self::Paint(Paint { ground: Ground::Dark, ..paint }),
            Self::Font(font) if font.ground == Ground::Page => Self::Font(font.on(Ground::Dark)),
            Self::Font(_) => self,
        }
    }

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
    is_dashed: bool,
    has_flat_ends: bool,
    ground: Ground,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Base {
    Solid,
    Body,
    Sheen,
    Paper,
    Steel,
    Socket,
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

impl Paint {
    /// It is filled with the tone.
    pub const SOLID: Self = Self::of(Base::Solid);
    /// It is a Pod or a disk that works, and has the same colour on every ground.
    pub const BODY: Self = Self::of(Base::Body);
    /// It lightens what it lies on.
    pub const SHEEN: Self = Self::of(Base::Sheen);
    /// It is an API object's sheet, outlined in the tone.
    pub const PAPER: Self = Self::of(Base::Paper);
    /// It is a machine that has power.
    pub const STEEL: Self = Self::of(Base::Steel);
    pub const SOCKET: Self = Self::of(Base::Socket);
    /// It is filled with a wash of the tone, and outlined in the tone.
    pub const TINT: Self = Self::of(Base::Tint);
    /// It has the same wash, and no outline.
    pub const PILL: Self = Self::of(Base::Pill);
    /// It has the colour of the page, and a grey outline.
    pub const PLAIN: Self = Self::of(Base::Plain);
    /// It is a shade off the colour of the page.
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
            is_dashed: false,
            has_flat_ends: false,
            ground: Ground::Page,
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
        Self { is_dashed: true, ..self }
    }

    /// Returns whether the two are the same but for their edges and what they stand on.
    pub fn is_like(self, other: Self) -> bool {
        self.base == other.base
    }

    pub(crate) fn is_dark(self) -> bool {
        matches!(self.base, Base::Steel | Base::Night)
    }

    pub const fn flat_ended(self) -> Self {
        Self { has_flat_ends: true, ..self }
    }

    fn classes(self) -> Classes {
        let base = match self.base {
            Base::Solid => "solid",
            Base::Body => "body",
            Base::Sheen => "sheen",
            Base::Paper => "paper",
            Base::Steel => "steel",
            Base::Socket => "socket",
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
        let dashes = if self.is_dashed { "dashed" } else { "" };
        let ends = if self.has_flat_ends { "flat" } else { "" };
        [base, edge, weight, dashes, ends, self.ground.class()]
    }
}
