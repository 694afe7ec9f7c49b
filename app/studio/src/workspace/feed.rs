//! Takes each saved file, from the one watcher or from the editor, to the game, the index and the window.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use console::Game;
use crossbeam_channel::{Receiver, Sender, unbounded};
use eframe::egui;
use source::{Change, Index, Project, Watcher};
use xxhash_rust::xxh3::xxh3_64;

use super::FileTree;
use crate::panels::Problems;

/// What the window learns from the threads behind a project.
pub enum News {
    /// No save that is made after this is missed.
    Watching,
    Changed(Vec<Change>),
    Tree(FileTree),
    Index(Arc<Index>),
    Problems(Problems),
    CannotWatch(String),
    /// The folder has gained a game, or its entry has moved.
    NewEntry(String),
}

#[derive(Clone)]
struct Newswire(Sender<News>, egui::Context);

impl Newswire {
    fn tell(&self, news: News) {
        self.0.send(news).ok();
        self.1.request_repaint();
    }
}

/// Work for the indexer. No changes means that only folders have changed.
type Batch = Vec<Change>;

struct Routes {
    /// A save arrives twice, from the editor and from the watcher, and must count once.
    delivered: HashMap<String, Option<u64>>,
    game: Option<Arc<Game>>,
    indexer: Option<Sender<Batch>>,
    window: Newswire,
}

#[derive(Clone)]
struct SharedRoutes(Arc<Mutex<Routes>>);

impl SharedRoutes {
    fn lock(&self) -> MutexGuard<'_, Routes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The game hears first and directly, so that a reload never waits for the window's next frame.
    fn deliver(&self, mut changes: Vec<Change>) {
        let mut routes = self.lock();
        changes.retain(|change| {
            let digest = change.bytes.as_deref().map(xxh3_64);
            routes.delivered.insert(change.path.clone(), digest) != Some(digest)
        });
        if changes.is_empty() {
            return;
        }
        routes.game.iter().for_each(|game| game.send(console::Command::Refresh(changes.clone())));
        routes.indexer.iter().for_each(|indexer| drop(indexer.send(changes.clone())));
        routes.window.tell(News::Changed(changes));
    }
}

pub struct Feed {
    routes: SharedRoutes,
    pub news: Receiver<News>,
}

impl Feed {
    pub fn start(project: &Project, ctx: &egui::Context) -> Self {
        let ((sender, news), (indexer, batches)) = (unbounded(), unbounded());
        let window = Newswire(sender, ctx.clone());
        let routes = Routes { delivered: HashMap::new(), game: None, indexer: Some(indexer), window: window.clone() };
        let routes = SharedRoutes(Arc::new(Mutex::new(routes)));
        let (watched, told) = (routes.clone(), window.clone());
        let report = move |changes: Result<_, source::WatchError>| match changes {
            Ok(changes) => watched.deliver(changes),
            Err(error) => told.tell(News::CannotWatch(error.to_string())),
        };
        let project = project.clone();
        // A new watcher reads every Lua file, which is too long for the window to wait in a large project.
        thread::spawn(move || {
            let watcher = Watcher::new(&project, report);
            window.tell(News::Watching);
            if let Err(error) = &watcher {
                window.tell(News::CannotWatch(error.to_string()));
            }
            keep_indexed(&project, &batches, &window);
        });
        Self { routes, news }
    }

    pub fn deliver(&self, changes: Vec<Change>) {
        self.routes.deliver(changes);
    }

    /// The game has been given other text for `path`, so its next save counts even if it changes nothing on disk.
    pub fn forget(&self, path: &str) {
        self.routes.lock().delivered.remove(path);
    }

    /// The watcher reports files, so an empty folder is only seen when this says to look.
    pub fn folders_changed(&self) {
        self.routes.lock().indexer.iter().for_each(|indexer| drop(indexer.send(Vec::new())));
    }

    pub fn set_game(&self, game: Option<Arc<Game>>) {
        self.routes.lock().game = game;
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        let mut routes = self.routes.lock();
        (routes.game, routes.indexer) = (None, None);
    }
}

fn keep_indexed(project: &Project, batches: &Receiver<Batch>, window: &Newswire) {
    window.tell(News::Tree(FileTree::read(project)));
    let mut index = Arc::new(Index::build(project));
    let mut entry = project.entry().map(str::to_owned);
    loop {
        window.tell(News::Index(index.clone()));
        let mut problems = index.diagnostics().to_vec();
        problems.extend(handbook::Handbook::new(project.clone(), index.clone()).diagnostics());
        window.tell(News::Problems(Problems::new(problems)));

        let Ok(first) = batches.recv() else { return };
        let waiting: Vec<Batch> = std::iter::once(first).chain(batches.try_iter()).collect();
        let folders_changed = waiting.iter().any(Vec::is_empty);
        let latest: HashMap<String, Change> =
            waiting.into_iter().flatten().map(|change| (change.path.clone(), change)).collect();
        let updated = Arc::new(index.update(&latest.into_values().collect::<Vec<_>>()));
        if folders_changed || updated.paths() != index.paths() {
            window.tell(News::Tree(FileTree::read(project)));
            let now = project.root().and_then(|root| Some(Project::open(root).ok()?.entry()?.to_owned()));
            if let Some(now) = now.filter(|now| Some(now) != entry.as_ref()) {
                window.tell(News::NewEntry(entry.insert(now).clone()));
            }
        }
        index = updated;
    }
}
