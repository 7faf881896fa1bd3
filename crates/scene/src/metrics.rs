//! The size of the picture, and the measures that its parts share. A measure that one file alone
//! needs is a constant of that file. All are in pixels, except for those named as a share.

/// Below this width the picture is laid out for a phone.
pub const NARROW_BELOW: f32 = 680.0;
pub const MIN_WIDTH: f32 = 300.0;
pub const MAX_WIDTH: f32 = 960.0;
/// A wider picture is enlarged where it has the height, so that on a laptop its text has 14 px.
const NATURAL_MAX_WIDTH: f32 = 748.0;
pub const MIN_HEIGHT: f32 = 300.0;
/// Below this height the picture leaves out the parts that it needs least.
const SHORT_BELOW: f32 = 380.0;
/// A browser rounds the stage's height, which must not change the layout.
const ROUNDING: f32 = 1.0;
const NATURAL_HEIGHT_WIDE: f32 = 440.0;
const NATURAL_HEIGHT_NARROW: f32 = 398.0;

/// The sizes of text must be those of `static/picture.css`.
pub const TEXT_SIZE: f32 = 12.0;
pub const TITLE_SIZE: f32 = 14.0;
pub const HUGE_SIZE: f32 = 34.0;
pub const LINE_HEIGHT: f32 = 15.0;
pub const TIGHT_LINE_HEIGHT: f32 = 14.0;
pub const LOOSE_LINE_HEIGHT: f32 = 16.0;
/// This separates the things that stand on one line.
pub const ITEM_GAP: f32 = 6.0;
pub const CHIP_HEIGHT: f32 = 20.0;

/// The control plane and the zones are panels.
pub const PANEL_RADIUS: f32 = 14.0;
pub const CARD_RADIUS: f32 = 12.0;
pub const TILE_RADIUS: f32 = 10.0;
pub const SMALL_BOX_RADIUS: f32 = 7.0;
pub const BAR_RADIUS: f32 = 4.0;
/// A halo stands this far outside what it rings.
pub const HALO_GAP: f32 = 2.5;

/// This is the room between the control plane's edge and what stands in it.
pub const PLANE_PADDING: Length = Length::by_width(12.0, 5.0).wide_shrinking_to(6.0);
/// A card or a tile needs about this width to afford its full padding.
pub const WIDE_BOX: f32 = 200.0;

/// The corner of a sheet of paper is folded down this far.
pub const FOLD_SIZE: f32 = 11.0;
/// A cylinder's lid reaches this share of its width or height, whichever is less, up and down from
/// its middle.
pub const LID_SHARE: f32 = 0.17;
/// This is a hexagon's width as a share of its height.
pub const HEXAGON_WIDTH_SHARE: f32 = 0.88;
/// An icon of this height fits within a line of text.
pub const INLINE_ICON_SIZE: f32 = 14.0;
/// Pods that share a card are this far apart, and so are disks that share a shelf.
pub const FIGURE_GAP: f32 = 1.0;
/// A Pod or a disk needs this width in a row, and this height in a column.
pub const FIGURE_MIN_WIDTH: f32 = 72.0;
pub const FIGURE_MIN_HEIGHT: f32 = 22.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: f32,
}

impl Size {
    /// Returns the size of a picture that has all the height it wants.
    pub fn natural(width: f32) -> Self {
        let width = width.clamp(MIN_WIDTH, NATURAL_MAX_WIDTH);
        let height = if width < NARROW_BELOW { NATURAL_HEIGHT_NARROW } else { NATURAL_HEIGHT_WIDE };
        Self { width, height }
    }

    /// Returns the size to lay a picture out at, so that it fills this room. It is enlarged where
    /// that costs it none of its parts, and shrunk only where the room is too small for any layout.
    pub fn to_fill(self) -> Self {
        let natural = Self::natural(self.width);
        let least_scale = (self.width / MAX_WIDTH).max(1.0);
        // A stage that is hidden has no size at all, and the scale must not be zero.
        let most_scale = (self.width.max(1.0) / MIN_WIDTH).min(self.height.max(1.0) / MIN_HEIGHT);
        let for_large_text = (self.width / natural.width).min(self.height / SHORT_BELOW);
        let wanted_scale = for_large_text.max((self.height - ROUNDING) / natural.height);
        let scale = wanted_scale.max(least_scale).min(most_scale);

        let width = (self.width / scale).round().clamp(MIN_WIDTH, MAX_WIDTH);
        let height = (self.height / scale).round().clamp(MIN_HEIGHT, Self::natural(width).height);
        Self { width, height }
    }

    pub(crate) fn is_narrow(self) -> bool {
        self.width < NARROW_BELOW
    }

    pub(crate) fn is_short(self) -> bool {
        self.height < SHORT_BELOW
    }
}

/// This is a measure that depends on the size of the picture. It has one value for a wide picture
/// and one for a narrow one, and either may shrink as the picture gets shorter.
#[derive(Clone, Copy)]
pub struct Length {
    wide: Extremes,
    narrow: Extremes,
}

#[derive(Clone, Copy)]
struct Extremes {
    at_natural_height: f32,
    at_min_height: f32,
}

impl Length {
    pub const fn of(pixels: f32) -> Self {
        Self::by_width(pixels, pixels)
    }

    pub const fn by_width(wide: f32, narrow: f32) -> Self {
        Self {
            wide: Extremes { at_natural_height: wide, at_min_height: wide },
            narrow: Extremes { at_natural_height: narrow, at_min_height: narrow },
        }
    }

    pub const fn shrinking_to(self, least: f32) -> Self {
        self.wide_shrinking_to(least).narrow_shrinking_to(least)
    }

    pub const fn wide_shrinking_to(mut self, least: f32) -> Self {
        self.wide.at_min_height = least;
        self
    }

    pub const fn narrow_shrinking_to(mut self, least: f32) -> Self {
        self.narrow.at_min_height = least;
        self
    }

    pub fn at(self, size: Size) -> f32 {
        let extremes = if size.is_narrow() { self.narrow } else { self.wide };
        let growth = extremes.at_natural_height - extremes.at_min_height;
        let spare_height = size.height - MIN_HEIGHT;
        let most_spare_height = Size::natural(size.width).height - MIN_HEIGHT;
        extremes.at_min_height + growth * spare_height / most_spare_height
    }
}
