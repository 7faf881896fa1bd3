//! An object of any kind, for the commands that take any.

use std::rc::Rc;

use super::{
    Cluster, CsiDriver, Kind, Labels, Name, Namespace, Node, Object, PersistentVolume,
    PersistentVolumeClaim, Pod, PodDisruptionBudget, PriorityClass, Reference, StorageClass, Store,
    Workload,
};

#[derive(Clone, Debug, PartialEq)]
pub enum AnyObject {
    Node(Node),
    Pod(Pod),
    Workload(Workload),
    Budget(PodDisruptionBudget),
    PriorityClass(PriorityClass),
    Claim(PersistentVolumeClaim),
    Volume(PersistentVolume),
    StorageClass(StorageClass),
    CsiDriver(CsiDriver),
    Namespace(Namespace),
}

/// Evaluates the expression for whichever object it is.
macro_rules! with_each {
    ($any:expr, $object:ident => $expression:expr) => {
        match $any {
            AnyObject::Node($object) => $expression,
            AnyObject::Pod($object) => $expression,
            AnyObject::Workload($object) => $expression,
            AnyObject::Budget($object) => $expression,
            AnyObject::PriorityClass($object) => $expression,
            AnyObject::Claim($object) => $expression,
            AnyObject::Volume($object) => $expression,
            AnyObject::StorageClass($object) => $expression,
            AnyObject::CsiDriver($object) => $expression,
            AnyObject::Namespace($object) => $expression,
        }
    };
}

impl AnyObject {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Node(_) => Kind::Node,
            Self::Pod(_) => Kind::Pod,
            Self::Workload(workload) => workload.kind,
            Self::Budget(_) => Kind::PodDisruptionBudget,
            Self::PriorityClass(_) => Kind::PriorityClass,
            Self::Claim(_) => Kind::PersistentVolumeClaim,
            Self::Volume(_) => Kind::PersistentVolume,
            Self::StorageClass(_) => Kind::StorageClass,
            Self::CsiDriver(_) => Kind::CsiDriver,
            Self::Namespace(_) => Kind::Namespace,
        }
    }

    pub fn reference(&self) -> Reference {
        let (namespace, name) = with_each!(self, object => object.key());
        Reference { kind: self.kind(), namespace: namespace.into(), name: name.into() }
    }

    pub fn labels(&self) -> &Labels {
        with_each!(self, object => &object.labels)
    }

    pub fn labels_mut(&mut self) -> &mut Labels {
        with_each!(self, object => &mut object.labels)
    }

    /// Whether the model has the finalizers of its kind.
    pub fn keeps_finalizers(&self) -> bool {
        matches!(self, Self::Pod(_) | Self::Workload(_) | Self::Claim(_) | Self::Volume(_))
    }

    /// Of the kinds whose finalizers are modelled.
    pub fn finalizers(&self) -> &[Name] {
        match self {
            Self::Pod(pod) => &pod.finalizers,
            Self::Workload(workload) => &workload.finalizers,
            Self::Claim(claim) => &claim.finalizers,
            Self::Volume(volume) => &volume.finalizers,
            _ => &[],
        }
    }
}

/// What is done alike to a store of any kind.
trait AnyStore {
    fn keys(&self) -> Vec<(&str, &str)>;
    /// The same for two stores just when neither has been written since one was cloned from the other.
    fn identity(&self) -> *const ();
    fn size(&self) -> usize;
}

impl<T: Object> AnyStore for Store<T> {
    fn keys(&self) -> Vec<(&str, &str)> {
        self.iter().map(|object| object.key()).collect()
    }

    fn identity(&self) -> *const () {
        self.address()
    }

    fn size(&self) -> usize {
        self.len()
    }
}

impl Cluster {
    fn store(&self, kind: Kind) -> Option<&dyn AnyStore> {
        Some(match kind {
            Kind::Node => &self.nodes,
            Kind::Pod => &self.pods,
            Kind::Deployment => &self.deployments,
            Kind::ReplicaSet => &self.replica_sets,
            Kind::StatefulSet => &self.stateful_sets,
            Kind::DaemonSet => &self.daemon_sets,
            Kind::PodDisruptionBudget => &self.budgets,
            Kind::PriorityClass => &self.priority_classes,
            Kind::PersistentVolumeClaim => &self.claims,
            Kind::PersistentVolume => &self.volumes,
            Kind::StorageClass => &self.storage_classes,
            Kind::CsiDriver => &self.csi_drivers,
            Kind::Namespace => &self.namespaces,
            Kind::CsiNode => &self.csi_nodes,
            Kind::VolumeAttachment => &self.attachments,
            Kind::Other => return None,
        })
    }

    /// Whether objects of this kind were written since `earlier` was cloned.
    pub fn differs(&self, earlier: &Self, kind: Kind) -> bool {
        self.store(kind).map(AnyStore::identity) != earlier.store(kind).map(AnyStore::identity)
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.store(kind).map_or(0, AnyStore::size)
    }

    /// In one namespace, or else in all.
    pub fn list(&self, kind: Kind, namespace: Option<Name>) -> Vec<Reference> {
        let within = |own: &str| own.is_empty() || namespace.is_none_or(|wanted| *wanted == *own);
        let keys = self.store(kind).map(AnyStore::keys).unwrap_or_default().into_iter();
        keys.filter(|(own, _)| within(own))
            .map(|(namespace, name)| Reference {
                kind,
                namespace: namespace.into(),
                name: name.into(),
            })
            .collect()
    }

    /// `None` for a kind that is no workload.
    pub fn workloads(&self, kind: Kind) -> Option<&Store<Workload>> {
        match kind {
            Kind::Deployment => Some(&self.deployments),
            Kind::ReplicaSet => Some(&self.replica_sets),
            Kind::StatefulSet => Some(&self.stateful_sets),
            Kind::DaemonSet => Some(&self.daemon_sets),
            _ => None,
        }
    }

    fn workloads_mut(&mut self, kind: Kind) -> &mut Store<Workload> {
        match kind {
            Kind::Deployment => &mut self.deployments,
            Kind::StatefulSet => &mut self.stateful_sets,
            Kind::DaemonSet => &mut self.daemon_sets,
            _ => &mut self.replica_sets,
        }
    }

    pub fn workload(&self, reference: Reference) -> Option<&Rc<Workload>> {
        self.workloads(reference.kind)?.get_in(&reference.namespace, &reference.name)
    }

    pub fn put_workload(&mut self, workload: Workload) -> Rc<Workload> {
        self.workloads_mut(workload.kind).put(workload)
    }

    /// A copy.
    pub fn find(&self, reference: Reference) -> Option<AnyObject> {
        fn copy<T: Object + Clone>(store: &Store<T>, reference: Reference) -> Option<T> {
            store.get_in(&reference.namespace, &reference.name).map(|object| T::clone(object))
        }
        match reference.kind {
            Kind::Node => copy(&self.nodes, reference).map(AnyObject::Node),
            Kind::Pod => copy(&self.pods, reference).map(AnyObject::Pod),
            Kind::PodDisruptionBudget => copy(&self.budgets, reference).map(AnyObject::Budget),
            Kind::PriorityClass => {
                copy(&self.priority_classes, reference).map(AnyObject::PriorityClass)
            }
            Kind::PersistentVolumeClaim => copy(&self.claims, reference).map(AnyObject::Claim),
            Kind::PersistentVolume => copy(&self.volumes, reference).map(AnyObject::Volume),
            Kind::StorageClass => {
                copy(&self.storage_classes, reference).map(AnyObject::StorageClass)
            }
            Kind::CsiDriver => copy(&self.csi_drivers, reference).map(AnyObject::CsiDriver),
            Kind::Namespace => copy(&self.namespaces, reference).map(AnyObject::Namespace),
            kind => copy(self.workloads(kind)?, reference).map(AnyObject::Workload),
        }
    }

    pub fn put(&mut self, object: AnyObject) {
        match object {
            AnyObject::Node(node) => drop(self.nodes.put(node)),
            AnyObject::Pod(pod) => drop(self.pods.put(pod)),
            AnyObject::Workload(workload) => drop(self.put_workload(workload)),
            AnyObject::Budget(budget) => drop(self.budgets.put(budget)),
            AnyObject::PriorityClass(class) => drop(self.priority_classes.put(class)),
            AnyObject::Claim(claim) => drop(self.claims.put(claim)),
            AnyObject::Volume(volume) => drop(self.volumes.put(volume)),
            AnyObject::StorageClass(class) => drop(self.storage_classes.put(class)),
            AnyObject::CsiDriver(driver) => drop(self.csi_drivers.put(driver)),
            AnyObject::Namespace(namespace) => drop(self.namespaces.put(namespace)),
        }
    }

    pub fn remove(&mut self, reference: Reference) {
        let (namespace, name) = (&reference.namespace, &reference.name);
        match reference.kind {
            Kind::Node => self.nodes.remove(namespace, name),
            Kind::Pod => self.pods.remove(namespace, name),
            Kind::Deployment | Kind::ReplicaSet | Kind::StatefulSet | Kind::DaemonSet => {
                self.workloads_mut(reference.kind).remove(namespace, name);
            }
            Kind::PodDisruptionBudget => self.budgets.remove(namespace, name),
            Kind::PriorityClass => self.priority_classes.remove(namespace, name),
            Kind::PersistentVolumeClaim => self.claims.remove(namespace, name),
            Kind::PersistentVolume => self.volumes.remove(namespace, name),
            Kind::StorageClass => self.storage_classes.remove(namespace, name),
            Kind::CsiDriver => self.csi_drivers.remove(namespace, name),
            Kind::Namespace => self.namespaces.remove(namespace, name),
            Kind::CsiNode => self.csi_nodes.remove(namespace, name),
            Kind::VolumeAttachment => self.attachments.remove(namespace, name),
            Kind::Other => {}
        }
    }
}
