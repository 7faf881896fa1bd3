//! Fits a command line, which a user may have typed, into a small room.

use crate::{Font, text};

pub fn without_kubectl(command: &str) -> &str {
    command.strip_prefix("kubectl ").unwrap_or(command)
}

/// Returns at most this many words, and stops at the first flag.
pub fn first_words(command: &str, most: usize) -> String {
    let words = command.split(' ').take_while(|word| !word.starts_with('-'));
    words.take(most).collect::<Vec<_>>().join(" ")
}

pub fn without_flags(command: &str) -> String {
    first_words(command, usize::MAX)
}

/// Breaks a command with the shell's backslashes, so that it runs as printed.
pub fn wrap(command: &str, room: f32) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::from("$");
    for word in command.split(' ').filter(|word| !word.is_empty()) {
        let mut space = " ";
        for piece in pieces(word, room) {
            line.push_str(space);
            if !fits(&format!("{line}{piece}"), room) {
                lines.push(format!("{line}\\"));
                line.clear();
            }
            line.push_str(piece);
            space = "";
        }
    }
    lines.push(line);
    lines.iter().map(|line| text::fit(&[line], Font::MONO, room)).collect()
}

/// A word wider than a line, such as a taint, is broken before its value and never inside its key.
fn pieces(word: &str, room: f32) -> Vec<&str> {
    match word.find('=') {
        Some(sign) if sign > 0 && !fits(word, room) => vec![&word[..sign], &word[sign..]],
        _ => vec![word],
    }
}

/// Returns whether the line leaves room for a backslash.
fn fits(line: &str, room: f32) -> bool {
    text::width(line, Font::MONO) + text::width(" \\", Font::MONO) <= room
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_broken_command_still_runs() {
        let command =
            "kubectl taint node n node.kubernetes.io/out-of-service=nodeshutdown:NoExecute";
        let lines = super::wrap(command, 274.0);
        assert_eq!(lines[1], "node.kubernetes.io/out-of-service\\");
        assert_eq!(shlex::split(&lines.join("\n")[2..]), shlex::split(command));
    }
}
