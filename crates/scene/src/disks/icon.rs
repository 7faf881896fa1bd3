//! A disk's cylinder, and the crack or the clock on it.

use model::cluster::{PersistentVolume, VolumePhase};
use report::{DataRisk, Object};

use super::holding;
use crate::chip::Mark;
use crate::{Canvas, Form, Look, Paint, Rect, Tone, clock};

/// The face is measured in shares of the cylinder's height.
const FACE_MIDDLE_SHARE: f32 = 0.63;
const RING_SIZE_SHARE: f32 = 0.3;
const CROSS_SIZE_SHARE: f32 = 0.3;
const DIAL_MARGIN: f32 = 2.5;

const HALO_SIDE_GAP: f32 = 4.0;
const HALO_END_GAP: f32 = 3.0;
const HALO_RADIUS_SHARE: f32 = 0.3;

pub fn draw(canvas: &mut Canvas, area: Rect, volume: &PersistentVolume, risk: Option<DataRisk>) {
    let look = if risk.is_some() || volume.terminating {
        Look::BROKEN
    } else if volume.phase == VolumePhase::Bound {
        Look::DISK
    } else {
        Tone::Soft.with(Paint::TINT)
    };
    let claim = volume.claim_ref.map(|claim| claim.name).unwrap_or_default();
    canvas.part(&["volume", &volume.name, ""]).in_front();
    canvas.lit_subjects(&[&volume.name, &claim, "disk"], look.tone);
    canvas.disk(area, look);
    canvas.target(Object::Volume(volume.name), area);
    if canvas.is_part_named() {
        let halo = area.outset(HALO_SIDE_GAP, HALO_END_GAP);
        canvas.part(&["volume halo", &volume.name]);
        canvas.rounded(halo, area.w * HALO_RADIUS_SHARE, look.tone.with(Paint::HALO));
    }

    canvas.part(&["volume face", &volume.name]).in_front();
    if risk.is_some() {
        canvas.shape(Form::Crack, area, Tone::Bad.with(Paint::STROKE.heavy()));
    } else if let Some(countdown) = holding::work_left(canvas, volume) {
        // In the middle of the disk, a ring would look like a hole.
        let size = area.h * RING_SIZE_SHARE;
        let face = Rect::square_around(area.x + size / 4.0, area.y + size / 4.0, size);
        let dial = face.outset(DIAL_MARGIN, DIAL_MARGIN);
        canvas.rounded(dial, dial.w / 2.0, Look::TILE);
        clock::draw_ring(canvas, face, countdown.share);
    }
}

/// Draws what is left where a disk stood.
pub fn draw_destroyed(canvas: &mut Canvas, area: Rect, volume: &PersistentVolume) {
    canvas.part(&["volume", &volume.name, ""]).in_front();
    canvas.disk(area, Look::DELETED);
    let middle = area.y + area.h * FACE_MIDDLE_SHARE;
    Mark::Cross.draw(canvas, Rect::square_around(area.cx(), middle, area.h * CROSS_SIZE_SHARE));
}
