//! How much a file may ask for.

use model::cluster::{AnyObject, Cluster, Time};

use super::manifests::Manifest;
use super::{Error, FileNode, Place};

/// For all files together.
pub const MOST_BYTES: usize = 5_000_000;
/// In one file.
pub const MOST_DOCUMENTS: usize = 5000;
pub const MOST_NODES: usize = 50;
pub const MOST_PODS: u64 = 500;
pub const MOST_STEPS: usize = 100;
/// Of the steps, and of the setting up before them.
pub const HORIZON: Time = Time::seconds(3 * 3600);

/// Manifests in the order of their files, counted as they come.
#[derive(Default)]
pub struct Gathered {
    pub manifests: Vec<Manifest>,
    counted: Cluster,
}

impl Gathered {
    pub fn add(&mut self, manifest: Manifest) -> Result<(), Error> {
        count(&mut self.counted, &manifest)?;
        self.manifests.push(manifest);
        Ok(())
    }
}

fn count(cluster: &mut Cluster, manifest: &Manifest) -> Result<(), Error> {
    match &manifest.object {
        Some(node @ AnyObject::Node(_)) => {
            cluster.put(node.clone());
            check_nodes(cluster.nodes.len(), &manifest.place)
        }
        Some(object) if manifest.makes_pods() => {
            cluster.put(object.clone());
            match cluster.pods_wanted().max(cluster.pods.len() as u64) > MOST_PODS {
                true => Err(manifest.place.error(too_many_pods())),
                false => Ok(()),
            }
        }
        _ => Ok(()),
    }
}

pub fn check_nodes(count: usize, place: &Place) -> Result<(), Error> {
    match count > MOST_NODES {
        true => Err(place.error(format!("this is one more than the limit of {MOST_NODES} Nodes"))),
        false => Ok(()),
    }
}

/// Again once every Node is known, as a DaemonSet has a Pod on each. What the steps ask for is
/// counted as they are played.
pub fn check_pods(nodes: &[FileNode], setup: &[Vec<Manifest>]) -> Result<(), Error> {
    let mut cluster = Cluster::default();
    nodes.iter().for_each(|it| cluster.put(AnyObject::Node(it.node.clone())));
    setup.iter().flatten().try_for_each(|manifest| count(&mut cluster, manifest))
}

/// A DaemonSet may be for few of the Nodes, though it is counted for all. Its Pods are there already.
pub fn most_wanted(running: &Cluster) -> u64 {
    MOST_PODS + (running.daemon_sets.len() * running.nodes.len()) as u64
}

pub fn check_running(cluster: &Cluster, place: &Place) -> Result<(), Error> {
    if cluster.nodes.len() > MOST_NODES {
        return Err(place.error(format!("it has more than the limit of {MOST_NODES} Nodes")));
    }
    match cluster.pods.len() as u64 > MOST_PODS || cluster.pods_wanted() > most_wanted(cluster) {
        true => Err(place.error(too_many_pods())),
        false => Ok(()),
    }
}

pub fn too_many_pods() -> String {
    format!("this asks for more than the limit of {MOST_PODS} Pods in all")
}
