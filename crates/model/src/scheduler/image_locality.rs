//! This follows `imagelocality/image_locality.go`, v1.34.

use super::{MAX_SCORE, NodeInfo, Plugin, Scorer, Snapshot};
use crate::cluster::{MIB, Name, Pod};

pub static SCORER: Scorer = Scorer { plugin: Plugin::ImageLocality, weight: 1, score };

const MIN_BYTES: i64 = 23 * MIB;
const MAX_BYTES_PER_CONTAINER: i64 = 1000 * MIB;

fn size_on(info: &NodeInfo, image: &str) -> Option<i64> {
    info.node.images.iter().find(|(name, _)| **name == *image).map(|(_, bytes)| *bytes)
}

/// This is what a Node earns by having an image.
struct Credit {
    image: String,
    bytes: i64,
}

/// An image that few Nodes have earns less, lest its Pods all crowd on to those.
fn credit(snapshot: &Snapshot, image: Name) -> Credit {
    let has_tag = image.rfind(':') > image.rfind('/');
    let image = if has_tag { image.to_string() } else { format!("{image}:latest") };
    let sizes: Vec<_> = snapshot.nodes.iter().filter_map(|info| size_on(info, &image)).collect();
    let share_of_nodes = sizes.len() as f64 / snapshot.nodes.len() as f64;
    let size = sizes.first().copied().unwrap_or(0);
    Credit { image, bytes: (size as f64 * share_of_nodes) as i64 }
}

fn score(snapshot: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    let credits: Vec<_> = pod.spec.images.iter().map(|image| credit(snapshot, *image)).collect();
    Some(nodes.iter().map(|info| locality(info, &credits)).collect())
}

fn locality(info: &NodeInfo, credits: &[Credit]) -> i64 {
    let mut bytes: i64 = 0;
    for credit in credits {
        if size_on(info, &credit.image).is_some() {
            bytes = bytes.saturating_add(credit.bytes);
        }
    }
    let max_bytes = MAX_BYTES_PER_CONTAINER * credits.len().max(1) as i64;
    MAX_SCORE * (bytes.clamp(MIN_BYTES, max_bytes) - MIN_BYTES) / (max_bytes - MIN_BYTES)
}
