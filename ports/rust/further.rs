//! The adapter's part for a simulator that has outgrown the book. Name what you add in model.rs:
//!
//! ```ignore
//! // A member is a number, a bool or a String. A String gets a list or an object as its JSON text.
//! pub fn further_fields(config: &mut Config) -> Vec<(&str, &mut dyn std::any::Any)> {
//!     vec![("maxAttempts", &mut config.max_attempts), ("mode", &mut config.mode)]
//! }
//! // Each result is JSON text. `{:?}` gives that for numbers, bools, strings and lists of them.
//! pub fn further_results(samples: &[f64]) -> Vec<(&'static str, String)> {
//!     vec![("p90", format!("{:?}", percentile(samples, 90.0)))]
//! }
//! ```
use std::any::Any;
use std::str::Chars;

/// maxBackoff, MaxBackoff and max_backoff are one name.
pub fn fold(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// The text inside a JSON string. holcheck writes all but printable ASCII as escapes.
fn unquoted(json: &str) -> Option<String> {
    let mut characters = json.strip_prefix('"')?.strip_suffix('"')?.chars();
    let mut units = Vec::new();
    while let Some(character) = characters.next() {
        units.push(match (character, if character == '\\' { characters.next() } else { None }) {
            (plain, None) => plain as u16,
            (_, Some('u')) => u16::from_str_radix(&characters.by_ref().take(4).collect::<String>(), 16).ok()?,
            (_, Some(letter)) => "bfnrt".find(letter).map_or(letter as u16, |at| [8, 12, 10, 13, 9][at]),
        });
    }
    String::from_utf16(&units).ok()
}

/// Gives nothing where the member's type cannot hold the value.
pub fn set(member: &mut dyn Any, text: &str) -> Option<()> {
    macro_rules! set_number {
        ($($kind:ty),*) => {$(
            if let Some(number) = member.downcast_mut::<$kind>() {
                return text.parse().ok().map(|value| *number = value);
            }
        )*};
    }
    set_number!(f64, f32, i64, i32, i16, i8, isize, u64, u32, u16, u8, usize);
    if let Some(flag) = member.downcast_mut::<bool>() {
        return ["0", "1"].contains(&text).then(|| *flag = text == "1");
    }
    *member.downcast_mut::<String>()? = unquoted(text).unwrap_or_else(|| text.to_string());
    Some(())
}

/// Gives a character as it is if it is printable ASCII, and otherwise as JSON escapes, since Unicode has many spaces.
fn escape_character(character: char) -> String {
    if character.is_ascii_graphic() {
        return character.to_string();
    }
    character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
}

/// Reads what follows a backslash, and gives the escape in JSON. `{:?}` writes two that JSON lacks: \0 and \u{3000}.
fn translate_escape(characters: &mut Chars) -> String {
    if characters.as_str().starts_with("u{") {
        let digits: String = characters.skip(2).take_while(|&character| character != '}').collect();
        let character = u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32);
        return escape_character(character.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    match characters.next() {
        Some('0') => escape_character('\0'),
        Some(letter) => format!("\\{letter}"),
        None => String::new(),
    }
}

/// A word such as p90=4. A space inside a string is escaped, and any other is left out.
pub fn word(name: &str, json: &str) -> String {
    let mut word = format!(" {name}=");
    let mut is_in_string = false;
    let mut characters = json.chars();
    while let Some(character) = characters.next() {
        is_in_string ^= character == '"';
        if character == '\\' {
            word += &translate_escape(&mut characters);
        } else if is_in_string || !character.is_whitespace() {
            word += &escape_character(character);
        }
    }
    word
}
