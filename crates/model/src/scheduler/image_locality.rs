//! `imagelocality/image_locality.go`, v1.34.

use super::{MAX_SCORE, NodeInfo, Plugin, Scorer, Snapshot};
use crate::cluster::{MIB, Name, Pod};

pub static SCORER: Scorer = Scorer { plugin: Plugin::ImageLocality, weight: 1, score };

const MIN_BYTES: i64 = 23 * MIB;
const MAX_BYTES_PER_CONTAINER: i64 = 1000 * MIB;

fn size_on(info: &NodeInfo, image: &str) -> Option<i64> {
    info.node.images.iter().find(|(name, _)| **name == *image).map(|(_, bytes)| *bytes)
}

/// An image that few Nodes have earns less, lest its Pods all crowd on to those.
fn credit(snapshot: &Snapshot, image: &Name) -> (String, i64) {
    let tagged = image.rfind(':') > image.rfind('/');
    let image = format!("{image}{}", if tagged { "" } else { ":latest" });
    let sizes: Vec<_> = snapshot.nodes.iter().filter_map(|info| size_on(info, &image)).collect();
    let spread = sizes.len() as f64 / snapshot.nodes.len() as f64;
    (image, sizes.first().map_or(0, |bytes| (*bytes as f64 * spread) as i64))
}

fn score(snapshot: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    let credits: Vec<_> = pod.spec.images.iter().map(|image| credit(snapshot, image)).collect();
    let max_bytes = MAX_BYTES_PER_CONTAINER * credits.len().max(1) as i64;
    let locality = |info: &&NodeInfo| {
        let present = credits.iter().filter(|(image, _)| size_on(info, image).is_some());
        let bytes = present.fold(0, |sum: i64, (_, bytes)| sum.saturating_add(*bytes));
        MAX_SCORE * (bytes.clamp(MIN_BYTES, max_bytes) - MIN_BYTES) / (max_bytes - MIN_BYTES)
    };
    Some(nodes.iter().map(locality).collect())
}
