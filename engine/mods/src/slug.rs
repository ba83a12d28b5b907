//! Plain names for files and ids, made of whatever people call things.

use crate::portability::is_device;

const LONGEST: usize = 40;

/// Lower-case letters and digits, with `_` between words, that any system takes for a file's name. `fallback` serves for a
/// text that has none of those.
pub(crate) fn slug(text: &str, fallback: &str) -> String {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let joined: String = words.join("_").chars().take(LONGEST).collect();
    match joined.trim_end_matches('_') {
        "" => fallback.to_owned(),
        name if is_device(name) => format!("{name}_{fallback}"),
        name => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_text_gives_a_plain_name() {
        let names = ["Old Tower (2)", "岩", "CON", "com1", "comb", "a\"]] -- b"].map(|it| super::slug(it, "model"));
        assert_eq!(names, ["old_tower_2", "model", "con_model", "com1_model", "comb", "a_b"]);
    }
}
