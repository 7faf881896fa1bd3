//! What the form should say of settings whose effect is not the one that their names suggest.

use model::sim::{Actor, What};

use super::incident::{Incident, on_node_1};
use super::setup::{FAIL, FORCE_DELETE_AT, Failure, TAINT_AT};
use crate::web_app::HOME_ZONE;
use crate::{Settings, Writer};

pub fn add(writer: &mut Writer, incident: &Incident, settings: &Settings) {
    if settings.get(FORCE_DELETE_AT).is_some() {
        if incident.handover.gone.is_some_and(|gone| gone.actor != Actor::User) {
            let text = format!("{} is gone by then, so this does nothing.", incident.old_pod);
            writer.remark(FORCE_DELETE_AT.setting, &text);
        } else if incident.was_healthy_when_removed() {
            let text = "node-1 is back by then, so this deletes a healthy Pod.";
            writer.remark(FORCE_DELETE_AT.setting, text);
        }
    }
    let is_tainted = on_node_1(incident.trace, What::TaintedOutOfService).is_some();
    if settings.get(TAINT_AT).is_some() && !is_tainted {
        writer.remark(TAINT_AT.setting, "The Node is deleted by then, so this does nothing.");
    }
    if settings.get(FAIL) == Failure::Zone {
        let text = format!("node-3 stays up in another zone, but the Pod is tied to {HOME_ZONE}.");
        writer.remark(FAIL.setting, &text);
    }
}
