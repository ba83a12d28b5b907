//! Copies of a mod's state for snapshots, table by table. A table that has not changed shares its copy with the last snapshot, and
//! putting a copy back writes only the entries that differ.

use std::ffi::c_void;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use mlua::{Lua, Table};
use pitlane_sim::Data;

use super::budget::BYTES_A_STEP;
use super::plain::{as_key, compare, is_same, leaf, long_text};
use super::rebuilding::{push_data, push_empty};
use super::stack::{Slot, Stack};

#[expect(clippy::disallowed_types, reason = "nothing depends on its order")]
type Map<K, V> = std::collections::HashMap<K, V, rustc_hash::FxBuildHasher>;
type Address = *const c_void;

/// Names a table in every snapshot that has it, and in every VM that one of those is put into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TableId(u64);

#[derive(Clone)]
enum Held {
    Leaf(Data),
    Table(TableId),
}

/// One table as it was.
#[derive(Default)]
struct Node {
    /// Sorted.
    keys: Arc<[Data]>,
    values: Vec<Held>,
    is_frozen: bool,
    /// It had a metatable, or entries that are not plain data, which the copy lacks.
    is_partial: bool,
    /// How many values it counts as.
    size: usize,
    weight: usize,
}

static EMPTY: LazyLock<Arc<Node>> = LazyLock::new(Arc::default);

impl Node {
    fn new(keys: Arc<[Data]>, values: Vec<Held>, is_frozen: bool, is_partial: bool) -> Self {
        let leaves = values.iter().filter_map(|held| if let Held::Leaf(data) = held { Some(data) } else { None });
        let (mut size, mut weight) = (keys.len(), 48 + 64 * keys.len());
        for data in keys.iter().chain(leaves) {
            if let Data::Text(text) = data {
                size += text.len() / BYTES_A_STEP;
                weight += text.len();
            }
        }
        Self { keys, values, is_frozen, is_partial, size, weight }
    }

    /// Goes through a table, with the place of each key among this node's, if it has one. Returns the places that it lacks.
    /// `order` holds the places in the order that Lua last gave the keys, which saves searching for them.
    fn align(
        &self,
        table: Slot,
        order: &mut Vec<u32>,
        mut visit: impl FnMut(Slot, Slot, Option<usize>) -> bool,
    ) -> Vec<usize> {
        let mut found = 0;
        table.walk(0, |key, value, _| {
            let guess = order.get(found).map_or(found, |place| *place as usize);
            let place = match self.keys.get(guess) {
                Some(known) if is_same(key, known) => Some(guess),
                _ if self.keys.is_empty() => None,
                _ => as_key(key).and_then(|key| self.keys.binary_search_by(|known| compare(known, &key)).ok()),
            };
            if let Some(place) = place {
                if found == order.len() {
                    order.push(place as u32)
                } else {
                    order[found] = place as u32
                }
                found += 1;
            }
            visit(key, value, place)
        });
        if found == self.keys.len() {
            return Vec::new();
        }
        let mut is_there = vec![false; self.keys.len()];
        order[..found].iter().for_each(|place| is_there[*place as usize] = true);
        (0..self.keys.len()).filter(|place| !is_there[*place]).collect()
    }
}

/// Every table that some roots lead to.
#[derive(Clone, Default)]
pub(super) struct Copies(Vec<(TableId, Arc<Node>)>);

impl Copies {
    /// Roughly how many bytes they hold, if they share nothing.
    pub(super) fn weight(&self) -> usize {
        self.0.iter().map(|(_, node)| node.weight).sum()
    }
}

/// A table of the last snapshot that was taken of this VM, or put into it.
struct Known {
    id: TableId,
    node: Arc<Node>,
    order: Vec<u32>,
    is_wanted: bool,
}

impl Known {
    fn new(id: TableId) -> Self {
        Self { id, node: EMPTY.clone(), order: Vec::new(), is_wanted: false }
    }
}

pub(super) struct Copier {
    /// Tables by their addresses. It is weak, so that a snapshot keeps nothing alive, and an address that is used again is told apart.
    noted: Table,
    known: Map<Address, Known>,
}

impl Copier {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        let noted = lua.create_table()?;
        noted.set_metatable(Some(lua.create_table_from([("__mode", "v")])?))?;
        Ok(Self { noted, known: Map::default() })
    }

    /// The roots' ids and the copies, unless they have more than `limit` values.
    pub(super) fn copy<'a>(
        &mut self,
        lua: &Lua,
        mut roots: impl Iterator<Item = &'a Table>,
        limit: usize,
    ) -> Option<(Vec<TableId>, Copies)> {
        let (mut ids, mut copies, mut values) = (Vec::new(), Vec::with_capacity(self.known.len()), 0);
        let outcome = Stack::protected(lua, &self.noted, &mut |stack| {
            let mut taking = Taking { stack, known: &mut self.known, waiting: Vec::new() };
            for root in roots.by_ref() {
                stack.value(root)?;
                ids.push(taking.id_of(stack.last()));
                stack.pop();
            }
            while let Some(address) = taking.waiting.pop().filter(|_| values <= limit) {
                let copy = taking.copy(stack.noted(address), limit - values);
                values += copy.as_ref().map_or(limit + 1, |(_, node)| node.size);
                copies.extend(copy);
                stack.pop();
            }
            mlua::Result::Ok(())
        });
        self.forget_unwanted();
        (outcome.is_ok() && values <= limit).then_some((ids, Copies(copies)))
    }

    /// Makes the tables what they were. Each of `fixed` stays the table that it is, and is emptied if it has no id. Returns the tables
    /// that are `asked` for.
    pub(super) fn put_back(
        &mut self,
        lua: &Lua,
        copies: &Copies,
        fixed: &[(&Table, Option<TableId>)],
        mut asked: impl Iterator<Item = TableId>,
    ) -> mlua::Result<Vec<Table>> {
        let mut tables = Vec::new();
        let outcome = Stack::protected(lua, &self.noted, &mut |stack| {
            let mut putting = Putting { stack, known: &mut self.known, addresses: Map::default() };
            putting.choose_tables(copies, fixed)?;
            for (id, node) in &copies.0 {
                putting.patch(*id, node);
            }
            for id in asked.by_ref() {
                tables.extend(stack.noted(putting.addresses[&id]).value().as_table().cloned());
                stack.pop();
            }
            mlua::Result::Ok(())
        });
        self.forget_unwanted();
        outcome.map(|_| tables)
    }

    fn forget_unwanted(&mut self) {
        self.known.retain(|_, known| std::mem::take(&mut known.is_wanted));
    }
}

struct Taking<'a> {
    stack: Stack<'a>,
    known: &'a mut Map<Address, Known>,
    waiting: Vec<Address>,
}

impl Taking<'_> {
    /// The first time that it is asked, the table joins those that wait to be copied.
    fn id_of(&mut self, table: Slot) -> TableId {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let address = table.address();
        let is_noted = self.stack.noted(address).is_table();
        self.stack.pop();
        if !is_noted {
            table.note();
            self.known.remove(&address);
        }
        let known =
            self.known.entry(address).or_insert_with(|| Known::new(TableId(NEXT.fetch_add(1, Ordering::Relaxed))));
        if !std::mem::replace(&mut known.is_wanted, true) {
            self.waiting.push(address);
        }
        known.id
    }

    /// `None` when it has changed in more values than there is `room` for.
    fn copy(&mut self, table: Slot, room: usize) -> Option<(TableId, Arc<Node>)> {
        let known = self.known.get_mut(&table.address())?;
        let (id, mut node, mut order) = (known.id, known.node.clone(), std::mem::take(&mut known.order));
        let (mut changed, mut added, mut lost, mut size) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let (is_frozen, mut is_partial) = (table.is_frozen(), table.has_metatable());
        let mut gone = node.align(table, &mut order, |key, value, place| {
            match place.map(|place| &node.values[place]) {
                Some(Held::Leaf(old)) if is_same(value, old) => return true,
                Some(Held::Table(old)) if value.is_table() && self.id_of(value) == *old => return true,
                _ => size += 1 + long_text(key) + long_text(value),
            }
            let mut held =
                || if value.is_table() { Some(Held::Table(self.id_of(value))) } else { leaf(value).map(Held::Leaf) };
            match place {
                _ if size > room => return false,
                Some(place) => match held() {
                    Some(held) => changed.push((place, held)),
                    None => lost.push(place),
                },
                None => match as_key(key).and_then(|key| Some((key, held()?))) {
                    Some(entry) => added.push(entry),
                    None => is_partial = true,
                },
            }
            true
        });
        if size > room {
            return None;
        }
        is_partial |= !lost.is_empty();
        gone.append(&mut lost);
        let has_same_keys = gone.is_empty() && added.is_empty();
        if !(has_same_keys && changed.is_empty() && (node.is_frozen, node.is_partial) == (is_frozen, is_partial)) {
            let mut values = node.values.clone();
            changed.into_iter().for_each(|(place, held)| values[place] = held);
            let (keys, values) =
                if has_same_keys { (node.keys.clone(), values) } else { rekeyed(&node.keys, values, gone, added) };
            node = Arc::new(Node::new(keys, values, is_frozen, is_partial));
        }
        let known = self.known.get_mut(&table.address())?;
        (known.node, known.order) = (node.clone(), order);
        Some((id, node))
    }
}

/// Keys and values in order, less those at the places that are `gone`, and with those that were `added`.
fn rekeyed(
    keys: &[Data],
    values: Vec<Held>,
    mut gone: Vec<usize>,
    added: Vec<(Data, Held)>,
) -> (Arc<[Data]>, Vec<Held>) {
    gone.sort_unstable();
    let kept = keys.iter().zip(values).enumerate().filter(|(place, _)| gone.binary_search(place).is_err());
    let mut entries: Vec<(Data, Held)> = kept.map(|(_, (key, held))| (key.clone(), held)).chain(added).collect();
    entries.sort_by(|a, b| compare(&a.0, &b.0));
    let (keys, values): (Vec<Data>, Vec<Held>) = entries.into_iter().unzip();
    (keys.into(), values)
}

struct Putting<'a> {
    stack: Stack<'a>,
    known: &'a mut Map<Address, Known>,
    addresses: Map<TableId, Address>,
}

impl Putting<'_> {
    /// Finds or makes a table for each copy. One that is frozen or more than plain data is left alone, since it may be the API's or a
    /// file's constant.
    fn choose_tables(&mut self, copies: &Copies, fixed: &[(&Table, Option<TableId>)]) -> mlua::Result<()> {
        let stack = self.stack;
        self.addresses.reserve(copies.0.len());
        for (table, id) in fixed {
            table.set_readonly(false);
            table.set_metatable(None)?;
            stack.value(*table)?;
            if let Some(id) = id {
                self.bind(*id, stack.last());
            } else {
                self.known.remove(&table.to_pointer());
                table.clear()?;
            }
            stack.pop();
        }
        let unbound = self.known.iter().filter(|(_, known)| !known.is_wanted);
        let earlier: Map<TableId, Address> = unbound.map(|(address, known)| (known.id, *address)).collect();
        for (id, node) in &copies.0 {
            if self.addresses.contains_key(id) {
                continue;
            }
            // A new table may have taken the address of one that has been collected.
            let address = earlier.get(id).filter(|address| self.known[*address].id == *id);
            let old = stack.noted(address.copied().unwrap_or_default());
            if node.is_frozen || node.is_partial || !old.is_table() || old.is_frozen() || old.has_metatable() {
                stack.pop();
                push_empty(stack, node.keys.iter());
            }
            self.bind(*id, stack.last());
            stack.pop();
        }
        Ok(())
    }

    fn bind(&mut self, id: TableId, table: Slot) {
        table.note();
        self.addresses.insert(id, table.address());
        let known = self.known.entry(table.address()).or_insert_with(|| Known::new(id));
        (known.id, known.is_wanted) = (id, true);
    }

    fn patch(&mut self, id: TableId, node: &Arc<Node>) {
        let (stack, addresses) = (self.stack, &self.addresses);
        let table = stack.noted(addresses[&id]);
        let known = self.known.get_mut(&table.address()).expect("each copy has a table");
        let push = |held: &Held| match held {
            Held::Leaf(data) => push_data(stack, data),
            Held::Table(id) => _ = stack.noted(addresses[id]),
        };
        let missing = node.align(table, &mut known.order, |key, value, place| {
            let held = place.map(|place| &node.values[place]);
            let is_right = held.is_some_and(|held| match held {
                Held::Leaf(data) => is_same(value, data),
                Held::Table(id) => value.is_table() && value.address() == addresses[id],
            });
            if !is_right {
                key.push();
                held.map_or_else(|| stack.nil(), push);
                table.set();
            }
            true
        });
        for place in missing {
            push_data(stack, &node.keys[place]);
            push(&node.values[place]);
            table.set();
        }
        if node.is_frozen {
            table.freeze();
        }
        known.node.clone_from(node);
        stack.pop();
    }
}
