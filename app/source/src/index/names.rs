//! Finds words by name alone, for `[links]` and for calls on values of unknown class.

use rustc_hash::FxHashMap;

use super::members::name_hash;
use super::{Entity, Linked};
use crate::facts::Term;
use crate::{FileRole, Target, WordId, WordKind, api, did_you_mean, paths};

/// How many words of one name are searched for a class.
const MOST_NAMESAKES: usize = 64;

/// Each list is in order of file, under the hash of a name.
#[derive(Default)]
pub struct Names {
    by_short_name: FxHashMap<u64, Vec<WordId>>,
    /// The functions that are fields of something.
    methods: FxHashMap<u64, Vec<WordId>>,
    /// The first word of each table and of each file.
    first_in: FxHashMap<u64, WordId>,
}

impl Linked {
    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let mut names = Names::default();
            for (id, word) in self.sources.words() {
                let hash = name_hash(word.short_name());
                names.by_short_name.entry(hash).or_default().push(id);
                for holder in word.owner().into_iter().chain((id.word == 0).then(|| paths::stem(&word.place.path))) {
                    names.first_in.entry(name_hash(holder)).or_insert(id);
                }
                if word.is_function()
                    && word.owner().is_some()
                    && !matches!(self.sources.file(id.file).role, FileRole::Test | FileRole::Recipe)
                {
                    names.methods.entry(hash).or_default().push(id);
                }
            }
            names
        })
    }

    pub fn methods_named(&self, name: &str) -> &[WordId] {
        self.names().methods.get(&name_hash(name)).map_or(&[], Vec::as_slice)
    }

    fn value_of(&self, class: WordId) -> Option<Entity> {
        let notes = self.sources.file(class.file).notes.get(class.word as usize)?;
        Some(Entity::Made(class.file, notes.value))
    }

    /// The class that a type in a stack comment or a tag names: the project's only one of that name, else the engine's.
    pub fn class_named(&self, name: &str) -> Option<Entity> {
        let namesakes = self.names().by_short_name.get(&name_hash(name)).into_iter().flatten();
        let mut classes = namesakes.take(MOST_NAMESAKES).filter(|id| self.sources.word(**id).kind == WordKind::Class);
        match (classes.next(), classes.next()) {
            (Some(only), None) => self.value_of(*only),
            (None, _) => api().type_named(name).map(Entity::Engine),
            _ => None,
        }
    }

    pub fn find_word(&self, name: &str, from: Option<u32>) -> Option<Target> {
        let (owner, short) = name.rsplit_once(['.', ':']).map_or((None, name), |(owner, short)| (Some(owner), short));
        let namesakes = self.names().by_short_name.get(&name_hash(short)).map_or(&[][..], Vec::as_slice);
        let word = |id: &WordId| self.sources.word(*id);
        let nearest_where = |fits: &dyn Fn(&WordId) -> bool| {
            let distance = |id: &&WordId| (Some(id.file) != from, self.sources.file(id.file).role, word(id).is_local);
            namesakes.iter().filter(|id| fits(id)).min_by_key(distance).copied().map(Target::Project)
        };
        let in_module = |id: &WordId| {
            owner.is_some_and(|owner| owner.rsplit('.').next() == Some(paths::stem(&word(id).place.path)))
        };
        let inherited = || {
            let Target::Project(class) = self.find_word(owner?, from)? else { return None };
            self.target_of(self.member(self.value_of(class)?, short, class.file)?)
        };
        let as_written_here = || {
            let facts = &self.sources.file(from?).facts;
            let local = facts
                .locals
                .iter()
                .find(|local| Some(facts.name(local.name)) == owner && facts.term(local.value) != Term::Unknown)?;
            self.target_of(self.member(self.entity(from?, local.term)?, short, from?)?)
        };
        let first_member = || self.names().first_in.get(&name_hash(name)).copied().map(Target::Project);
        nearest_where(&|id| word(id).owner() == owner)
            .or_else(|| nearest_where(&|id| owner.is_none() && Some(id.file) == from))
            .or_else(|| api().word(name).map(Target::Engine))
            .or_else(as_written_here)
            .or_else(|| nearest_where(&in_module))
            .or_else(inherited)
            .or_else(|| nearest_where(&|_| owner.is_none()))
            .or_else(first_member)
    }

    pub fn broken_link_message(&self, name: &str) -> String {
        let words = self.sources.words().map(|(_, word)| word).chain(api().words());
        let is_bare = !name.contains(['.', ':']);
        let names = words.map(|word| {
            if is_bare {
                word.short_name()
            } else if name.starts_with("love.") {
                &word.name
            } else {
                word.name.trim_start_matches("love.")
            }
        });
        let hint = did_you_mean(name, names);
        let remedy = if hint.is_empty() { " If it is not a link, put it in backticks." } else { &hint };
        format!("[{name}] links to no word.{remedy}")
    }
}
