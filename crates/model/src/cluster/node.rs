use std::fmt;

use super::{CPU, Labels, MEMORY, Meta, Name, PODS, Resources, Time};
use crate::phrases::excerpt;

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";

pub const NOT_READY: &str = "node.kubernetes.io/not-ready";
pub const UNREACHABLE: &str = "node.kubernetes.io/unreachable";
pub const UNSCHEDULABLE: &str = "node.kubernetes.io/unschedulable";
pub const OUT_OF_SERVICE: &str = "node.kubernetes.io/out-of-service";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub meta: Meta,
    /// Cordoned.
    pub unschedulable: bool,
    pub taints: Vec<Taint>,
    pub allocatable: Resources,
    /// Whether the Ready condition is True. `kubectl` prints False and Unknown alike, as NotReady.
    pub ready: bool,
    /// Sizes in bytes, under each of an image's names.
    pub images: Vec<(Name, i64)>,
}

impl Node {
    /// A Ready Linux Node with the labels that its kubelet and its cloud give it.
    pub fn new(name: Name, zone: &str, millicores: i64, bytes: i64, pods: i64) -> Self {
        Self {
            meta: Meta {
                name,
                labels: Labels::of(&[
                    (HOSTNAME, &name),
                    ("kubernetes.io/os", "linux"),
                    (ZONE, zone),
                ]),
                ..Meta::default()
            },
            allocatable: Resources::of(&[(CPU, millicores), (MEMORY, bytes), (PODS, pods)]),
            ready: true,
            ..Self::default()
        }
    }

    /// Less the one that only mirrors a cordon.
    pub fn own_taints(&self) -> impl Iterator<Item = &Taint> {
        self.taints.iter().filter(|taint| *taint.key != *UNSCHEDULABLE)
    }

    pub fn has_taint(&self, key: &str) -> bool {
        self.taints.iter().any(|taint| *taint.key == *key)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

impl Effect {
    pub fn parse(text: &str) -> Result<Self, String> {
        match text {
            "NoSchedule" => Ok(Self::NoSchedule),
            "PreferNoSchedule" => Ok(Self::PreferNoSchedule),
            "NoExecute" => Ok(Self::NoExecute),
            _ => Err(format!("{} is not NoSchedule, PreferNoSchedule or NoExecute", excerpt(text))),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Taint {
    pub key: Name,
    pub value: Name,
    pub effect: Effect,
    /// `timeAdded`, from which tolerations count.
    pub added_at: Option<Time>,
}

impl Taint {
    pub fn new(key: &str, value: &str, effect: Effect) -> Self {
        Self { key: key.into(), value: value.into(), effect, added_at: None }
    }

    /// The key without its prefix.
    pub fn short_key(&self) -> &str {
        self.key.split_once('/').map_or(&self.key, |(_, name)| name)
    }
}

/// As kubectl spells it: `key=value:NoSchedule`.
impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let equals = if self.value.is_empty() { "" } else { "=" };
        write!(f, "{}{equals}{}:{:?}", self.key, self.value, self.effect)
    }
}

/// A part that is `None` matches every taint.
#[derive(Clone, Debug, PartialEq)]
pub struct Toleration {
    pub key: Option<Name>,
    /// `None` is the operator Exists.
    pub value: Option<Name>,
    pub effect: Option<Effect>,
    /// `tolerationSeconds`; `None` is for ever.
    pub seconds: Option<i64>,
}

impl Toleration {
    pub fn no_execute(key: &str, lasts: Option<Time>) -> Self {
        let seconds = lasts.map(|time| time.as_seconds().into());
        Self { key: Some(key.into()), value: None, effect: Some(Effect::NoExecute), seconds }
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.key.as_ref().is_none_or(|key| *key == taint.key)
            && self.value.as_ref().is_none_or(|value| *value == taint.value)
            && self.effect.is_none_or(|effect| effect == taint.effect)
    }
}
