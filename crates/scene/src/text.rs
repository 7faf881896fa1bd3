//! Fits text without a browser to measure it. The widths are a little over those of the common
//! system fonts, so that what fits here fits there.

/// Whether a list of classes holds this one.
pub fn has(style: &str, class: &str) -> bool {
    style.split(' ').any(|own| own == class)
}

/// In pixels, as `static/picture.css` has it.
pub fn size(style: &str) -> f32 {
    if has(style, "title") { 14.0 } else { 12.0 }
}

pub fn width(text: &str, style: &str) -> f32 {
    let mono = has(style, "mono");
    let ems = text.chars().map(|letter| match letter {
        _ if mono => 0.61,
        'i' | 'l' | 'j' | '.' | ',' | ':' | '\'' | ' ' | '\u{a0}' | '·' | '!' | 'I' => 0.29,
        'f' | 't' | 'r' | '(' | ')' | '/' | '-' | '"' => 0.41,
        'm' | 'w' | 'M' | 'W' | '%' | '…' => 0.9,
        'a'..='z' => 0.59,
        _ => 0.67,
    });
    let weight = if !mono && (has(style, "title") || has(style, "bold")) { 1.04 } else { 1.0 };
    ems.sum::<f32>() * size(style) * weight
}

/// For wordings that were made with `format!`.
pub fn borrowed<'a>(wordings: impl IntoIterator<Item = &'a String>) -> Vec<&'a str> {
    wordings.into_iter().map(String::as_str).collect()
}

pub fn first_that_fits<'a>(wordings: &[&'a str], style: &str, room: f32) -> Option<&'a str> {
    wordings.iter().copied().find(|text| width(text, style) <= room)
}

/// A name with its middle cut out if need be, as its end is what tells it from its kin.
pub fn shorten(name: &str, style: &str, room: f32) -> String {
    let letters: Vec<char> = name.chars().collect();
    let keeping = |kept: usize| {
        let (head, tail) = (&letters[..kept / 2], &letters[letters.len() - kept.div_ceil(2)..]);
        head.iter().chain(&['…']).chain(tail).collect::<String>()
    };
    // No letter is narrower than a quarter of its size.
    let most = letters.len().min((room * 4.0 / size(style)) as usize);
    let mut tries = std::iter::once(name.to_string()).chain((1..most).rev().map(keeping));
    tries.find(|text| width(text, style) <= room).unwrap_or_else(|| "…".into())
}

/// A Node's name. A cloud's Nodes share their domain and the start of their names, so those go first.
pub fn shorten_node(name: &str, kin: &[&str], style: &str, room: f32) -> String {
    let is_domain_shared = |dot: &usize| kin.iter().all(|other| other.ends_with(&name[*dot..]));
    let host = &name[..name.find('.').filter(is_domain_shared).unwrap_or(name.len())];
    let is_own = |cut: &usize| kin.iter().all(|it| *it == name || !it.ends_with(&name[*cut..]));
    let cuts = host.match_indices(['-', '.']).map(|(cut, _)| cut).filter(is_own);
    let tails: Vec<_> = cuts.map(|cut| format!("…{}", &host[cut + 1..])).collect();
    let wordings = [vec![name, host], borrowed(&tails)].concat();
    first_that_fits(&wordings, style, room).map_or_else(|| shorten(host, style, room), String::from)
}

/// The first of these wordings that fits, or else the last, cut short.
pub fn fit(wordings: &[&str], style: &str, room: f32) -> String {
    if let Some(text) = first_that_fits(wordings, style, room) {
        return text.into();
    }
    let mut text = String::from(*wordings.last().unwrap_or(&""));
    while width(&text, style) + width("…", style) > room && text.pop().is_some() {}
    text + "…"
}

/// Breaks text at spaces into at most `most` lines.
pub fn wrap(text: &str, style: &str, room: f32, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        // A word wider than a line, such as a taint in an Event, is broken after its slash.
        if width(word, style) > room
            && lines.len() + 2 <= most
            && let Some((head, tail)) = word.split_once('/')
        {
            lines.extend([format!("{head}/"), tail.into()]);
            continue;
        }
        let full = lines.len() == most;
        match lines.last_mut() {
            Some(line)
                if full || width(line, style) + width(word, style) + width(" ", style) <= room =>
            {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| fit(&[line], style, room)).collect()
}

/// Breaks a command with the shell's backslashes, so that it runs as printed. A word wider than a
/// line, such as a taint, is broken before its value and never inside its key.
pub fn wrap_command(command: &str, room: f32) -> Vec<String> {
    let fits = |line: &str| width(line, "mono") + width(" \\", "mono") <= room;
    let mut lines = vec![String::from("$")];
    for word in command.split(' ') {
        let (key, value) =
            word.split_at(word.find('=').filter(|_| !fits(word)).unwrap_or(word.len()));
        for (space, piece) in [(" ", key), ("", value)].into_iter().filter(|it| !it.1.is_empty()) {
            let line = lines.pop().unwrap_or_default();
            match format!("{line}{space}{piece}") {
                longer if fits(&longer) => lines.push(longer),
                _ => lines.extend([format!("{line}{space}\\"), piece.into()]),
            }
        }
    }
    lines.iter().map(|line| fit(&[line], "mono", room)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_wording_that_fits_wins() {
        assert_eq!(fit(&["0123456789", "01234"], "mono", 80.0), "0123456789");
        assert_eq!(fit(&["0123456789", "01234"], "mono", 40.0), "01234");
        assert_eq!(fit(&["0123456789"], "mono", 40.0), "0123…");
    }

    #[test]
    fn a_node_keeps_what_tells_it_from_the_others() {
        let shortened = |names: [&str; 2], room| names.map(|it| shorten_node(it, &names, "", room));
        let eks = ["ip-10-0-47-17.ec2.internal", "ip-10-0-7-17.ec2.internal"];
        assert_eq!(shortened(eks, 90.0), ["ip-10-0-47-17", "ip-10-0-7-17"]);
        assert_eq!(shortened(eks, 50.0), ["…47-17", "…7-17"]);
        let gke = ["gke-prod-pool-1a2b3c4d-x7k2", "gke-prod-pool-1a2b3c4d-p0ws"];
        assert_eq!(shortened(gke, 64.0), ["…x7k2", "…p0ws"]);
    }

    #[test]
    fn a_long_name_keeps_both_its_ends() {
        assert_eq!(shorten("postgres-12", "mono", 90.0), "postgres-12");
        assert_eq!(shorten("postgres-12", "mono", 52.0), "pos…-12");
    }

    #[test]
    fn a_broken_command_still_runs() {
        let command =
            "kubectl taint node n node.kubernetes.io/out-of-service=nodeshutdown:NoExecute";
        let lines = wrap_command(command, 274.0);
        assert_eq!(lines[1], "node.kubernetes.io/out-of-service\\");
        assert_eq!(shlex::split(&lines.join("\n")[2..]), shlex::split(command));
    }

    #[test]
    fn the_last_line_takes_what_is_left() {
        assert_eq!(wrap("aa bb cc dd ee", "mono", 40.0, 2), ["aa bb", "cc d…"]);
    }
}
