//! The text of the mod of the player's models.

use serde_json::json;

use super::OWN_MODELS;

/// How its init.lua begins.
pub(super) const HEADING: &str = "\
-- The models that you have dropped on the track editor, with a line for each. This mod is yours to change: the editor only
-- adds to it. A shared track takes along the scripts and models that it uses.

";
/// In bytes.
const LONGEST_LABEL: usize = 48;

pub(super) fn manifest() -> String {
    let manifest = json!({
        "id": OWN_MODELS,
        "name": "My models",
        "description": "The models that you have dropped on the track editor.",
        "version": "1.0.0",
        "api": 1,
        "depends": { "base": "^1" },
    });
    format!("{manifest:#}\n")
}

pub(super) fn script_of(kind: &str) -> String {
    format!("models/{kind}.lua")
}

/// What the editor's palette calls a model from the file `stem`, which is the `number`th of that name.
pub(super) fn label(stem: &str, number: usize, is_solid: bool) -> String {
    let mut label = stem[..stem.floor_char_boundary(LONGEST_LABEL)].trim().replace(char::is_control, " ");
    if number > 1 {
        label += &format!(" {number}");
    }
    if is_solid { label + " (solid)" } else { label }
}

pub(super) fn body(kind: &str, label: &str, model: &str, is_solid: bool) -> String {
    let label = label.replace('\\', "\\\\").replace('"', "\\\"");
    let matter = if is_solid { "  solid = true,\n  collider = \"model\",\n" } else { "" };
    format!(
        "-- `scale` is a factor on the model's own metres.\n\
         define.body(\"{kind}\", {{\n  name = \"{label}\",\n  fields = {{}},\n  \
         look = {{ model = \"{model}\", scale = 1, glow = 0 }},\n{matter}}})\n"
    )
}

/// The kind whose script a line of init.lua runs.
pub(super) fn required_by(line: &str) -> Option<&str> {
    line.trim_end().strip_prefix("require(\"models/")?.strip_suffix("\")")
}

/// An init.lua with a line for one more kind, or `None` if it has that. The line follows the others of its sort, or else
/// the opening comments, because a script may end with a `return`.
pub(super) fn requiring(entry: &str, kind: &str) -> Option<String> {
    let mut lines: Vec<&str> = entry.lines().collect();
    if lines.iter().any(|line| required_by(line) == Some(kind)) {
        return None;
    }
    let is_remark = |line: &str| line.trim().is_empty() || (line.starts_with("--") && !line.starts_with("--["));
    let opening = lines.iter().take_while(|line| is_remark(line) || required_by(line).is_some()).count();
    let last = lines[..opening].iter().rposition(|line| required_by(line).is_some());
    let line = format!("require(\"models/{kind}\")");
    lines.insert(last.map_or(opening, |last| last + 1), &line);
    Some(lines.join("\n") + "\n")
}

#[cfg(test)]
mod tests {
    use super::requiring;

    #[test]
    fn a_new_line_is_never_put_where_it_would_not_run() {
        let added = |entry: &str| requiring(entry, "b").unwrap().replace("require(\"models/b\")", "B");
        assert_eq!(added("-- a\nrequire(\"models/a\")\n\nreturn {}"), "-- a\nrequire(\"models/a\")\nB\n\nreturn {}\n");
        assert_eq!(added("--[[\nrequire(\"models/a\")\n]]"), "B\n--[[\nrequire(\"models/a\")\n]]\n");
        assert_eq!(requiring("require(\"models/b\")\r\n", "b"), None);
    }
}
