//! `pitlane completions`. The script knows the commands, and asks the program for the names of tracks, mods, modes and settings.

use std::collections::BTreeSet;

use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use pitlane_script::{Mod, Scripts};
use pitlane_sim::Data;
use pitlane_track::bare_name;

use crate::cli::args::Cli;
use crate::common::installing::home;
use crate::common::launch::selection;
use crate::common::terminal::{self, Outcome};
use crate::common::tracks;

/// Bash splits a word at `:` and `=`, and replaces only its last piece.
const BASH: &str = r#"
_pitlane_with_names() {
    local line=${COMP_LINE:0:COMP_POINT} words name
    read -ra words <<<"$line"
    [[ $line == *[[:space:]] ]] && words+=("")
    local word=${words[${#words[@]} - 1]}
    local before=${word%"${word##*[:=]}"}
    _pitlane "$@"
    while IFS= read -r name; do
        [[ $name == "$word"* ]] && COMPREPLY+=("${name#"$before"}")
    done < <("${words[0]}" completions bash -- "${words[@]:0:${#words[@]} - 1}" 2>/dev/null)
}
complete -F _pitlane_with_names -o bashdefault -o default pitlane
"#;
const ZSH: &str = r#"_pitlane() {
    compadd -- ${(f)"$($words[1] completions zsh -- ${words[1,CURRENT-1]} 2>/dev/null)"}"#;
const FISH: &str = "complete -c pitlane -a '(pitlane completions fish -- (commandline -opc) 2>/dev/null)'\n";

pub(crate) fn run(shell: Shell, words: &[String]) -> Outcome {
    if let [_program, words @ ..] = words {
        names_after(words).into_iter().for_each(terminal::result);
        return Ok(());
    }
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "pitlane", &mut script);
    let script = String::from_utf8_lossy(&script);
    terminal::page(match shell {
        Shell::Bash => format!("{script}{BASH}"),
        Shell::Zsh => script.replacen("_pitlane() {", ZSH, 1),
        // For an option's value, fish asks only that option's own lines.
        Shell::Fish => {
            ["mod", "mode", "set", "with", "without", "from"].iter().fold(format!("{script}{FISH}"), |all, option| {
                all + &FISH.replacen(" -a ", &format!(" -n '__fish_prev_arg_in --{option}' -l {option} -r -a "), 1)
            })
        }
        _ => script.into_owned(),
    });
    Ok(())
}

/// The command that these words name, and the id of the argument that comes next.
fn next_argument(words: &[String]) -> Option<(String, String)> {
    let mut top = Cli::command();
    top.build();
    let (mut command, mut option, mut count) = (&top, None::<&Arg>, 0);
    for word in words {
        if option.take().is_some() {
        } else if let Some(long) = word.strip_prefix("--") {
            option = command.get_arguments().find(|it| it.get_long() == Some(long) && it.get_action().takes_values());
        } else if let Some(inner) = command.find_subcommand(word).filter(|_| count == 0) {
            command = inner;
        } else {
            count += 1;
        }
    }
    let repeated =
        command.get_positionals().last().filter(|it| it.get_num_args().is_some_and(|it| it.max_values() > 1));
    let argument = option.or(command.get_positionals().nth(count)).or(repeated)?;
    Some((command.get_name().to_owned(), argument.get_id().to_string()))
}

fn names_after(words: &[String]) -> BTreeSet<String> {
    let named = words.windows(2).filter(|pair| pair[0] == "--mod").map(|pair| pair[1].clone().into());
    let selection = selection(Some(named.collect::<Vec<_>>()).filter(|named| !named.is_empty()));
    let mods =
        || tracks::every_mod(&selection).into_iter().chain(selection.gather().mods().cloned().collect::<Vec<_>>());
    let catalog = || Scripts::load(&selection.gather()).catalog().cloned();
    let with_bare = |id: String| [bare_name(&id).to_owned(), id];
    let ((command, argument), home) = (next_argument(words).unwrap_or_default(), home(&selection).ok());
    match (&*command, &*argument) {
        (_, "track") => {
            let own = tracks::own(&selection).into_iter().map(|(id, _)| id);
            mods().flat_map(|it| Vec::from_iter(it.track_ids())).chain(own).flat_map(with_bare).collect()
        }
        (_, "mods" | "id" | "with" | "without") | ("test", "paths") => {
            mods().map(|it| Mod::id(&it).to_owned()).collect()
        }
        (_, "mode") => {
            catalog().iter().flat_map(|it| it.modes.iter()).flat_map(|it| with_bare(it.id().into())).collect()
        }
        (_, "settings") => {
            let assignments = |setting: &pitlane_sim::Def<pitlane_sim::Setting>| {
                let values = match &setting.default {
                    Data::Bool(_) => vec!["true".to_owned(), "false".to_owned()],
                    usual if setting.choices.is_empty() => vec![usual.to_string()],
                    _ => setting.choices.clone(),
                };
                Vec::from_iter(values.iter().map(|value| format!("{}={value}", setting.id())))
            };
            catalog().iter().flat_map(|it| it.settings.iter()).flat_map(assignments).collect()
        }
        ("install", "what") => home.iter().flat_map(|home| Vec::from_iter(home.last_market().ids().cloned())).collect(),
        (_, "from" | "source") => home.iter().flat_map(|home| home.sources()).map(|it| it.to_string()).collect(),
        (_, "set") => home.iter().flat_map(|home| home.sets()).collect(),
        _ => BTreeSet::new(),
    }
}
