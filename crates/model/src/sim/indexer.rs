//! Objects by owner and by label, as an informer indexes them (`client-go/tools/cache`). Without
//! this, each of a namespace's workloads and budgets would read all of its Pods.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::World;
use crate::cluster::{LabelSelector, Name, Object, Operator, Pod, Reference, Store, Workload};

/// A namespace, and what some of its objects have in common.
type Group = (Name, Trait);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trait {
    Owner(Option<Reference>),
    Label(Name, Name),
}

struct Index<T> {
    groups_of: fn(&T) -> Vec<Group>,
    /// The objects as they were at the last question.
    seen: Store<T>,
    groups: HashMap<Group, Store<T>>,
}

impl<T: Object> Index<T> {
    fn new(groups_of: fn(&T) -> Vec<Group>) -> RefCell<Self> {
        RefCell::new(Self { groups_of, seen: Store::default(), groups: HashMap::new() })
    }

    fn get(&mut self, all: &Store<T>, group: Group) -> Store<T> {
        for (was, is) in all.changes_since(&self.seen) {
            if let Some(was) = was {
                let (scope, name) = was.key();
                for group in (self.groups_of)(was) {
                    self.groups.entry(group).or_default().remove(scope, name);
                }
            }
            if let Some(is) = is {
                for group in (self.groups_of)(is) {
                    self.groups.entry(group).or_default().put_shared(is.clone());
                }
            }
        }
        self.seen = all.clone();
        self.groups.get(&group).cloned().unwrap_or_default()
    }
}

pub(super) struct Indexer {
    pods_by_owner: RefCell<Index<Pod>>,
    pods_by_label: RefCell<Index<Pod>>,
    replica_sets_by_owner: RefCell<Index<Workload>>,
}

impl Default for Indexer {
    fn default() -> Self {
        Self {
            pods_by_owner: Index::new(|pod: &Pod| vec![(pod.namespace, Trait::Owner(pod.owner))]),
            pods_by_label: Index::new(|pod: &Pod| {
                let labels = pod.labels.0.iter();
                labels.map(|&(key, value)| (pod.namespace, Trait::Label(key, value))).collect()
            }),
            replica_sets_by_owner: Index::new(|set: &Workload| {
                vec![(set.namespace, Trait::Owner(set.owner))]
            }),
        }
    }
}

/// What an owner has, and the orphans that it might adopt, by name.
fn claimable<T: Object>(index: &RefCell<Index<T>>, all: &Store<T>, owner: Reference) -> Store<T> {
    let owned_by = |it| index.borrow_mut().get(all, (owner.namespace, Trait::Owner(it)));
    [&owned_by(Some(owner))[..], &owned_by(None)[..]].concat().into()
}

impl World {
    pub fn pods_of(&self, owner: Reference) -> Store<Pod> {
        let group = (owner.namespace, Trait::Owner(Some(owner)));
        self.indexer.pods_by_owner.borrow_mut().get(&self.cluster.pods, group)
    }

    pub fn claimable_pods(&self, owner: Reference) -> Store<Pod> {
        claimable(&self.indexer.pods_by_owner, &self.cluster.pods, owner)
    }

    pub fn claimable_replica_sets(&self, owner: Reference) -> Store<Workload> {
        claimable(&self.indexer.replica_sets_by_owner, &self.cluster.replica_sets, owner)
    }

    pub fn selected_pods(&self, namespace: Name, selector: &LabelSelector) -> Vec<Rc<Pod>> {
        let (all, mut index) = (&self.cluster.pods, self.indexer.pods_by_label.borrow_mut());
        let labels = selector.0.iter().filter_map(|rule| match (rule.operator, &rule.values[..]) {
            (Operator::In, [value]) => Some(Trait::Label(rule.key, *value)),
            _ => None,
        });
        let groups = labels.map(|label| index.get(all, (namespace, label)));
        let smallest = groups.min_by_key(|pods| pods.len());
        let candidates = smallest.as_deref().unwrap_or_else(|| all.within(&namespace));
        candidates.iter().filter(|pod| selector.matches(&pod.labels)).cloned().collect()
    }
}
