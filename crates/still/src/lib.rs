//! Stories that stand still: one picture as SVG, and the whole story as Markdown.

pub mod markdown;
pub mod passages;
mod style;
mod svg;

pub use model::phrases::escape;
use report::describe;
use scene::Shot;
use stories::Script;
pub use style::Theme;

/// A picture, with its words for a reader who can't see it.
pub struct Still {
    shot: Shot,
    title: String,
}

impl Still {
    /// As the player shows it, with what the words name standing out. `beat` counts from the
    /// story's start.
    pub fn of_beat(script: &Script, beat: usize) -> Self {
        let beat = &script.beats[beat];
        let (number, step) = (beat.step + 1, &script.titles[beat.step]);
        Self { shot: beat.shot.clone(), title: format!("{}, step {number}: {step}", script.title) }
    }

    /// Where the step ends. It stands for all of the step's words, so nothing steps back.
    pub fn of_step(script: &Script, step: usize) -> Self {
        Self::of_beat(script, script.step(step).end - 1).evenly_lit()
    }

    pub fn evenly_lit(mut self) -> Self {
        self.shot.focus.clear();
        self
    }

    pub fn description(&self) -> String {
        describe(&self.shot.trace, self.shot.moment)
    }
}
