//! The card of the Pod that a picture follows, over the Nodes.

use std::rc::Rc;

use super::{Canvas, Form, Rect, Tone, parts};
use crate::cluster::{Cluster, Pod};

/// A Pending Pod if there is one, and otherwise the newest whose name starts like this.
pub fn followed<'a>(cluster: &'a Cluster, name: &str) -> Option<&'a Rc<Pod>> {
    let candidates =
        cluster.pods.iter().filter(|pod| pod.node_name.is_none() || pod.name.starts_with(name));
    candidates.max_by_key(|pod| (pod.node_name.is_none(), pod.name.starts_with(name), pod.uid.0))
}

pub fn band(c: &Canvas) -> Rect {
    c.band((40.0, 62.0), (28.0, 48.0))
}

/// Returns the room that is left beside the card, for the scheduler. A phone has none.
pub fn draw(c: &mut Canvas, pod: Option<&Rc<Pod>>, needs: &str) -> Option<Rect> {
    let area = band(c);
    let card =
        if c.narrow { area } else { Rect { w: (area.w * 0.33).min(area.w - 404.0), ..area } };
    match pod {
        Some(pod) => pod_card(c, card, pod, needs),
        None => {
            c.part(&["empty queue"]).detail(&[]).rounded(
                card,
                9.0,
                Tone::Soft,
                "plain vacant dashed",
            );
            c.label(card, &["No Pod is waiting"], Tone::Soft, "mid");
        }
    }
    (!c.narrow).then(|| {
        let arrow = Rect { x: card.right() + 7.0, y: card.cy(), w: 14.0, h: 0.0 };
        c.part(&["queue arrow"]).detail(&["scheduler"]).shape(
            Form::Arrow,
            arrow,
            Tone::Soft,
            "stroke thin",
        );
        Rect { x: card.right() + 28.0, w: area.w - card.w - 28.0, ..area }
    })
}

fn pod_card(c: &mut Canvas, card: Rect, pod: &Pod, needs: &str) {
    let cluster = &c.state.cluster;
    let others = cluster
        .pods
        .iter()
        .filter(|other| other.node_name.is_none() && other.uid != pod.uid)
        .count();
    let status = match &pod.node_name {
        Some(node) => format!("{} on {node}", pod.status()),
        None if others > 0 => format!("Pending, and {others} more"),
        None => format!("Pending · {needs}"),
    };
    let look = parts::pod_look(pod);
    let Some(icon) = parts::pod_card(c, pod, card, look, &[&status, pod.status()]) else { return };
    if pod.node_name.is_some() {
        // The Pod's own hexagon has left for its Node.
        c.shape(Form::Hexagon, icon, look.0, look.1);
        return;
    }
    parts::pod_icon(c, pod, icon, &[]);
    for (index, volume) in cluster.volumes_of(pod).iter().take(3).enumerate() {
        let disk =
            Rect::around(card.right() - 22.0 - index as f32 * 9.0, card.y + 22.0, 18.0, 20.0);
        parts::volume_part(c, &volume.name, "queue").detail(&[&pod.name]).in_front();
        c.shape(Form::Cylinder, disk, Tone::Wait, "tint dashed");
    }
}
