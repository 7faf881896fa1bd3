//! What is wrong with Nodes. One Node can hold up hundreds of Pods, so it is said once, first.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use model::cluster::{self, Name, ZONE};

use super::Examination;
use super::finding::Finding;
use super::findings::lost_node::{DELETE_NODE, how_lost};
use crate::advice::{Fix, OUT_OF_SERVICE, REVIVE, counted, some_of};
use crate::command::{Command, Names};
use crate::kinds::{About, Kind};

pub struct CommonCause {
    pub title: String,
    pub text: String,
    /// Their commands name the first of the Nodes.
    pub fixes: Vec<Fix>,
}

impl Examination<'_> {
    pub(super) fn common_causes(&self, findings: &[Finding]) -> Vec<CommonCause> {
        let mut held: HashMap<Name, usize> = HashMap::new();
        findings
            .iter()
            .filter_map(|it| it.lost_node)
            .for_each(|node| *held.entry(node).or_default() += 1);
        let mut by_kind: BTreeMap<Kind, Vec<Name>> = BTreeMap::new();
        for info in &self.snapshot.nodes {
            let (name, facts) = (info.node.name, &self.inventory.facts.nodes[&info.node.name]);
            let kind = match facts.ailments.first() {
                _ if facts.lost => Kind::NodeNotReady.refined(&facts.why_lost),
                Some(ailment) if ailment.ends_with("Pressure") => Kind::NodePressure,
                Some(_) => Kind::NodeNetwork,
                None => continue,
            };
            by_kind.entry(kind).or_default().push(name);
        }
        let cause = |(kind, mut nodes): (Kind, Vec<Name>)| {
            nodes.sort_by_key(|node| std::cmp::Reverse(held.get(node)));
            let pods = nodes.iter().filter_map(|node| held.get(node)).sum();
            self.common_cause(kind, &nodes, pods)
        };
        by_kind.into_iter().map(cause).collect()
    }

    /// `pods` is how many wait because of these Nodes.
    fn common_cause(&self, kind: Kind, nodes: &[Name], pods: usize) -> CommonCause {
        let (first, facts) = (nodes[0], &self.inventory.facts.nodes[&nodes[0]]);
        let state = if facts.lost {
            how_lost(self, &first)
        } else {
            format!("has {}", some_of(&facts.ailments))
        };
        let mut text = format!("{first} {state}.");
        if !facts.why_lost.is_empty() {
            text += &format!(" Its condition says: {}.", facts.why_lost.trim_end_matches('.'));
        }
        let mut title = kind.title().to_string();
        if nodes.len() > 1 {
            let zone = |node: &Name| self.snapshot.cluster.nodes.get(node)?.labels.get(ZONE);
            let zones: BTreeSet<_> = nodes.iter().map(zone).collect();
            let zone = zones.first().copied().flatten().filter(|_| zones.len() == 1);
            let place = zone.map(|zone| format!(", all in {zone}")).unwrap_or_default();
            title += &format!(": {} of {} Nodes{place}", nodes.len(), self.snapshot.nodes.len());
            text += &format!(" The same steps are needed for {}.", some_of(&nodes[1..]));
        }
        if pods > 0 {
            text += &format!(" This is what holds {} below.", counted(pods, "Pod"));
        }
        let names = Names { node: Some(first), lost_node: Some(first), ..Names::default() };
        let about = About { names, shown: Some(Command::SAVE_SNAPSHOT), ..About::default() };
        let is_out_of_service = self
            .snapshot
            .cluster
            .nodes
            .get(&first)
            .is_some_and(|it| it.has_taint(cluster::OUT_OF_SERVICE));
        let fixes = if kind != Kind::NodeNotReady {
            kind.guide(&about).fixes
        } else if is_out_of_service {
            vec![REVIVE.about(&names)]
        } else {
            [REVIVE, OUT_OF_SERVICE, DELETE_NODE].map(|way| way.about(&names)).into()
        };
        CommonCause { title, text, fixes }
    }
}
