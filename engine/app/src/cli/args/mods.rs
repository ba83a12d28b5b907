//! The arguments of `mods`, `publish` and `yank`. The doc comments here are their `--help`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

#[derive(Args)]
pub(crate) struct ModsArgs {
    #[command(subcommand)]
    pub(crate) command: Option<ModsCommand>,
    /// Print the result as one JSON value
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

#[derive(Args, Clone, Copy)]
pub(crate) struct Rehearsal {
    /// Say what would change, and change nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
}

#[derive(Subcommand)]
pub(crate) enum ModsCommand {
    /// Show every mod, and why any did not load [the default]
    List,
    /// Find mods in the sources, by id, name, description, author and tags
    Search { text: Vec<String> },
    /// Install mods with what they need, all or nothing; or a track's file
    Install {
        /// ID, ID@RANGE, a URL, a folder, a zip or a track's file
        #[arg(required = true, value_hint = clap::ValueHint::AnyPath)]
        what: Vec<String>,
        /// Take it from this source, even if it has come from elsewhere before
        #[arg(long, value_name = "SOURCE")]
        from: Option<String>,
        #[command(flatten)]
        rehearsal: Rehearsal,
    },
    /// Take mods to the newest versions that fit together [default: all]
    Update {
        id: Vec<String>,
        #[command(flatten)]
        rehearsal: Rehearsal,
    },
    /// Go back to the version that a mod had before; needs no network
    Rollback {
        id: String,
        #[command(flatten)]
        rehearsal: Rehearsal,
    },
    /// Keep a mod at its version
    Pin { id: String },
    /// Let it be updated again
    Unpin { id: String },
    /// Remove an installed mod; a folder is kept in .removed
    Remove { id: String },
    /// Switch a mod on
    Enable { id: String },
    /// Switch a mod off, and with it those that need it
    Disable { id: String },
    /// Add, remove and list the indexes to use
    Source {
        #[command(subcommand)]
        command: Option<SourceCommand>,
    },
    /// Write the exact set: sources, versions, digests and what is on
    Export { file: PathBuf },
    /// Get just that set; other mods are switched off
    Import {
        file: PathBuf,
        #[command(flatten)]
        rehearsal: Rehearsal,
    },
    /// Keep sets under names, and switch between them
    Set {
        #[command(subcommand)]
        command: Option<SetCommand>,
    },
}

#[derive(Subcommand)]
pub(crate) enum SourceCommand {
    /// Show them [the default]
    List,
    /// Add an index by its folder's URL or path
    Add { url: String },
    /// Stop using one; its mods stay installed
    Remove { source: String },
}

#[derive(Subcommand)]
pub(crate) enum SetCommand {
    /// Show them [the default]
    List,
    /// Keep the mods as they are now
    Save { name: String },
    /// Go back to a set
    Use {
        set: String,
        #[command(flatten)]
        rehearsal: Rehearsal,
    },
    /// Forget one; its mods stay installed
    Remove { set: String },
}

#[derive(Args)]
pub(crate) struct PublishArgs {
    /// A mod's folder or zip
    #[arg(value_name = "DIR")]
    pub(crate) path: PathBuf,
    /// The index's folder, which may be new
    #[arg(long, value_name = "FOLDER")]
    pub(crate) index: PathBuf,
    /// Also load this mod, such as a dependency that no index has; repeatable
    #[arg(long = "mod", value_name = "MOD")]
    pub(crate) mods: Vec<PathBuf>,
    /// Say what was published as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct YankArgs {
    /// The mod's id
    #[arg(value_name = "ID")]
    pub(crate) yanked: String,
    /// Such as 1.0.1
    #[arg(value_name = "VERSION")]
    pub(crate) number: String,
    /// The index's folder
    #[arg(long, value_name = "FOLDER")]
    pub(crate) index: PathBuf,
    /// Bring it back
    #[arg(long)]
    pub(crate) undo: bool,
}
