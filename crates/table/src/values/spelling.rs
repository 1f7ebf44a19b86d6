//! Merges spellings of one name that differ only in case, spacing or Unicode form.

use forecheck_numerics::column::{DictionaryColumn, Keys, hash_text};
use hashbrown::HashMap;

use crate::Column;

/// Returns Unicode's normalization form D.
#[cfg(not(target_family = "wasm"))]
fn decompose_text(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfd(text).collect()
}

/// The host has the tables, so the module need not.
#[cfg(target_family = "wasm")]
fn decompose_text(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFD").into()
}

/// Returns `name` in lowercase and canonically decomposed, without whitespace except where it separates digits.
pub fn normalize_spelling(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return name.to_ascii_lowercase();
    }
    let lowercase = if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        decompose_text(&name.chars().map(narrow_full_width).collect::<String>()).to_lowercase()
    };
    lowercase.split_whitespace().fold(String::with_capacity(lowercase.len()), |joined, word| {
        let separates_digits =
            joined.ends_with(char::is_numeric) && word.starts_with(char::is_numeric);
        joined + if separates_digits { " " } else { "" } + word
    })
}

/// Maps full-width Latin forms to ASCII.
fn narrow_full_width(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    }
}

/// Returns the keys of `column`, in which each name has the smallest identity among its spellings. A name with
/// one spelling therefore keeps its identity, and the resamples that depend on it.
pub fn merge_spellings(column: &Column) -> Keys {
    let text_codes = &column.get_numbers().unreadable;
    let mut min_identities = HashMap::<u64, u64>::with_capacity(text_codes.len());
    let mut has_variants = false;
    let hash_spelling = |&code: &u32| {
        let entry = column.get_entry(code);
        let identity = hash_text(&entry);
        let hash =
            if is_random_id(&entry) { identity } else { hash_text(&normalize_spelling(&entry)) };
        let min_identity = min_identities.entry(hash).or_insert(identity);
        has_variants |= *min_identity != identity;
        *min_identity = identity.min(*min_identity);
        hash
    };
    let hashes: Vec<u64> = text_codes.iter().map(hash_spelling).collect();
    if !has_variants {
        return column.get_keys().clone();
    }
    let mut identities: Vec<u64> =
        (0..column.get_entry_count() as u32).map(|code| column.compute_identity(code)).collect();
    for (&code, hash) in text_codes.iter().zip(hashes) {
        identities[code as usize] = min_identities[&hash];
    }
    Keys::new(DictionaryColumn::new(identities, column.get_codes().clone()))
}

/// Whether `text` looks like a base-62 id such as `a0B5x7Qz`, in which case is significant.
fn is_random_id(text: &str) -> bool {
    let digit_boundaries =
        text.as_bytes().array_windows().filter(|[a, b]| a.is_ascii_digit() != b.is_ascii_digit());
    text.len() >= 8
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && digit_boundaries.count() >= 3
}
