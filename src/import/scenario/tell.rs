//! A file as steps and beats, for the player and for stills.

use std::rc::Rc;

use super::{Error, FileStep, ScenarioFile, read};
use crate::import::Source;
use crate::phrases::list;
use crate::report::ties;
use crate::sim::Trace;
use crate::stories::narrator::{Caption, Outline, narrate};
use crate::stories::{Run, Script};

/// In one `title`, `say` or `then`.
const MOST_LETTERS: usize = 2000;

/// A file that plays.
pub struct Told {
    pub script: Script,
    /// Each `expect` that failed. A script with any must not be published.
    pub unmet: Vec<Error>,
}

/// The script of a file whose every `expect` holds.
pub fn publish(source: Source) -> Result<Script, Error> {
    let Told { script, unmet } = read(vec![source])?.tell()?;
    unmet.into_iter().next().map_or(Ok(script), Err)
}

impl ScenarioFile {
    pub fn tell(&self) -> Result<Told, Error> {
        let steps = self.steps.iter().map(FileStep::caption).collect::<Result<_, _>>()?;
        let trace = self.play()?;
        let outline = Outline {
            title: self.title.clone().unwrap_or_else(|| "A scenario".into()),
            lead: format!("Computed by a model of Kubernetes {}.", trace.config.version.name),
            notes: self.skipped_line().into_iter().chain(self.all_caveats(&trace)).collect(),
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
    fn caption(&self) -> Result<Caption, Error> {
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
        let apply = applied.as_ref().map(|_| "kubectl apply -f -".into());
        Ok(Caption {
            title: words("title", &self.title)?.or(applied),
            say: words("say", &self.say)?,
            then: words("then", &self.then)?,
            narrate: self.narrate,
            command: self.run.as_ref().map(|run| run.trim().into()).or(apply),
        })
    }
}
