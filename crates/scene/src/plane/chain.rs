//! A claim's chain: a tile for each link between a Pod and its mounted volume.

use super::links::{self, LinkState};
use super::tile::{self, PlacedTile, Tile, TileContent};
use crate::chip::Mark;
use crate::metrics::Length;
use crate::shape::Path;
use crate::{Canvas, ChainLink, Font, Form, Look, Paint, Rect, Tone, point, text};

const ONE_ROW_FROM: f32 = 800.0;
const LINKS_IN_FIRST_OF_TWO_ROWS: usize = 3;
const LINK_GAP: Length = Length::by_width(14.0, 7.0);
const ROW_GAP: f32 = 9.0;
const ARROW_GAP: f32 = 1.0;
const MARK_SIZE: f32 = 8.0;
/// A mark needs less than its size, as the line keeps a gap after its words.
const ROOM_FOR_MARK: f32 = 6.0;

impl ChainLink {
    const ALL: [Self; 7] = [
        Self::Pod,
        Self::Claim,
        Self::Class,
        Self::Provisioner,
        Self::Volume,
        Self::Attach,
        Self::Mount,
    ];

    pub(super) fn subject(self) -> &'static str {
        match self {
            Self::Pod => "pod",
            Self::Claim => "claim",
            Self::Class => "class",
            Self::Provisioner => "provisioner",
            Self::Volume => "volume",
            Self::Attach => "attach",
            Self::Mount => "mount",
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Pod => "Pod",
            Self::Claim => "Claim",
            Self::Class => "Class",
            Self::Provisioner => "Provisioner",
            Self::Volume => "Volume",
            Self::Attach => "Attach",
            Self::Mount => "Mount",
        }
    }

    /// Returns its share of a row, which suits the length of its words.
    fn weight(self) -> f32 {
        match self {
            Self::Pod => 1.25,
            Self::Claim => 1.15,
            Self::Class => 1.1,
            Self::Provisioner => 1.42,
            Self::Volume => 1.02,
            Self::Attach | Self::Mount => 0.9,
        }
    }
}

pub fn rows(canvas: &Canvas) -> usize {
    if canvas.page.w >= ONE_ROW_FROM { 1 } else { 2 }
}

/// Places the links up to `last`. Each has its place whether or not the later ones are drawn.
pub fn place<'a>(canvas: &Canvas<'a>, band: Rect, last: ChainLink) -> Vec<PlacedTile<'a>> {
    let mut tiles = Vec::new();
    for (link, area) in ChainLink::ALL.into_iter().zip(areas(canvas, band)) {
        if link > last {
            break;
        }
        if link == ChainLink::Pod
            && let Some(pod) = links::followed_pod(canvas)
        {
            tiles.push(PlacedTile { tile: Tile::Pod(pod), area });
        } else {
            tiles.push(PlacedTile { tile: Tile::Link(link), area });
        }
    }
    tiles
}

fn areas(canvas: &Canvas, band: Rect) -> Vec<Rect> {
    let weights = ChainLink::ALL.map(ChainLink::weight);
    let gap = canvas.length(LINK_GAP);
    if rows(canvas) == 1 {
        return band.weighted_columns(&weights, gap, band.w);
    }
    let (upper, lower) = weights.split_at(LINKS_IN_FIRST_OF_TWO_ROWS);
    let mut areas = band.row(0, 2, ROW_GAP).weighted_columns(upper, gap, band.w);
    areas.extend(band.row(1, 2, ROW_GAP).weighted_columns(lower, gap, band.w));
    areas
}

pub fn draw(canvas: &mut Canvas, area: Rect, link: ChainLink) {
    let status = links::status(canvas, link);
    let look = match status.state {
        LinkState::Unreached => Look::FAINT_OUTLINE,
        LinkState::Waiting => Look::WAITING,
        LinkState::Whole => Look::DISK,
        LinkState::Broken => Look::BROKEN,
    };
    canvas.part(&["link", link.subject()]).lit_subject(link.subject(), look.tone);
    let TileContent { mut upper, mut lower, .. } = tile::draw_box(canvas, area, look, 0.0);
    let title_tone = if status.state == LinkState::Unreached { Tone::Soft } else { Tone::Ink };
    if !upper.put(canvas, &[link.title()], title_tone, Font::BOLD) {
        upper.put(canvas, &[link.title()], title_tone, Font::PLAIN);
    }
    lower.put(canvas, &text::borrowed(&status.wordings), look.tone, Font::PLAIN);

    let mark = match status.state {
        LinkState::Whole => Mark::Tick,
        LinkState::Broken => Mark::Cross,
        LinkState::Unreached | LinkState::Waiting => return,
    };
    let line = if upper.room.w >= ROOM_FOR_MARK { upper.room } else { lower.room };
    if line.w >= ROOM_FOR_MARK {
        let x = line.right() - MARK_SIZE / 2.0;
        mark.draw(canvas, Rect::square_around(x, line.cy(), MARK_SIZE));
    }
}

/// Draws an arrow from each link to the next.
pub fn draw_arrows(canvas: &mut Canvas, tiles: &[PlacedTile]) {
    for ([from, to], link) in tiles.array_windows().zip(ChainLink::ALL) {
        let path = path_between(from.area, to.area);
        canvas.part(&["link arrow", link.subject()]);
        canvas.shape(path.form, path.span, Tone::Soft.with(Paint::STROKE.thin()));
    }
}

fn path_between(from: Rect, to: Rect) -> Path {
    if from.y != to.y {
        return Path::new(Form::Link, point(from.cx(), from.bottom()), point(to.cx(), to.y));
    }
    let gap = Rect::horizontal(from.cy(), from.right(), to.x);
    Path { form: Form::Arrow, span: gap.inset(ARROW_GAP, 0.0) }
}
