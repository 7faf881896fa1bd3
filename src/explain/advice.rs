//! What every answer is made of: things to do, commands, and links to the stories.

use serde_derive::Serialize;

pub const CHECK_IMAGE: &str =
    "Check the image's name and tag, the pull secret, and the way to the registry.";
pub const READ_LAST_LOG: &str = "Read the log of its last run.";

#[derive(Clone, Debug, Default, Serialize)]
pub struct Fix {
    pub action: String,
    pub command: Option<String>,
    pub cost: Option<String>,
    pub risk: Option<String>,
}

impl Fix {
    pub fn new(action: impl Into<String>) -> Self {
        Self { action: action.into(), ..Self::default() }
    }

    pub fn by(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    pub fn weighed(self, cost: &str, risk: &str) -> Self {
        Self { cost: Some(cost.into()), risk: Some(risk.into()), ..self }
    }

    /// The only place that offers the taint, so that it never comes without its first step.
    /// `node` is already a word for the shell.
    pub fn out_of_service(node: &str) -> Self {
        Self::new(
            "First make sure that the machine is off, in the cloud console or at its power \
             switch. Only then mark its Node out of service, and remove the taint before the \
             machine returns.",
        )
        .by(format!(
            "kubectl taint node/{node} node.kubernetes.io/out-of-service=nodeshutdown:NoExecute"
        ))
        .weighed(
            "About 20 s for PodGC, then the detach and the attach. Every Pod on the Node that \
             doesn't tolerate the taint goes.",
            "None to the data if the machine is off. If it still runs, it can corrupt the disk.",
        )
    }
}

/// One word for a POSIX shell, whatever the text holds. Commands put it after `pod/` or
/// `--namespace=`, so it can't pass for a flag either.
pub fn word(text: &str) -> String {
    match !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._/".contains(c))
    {
        true => text.into(),
        false => format!("'{}'", text.replace(char::is_control, "?").replace('\'', r"'\''")),
    }
}

/// A few names, and how many more there are.
pub fn some_of<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(5).map(|name| name.as_ref().to_string()).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A step of a story. Its title is repeated here so that the stories stay out of this bundle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Step {
    pub link: &'static str,
    pub title: &'static str,
}

macro_rules! steps {
    ($($name:ident = $story:literal, $step:literal, $title:literal;)*) => {
        impl Step {
            $(pub const $name: Self =
                Self { link: concat!("?story=", $story, "&step=", $step), title: $title };)*
        }

        #[test]
        fn steps_are_the_stories_own() {
            $(assert_eq!(crate::stories::story($story).unwrap().steps[$step - 1].title, $title);)*
        }
    };
}

steps! {
    NO_NODE = "filter-score-bind", 1, "A Pod with no Node";
    FILTER = "filter-score-bind", 2, "Filter";
    REQUESTS = "filter-score-bind", 3, "Requests count, not use";
    NONE_PASSES = "filter-score-bind", 6, "When no Node passes";
    OTHER_WAITS = "filter-score-bind", 7, "Three more ways to wait";
    SLOTS = "attach-limits", 4, "The filter counts";
    DETACH_FREES = "attach-limits", 6, "A detach frees a slot";
    LEVERS = "attach-limits", 7, "What you can change";
    ATTACH_FAILS = "wrong-ceiling", 4, "The attach fails";
    DEADLOCK = "rollout", 4, "Each waits for the other";
    ONE_NODE = "rollout", 1, "One Node, not one Pod";
    DOUBT = "detach-on-node-failure", 2, "Doubt holds the disk";
    TOLERATION = "detach-on-node-failure", 3, "The toleration runs out";
    NO_TIMER = "detach-on-node-failure", 4, "Stuck, with no timer";
    SIX_MINUTES = "detach-on-node-failure", 5, "The six-minute clock";
    DISK_MOVES = "detach-on-node-failure", 6, "The disk moves";
    SHORT_CUT = "detach-on-node-failure", 7, "The short cut";
}
