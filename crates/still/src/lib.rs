//! Stories that stand still: one picture as SVG, and the whole story as Markdown.

pub mod markdown;
pub mod passages;
mod stylesheet;
mod svg;

pub use model::phrases::escape;
use scene::Shot;
use stories::Script;
pub use stylesheet::Theme;

/// This is a picture, with its words for a reader who can't see it.
pub struct Still {
    shot: Shot,
    title: String,
}

impl Still {
    /// Returns the beat as the player shows it, with what the words name standing out. `beat`
    /// counts from the story's start.
    pub fn of_beat(script: &Script, beat: usize) -> Self {
        let beat = &script.beats[beat];
        let step_title = &script.titles[beat.step];
        let title = format!("{}, step {}: {step_title}", script.title, beat.step + 1);
        // Nobody can press a still.
        Self { shot: Shot { handles: Vec::new(), ..beat.shot.clone() }, title }
    }

    /// Returns the end of the step. It stands for all of the step's words, so nothing is dimmed.
    pub fn of_step(script: &Script, step: usize) -> Self {
        Self::of_beat(script, script.step(step).end - 1).evenly_lit()
    }

    pub fn evenly_lit(mut self) -> Self {
        self.shot.focus.clear();
        self
    }

    pub fn description(&self) -> String {
        self.shot.description()
    }
}
