//! Groups a text's written words into sentences of Flite tokens, each remembering the word it came from.

use comity_frame::audio::{WrittenWord, written_words};
use flite_rs::text::Token;

use crate::respell::respell;

/// In bytes. Flite's time grows faster than the length of a sentence, so a long one is cut at its next clause.
const LONG: usize = 200;
/// In bytes. From here on it is cut at any word.
const LONGEST: usize = 300;

/// A sentence, or a part of a long one.
#[derive(Default)]
pub struct Sentence {
    pub tokens: Vec<Token>,
    /// For each token, the index of its written word.
    pub words: Vec<usize>,
    /// Whether the next [`Sentence`] is more of the same one.
    pub continues: bool,
}

pub fn sentences(text: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let mut current = Sentence::default();
    let mut length = 0;
    let mut words = written_words(text).enumerate().peekable();
    let mut prefix = words.peek().map_or("", |(_, first)| split_gap(&text[..first.offset]).1);
    while let Some((index, word)) = words.next() {
        for name in respell(prefix, word.text) {
            if length >= LONGEST {
                sentences.push(Sentence { continues: true, ..std::mem::take(&mut current) });
                length = 0;
            }
            length += name.len() + 1;
            current.tokens.push(Token { whitespace: " ".into(), name, ..Token::default() });
            current.words.push(index);
        }

        let next = words.peek().map(|(_, next)| *next);
        let gap = &text[word.offset + word.text.len()..next.map_or(text.len(), |next| next.offset)];
        let (closing, opening) = if next.is_some() { split_gap(gap) } else { (gap, "") };
        prefix = opening;
        let (Some(mark), Some(last)) = (mark_after(word, closing, opening, next), current.tokens.last_mut()) else {
            continue;
        };
        last.punctuation = mark.into();
        let continues = mark == ',';
        if !continues || length >= LONG {
            sentences.push(Sentence { continues, ..std::mem::take(&mut current) });
            length = 0;
        }
    }
    sentences
}

/// Divides what lies between two words into what closes the first and what touches the second.
fn split_gap(gap: &str) -> (&str, &str) {
    gap.split_at(gap.trim_end_matches(|c: char| !c.is_whitespace() && !matches!(c, '—' | '…')).len())
}

/// The one mark that stands for all the punctuation after a word: `,` for a pause, or `.`, `?` or `!` for an end.
fn mark_after(word: WrittenWord, closing: &str, opening: &str, next: Option<WrittenWord>) -> Option<char> {
    if closing.contains(['?', '？']) {
        return Some('?');
    }
    if closing.contains(['!', '！']) {
        return Some('!');
    }
    let Some(next) = next else { return Some('.') };
    let trails_off = closing.contains('…') || closing.contains("..");
    let ends = if trails_off {
        next.text.starts_with(char::is_uppercase)
    } else {
        closing.contains(['.', '。']) && !closing.starts_with(".,") && !is_abbreviation(word.text, next.text)
    };
    if ends || closing.matches('\n').count() > 1 {
        return Some('.');
    }
    // A hyphen that touches its word, as in "two- or three-way", is no dash.
    let has_dash = closing.contains(['—', '–']) || closing.contains(" -") || closing.contains("--");
    let pauses = trails_off || has_dash || closing.contains([',', ';', ':', ')', '，']) || opening.contains('(');
    pauses.then_some(',')
}

/// Whether a full stop between these words belongs to the first and so ends nothing.
fn is_abbreviation(word: &str, next: &str) -> bool {
    const NEVER_LAST: &[&str] = &["mr", "mrs", "ms", "dr", "prof", "st", "mt", "rev", "capt", "vs", "cf", "e.g", "i.e"];
    const SOMETIMES_LAST: &[&str] = &["etc", "inc", "ltd", "co", "jr", "sr", "ave", "rd", "dept", "approx", "al"];
    const BEFORE_A_NUMBER: &[&str] =
        &["no", "fig", "vol", "p", "pp", "jan", "feb", "mar", "apr", "aug", "sep", "sept", "oct", "nov", "dec"];
    let is_in = |list: &[&str]| list.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_initial = word.len() == 1 && word != "I" && word.starts_with(char::is_uppercase);
    let is_dotted =
        word.contains('.') && word.split('.').all(|part| part.len() <= 2 && part.starts_with(char::is_alphabetic));
    is_in(NEVER_LAST)
        || is_initial
        || ((is_dotted || is_in(SOMETIMES_LAST)) && !next.starts_with(char::is_uppercase))
        || (is_in(BEFORE_A_NUMBER) && next.starts_with(|c: char| c.is_ascii_digit()))
}
