//! Which panes there are and how they are tiled, live and as the settings keep it.

use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pane {
    Modules,
    Graph,
    Handbook,
    Game,
    Inspector,
    Reloads,
    Problems,
    Console,
    Search,
    File(String),
}

impl Pane {
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    /// The others can be moved, but are always somewhere.
    pub fn is_closable(&self) -> bool {
        matches!(self, Self::File(_) | Self::Search)
    }

    /// Whether it belongs in the middle of the window, where files open.
    pub fn is_document(&self) -> bool {
        matches!(self, Self::File(_) | Self::Graph | Self::Handbook)
    }
}

/// A layout as plain data. Each part of a split comes with its share of the room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrangement {
    Tabs { panes: Vec<Pane>, active: usize },
    Columns(Vec<(f32, Self)>),
    Rows(Vec<(f32, Self)>),
}

impl Arrangement {
    pub fn standard(has_game: bool, files: impl IntoIterator<Item = String>) -> Self {
        let tabs = |panes: &[Pane]| Self::Tabs { panes: panes.to_vec(), active: 0 };
        let mut documents = vec![Pane::Graph, Pane::Handbook];
        documents.extend(files.into_iter().map(Pane::File));
        let middle = Self::Tabs { active: if documents.len() > 2 { 2 } else { 0 }, panes: documents };
        let (logs, right) = if has_game {
            let right = Self::Rows(vec![(0.54, tabs(&[Pane::Game])), (0.46, tabs(&[Pane::Inspector]))]);
            (tabs(&[Pane::Reloads, Pane::Problems, Pane::Console]), (0.35, right))
        } else {
            (tabs(&[Pane::Problems]), (0.25, tabs(&[Pane::Inspector])))
        };
        let middle = Self::Rows(vec![(0.77, middle), (0.23, logs)]);
        Self::Columns(vec![(0.15, tabs(&[Pane::Modules])), (0.85 - right.0, middle), right])
    }

    fn panes(&self) -> Vec<&Pane> {
        match self {
            Self::Tabs { panes, .. } => panes.iter().collect(),
            Self::Columns(parts) | Self::Rows(parts) => parts.iter().flat_map(|(_, part)| part.panes()).collect(),
        }
    }

    /// Whether it has just the fixed panes that such a project has.
    pub fn suits(&self, has_game: bool) -> bool {
        let (standard, mut fixed) = (Self::standard(has_game, []), self.panes());
        fixed.retain(|pane| !pane.is_closable());
        let wanted = standard.panes();
        fixed.len() == wanted.len() && wanted.iter().all(|pane| fixed.contains(pane))
    }

    fn insert_into(&self, tiles: &mut Tiles<Pane>) -> TileId {
        let (direction, parts) = match self {
            Self::Tabs { panes, active } => {
                let children: Vec<TileId> = panes.iter().map(|pane| tiles.insert_pane(pane.clone())).collect();
                return tiles.insert_container(Tabs { active: children.get(*active).copied(), children });
            }
            Self::Columns(parts) => (LinearDir::Horizontal, parts),
            Self::Rows(parts) => (LinearDir::Vertical, parts),
        };
        let mut linear = Linear::new(direction, Vec::new());
        let total: f32 = parts.iter().map(|(share, _)| share.clamp(0.01, 100.0)).sum();
        for (share, part) in parts {
            let child = part.insert_into(tiles);
            linear.add_child(child);
            // A tile that is dropped in later gets a share of 1, which should be an even one.
            linear.shares.set_share(child, share.clamp(0.01, 100.0) / total * parts.len() as f32);
        }
        tiles.insert_container(linear)
    }

    fn of(tiles: &Tiles<Pane>, id: TileId) -> Option<Self> {
        let parts = |children: Vec<(f32, TileId)>| {
            children.into_iter().filter_map(|(share, child)| Some((share, Self::of(tiles, child)?))).collect()
        };
        Some(match tiles.get(id)? {
            Tile::Pane(pane) => Self::Tabs { panes: vec![pane.clone()], active: 0 },
            Tile::Container(Container::Linear(linear)) => {
                let parts = parts(linear.children.iter().map(|child| (linear.shares[*child], *child)).collect());
                if linear.dir == LinearDir::Horizontal { Self::Columns(parts) } else { Self::Rows(parts) }
            }
            Tile::Container(container) => {
                let shown = container.active_children(tiles).next();
                let inside = container.children().filter_map(|child| Self::of(tiles, *child));
                Self::Tabs {
                    panes: inside.flat_map(|part| part.panes().into_iter().cloned().collect::<Vec<_>>()).collect(),
                    active: container.children().position(|child| Some(*child) == shown).unwrap_or(0),
                }
            }
        })
    }
}

pub struct Layout {
    pub tree: Tree<Pane>,
    /// The documents that have been worked in, the latest last.
    visited: Vec<TileId>,
    announced: Option<TileId>,
}

impl Layout {
    pub fn new(arrangement: &Arrangement) -> Self {
        let mut tiles = Tiles::default();
        let root = arrangement.insert_into(&mut tiles);
        let mut layout = Self { tree: Tree::new("panes", root, tiles), visited: Vec::new(), announced: None };
        let shown = layout.tree.active_tiles();
        layout.visited.extend(shown.into_iter().find(|id| layout.pane(*id).is_some_and(Pane::is_document)));
        layout
    }

    pub fn arrangement(&self) -> Option<Arrangement> {
        Arrangement::of(&self.tree.tiles, self.tree.root?)
    }

    pub fn pane(&self, id: TileId) -> Option<&Pane> {
        self.tree.tiles.get_pane(&id)
    }

    /// Every tab of a file, oldest first.
    pub fn files(&self) -> Vec<(TileId, String)> {
        let ids = self.tree.tiles.tile_ids();
        let mut files: Vec<_> = ids.filter_map(|id| Some((id, self.pane(id)?.path()?.to_owned()))).collect();
        files.sort_by_key(|(id, _)| id.0);
        files
    }

    /// The document that commands are meant for.
    pub fn current(&self) -> Option<TileId> {
        self.visited.last().copied()
    }

    /// The current document, once after each change.
    pub fn take_newly_current(&mut self) -> Option<TileId> {
        let current = self.current();
        current.filter(|_| std::mem::replace(&mut self.announced, current) != current)
    }

    pub fn current_path(&self) -> Option<&str> {
        self.pane(self.current()?)?.path()
    }

    /// The file that was last worked in, even if the graph or the handbook has come in front since.
    pub fn last_file(&self) -> Option<(TileId, &str)> {
        self.visited.iter().rev().find_map(|id| Some((*id, self.pane(*id)?.path()?)))
    }

    pub fn visit(&mut self, id: TileId) {
        if self.current() != Some(id) && self.pane(id).is_some_and(Pane::is_document) {
            self.visited.retain(|other| *other != id);
            self.visited.push(id);
        }
    }

    pub fn activate(&mut self, id: TileId) {
        self.tree.make_active(|other, _| other == id);
        self.visit(id);
    }

    /// Brings `pane` to the front, opening a tab for it if it has none.
    pub fn show(&mut self, pane: &Pane) -> TileId {
        let visited = self.visited.iter().rev().copied().find(|id| self.pane(*id) == Some(pane));
        let id = visited.or_else(|| self.tree.tiles.find_pane(pane)).unwrap_or_else(|| self.add(pane));
        self.activate(id);
        id
    }

    fn add(&mut self, pane: &Pane) -> TileId {
        let tiles = &self.tree.tiles;
        let last_file = self.last_file().map(|(id, _)| id);
        // Beside a file rather than over the graph, so that a graph that has its own split stays in view.
        let neighbour = match pane {
            Pane::File(_) => last_file.or(self.files().first().map(|(id, _)| *id)).or(tiles.find_pane(&Pane::Graph)),
            Pane::Search => tiles.find_pane(&Pane::Problems),
            _ => tiles.find_pane(&Pane::Inspector),
        };
        let group = neighbour.and_then(|id| tiles.parent_of(id)).or(self.tree.root);
        let id = self.tree.tiles.insert_pane(pane.clone());
        if let Some(Tile::Container(group)) = group.and_then(|group| self.tree.tiles.get_mut(group)) {
            group.add_child(id);
        }
        id
    }

    /// Shows the current file a second time, beside or below its group of tabs.
    pub fn split(&mut self, direction: LinearDir) -> Option<TileId> {
        let pane = Pane::File(self.current_path()?.to_owned());
        let group = self.tree.tiles.parent_of(self.current()?)?;
        let tiles = &mut self.tree.tiles;
        let old = tiles.remove(group)?;
        let (old, id) = (tiles.insert_new(old), tiles.insert_pane(pane));
        let new = tiles.insert_tab_tile(vec![id]);
        tiles.insert(group, Tile::Container(Linear::new(direction, vec![old, new]).into()));
        self.visit(id);
        Some(id)
    }

    /// Closes a tab. If it was in front, the one that was used before it takes its place.
    pub fn close(&mut self, id: TileId) {
        let was_current = self.current() == Some(id);
        let siblings = self.siblings(id);
        self.tree.remove_recursively(id);
        self.visited.retain(|other| *other != id);
        let used = self.visited.iter().rev().find(|other| siblings.contains(other));
        let next = used.or_else(|| siblings.iter().rfind(|other| **other != id)).copied().or(self.current());
        if let Some(next) = next.filter(|_| was_current) {
            self.activate(next);
        }
    }

    /// The tab `step` places after the current one in its group.
    pub fn neighbour(&self, step: isize) -> Option<TileId> {
        let current = self.current()?;
        let siblings = self.siblings(current);
        let at = siblings.iter().position(|id| *id == current)?;
        Some(siblings[(at as isize + step).rem_euclid(siblings.len() as isize) as usize])
    }

    pub fn siblings(&self, id: TileId) -> Vec<TileId> {
        let group = self.tree.tiles.parent_of(id).and_then(|group| self.tree.tiles.get_container(group));
        group.map(Container::children_vec).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(path: &str) -> Pane {
        Pane::File(path.to_owned())
    }

    #[test]
    fn closing_a_tab_returns_to_the_one_used_before() {
        let mut layout = Layout::new(&Arrangement::standard(true, []));
        for path in ["a.lua", "b.lua", "c.lua", "a.lua"] {
            layout.show(&file(path));
        }
        let last = layout.show(&file("d.lua"));
        layout.close(last);
        assert_eq!(layout.current_path(), Some("a.lua"));
        assert_eq!(layout.files().len(), 3);
    }

    #[test]
    fn a_split_layout_survives_the_settings_file() {
        let mut layout = Layout::new(&Arrangement::standard(true, ["a.lua".to_owned()]));
        layout.split(LinearDir::Vertical).unwrap();
        layout.show(&file("b.lua"));
        let json = serde_json::to_string(&layout.arrangement().unwrap()).unwrap();
        let read: Arrangement = serde_json::from_str(&json).unwrap();
        assert!(read.suits(true) && !read.suits(false));
        let restored = Layout::new(&read);
        let shown = restored.tree.active_tiles();
        let mut shown: Vec<&str> = shown.iter().filter_map(|id| restored.pane(*id)?.path()).collect();
        shown.sort_unstable();
        assert_eq!(shown, ["a.lua", "b.lua"]);
    }
}
