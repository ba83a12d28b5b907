//! What can be found without running a script: syntax errors, unknown globals and ids, and missing or broken assets.

use pitlane_assets::Medium;
use pitlane_files::did_you_mean;
use pitlane_mods::{Mod, Report};

use crate::game::Scripts;
use crate::lua::mentions::{Mention, mentions};
use crate::lua::{Notice, REPLACEABLE, Vm};

pub(super) fn inspect(scripts: &Scripts, id: &str) -> Vec<Notice> {
    let Some(vm) = scripts.host().vm_named(id) else { return Vec::new() };
    let (source, mut notices) = (&*vm.source, Vec::new());
    notices.extend(source.unportable_names().into_iter().map(Notice::Warning));
    for file in source.file_names() {
        if Medium::of(file).is_some() {
            // A photograph may be there only for the mod's README. One that a script uses has been reported already.
            let is_photo = Medium::of(file) == Some(Medium::Picture) && !file.to_ascii_lowercase().ends_with(".png");
            let notice = if is_photo { Notice::Warning } else { Notice::Error };
            notices
                .extend(source.check_asset(file).err().map(|message| notice(Report::new(source, file, None, message))));
        } else if let Some(text) = source.text(file).filter(|_| file.ends_with(".lua")) {
            match vm.undefined_globals(file, &text) {
                Err(fault) => notices.push(Notice::Error(scripts.host().describe(vm.index, fault))),
                // Tests define things of their own, and make mistakes on purpose.
                Ok(_) if file.starts_with("tests/") => {}
                Ok(undefined) => notices.extend(read_script(scripts, &vm, file, &text, undefined)),
            }
        }
    }
    notices
}

fn read_script(scripts: &Scripts, vm: &Vm, file: &str, text: &str, mut undefined: Vec<String>) -> Vec<Notice> {
    let registry = scripts.rules.registry.borrow();
    let tracks: Vec<String> = scripts.mods().flat_map(Mod::track_ids).collect();
    let ids: Vec<&str> = registry.params.keys().chain(&tracks).map(String::as_str).chain(registry.pools()).collect();
    let mut notices = Vec::new();
    undefined.retain(|name| name != "world" && name != "state" && !REPLACEABLE.contains(&&**name));
    for mention in mentions(text) {
        let (Mention::Name(range) | Mention::Text(range)) = &mention;
        let (word, before) = (&text[range.clone()], &text[..range.start]);
        let report = |message| Report::new(&vm.source, file, Some(before.matches('\n').count() as u32 + 1), message);
        match mention {
            Mention::Name(_) if undefined.iter().any(|name| name == word) => {
                undefined.retain(|name| name != word);
                notices.push(Notice::Error(report(vm.explain_missing(word))));
            }
            Mention::Text(_) if is_id_of_a_loaded_mod(scripts, word) && !ids.contains(&word) => {
                // Far from any id, it may be a tag or a word that only looks like one.
                let hint = did_you_mean(word, &ids);
                let notice = if hint.is_empty() { Notice::Warning } else { Notice::Error };
                notices.push(notice(report(format!("nothing is defined as `{word}`{hint}"))));
            }
            Mention::Text(_) if is_missing_asset(&vm.source, word, before) => {
                notices.push(Notice::Error(report(vm.source.no_such_file(word))))
            }
            _ => {}
        }
    }
    notices
}

fn is_id_of_a_loaded_mod(scripts: &Scripts, text: &str) -> bool {
    let is_name = |name: &str| {
        name.ends_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
    };
    text.split_once(':').is_some_and(|(owner, name)| is_name(name) && scripts.host().vm_named(owner).is_some())
}

/// A piece of a path that is put together at run time is none.
fn is_missing_asset(source: &Mod, text: &str, before: &str) -> bool {
    let is_whole = !text.starts_with(['@', '.'])
        && !text.contains(['%', '\\'])
        && !before.trim_end_matches(['"', '\'', ' ']).ends_with("..");
    is_whole && Medium::of(text).is_some() && source.file(text).is_none()
}
