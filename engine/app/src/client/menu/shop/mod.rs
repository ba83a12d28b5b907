//! The pages that get mods: browsing the sources, updates, sets, the file picker, and offers.

mod browsing;
mod files;
mod job;
mod offers;
mod pictures;
mod sets;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use egui::{Rect, Ui};
use pitlane_index::{Home, Market, Plan, Source, Stock, Wish};
use pitlane_script::Selection;

use self::job::Job;
pub(crate) use self::offers::Offer;
use self::pictures::Pictures;
use super::fields::Field;
use super::{Act, Context, Page, Row};
use crate::common::installing::{carry_out, home, news};

/// What a row of these pages does.
#[derive(Clone, PartialEq)]
pub(super) enum Deed {
    /// Installs a mod, or updates it.
    Get(Source, String),
    /// Of these mods, or of all.
    Update(Vec<String>),
    Rollback(String),
    AddSource,
    RemoveSource(Source),
    SaveSet,
    UseSet(String),
    RemoveSet(String),
    Enter(PathBuf),
    InstallFile(PathBuf),
    TakeOffer,
}

#[derive(Default)]
pub(super) struct Shop {
    /// What is installed, the sources and the named sets. `None` when they must be read again.
    known: Option<Known>,
    /// As the sources last gave it.
    market: Option<Arc<Market>>,
    /// The sources are asked once, when a page first needs them.
    asking: Option<JoinHandle<Market>>,
    has_asked: bool,
    job: Option<Job>,
    /// What the selected row would do.
    preview: Option<(Deed, Result<Plan, String>)>,
    /// The search, with what it has found.
    found: Option<(String, Vec<Row>)>,
    query: String,
    address: String,
    set_name: String,
    files: files::Picker,
    pictures: Pictures,
    /// What a second press will remove.
    removing: Option<Deed>,
    pub(super) offer: Option<Offer>,
}

#[derive(Default)]
struct Known {
    stock: Stock,
    sources: Vec<Source>,
    sets: Vec<(String, Result<pitlane_index::Set, String>)>,
    /// What updating everything would do.
    updates: Option<Result<Plan, String>>,
}

/// How a deed has gone.
pub(super) enum Done {
    /// With news, or with none while a job runs.
    Well(String),
    /// A text field has to be filled in first.
    Wants(Field),
    /// A file is to be installed, as if it had been dropped.
    File(PathBuf),
}

impl Shop {
    /// After the mods have changed.
    pub(super) fn refresh(&mut self) {
        (self.known, self.preview, self.found) = (None, None, None);
    }

    fn known(&mut self, selection: &Selection) -> &mut Known {
        let read = |home: Home| {
            let sets = home.sets().into_iter().map(|name| (name.clone(), home.named_set(&name))).collect();
            Known { stock: home.stock(), sources: home.sources(), sets, updates: None }
        };
        self.known.get_or_insert_with(|| home(selection).map(read).unwrap_or_default())
    }

    pub(super) fn stock(&mut self, selection: &Selection) -> &Stock {
        &self.known(selection).stock
    }

    /// The last that is known, until the sources have answered.
    fn market(&mut self, selection: &Selection) -> Arc<Market> {
        if let Some(asked) = self.asking.take_if(|thread| thread.is_finished()).and_then(|thread| thread.join().ok()) {
            self.market = Some(Arc::new(asked));
            self.refresh();
        } else if !std::mem::replace(&mut self.has_asked, true) {
            let home = home(selection).ok();
            self.market = home.as_ref().map(|home| Arc::new(home.last_market()));
            self.asking = home.map(|home| std::thread::spawn(move || home.market(&|_| true)));
        }
        self.market.clone().unwrap_or_default()
    }

    fn wish(&mut self, deed: &Deed, selection: &Selection) -> Result<Wish, String> {
        Ok(match deed {
            Deed::Get(source, id) => {
                let from = (!self.stock(selection).mods.contains_key(id)).then(|| source.clone());
                Wish::Install { mods: vec![Wish::parse_request(id)?], from }
            }
            Deed::Update(ids) => Wish::Update(ids.clone()),
            Deed::Rollback(id) => Wish::Rollback(id.clone()),
            Deed::UseSet(name) => Wish::Set(home(selection)?.named_set(name)?),
            Deed::TakeOffer => self.offer.as_ref().ok_or("The offer has gone.")?.wish()?,
            _ => return Err(String::new()),
        })
    }

    /// What a deed would change.
    fn preview(&mut self, deed: &Deed, selection: &Selection) -> Result<Plan, String> {
        let market = self.market(selection);
        let known = self.preview.take().filter(|(known, _)| known == deed).map(|(_, plan)| plan);
        let plan = known.unwrap_or_else(|| {
            self.wish(deed, selection).and_then(|wish| pitlane_index::plan(self.stock(selection), &market, &wish))
        });
        self.preview.insert((deed.clone(), plan)).1.clone()
    }

    pub(super) fn rows(&mut self, page: Page, cx: &Context) -> Vec<Row> {
        let selection = &cx.launch.selection;
        match page {
            Page::Browse => self.browse_rows(selection),
            Page::Updates => self.update_rows(selection),
            Page::Sources => self.source_rows(selection),
            Page::Sets => self.set_rows(selection),
            Page::Files => self.files.rows(),
            _ => self.offer.iter().map(Offer::row).collect(),
        }
    }

    /// Those above the list of mods.
    pub(super) fn entrances(&mut self, selection: &Selection) -> Vec<Row> {
        let updates =
            self.updates(selection).map_or(0, |plan| plan.changes.iter().filter(|it| it.from.is_some()).count());
        let updates = if updates == 0 { "none".to_owned() } else { format!("{updates} ready") };
        vec![
            Row::button("Get mods", "Browse and search the indexes that you have added.", Act::Open(Page::Browse)),
            Row::choice("Updates", updates, "See what would change before you take it.", Act::Open(Page::Updates)),
            Row::button(
                "Install a file",
                "A mod's zip or a track. You can also drop one on the window.",
                Act::Open(Page::Files),
            ),
            Row::button(
                "Sets",
                "Keep the mods that are on under a name, and switch between such sets.",
                Act::Open(Page::Sets),
            ),
        ]
    }

    pub(super) fn act(&mut self, deed: &Deed, selection: &Selection) -> Result<Done, String> {
        let (home, was_asked) = (home(selection)?, self.removing.take().as_ref() == Some(deed));
        let news = match deed {
            _ if self.job.is_some() => return Err("Wait for what is under way, or press Esc to cancel it.".into()),
            Deed::Enter(folder) => return Ok(self.files.enter(folder)),
            Deed::InstallFile(path) => return Ok(Done::File(path.clone())),
            Deed::RemoveSource(_) | Deed::RemoveSet(_) if !was_asked => {
                self.removing = Some(deed.clone());
                return Ok(Done::Well("Once more removes it. The mods stay installed.".into()));
            }
            Deed::RemoveSource(source) => {
                self.has_asked = false;
                home.remove_source(source).map(|()| format!("Removed {source}"))?
            }
            Deed::RemoveSet(name) => home.remove_set(name).map(|()| format!("Removed the set {name}"))?,
            Deed::SaveSet => self.save_set(&home)?,
            Deed::AddSource if self.address.trim().is_empty() => return Ok(Done::Wants(Field::Address)),
            Deed::AddSource => {
                let source = Source::parse(&self.address)?;
                let added = move |count| format!("Added, with {}", crate::common::wording::count(count, "mod"));
                self.job = Some(Job::start(deed, move |watcher| home.add_source(&source, watcher).map(added)));
                String::new()
            }
            _ => {
                let (wish, selection) = (self.wish(deed, selection)?, selection.clone());
                // What was shown is what is done, unless the sources have not been heard yet.
                let is_heard = |market: &Arc<Market>| self.asking.is_none() && market.failures().next().is_none();
                let is_offline = matches!(wish, Wish::Rollback(_) | Wish::Set(_) | Wish::BareZips(_));
                let market = if is_offline { Some(Arc::default()) } else { self.market.clone().filter(is_heard) };
                self.job = Some(Job::start(deed, move |watcher| {
                    let market = market.unwrap_or_else(|| Arc::new(home.market(watcher)));
                    carry_out(&selection, &market, &wish, watcher).map(|plan| news(&plan))
                }));
                String::new()
            }
        };
        self.refresh();
        Ok(Done::Well(news))
    }

    #[cfg(test)]
    pub(super) fn is_busy(&self) -> bool {
        self.job.is_some() || self.asking.is_some()
    }

    /// Returns whether anything was under way.
    pub(super) fn cancel(&mut self) -> bool {
        self.job.as_ref().inspect(|job| job.cancel()).is_some()
    }

    /// A job that has just ended, with its news or its error.
    pub(super) fn finished(&mut self) -> Option<(Deed, Result<String, String>)> {
        let (deed, mut outcome) = self.job.take_if(|job| job.is_finished())?.outcome();
        match (&deed, &mut outcome) {
            (Deed::AddSource, Ok(_)) => (self.has_asked, self.address) = (false, String::new()),
            (Deed::UseSet(name), Ok(news)) => *news = format!("Switched to {name}. {news}"),
            _ => {}
        }
        self.refresh();
        Some((deed, outcome))
    }

    /// `selected` is what the selected row does. Returns what Enter in a text field asks for.
    pub(super) fn details(
        &mut self,
        ui: &Ui,
        room: Rect,
        page: Page,
        selected: &Act,
        focus: Option<Field>,
        cx: &Context,
    ) -> Option<Deed> {
        let (selection, deed) = (&cx.launch.selection, if let Act::Shop(deed) = selected { Some(deed) } else { None });
        super::fields::panel(ui, room, |ui| {
            let asked = match page {
                Page::Browse => self.browse_details(ui, deed, focus, selection),
                Page::Updates => self.update_details(ui, deed, selection),
                Page::Sources => self.source_details(ui, focus, selection),
                Page::Sets => self.set_details(ui, deed, focus, selection),
                Page::Files => self.files.details(ui, focus),
                _ => self.offer.as_ref().and_then(|offer| offer.details(ui)),
            };
            self.job.iter().for_each(|job| job.show(ui));
            asked
        })
    }
}
