//! Fits text without a browser to measure it. The widths are a little over those of the common
//! system fonts, so that what fits here fits there.

use crate::Font;
use crate::font::Face;

/// A bold letter is this many times as wide as a plain one.
const BOLD_WIDENING: f32 = 1.04;
const MONO_LETTER_EMS: f32 = 0.61;
const MOST_LETTERS_PER_EM: f32 = 4.0;
const ELLIPSIS: &str = "…";

pub fn width(text: &str, font: Font) -> f32 {
    let ems: f32 = match font.face {
        Face::Mono | Face::BoldMono => text.chars().count() as f32 * MONO_LETTER_EMS,
        Face::Plain => text.chars().map(letter_ems).sum(),
        Face::Bold | Face::Title | Face::Huge => {
            text.chars().map(letter_ems).sum::<f32>() * BOLD_WIDENING
        }
    };
    ems * font.size()
}

fn letter_ems(letter: char) -> f32 {
    match letter {
        'i' | 'l' | 'j' | '.' | ',' | ':' | '\'' | ' ' | '\u{a0}' | '·' | '!' | 'I' => 0.29,
        'f' | 't' | 'r' | '(' | ')' | '/' | '-' | '"' => 0.41,
        'm' | 'w' | 'M' | 'W' | '%' | '…' => 0.9,
        'a'..='z' => 0.59,
        _ => 0.67,
    }
}

pub(crate) fn borrowed(wordings: &[String]) -> Vec<&str> {
    wordings.iter().map(String::as_str).collect()
}

pub(crate) fn owned(wordings: &[&str]) -> Vec<String> {
    wordings.iter().map(|words| words.to_string()).collect()
}

pub(crate) fn first_that_fits<'a>(wordings: &[&'a str], font: Font, room: f32) -> Option<&'a str> {
    wordings.iter().copied().find(|words| width(words, font) <= room)
}

/// Returns the first of these wordings that fits, or else the last, cut short.
pub(crate) fn fit(wordings: &[&str], font: Font, room: f32) -> String {
    if let Some(words) = first_that_fits(wordings, font, room) {
        return words.into();
    }
    let mut start = String::from(*wordings.last().unwrap_or(&""));
    while !start.is_empty() && width(&start, font) + width(ELLIPSIS, font) > room {
        start.pop();
    }
    start + ELLIPSIS
}

/// Cuts out the middle of a name that does not fit, as its end is what tells it from similar ones.
pub(crate) fn shorten(name: &str, font: Font, room: f32) -> String {
    if width(name, font) <= room {
        return name.into();
    }
    let letters: Vec<char> = name.chars().collect();
    let most_that_fit = (room * MOST_LETTERS_PER_EM / font.size()) as usize;
    for kept in (1..letters.len().min(most_that_fit)).rev() {
        let mut shortened = String::from_iter(&letters[..kept / 2]);
        shortened.push_str(ELLIPSIS);
        shortened.extend(&letters[letters.len() - kept.div_ceil(2)..]);
        if width(&shortened, font) <= room {
            return shortened;
        }
    }
    ELLIPSIS.into()
}

/// Shortens a name so that it still differs from the others of its kind. A cloud's Nodes share
/// their domain, and a release's Pods the start of their names, so those go first.
pub(crate) fn shorten_among(name: &str, all: &[&str], font: Font, room: f32) -> String {
    let host = without_shared_domain(name, all);
    if let Some(whole) = first_that_fits(&[name, host], font, room) {
        return whole.into();
    }
    let mut telling_part = host;
    for (separator, _) in host.match_indices(['-', '.']) {
        let ending = &name[separator..];
        if all.iter().any(|other| *other != name && other.ends_with(ending)) {
            break;
        }
        telling_part = &host[separator + 1..];
        let shortened = format!("{ELLIPSIS}{telling_part}");
        if width(&shortened, font) <= room {
            return shortened;
        }
    }
    shorten(telling_part, font, room)
}

fn without_shared_domain<'a>(name: &'a str, all_nodes: &[&str]) -> &'a str {
    let Some(dot) = name.find('.') else { return name };
    let (host, domain) = name.split_at(dot);
    if all_nodes.iter().all(|other| other.ends_with(domain)) { host } else { name }
}

/// Returns the lines of the first wording that fits whole, or else of the last.
pub(crate) fn wrap_first_that_fits(
    wordings: &[String],
    font: Font,
    room: f32,
    most_lines: usize,
) -> Vec<String> {
    let mut lines = Vec::new();
    for words in wordings {
        lines = wrap(words, font, room, most_lines);
        if !lines.iter().any(|line| line.ends_with(ELLIPSIS)) {
            break;
        }
    }
    lines
}

/// Breaks text at spaces. The last line takes all that is left, and is cut short.
pub(crate) fn wrap(text: &str, font: Font, room: f32, most_lines: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        // A word wider than a line, such as a taint in an Event, is broken after its slash.
        if width(word, font) > room
            && lines.len() + 2 <= most_lines
            && let Some((head, tail)) = word.split_once('/')
        {
            lines.push(format!("{head}/"));
            lines.push(tail.into());
            continue;
        }
        let is_last_line = lines.len() == most_lines;
        if let Some(line) = lines.last_mut()
            && (is_last_line || width(line, font) + width(word, font) + width(" ", font) <= room)
        {
            line.push(' ');
            line.push_str(word);
        } else {
            lines.push(word.into());
        }
    }
    lines.iter().map(|line| fit(&[line], font, room)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_wording_that_fits_wins() {
        assert_eq!(fit(&["0123456789", "01234"], Font::MONO, 80.0), "0123456789");
        assert_eq!(fit(&["0123456789", "01234"], Font::MONO, 40.0), "01234");
        assert_eq!(fit(&["0123456789"], Font::MONO, 40.0), "0123…");
    }

    fn shortened(nodes: [&str; 2], room: f32) -> [String; 2] {
        nodes.map(|name| shorten_among(name, &nodes, Font::PLAIN, room))
    }

    #[test]
    fn a_node_keeps_what_tells_it_from_the_others() {
        let eks = ["ip-10-0-47-17.ec2.internal", "ip-10-0-7-17.ec2.internal"];
        assert_eq!(shortened(eks, 90.0), ["ip-10-0-47-17", "ip-10-0-7-17"]);
        assert_eq!(shortened(eks, 50.0), ["…47-17", "…7-17"]);
        let gke = ["gke-prod-pool-1a2b3c4d-x7k2", "gke-prod-pool-1a2b3c4d-p0ws"];
        assert_eq!(shortened(gke, 64.0), ["…x7k2", "…p0ws"]);
    }

    #[test]
    fn pods_keep_what_tells_them_apart_even_in_the_middle() {
        let pods = ["shop-catalogue-server-b", "shop-checkout-server-b"];
        assert_eq!(shortened(pods, 130.0), ["…catalogue-server-b", "…checkout-server-b"]);
        assert_eq!(shortened(pods, 62.0), ["cata…er-b", "che…er-b"]);
    }

    #[test]
    fn a_long_name_keeps_both_its_ends() {
        assert_eq!(shorten("postgres-12", Font::MONO, 90.0), "postgres-12");
        assert_eq!(shorten("postgres-12", Font::MONO, 52.0), "pos…-12");
    }

    #[test]
    fn the_last_line_takes_what_is_left() {
        assert_eq!(wrap("aa bb cc dd ee", Font::MONO, 40.0, 2), ["aa bb", "cc d…"]);
    }
}
