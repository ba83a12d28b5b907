//! The site's pages. Every link is relative, so it works from any folder of any host, and from a disk.

use pitlane_files::{describe_size, escape_markup as text};
use pitlane_mods::is_web_address;

use crate::format::{Index, Listing, Release, folder_of, picture_of};

/// By this, a page is known to be ours to replace.
pub(super) const MARK: &str = r#"<meta name="generator" content="pitlane publish">"#;
/// The last keeps GitHub Pages from hiding a mod whose id starts with `_`.
pub(super) const FURNITURE: [(&str, &str); 3] = [
    ("pitlane.css", include_str!("../../site/pitlane.css")),
    ("pitlane.js", include_str!("../../site/pitlane.js")),
    (".nojekyll", ""),
];

/// `top` leads from the page to the index's folder.
fn frame(index: &Index, title: Option<&str>, top: &str, body: &str) -> String {
    let site = text(if index.name.is_empty() { "Pitlane mods" } else { &index.name });
    let title = title.map_or(site.clone(), |title| format!("{} · {site}", text(title)));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{MARK}
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{top}pitlane.css">
<script src="{top}pitlane.js" defer></script>
</head>
<body>
<header><a href="{top}index.html">{site}</a></header>
<main>
{body}
</main>
</body>
</html>
"#
    )
}

/// The script puts in the address that the page was reached by.
const ADD_SOURCE: &str = r#"pitlane mods source add <span class="source">ADDRESS-OF-THIS-SITE</span>"#;

fn commands(lines: &str) -> String {
    format!(r#"<div class="commands"><pre>{lines}</pre><button type="button" hidden>Copy</button></div>"#)
}

fn byline(listing: &Listing) -> String {
    let version = listing.latest().map_or("withdrawn".to_owned(), |release| release.version.to_string());
    if listing.author.is_empty() { version } else { format!("{version} · by {}", text(&listing.author)) }
}

fn tags(listing: &Listing) -> String {
    listing.tags.iter().map(|tag| format!(r#"<span class="tag">{}</span> "#, text(tag))).collect()
}

pub(super) fn list(index: &Index) -> String {
    let mut mods: Vec<_> = index.mods.iter().collect();
    mods.sort_by_cached_key(|(_, listing)| listing.name.to_lowercase());
    let card = |(id, listing): (&String, &Listing)| {
        format!(
            r#"<li data-id="{id}"><a href="{}/index.html"><img src="{}" alt="" loading="lazy" width="640" height="360">
<h2>{}</h2> <p class="dim">{}</p> <p>{}</p> <p>{}</p></a></li>
"#,
            folder_of(id),
            picture_of(id),
            text(&listing.name),
            byline(listing),
            text(&listing.description),
            tags(listing)
        )
    };
    let body = format!(
        r#"<p>Add this index to the game once, under Mods, Sources, or with this line. Its mods then install with one click.</p>
{}
<input id="search" type="search" placeholder="Search by name, author or tag" aria-label="Search" hidden>
<p id="count" class="dim" aria-live="polite"></p>
<ul id="mods">
{}</ul>"#,
        commands(ADD_SOURCE),
        mods.into_iter().map(card).collect::<String>()
    );
    frame(index, None, "", &body)
}

pub(super) fn page(index: &Index, id: &str, readme: &str) -> String {
    let listing = &index.mods[id];
    let home = is_web_address(&listing.homepage)
        .then(|| format!(r#"<a href="{0}" rel="nofollow">{0}</a>"#, text(&listing.homepage)));
    let patches = if listing.patches.is_empty() { "nothing".to_owned() } else { text(&listing.patches.join(", ")) };
    let facts = [
        ("Id", id.to_owned()),
        ("Licence", text(&listing.license)),
        ("Home page", home.unwrap_or_default()),
        ("Tracks", text(&listing.tracks.join(", "))),
        ("Patches", patches),
    ];
    let facts = facts
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(label, value)| format!("<dt>{label}</dt><dd>{value}</dd>"));
    let body = format!(
        r#"<section class="top"><img src="picture.jpg" alt="" width="640" height="360">
<div><h1>{}</h1><p class="dim">{}</p><p>{}</p><p>{}</p><dl>{}</dl></div></section>
<h2>Install</h2>
{}
<article>{readme}</article>
<h2>Versions</h2>
<table><tr><th>Version</th><th>Needs</th><th>Size</th><th>SHA-256</th></tr>
{}</table>"#,
        text(&listing.name),
        byline(listing),
        text(&listing.description),
        tags(listing),
        facts.collect::<String>(),
        commands(&format!("{ADD_SOURCE}\npitlane mods install {id}")),
        listing.versions.iter().map(|release| version_row(index, id, release)).collect::<String>()
    );
    frame(index, Some(&listing.name), "../../", &body)
}

fn version_row(index: &Index, id: &str, release: &Release) -> String {
    let lists = [("", &release.depends), ("optional: ", &release.optional), ("not with: ", &release.conflicts)];
    let needs = lists.into_iter().flat_map(|(label, ranges)| {
        ranges.iter().map(move |(other, range)| {
            let range = text(&range.to_string());
            match index.mods.contains_key(other) {
                true => format!(r#"{label}<a href="../{other}/index.html">{other}</a> {range}"#),
                false => format!("{label}{} {range}", text(other)),
            }
        })
    });
    let (version, yanked) =
        (&release.version, if release.yanked { r#" <span class="tag yanked">yanked</span>"# } else { "" });
    format!(
        r#"<tr><td><a href="{id}-{}.zip" download>{version}</a>{yanked}</td><td>{}</td><td>{}</td><td class="digest">{}</td></tr>
"#,
        version.to_string().replace('+', "%2B"),
        Vec::from_iter(needs).join(", "),
        describe_size(release.size),
        release.sha256
    )
}
