//! What the form should say of settings whose effect is not the one that their names suggest.

use model::sim::{Actor, What};

use super::facts::Facts;
use super::setup::{FAIL, FORCE_DELETE_AT, Failure, TAINT_AT};
use crate::web_app::HOME_ZONE;
use crate::{Settings, Writer};

pub fn write(w: &mut Writer, facts: &Facts, settings: &Settings) {
    let old = facts.old;
    if settings.get(FORCE_DELETE_AT).is_some() {
        if facts.handover.gone.is_some_and(|gone| gone.actor != Actor::User) {
            w.remark(
                FORCE_DELETE_AT.setting,
                &format!("{old} is gone by then, so this does nothing."),
            );
        } else if facts.was_healthy_when_removed() {
            w.remark(
                FORCE_DELETE_AT.setting,
                "node-1 is back by then, so this deletes a healthy Pod.",
            );
        }
    }
    if settings.get(TAINT_AT).is_some() && facts.first(What::TaintedOutOfService).is_none() {
        w.remark(TAINT_AT.setting, "The Node is deleted by then, so this does nothing.");
    }
    if settings.get(FAIL) == Failure::Zone {
        w.remark(
            FAIL.setting,
            &format!("node-3 stays up in another zone, but the Pod is tied to {HOME_ZONE}."),
        );
    }
}
