//! A file as steps and beats, for the player and for stills.

use std::rc::Rc;

use model::cluster::Pod;
use model::phrases::list;
use model::sim::{Action, Step, Trace};
use report::{Cause, Place, Situation, ties};
use script::narrator::{Caption, Outline, narrate};
use script::{Run, Script};

use super::{Error, FileStep, ScenarioFile, read_leniently};
use crate::Source;

/// In one `title`, `say` or `then`.
const MOST_LETTERS: usize = 2000;

/// A file that plays.
pub struct Told {
    pub script: Script,
    /// Each `expect` that failed. A script with any must not be published.
    pub unmet: Vec<Error>,
}

/// A file as a page plays it.
pub struct Published {
    pub script: Script,
    /// The first thing in it that kubectl would refuse, which the script has as its warning.
    pub objection: Option<Error>,
}

/// Of a file whose every `expect` holds.
pub fn publish(source: Source) -> Result<Published, Error> {
    let file = read_leniently(vec![source])?;
    let objection = file.objections.first().cloned();
    let told = file
        .tell()
        .and_then(|Told { script, unmet }| unmet.into_iter().next().map_or(Ok(script), Err));
    // If it does not play either, the objection is the likelier cause.
    let mut script = told.map_err(|error| objection.clone().unwrap_or(error))?;
    script.warning = objection.as_ref().map(|error| {
        format!(
            "kubectl would refuse this file, so what follows may not be what was meant. {error}"
        )
    });
    Ok(Published { script, objection })
}

impl ScenarioFile {
    pub fn tell(&self) -> Result<Told, Error> {
        let steps = self.steps.iter().zip(&self.scenario.steps);
        let steps = steps.map(|(own, step)| own.caption(step)).collect::<Result<_, _>>()?;
        let trace = self.play()?;
        let outline = Outline {
            title: self.title.clone().unwrap_or_else(|| "A scenario".into()),
            lead: format!("Computed by a model of Kubernetes {}.", trace.config.version.name),
            notes: self.skipped_line().into_iter().chain(self.all_caveats(&trace)).collect(),
            last_words: self.last_words(&trace),
            steps,
        };
        let unmet = self.unmet(&trace);
        // A reader's commands go to the namespace that has the most Pods.
        let mut scenario = self.scenario.clone();
        let pods = &trace.state(trace.after_step(0)).cluster.pods;
        let fullest = pods.chunk_by(|a, b| a.namespace == b.namespace).max_by_key(|it| it.len());
        scenario.namespace = fullest.map_or(scenario.namespace, |pods| pods[0].namespace);
        let run = Run { scenario: Rc::new(scenario), trace: Rc::new(trace) };
        Ok(Told { script: narrate(outline, run), unmet })
    }

    /// Says what a reader must know before trusting the ending.
    pub fn last_words(&self, trace: &Trace) -> Vec<String> {
        let situation = Situation::at(trace, trace.end());
        let is_stranded = |pod: &Rc<Pod>| match situation.cause(pod) {
            Some(Cause::NoNode(no_node)) => {
                no_node.is_tied && matches!(no_node.homes[..], [Place::Zone(_)])
            }
            _ => false,
        };
        let mut sentences = Vec::new();
        if self.has_default_nodes && situation.cluster().pods.iter().any(is_stranded) {
            sentences.push(
                "The default cluster has just one Node in each zone. To give a disk a second, list \
                 your own under `nodes`."
                    .into(),
            );
        }
        if !self.left_out.is_empty() {
            let kinds = list(&self.left_out);
            sentences.push(format!("This ending leaves out {kinds}, which could change it."));
        }
        sentences
    }

    pub fn skipped_line(&self) -> Option<String> {
        let kinds = list(&self.skipped);
        (!kinds.is_empty()).then(|| format!("Skipped, as they are not modelled: {kinds}."))
    }

    /// The file's own, and those of its run.
    pub fn all_caveats(&self, trace: &Trace) -> Vec<String> {
        let tied = ties(trace);
        let mut names: Vec<_> = tied.iter().take(5).map(|name| name.to_string()).collect();
        names.extend((tied.len() > 5).then(|| format!("{} more", tied.len() - 5)));
        let tie = (!names.is_empty()).then(|| {
            format!("Nodes tied for {}. The first by name was taken, where the real scheduler picks at random.", list(&names))
        });
        self.caveats.iter().cloned().chain(tie).collect()
    }
}

impl FileStep {
    fn caption(&self, step: &Step) -> Result<Caption, Error> {
        let words = |key: &str, words: &Option<String>| match words {
            Some(words) if words.chars().count() > MOST_LETTERS => {
                let cause = format!("`{key}` is longer than the limit of {MOST_LETTERS} letters");
                Err(self.place.at(key).error(cause))
            }
            _ => Ok(words.clone().filter(|words| !words.trim().is_empty())),
        };
        let applied = self.apply.last().map(|last| {
            let (kind, name) = (last["kind"].as_str(), last["metadata"]["name"].as_str());

            format!("Apply {} {}", kind.unwrap_or_default(), name.unwrap_or_default())
        });
        let command = match &step.actions[..] {
            [Action::Run(command)] => Some(command.text.clone()),
            _ => None,
        };
        Ok(Caption {
            title: words("title", &self.title)?.or(applied),
            say: words("say", &self.say)?,
            then: words("then", &self.then)?,
            narrate: self.narrate,
            command,
        })
    }
}
