//! The Pod waits for its claim. What is the claim waiting for?

mod narration;
mod setup;

use model::cluster::Time;
use model::sim::{Moment, Trace};

use super::goals::{self, Verdict};
use super::{Advice, Goal, Recap, Settings, Step, Story, outcomes, web_app};

pub static STORY: Story = Story {
    id: "unbound-claim",
    settings: setup::SETTINGS,
    scenario: setup::scenario,
    milestones: setup::milestones,
    title: "A claim that nobody answers",
    question: "The Pod waits for its claim. What is the claim waiting for?",
    symptoms: &["Pending", "ContainerCreating"],
    steps: [
        Step { title: "A claim is only a request", docs: CLAIMS },
        Step { title: "Link by link", docs: PROVISIONING },
        Step {
            title: "No class, no answer",
            docs: (
                "Default StorageClass",
                "docs/concepts/storage/storage-classes/#default-storageclass",
            ),
        },
        Step { title: "The provisioner is down", docs: PROVISIONING },
        Step {
            title: "Pending on purpose",
            docs: (
                "Volume binding mode",
                "docs/concepts/storage/storage-classes/#volume-binding-mode",
            ),
        },
        Step {
            title: "Attached is not mounted",
            docs: ("CSI volumes", "docs/concepts/storage/volumes/#csi"),
        },
        Step {
            title: "The way back",
            docs: ("Reclaiming", "docs/concepts/storage/persistent-volumes/#reclaiming"),
        },
    ],
    recap: RECAP,
    aside: "A class is the default if it has the annotation \
        `storageclass.kubernetes.io/is-default-class=true`. \
        A claim can also be bound to a volume that was made by hand, if its class, size and \
        access mode fit. `storageClassName: \"\"` asks for just such a volume, and never takes the \
        default class. Some volumes, such as NFS, are mounted with no attach.",
    next: "wrong-zone",
    main_settings: 5,
    write: narration::write,
    outcome: outcomes::first_pod_runs,
    goals: [
        Goal {
            title: "Get web running within a minute, and delete no Pod",
            settings: Settings::clone,
            check: goals::in_a_minute_sparing_every_pod,
        },
        Goal {
            title: "Find two broken links, and get web running within three minutes",
            settings: |settings| settings.with(setup::PROVISIONER, false),
            check: in_three_minutes,
        },
    ],
    max_nodes: 4,
    new_pod: web_app::pod_with_volume,
};

const RECAP: Recap = Recap {
    symptom: "A Pod is Pending, and its event speaks of an unbound claim.",
    confirm: Advice::new("The claim's own events say which link is broken.")
        .command("kubectl describe pvc/data --namespace=demo"),
    fix: Advice::new(
        "Mend that link: create the class, make one the default, or start the provisioner. The claim then binds by itself.",
    ),
};

const CLAIMS: (&str, &str) = ("Persistent volumes", "docs/concepts/storage/persistent-volumes/");
const PROVISIONING: (&str, &str) =
    ("Dynamic provisioning", "docs/concepts/storage/dynamic-provisioning/");

fn in_three_minutes(trace: &Trace, moment: Moment) -> Verdict {
    goals::running_by(Time::seconds(180), trace, moment, goals::is_web)
}
