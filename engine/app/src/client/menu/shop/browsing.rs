//! The pages of the sources, of what they have, and of updates.

use egui::{Painter, Rect, Sense, Ui, vec2};
use pitlane_files::describe_size;
use pitlane_index::{Change, Offer, Origin, Plan, Source, Stock, Wish};
use pitlane_script::Selection;

use super::{Deed, Shop};
use crate::client::hud::{AMBER, DIM, WHITE};
use crate::client::menu::fields::{Field, caption, paragraph, title};
use crate::client::menu::{Act, Page, Row};
use crate::common::wording::count;

/// More than these are for a narrower search.
const LISTED: usize = 300;

fn row(offer: &Offer, stock: &Stock) -> Row {
    let (latest, owned) = (offer.listing.latest(), stock.mods.get(offer.id));
    let is_ours = owned.is_some_and(|owned| owned.origin == Some(Origin::Source(offer.source.clone())));
    let (state, about) = match (latest, owned) {
        (None, _) => ("Withdrawn", "No version of it can be installed."),
        (Some(_), None) => ("Install", "It comes with all that it needs."),
        (Some(_), Some(_)) if !is_ours => ("Name taken", "You have a mod of that id from elsewhere."),
        (Some(latest), Some(owned)) if latest.version > owned.release.version => {
            ("Update", "The version that you have is kept.")
        }
        (Some(_), Some(_)) => ("Installed", ""),
    };
    Row::choice(&offer.listing.name, state, about, Act::Shop(Deed::Get(offer.source.clone(), offer.id.to_owned())))
}

/// What a deed would do, or why it cannot be done.
pub(super) fn show_plan(ui: &mut Ui, plan: &Result<Plan, String>) {
    let plan = match plan {
        Ok(plan) => plan,
        Err(why) => return paragraph(ui, &why.replace('`', ""), AMBER),
    };
    let change = |it: &Change| format!("It will {} {it}", it.verbs()[0]);
    let switched = |wanted: bool| {
        let ids = plan.switches.iter().filter(|(_, is_on)| **is_on == wanted).map(|(id, _)| &**id);
        let ids = Some(Vec::from_iter(ids).join(", ")).filter(|ids| !ids.is_empty());
        ids.map(|ids| format!("It will switch {} {ids}", if wanted { "on" } else { "off" }))
    };
    let size =
        Some(plan.download_size()).filter(|size| *size > 0).map(|size| format!("{} to download", describe_size(size)));
    let lines = plan.changes.iter().map(change).chain([true, false].into_iter().filter_map(switched)).chain(size);
    paragraph(ui, &Vec::from_iter(lines).join("\n").replace('`', ""), WHITE);
    paragraph(ui, &plan.notes.join("\n").replace('`', ""), AMBER);
}

impl Shop {
    pub(super) fn browse_rows(&mut self, selection: &Selection) -> Vec<Row> {
        let (market, query) = (self.market(selection), self.query.clone());
        if self.found.as_ref().is_none_or(|(asked, _)| *asked != query) {
            let (found, known) = (market.search(&query), self.known(selection));
            let (sources, matches) = (count(known.sources.len(), "source"), count(found.len(), "mod"));
            let about = if found.len() > LISTED {
                format!("The first {LISTED} are listed.")
            } else {
                "By name, author or tag.".into()
            };
            let search = Row::choice("Search", matches, &about, Act::Type(Field::Search));
            let sources = Row::choice("Sources", sources, "The indexes that mods come from.", Act::Open(Page::Sources));
            let tools = if known.sources.is_empty() { vec![sources] } else { vec![search, sources] };
            self.found = Some((
                query,
                tools.into_iter().chain(found.iter().take(LISTED).map(|it| row(it, &known.stock))).collect(),
            ));
        }
        self.found.iter().flat_map(|(_, rows)| rows.clone()).collect()
    }

    /// Draws a mod's picture on its row.
    pub(in crate::client::menu) fn paint_picture(&mut self, painter: &Painter, rect: Rect, source: &Source, id: &str) {
        self.pictures.paint(painter, rect, source, id);
    }

    pub(super) fn browse_details(
        &mut self,
        ui: &mut Ui,
        deed: Option<&Deed>,
        focus: Option<Field>,
        selection: &Selection,
    ) -> Option<Deed> {
        if self.known(selection).sources.is_empty() {
            title(ui, "No sources yet");
            paragraph(
                ui,
                "Mods come from indexes, which are plain web pages that anybody can publish. Add the address of one under Sources. Until then the game contacts nothing.",
                WHITE,
            );
            return None;
        }
        Field::Search.show(ui, &mut self.query, "Search", 100, focus);
        let market = self.market(selection);
        match deed {
            Some(deed @ Deed::Get(source, id)) => {
                let listing = market.offers(id).into_iter().find(|offer| offer.source == source)?.listing;
                ui.add_space(6.0);
                let (rect, _) = ui.allocate_exact_size(vec2(1.0, 9.0 / 16.0) * ui.available_width(), Sense::hover());
                self.pictures.paint(ui.painter(), rect, source, id);
                title(ui, &listing.name);
                let version = listing.latest().map(|release| release.version.to_string()).unwrap_or_default();
                let facts = [
                    format!("{id} {version}"),
                    listing.author.clone(),
                    listing.license.clone(),
                    listing.tags.join(", "),
                ];
                paragraph(ui, &Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join("  ·  "), DIM);
                paragraph(ui, &listing.description, WHITE);
                let patches =
                    Some(listing.patches.join(", ")).filter(|it| !it.is_empty()).map(|it| format!("It patches {it}."));
                paragraph(ui, &patches.unwrap_or_default(), DIM);
                show_plan(ui, &self.preview(deed, selection));
            }
            _ => self.show_contact(ui, selection),
        }
        None
    }

    /// Whether the sources have answered.
    fn show_contact(&mut self, ui: &mut Ui, selection: &Selection) {
        for (_, why) in self.market(selection).failures() {
            paragraph(ui, &format!("{why}. What it last had is shown."), AMBER);
        }
        self.asking.iter().for_each(|_| caption(ui, "Asking the sources…"));
    }

    pub(super) fn updates(&mut self, selection: &Selection) -> Result<&Plan, &String> {
        let (market, known) = (self.market(selection), self.known(selection));
        known
            .updates
            .get_or_insert_with(|| pitlane_index::plan(&known.stock, &market, &Wish::Update(Vec::new())))
            .as_ref()
    }

    pub(super) fn update_rows(&mut self, selection: &Selection) -> Vec<Row> {
        let changes = self.updates(selection).map(|plan| plan.changes.clone()).unwrap_or_default();
        let (stock, about) =
            (self.stock(selection), "The version that you have is kept, and the mod's page can go back to it.");
        let one = |it: &Change| {
            let (name, versions) = (&stock.mods.get(&it.id)?.name, format!("{} → {}", it.from.as_ref()?, it.to));
            Some(Row::choice(name, versions, about, Act::Shop(Deed::Update(vec![it.id.clone()]))))
        };
        let all = (!changes.is_empty()).then(|| Row::button("Update all", about, Act::Shop(Deed::Update(Vec::new()))));
        all.into_iter().chain(changes.iter().filter_map(one)).collect()
    }

    pub(super) fn update_details(&mut self, ui: &mut Ui, deed: Option<&Deed>, selection: &Selection) -> Option<Deed> {
        let plan = self.preview(deed.unwrap_or(&Deed::Update(Vec::new())), selection);
        title(
            ui,
            if plan.as_ref().is_ok_and(|plan| plan.changes.is_empty()) { "Nothing to update" } else { "What changes" },
        );
        show_plan(ui, &plan);
        self.show_contact(ui, selection);
        None
    }

    pub(super) fn source_rows(&mut self, selection: &Selection) -> Vec<Row> {
        let row = |source: &Source| {
            let whole = source.to_string();
            let short = whole.split_once("://").map_or(&*whole, |(_, rest)| rest).trim_end_matches('/');
            Row::choice(short, "Remove", &whole, Act::Shop(Deed::RemoveSource(source.clone())))
        };
        let add = Row::button("Add a source", "Paste or type its address.", Act::Shop(Deed::AddSource));
        [add].into_iter().chain(self.known(selection).sources.iter().map(row)).collect()
    }

    pub(super) fn source_details(&mut self, ui: &mut Ui, focus: Option<Field>, selection: &Selection) -> Option<Deed> {
        caption(ui, "The address of an index, or its folder");
        let adds = Field::Address.show(ui, &mut self.address, "https://…", 1000, focus);
        caption(
            ui,
            "A mod stays with the source that it came from. Its scripts run in a sandbox, with no way to your files or the network.",
        );
        self.show_contact(ui, selection);
        adds.then_some(Deed::AddSource)
    }
}
