//! A whole story as Markdown.

use super::Still;
use crate::stories::words::{Span, spans};
use crate::stories::{DOCS_SITE, Recap, Script, Settings, Story, glossary};

/// Braces too, which MDX would run.
fn escape(text: &str) -> String {
    let escape = |letter| match letter {
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '{' | '}' => format!("\\{letter}"),
        _ => String::from(letter),
    };
    text.chars().map(escape).collect()
}

fn sentence(text: &str) -> String {
    let print = |span| match span {
        Span::Plain(words) | Span::Mention { words, .. } => escape(words),
        Span::Code(words) => format!("`{words}`"),
    };
    spans(text).into_iter().map(print).collect()
}

/// The name by which the Markdown refers to a step's picture. Stories can share a folder.
pub fn picture_file(story: &Story, step: usize) -> String {
    format!("{}-{}.svg", story.id, step + 1)
}

pub fn write(story: &Story, settings: &Settings, script: &Script) -> String {
    let mut blocks = vec![format!("# {}", escape(story.title)), escape(story.question)];
    let changed: Vec<_> = settings.changed().iter().map(|(n, v)| format!("`{n}={v}`")).collect();
    if !changed.is_empty() {
        blocks.push(format!("Settings: {}.", changed.join(", ")));
    }
    for (index, step) in story.steps.iter().enumerate() {
        let description = escape(&Still::of_step(story, script, index).description());
        let (page, path) = step.docs;
        blocks.push(format!("## {}. {}", index + 1, escape(script.titles[index])));
        blocks.extend(script.beats[script.step(index)].iter().map(|beat| sentence(&beat.text)));
        blocks.push(format!("![{description}]({})", picture_file(story, index)));
        blocks.push(format!("Kubernetes docs: [{}]({DOCS_SITE}{path})", escape(page)));
    }
    blocks.extend((!story.aside.is_empty()).then(|| sentence(story.aside)));
    blocks.extend(recap(&story.recap));
    blocks.extend(terms(story, script));
    blocks.join("\n\n") + "\n"
}

fn recap(recap: &Recap) -> Vec<String> {
    let mut blocks = vec!["## Recap".into()];
    for (label, advice) in recap.rows() {
        blocks.push(format!("**{label}.** {}", sentence(advice.words)));
        blocks.extend(advice.risk.map(|risk| format!("> **{}** {}", Recap::WARNING, escape(risk))));
        blocks.extend(advice.command.map(|command| format!("```sh\n{command}\n```")));
    }
    blocks
}

fn terms(story: &Story, script: &Script) -> Vec<String> {
    let terms = glossary::used_in(story, script).into_iter();
    let items: Vec<_> =
        terms.map(|term| format!("- **{}**: {}", term.name(), escape(term.meaning))).collect();
    if items.is_empty() { Vec::new() } else { vec!["## Terms".into(), items.join("\n")] }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_code_is_marked_up() {
        let markdown = super::sentence("[a_b](pod) is <none> * `c_d`");
        assert_eq!(markdown, "a\\_b is &lt;none> \\* `c_d`");
    }
}
