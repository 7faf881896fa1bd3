//! A figure: an icon with two lines of words. Pods and disks are laid out alike, so that a disk
//! stands straight under its Pod.

use crate::metrics::LINE_HEIGHT;
use crate::{Align, Rect, rect};

/// In a place that is narrower and at least as tall as this, the icon and the words are stacked.
const STACKED_BELOW_WIDTH: f32 = 150.0;
const STACKED_FROM_HEIGHT: f32 = 54.0;
const STACKED_ICON_MAX_SIZE: f32 = 48.0;
/// This is the height of both lines, with their gap to the icon.
const STACKED_WORDS_HEIGHT: f32 = 32.0;
const STACKED_MARGINS: f32 = 2.0;
const TOP_TO_ICON_UNDER_WORDS: f32 = 33.0;
const GAP_UNDER_ICON: f32 = 2.0;

const ICON_MIN_SIZE: f32 = 14.0;
const ICON_MAX_SIZE: f32 = 54.0;
const ICON_WIDTH_SHARE: f32 = 0.28;
const ICON_MARGINS: f32 = 4.0;
const LARGE_ICON_SIZE: f32 = 30.0;
const GAP_AFTER_LARGE_ICON: f32 = 8.0;
const GAP_AFTER_SMALL_ICON: f32 = 4.0;
/// A figure is indented by a share of the width that it has beyond this.
const UNINDENTED_WIDTH: f32 = 130.0;
const INDENT_SHARE: f32 = 0.3;
const MAX_INDENT: f32 = 110.0;

pub struct Figure {
    pub icon: Rect,
    pub upper_line: Rect,
    pub lower_line: Rect,
    pub align: Align,
}

/// This says where the words go if they can't stand beside the icon.
#[derive(Clone, Copy)]
pub enum Stacking {
    WordsAbove,
    WordsBelow,
}

impl Figure {
    pub fn new(area: Rect, stacking: Stacking) -> Self {
        if area.w < STACKED_BELOW_WIDTH && area.h >= STACKED_FROM_HEIGHT {
            Self::stacked(area, stacking)
        } else {
            Self::side_by_side(area)
        }
    }

    fn stacked(area: Rect, stacking: Stacking) -> Self {
        let size = (area.h - STACKED_WORDS_HEIGHT - STACKED_MARGINS).min(STACKED_ICON_MAX_SIZE);
        let top = area.cy() - (size + STACKED_WORDS_HEIGHT) / 2.0;
        let mut icon = rect(area.cx() - size / 2.0, top, size, size);
        let mut upper_line = rect(area.x, top, area.w, LINE_HEIGHT);
        match stacking {
            Stacking::WordsAbove => icon.y = top + TOP_TO_ICON_UNDER_WORDS,
            Stacking::WordsBelow => upper_line.y = icon.bottom() + GAP_UNDER_ICON,
        }
        Self { icon, upper_line, lower_line: upper_line.lowered(LINE_HEIGHT), align: Align::Centre }
    }

    fn side_by_side(area: Rect) -> Self {
        // The centre does not depend on the height, which differs between a Pod and its disk.
        let widest_icon = (area.w * ICON_WIDTH_SHARE).min(ICON_MAX_SIZE);
        let indent = ((area.w - UNINDENTED_WIDTH) * INDENT_SHARE).clamp(0.0, MAX_INDENT);
        let size = (area.h - ICON_MARGINS).min(widest_icon).max(ICON_MIN_SIZE);
        let icon = Rect::square_around(area.x + indent + widest_icon / 2.0, area.cy(), size);

        let gap = if size > LARGE_ICON_SIZE { GAP_AFTER_LARGE_ICON } else { GAP_AFTER_SMALL_ICON };
        let words = area.starting_at(icon.right() + gap);
        let lower_line = Rect { y: area.cy(), h: LINE_HEIGHT, ..words };
        Self { icon, upper_line: lower_line.raised(LINE_HEIGHT), lower_line, align: Align::Left }
    }
}
