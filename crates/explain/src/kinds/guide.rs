//! A kind's advice, fitted to the objects in question.

use serde::Serialize;

use super::ProblemKind;
use crate::advice::{Advice, Fix};
use crate::command::{Command, Names};
use crate::step::StoryLink;

/// This is what advice is fitted to.
#[derive(Clone, Copy, Debug, Default)]
pub struct About {
    pub names: Names,
    /// The input is the output of this command.
    pub shown: Option<Command>,
    /// This says whether only one Node will do, as for a DaemonSet's Pod.
    pub pinned: bool,
    /// This says whether the Pod is a StatefulSet's.
    pub stateful: bool,
    /// This says whether the Pod has more than one container, with its init containers counted.
    pub has_several_containers: bool,
}

impl About {
    /// Returns whether the reader has just given the command's output, so that to ask would be a
    /// circle.
    fn shows(&self, command: Command) -> bool {
        let Some(shown) = self.shown else { return false };
        // The descriptions of all Nodes are read one by one.
        let is_of_all_nodes = command == Command::DESCRIBE_NODES && shown == Command::DESCRIBE_NODE;
        is_of_all_nodes || command.line(&self.names) == shown.line(&self.names)
    }

    /// Returns the advice with the command that suits these objects, or `None` if it can't help.
    fn suited(&self, advice: Advice) -> Option<Advice> {
        if self.pinned && advice.needs_another_node {
            return None;
        }
        let Some(command) = advice.command else { return Some(advice) };
        if self.shows(command) {
            let is_all_that_it_says = command == Command::SAVE_SNAPSHOT;
            return if is_all_that_it_says { None } else { Some(advice.without_command()) };
        }
        // With no container named, kubectl would read the first, and never an init container.
        if self.has_several_containers && self.names.container.is_none() {
            return Some(advice.by(command.for_every_container()));
        }
        Some(advice)
    }
}

#[derive(Serialize)]
pub struct Guide {
    pub title: &'static str,
    pub meaning: &'static str,
    pub confirm: String,
    /// This says whether the input was the output of the kind's own command. `confirm` then takes a
    /// snapshot.
    #[serde(skip)]
    pub confirmed: bool,
    pub fixes: Vec<Fix>,
    pub story: Option<StoryLink>,
    /// This says whether any of its commands has a word in capitals in place of a name.
    #[serde(skip)]
    pub has_placeholder: bool,
}

impl ProblemKind {
    pub fn guide(self, about: &About) -> Guide {
        let definition = self.definition();
        let mut about = *about;
        // An init container comes on top of the Pod's own.
        about.has_several_containers |= matches!(self, Self::Initializing | Self::InitRunning);
        let names = &about.names;
        let confirmed = about.shows(definition.confirm);
        let confirm = if confirmed { Command::SAVE_SNAPSHOT } else { definition.confirm };
        let mut has_placeholder = confirm.has_placeholder(names);
        let mut fixes = Vec::new();
        for advice in definition.fixes.iter().filter_map(|advice| about.suited(*advice)) {
            has_placeholder |= advice.has_placeholder(names);
            fixes.push(advice.about(names));
        }
        Guide {
            title: definition.title,
            meaning: definition.meaning,
            confirm: confirm.line(names),
            confirmed,
            fixes,
            story: definition.story.map(|step| step.link(about.stateful)),
            has_placeholder,
        }
    }
}
