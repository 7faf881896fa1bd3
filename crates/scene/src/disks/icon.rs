//! A disk's cylinder, and the crack, clock or lock on its face.

use model::cluster::{PersistentVolume, VolumePhase};
use report::{DataRisk, Object};

use super::holding;
use crate::{Canvas, Form, Look, Paint, Rect, Tone, clock};

/// The face is measured in shares of the cylinder's height.
const FACE_MIDDLE_SHARE: f32 = 0.63;
const FACE_WIDTH_SHARE: f32 = 0.36;
const FACE_HEIGHT_SHARE: f32 = 0.42;

const HALO_SIDE_GAP: f32 = 4.0;
const HALO_END_GAP: f32 = 3.0;
const HALO_RADIUS_SHARE: f32 = 0.3;

pub fn draw(canvas: &mut Canvas, area: Rect, volume: &PersistentVolume, risk: Option<DataRisk>) {
    let look = if risk.is_some() {
        Look::BROKEN
    } else if volume.terminating {
        Look::TERMINATING
    } else if volume.phase == VolumePhase::Bound {
        Look::DISK
    } else {
        Tone::Soft.with(Paint::TINT)
    };
    let claim = volume.claim_ref.map(|claim| claim.name).unwrap_or_default();
    canvas.part(&["volume", &volume.name, ""]).in_front();
    canvas.lit_subjects(&[&volume.name, &claim, "disk"], look.tone);
    canvas.shape(Form::Cylinder, area, look);
    canvas.target(Object::Volume(volume.name), area);
    if canvas.is_part_named() {
        let halo = area.outset(HALO_SIDE_GAP, HALO_END_GAP);
        canvas.part(&["volume halo", &volume.name]);
        canvas.rounded(halo, area.w * HALO_RADIUS_SHARE, look.tone.with(Paint::HALO));
    }

    let middle = area.y + area.h * FACE_MIDDLE_SHARE;
    let face =
        Rect::around(area.cx(), middle, area.h * FACE_WIDTH_SHARE, area.h * FACE_HEIGHT_SHARE);
    canvas.part(&["volume face", &volume.name]).in_front();
    if risk.is_some() {
        canvas.shape(Form::Crack, area, Tone::Bad.with(Paint::STROKE.heavy()));
    } else if let Some(countdown) = holding::work_left(canvas, volume) {
        clock::draw_ring(canvas, face.centred(face.h, face.h), countdown.share);
    } else if holding::is_held(canvas.cluster, volume) {
        canvas.shape(Form::Lock, face, Tone::Wait.with(Paint::TINT));
    }
}
