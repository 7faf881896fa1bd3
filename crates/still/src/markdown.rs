//! A whole story as Markdown.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use stories::words::{Span, spans};
use stories::{DOCS_SITE, Recap, Script, Settings, Story, glossary};

use super::Still;
use super::passages::{self, Exercise, Passage};

const IN_LINK: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Braces too, which MDX would run.
fn escape(text: &str) -> String {
    let escape = |letter| match letter {
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        '\n' | '\r' => " ".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '{' | '}' => format!("\\{letter}"),
        _ => String::from(letter),
    };
    text.chars().map(escape).collect()
}

/// Keeps an author's first word from starting a heading, a list, a quote, or a statement of MDX's.
fn paragraph(text: String) -> String {
    let after_digits = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_block = text.starts_with(['#', '>', '-', '+', '~', '=', ':', '!', '|'])
        || after_digits.starts_with(['.', ')'])
        || ["import ", "export "].iter().any(|word| text.starts_with(word));
    match is_block {
        true => format!("&#{};{}", text.as_bytes()[0], &text[1..]),
        false => text,
    }
}

fn sentence(text: &str) -> String {
    let print = |span| match span {
        Span::Plain(words) | Span::Mention { words, .. } => escape(words),
        Span::Code(words) => format!("`{words}`"),
    };
    paragraph(spans(text).into_iter().map(print).collect())
}

/// In a fence that is longer than any within it.
fn fenced(command: &str) -> String {
    let fence = "`".repeat(3 + command.matches('`').count());
    format!("{fence}sh\n{command}\n{fence}")
}

/// The name by which the Markdown refers to a step's picture. Stories can share a folder.
pub fn picture_file(name: &str, step: usize) -> String {
    format!("{name}-{}.svg", step + 1)
}

/// `name` starts the names of its pictures. A scenario file has no `story`.
pub fn write(name: &str, story: Option<&(&Story, Settings)>, script: &Script) -> String {
    let mut blocks = vec![format!("# {}", escape(&script.title)), escape(&script.lead)];
    let changed = story.iter().flat_map(|(_, settings)| settings.changed());
    let changed: Vec<_> = changed.map(|(name, value)| format!("`{name}={value}`")).collect();
    if !changed.is_empty() {
        blocks.push(format!("Settings: {}.", changed.join(", ")));
    }
    let (story, name) =
        (story.map(|(story, _)| story), utf8_percent_encode(name, IN_LINK).to_string());
    for (index, title) in script.titles.iter().enumerate() {
        let description = escape(&Still::of_step(script, index).description());
        blocks.push(format!("## {}. {}", index + 1, escape(title)));
        blocks.extend(passages::of_step(script, index).into_iter().map(|passage| match passage {
            Passage::Words(words) => sentence(words),
            Passage::Command(command) => fenced(command),
            Passage::Quote(quote) => format!("> {}", escape(&quote)),
        }));
        blocks.push(format!("![{description}]({})", picture_file(&name, index)));
        if let Some((page, path)) = story.map(|story| story.steps[index].docs) {
            blocks.push(format!("Kubernetes docs: [{}]({DOCS_SITE}{path})", escape(page)));
        }
    }
    blocks.extend(story.filter(|it| !it.aside.is_empty()).map(|story| sentence(story.aside)));
    blocks.extend(script.notes.iter().map(|note| paragraph(escape(note))));
    if let Some(story) = story {
        blocks.extend(recap(&story.recap));
        blocks.extend(terms(story, script));
        blocks.extend(questions(&passages::exercises(script)));
    }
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

fn questions(all: &[Exercise]) -> Vec<String> {
    let item = |number, lead: &str, lines: &[String]| {
        let lines: String = lines.iter().map(|line| format!("\n   - {}", sentence(line))).collect();
        format!("{number}. {}{lines}", sentence(lead))
    };
    let (mut asked, mut key) = (vec!["## Questions".into()], vec!["## Answer key".into()]);
    for (exercise, number) in all.iter().zip(1..) {
        asked.push(item(number, &exercise.prompt, &exercise.choices));
        key.push(item(number, &exercise.key[0], &exercise.key[1..]));
    }
    if all.is_empty() { Vec::new() } else { [asked, key].concat() }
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
        assert_eq!(super::sentence("import x from 'y'"), "&#105;mport x from 'y'");
    }
}
