//! This splits a command's text into words, as a POSIX shell does.

use crate::phrases::excerpt;

/// This is why a text is not the one plain command that its writer meant.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ShellError {
    #[error("a quote is not closed")]
    UnclosedQuote,
    #[error("{} needs a shell, and there is none. Give one command at a time", excerpt(.word))]
    NeedsShell { word: String },
    #[error("{} has a dash, where kubectl takes - or --", excerpt(.word))]
    Dash { word: String },
    #[error("{} has a curly quote, which is no quote", excerpt(.word))]
    CurlyQuote { word: String },
    #[error("it has a no-break space, which does not part two words")]
    NoBreakSpace,
    #[error("a backslash joins two lines only if it is the last letter of the first")]
    StrayBackslash,
    #[error(
        "it has a second line, which is another command. Give one at a time, or end the first \
         line with a backslash"
    )]
    SecondLine,
}

/// Splits as a shell would, and refuses what only a shell could do.
pub fn split(text: &str) -> Result<Vec<String>, ShellError> {
    let line = one_line(text.trim().trim_start_matches("$ "))?;
    shlex::split(&line).ok_or(ShellError::UnclosedQuote)
}

/// Returns a text as one word for a POSIX shell.
pub fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._/=".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

pub fn join(words: &[String]) -> String {
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// Returns why these words would not be the command that their writer meant, if that is so.
pub fn misreading(text: &str) -> Option<ShellError> {
    one_line(text.trim()).err()
}

fn needs_a_shell(rest: &str) -> ShellError {
    ShellError::NeedsShell { word: rest.split_whitespace().next().unwrap_or_default().into() }
}

fn is_expansion(rest: &str) -> bool {
    let starts_a_name = |letter: char| letter.is_ascii_alphabetic() || "_{(".contains(letter);
    rest.starts_with('`')
        || rest.strip_prefix('$').is_some_and(|name| name.starts_with(starts_a_name))
}

/// Checks the first letter of `rest`, which is outside any quotes.
fn check_unquoted(rest: &str, starts_word: bool) -> Result<(), ShellError> {
    let word = || rest.split(' ').next().unwrap_or_default().into();
    match rest.chars().next() {
        Some('|' | '&' | ';' | '<' | '>') => Err(needs_a_shell(rest)),
        Some('–' | '—' | '−' | '‑') => Err(ShellError::Dash { word: word() }),
        Some('‘' | '’' | '“' | '”') => Err(ShellError::CurlyQuote { word: word() }),
        Some('\u{a0}') => Err(ShellError::NoBreakSpace),
        _ if starts_word && rest.starts_with("\\ ") => Err(ShellError::StrayBackslash),
        _ => Ok(()),
    }
}

/// Returns the text without comments, and with the lines joined that a backslash continues.
fn one_line(text: &str) -> Result<String, ShellError> {
    let mut line = String::new();
    let mut quote = None;
    let mut has_ended = false;
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let starts_word = quote.is_none() && (line.is_empty() || line.ends_with([' ', '\t']));
        if quote != Some('\'')
            && let Some(next_line) = rest.strip_prefix("\\\n").or(rest.strip_prefix("\\\r\n"))
        {
            rest = next_line;
            continue;
        }
        if letter == '#' && starts_word {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
            continue;
        }
        if quote.is_none() && (letter == '\n' || letter == '\r') {
            has_ended = !line.trim().is_empty();
            line.push(' ');
            rest = &rest[1..];
            continue;
        }
        if has_ended && !letter.is_whitespace() {
            return Err(ShellError::SecondLine);
        }
        if quote != Some('\'') && is_expansion(rest) {
            return Err(needs_a_shell(rest));
        }
        if quote.is_none() {
            check_unquoted(rest, starts_word)?;
        }
        let is_escape = letter == '\\' && quote != Some('\'');
        let taken: String = rest.chars().take(if is_escape { 2 } else { 1 }).collect();
        line += &taken;
        rest = &rest[taken.len()..];
        if quote == Some(letter) {
            quote = None;
        } else if quote.is_none() && (letter == '\'' || letter == '"') {
            quote = Some(letter);
        }
    }
    Ok(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_joined_and_comments_dropped_as_in_a_shell() {
        let texts = [
            "a b \\\n  --c\n",
            "a b \\\r\n  --c",
            "# first\na b --c # it's last\n\n# and this",
            "$ a 'b' \"--c\"",
        ];
        for text in texts {
            assert_eq!(split(text).unwrap(), ["a", "b", "--c"], "{text}");
        }
    }

    #[test]
    fn quotes_keep_what_a_shell_would_act_on() {
        let words = split("a '$b;\n–#' \"c|d\" \\; e#f").unwrap();
        assert_eq!(words, ["a", "$b;\n–#", "c|d", ";", "e#f"]);
    }

    #[test]
    fn what_would_be_another_command_is_refused_by_its_cause() {
        let causes = [
            ("a\nb", "second line"),
            ("a \\ b", "backslash"),
            ("a –b", "dash"),
            ("a “b”", "curly quote"),
            ("a\u{a0}b", "no-break space"),
            ("a&&b", "needs a shell"),
            ("a >b", "needs a shell"),
            ("a $NODE", "needs a shell"),
            ("a \"$(b)\"", "needs a shell"),
        ];
        for (text, cause) in causes {
            assert!(misreading(text).unwrap().to_string().contains(cause), "{text}");
        }
    }
}
