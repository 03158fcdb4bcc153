//! The adapter's part for a simulator that has outgrown the book. Name what you add in model.rs:
//!
//! ```ignore
//! // A member is a number, a bool or a String. A String gets a list or an object as its JSON text.
//! pub fn further_fields(config: &mut Config) -> Vec<(&str, &mut dyn std::any::Any)> {
//!     vec![("maxAttempts", &mut config.max_attempts), ("mode", &mut config.mode)]
//! }
//! // Each result is JSON text. `{:?}` gives that for numbers, bools, plain strings and lists of them.
//! pub fn further_results(samples: &[f64]) -> Vec<(&'static str, String)> {
//!     vec![("p90", format!("{:?}", percentile(samples, 90.0)))]
//! }
//! ```
use std::any::Any;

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

/// A word such as p90=4. A space inside a string is escaped, and any other is left out.
pub fn word(name: &str, json: &str) -> String {
    let mut word = format!(" {name}=");
    let (mut is_in_string, mut is_escaped) = (false, false);
    for character in json.chars() {
        is_in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        match (character.is_whitespace(), is_in_string) {
            (false, _) => word.push(character),
            (true, true) => word += &format!("\\u{:04x}", character as u32),
            (true, false) => {}
        }
    }
    word
}
