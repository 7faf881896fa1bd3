//! What befalls workloads, budgets, claims and the other objects that people write.

use model::cluster::{
    Amount, AnyObject, Cluster, Kind, PodDisruptionBudget, PodSpec, Reference, Strategy, Workload,
};
use model::phrases::plural;
use model::sim::{Actor, Change, Key, Moment, Shortfall, What, shortfall};

use super::instant::Instant;
use super::prose::{code, some};
use super::sentence::Statement;
use crate::Assertion;

/// Returns words such as `needs 2 healthy Pods and has 3`.
pub fn budget_count(budget: &PodDisruptionBudget, healthy: u32, desired: u32) -> String {
    let has = if healthy == 0 { "none".into() } else { healthy.to_string() };
    let share = match budget.min_available {
        Some(Amount::Percent(percent)) => format!(" ({percent}%, rounded up)"),
        _ => String::new(),
    };
    format!("needs {}{share} and has {has}", plural(desired, "healthy Pod"))
}

pub const NO_SCALE: &str = "goes by a number of replicas, which its Pods don't have";

/// Returns how a budget stands, as the rest of a sentence about it and as data.
pub fn budget_standing(cluster: &Cluster, budget: &PodDisruptionBudget) -> (String, Assertion) {
    let reference = budget.reference();
    if let Some(shortfall @ Shortfall::NoScale) = shortfall(cluster, budget) {
        return (NO_SCALE.into(), Assertion::BudgetRefuses { budget: reference, shortfall });
    }
    let healthy = budget.healthy_pods(cluster);
    let desired = budget.status.desired;
    (
        budget_count(budget, healthy, desired),
        Assertion::Budget { budget: reference, healthy, desired },
    )
}

/// What `edit-spec` has changed, as the end of a sentence.
pub fn with_edits(was: &PodSpec, is: &PodSpec) -> String {
    let edits: Vec<_> = is.edits.iter().skip(was.edits.len()).map(|edit| code(edit)).collect();
    if edits.is_empty() { String::new() } else { format!(", with {}", some(&edits)) }
}

fn revised(old: &Workload, new: &Workload) -> String {
    let (was, is) = (&old.template.spec, &new.template.spec);
    let images = is.images.iter().filter(|image| !was.images.contains(image));
    let images: Vec<_> = images.map(|image| code(image)).collect();
    let is_known = old.status.history.iter().any(|(_, it)| it.hash == new.template.hash);
    let change = if is_known {
        "<goes|go> back to an earlier Pod template".into()
    } else if !images.is_empty() {
        format!("<gets|get> the image {}", some(&images))
    } else if was.restarted_at != is.restarted_at {
        "<is|are> restarted, as a rollout".into()
    } else {
        format!("<gets|get> a new Pod template{}", with_edits(was, is))
    };
    let effect = match new.strategy {
        _ if new.paused => " Nothing rolls out while it is paused.",
        Strategy::OnDelete => {
            " With the strategy OnDelete, only Pods that are made from now on use it."
        }
        Strategy::Partitioned(Some(first @ 1..)) => {
            &format!(" Its partition holds back the replicas below number {first}.")
        }
        _ => "",
    };
    format!("@ {change}.{effect}")
}

fn updated(old: &Workload, new: &Workload) -> String {
    match new.strategy {
        _ if old.replicas != new.replicas => {
            format!(
                "@ <is|are> scaled from {} to {}.",
                old.replicas,
                plural(new.replicas, "replica")
            )
        }
        _ if old.paused != new.paused => {
            format!("@ <is|are> {}.", if new.paused { "paused" } else { "resumed" })
        }
        same if same == old.strategy => "@ <is|are> changed.".into(),
        Strategy::RollingUpdate { max_surge, max_unavailable } if new.kind == Kind::Deployment => {
            let down = plural(max_unavailable.rounded_down(new.replicas), "Pod");
            let extra = max_surge.rounded_up(new.replicas);
            format!("a rollout of @ may now have {down} unavailable, and {extra} extra.")
        }
        Strategy::Partitioned(Some(first)) => {
            format!("@ now <updates|update> the replicas from number {first} up.")
        }
        _ => "@ <gets|get> another update strategy.".into(),
    }
}

impl Instant<'_> {
    pub(super) fn object(&mut self, change: &Change) {
        let Some(object) = change.about.object else { return };
        let is_by_hand = change.actor == Actor::User;
        let template = match change.what {
            What::ProgressDeadlineExceeded => {
                "@ <passes its|pass their> progress deadline. That sets a condition, and rolls nothing back."
            }
            What::Gone if object.kind == Kind::PersistentVolume && !is_by_hand => {
                return self.volume_gone(change, object.name);
            }
            What::Gone if object.kind == Kind::PersistentVolumeClaim => {
                let template = "the <claim|claims> @ <is|are> deleted.";
                return self.say(change, Statement::new(template, self.names.drawn(object)));
            }
            What::Gone if is_by_hand && self.leaves_pods(change, object) => {
                "@ <is|are> deleted, and <its|their> Pods are left as they are."
            }
            What::Gone if is_by_hand || object.kind == Kind::Namespace => "@ <is|are> deleted.",
            What::Terminating
                if is_by_hand && self.find(What::Gone, Key::Object(object)).is_none() =>
            {
                "@ <is|are> marked for deletion."
            }
            What::Created if is_by_hand => return self.created(change, object),
            What::Updated | What::TemplateChanged if is_by_hand => {
                return self.changed(change, object);
            }
            _ => return,
        };
        self.say(change, Statement::new(template, self.names.object(object)));
    }

    fn changed(&mut self, change: &Change, object: Reference) {
        let (before, after) = self.around(change);
        let template = match (before.find(object), after.find(object)) {
            (Some(AnyObject::Workload(old)), Some(AnyObject::Workload(new))) => {
                if change.what == What::TemplateChanged {
                    revised(&old, &new)
                } else {
                    updated(&old, &new)
                }
            }
            (Some(AnyObject::Budget(old)), Some(AnyObject::Budget(new))) => {
                if old.always_allows_unhealthy || !new.always_allows_unhealthy {
                    return self.recounted(change, &new);
                }
                "@ now <lets|let> any Pod go that is not ready.".into()
            }
            _ => "@ <is|are> changed.".into(),
        };
        self.say(change, Statement::new(template, self.names.object(object)));
    }

    /// A budget's status follows its spec, within the same instant.
    fn recounted(&mut self, change: &Change, edited: &PodDisruptionBudget) {
        let budget_in = |state: usize| {
            let cluster = &self.trace.states[state].cluster;
            cluster.budgets.get_in(&edited.namespace, &edited.name)
        };
        let mut states = change.at.state..=self.trace.at(change.at.time).state;
        let counted =
            states.find(|state| budget_in(*state).is_some_and(|it| it.status != edited.status));
        let at = Moment { state: counted.unwrap_or(change.at.state), ..change.at };
        let Some(budget) = budget_in(at.state) else { return };
        let (words, assertion) = budget_standing(self.cluster(at), budget);
        let statement = Statement::new(format!("$ is changed, and now {words}."), String::new());
        self.say(
            change,
            statement.by(self.names.object(budget.reference())).asserting(at, assertion),
        );
    }

    fn leaves_pods(&self, change: &Change, workload: Reference) -> bool {
        let (before, _) = self.around(change);
        let after = self.cluster(self.end());
        let mut pods = before.pods.iter().filter(|pod| pod.workload() == Some(workload));
        pods.any(|pod| after.current(pod).is_some_and(|pod| !pod.terminating))
    }

    fn created(&mut self, change: &Change, object: Reference) {
        // Beside other objects, a class or a namespace is only groundwork.
        if matches!(object.kind, Kind::StorageClass | Kind::Namespace) {
            let creations = self
                .changes
                .iter()
                .filter(|it| matches!(it.what, What::Created | What::PodCreated));
            if creations.count() > 1 {
                return;
            }
        }
        let cluster = self.cluster(change.at);
        let more = match cluster.find(object) {
            Some(AnyObject::Workload(it)) if it.kind != Kind::DaemonSet => {
                format!(", with {}", plural(it.replicas, "replica"))
            }
            Some(AnyObject::StorageClass(class)) if class.is_default => ", as the default".into(),
            Some(AnyObject::Claim(claim))
                if cluster.class_of(&claim).is_some_and(|it| it.waits_for_first_consumer)
                    && !has_consumer(self.cluster(self.end()), object) =>
            {
                ". No disk is chosen until a Pod that uses it has a Node".into()
            }
            _ => String::new(),
        };
        self.say(
            change,
            Statement::new(format!("@ <is|are> created{more}."), self.names.object(object)),
        );
    }
}

pub fn has_consumer(cluster: &Cluster, claim: Reference) -> bool {
    cluster.pods.within(&claim.namespace).iter().any(|pod| pod.spec.claims.contains(&claim.name))
}
