//! Finds a project's recipes, with the words that each uses and what is wrong with it.

mod copy;
mod forms;
pub(crate) mod lock;

use std::ops::RangeInclusive;
use std::sync::Arc;

use cap_std::fs::Dir;
use rustc_hash::FxHashSet;
use source::{Change, Diagnostic, Index, Place, Project, Target, paths};

use crate::Error;
use crate::links::word_link;
use crate::markdown::{self, NoLinks};
use crate::page::{Link, Origin, Page};
use crate::shelf::{decode, read_text};
use forms::Run;

/// What came of playing a recipe without a window.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecipeResult {
    pub output: Vec<String>,
    /// Its last frame as a PNG file, if it drew anything.
    pub picture: Option<Arc<[u8]>>,
    pub failure: Option<Diagnostic>,
}

pub(crate) enum Piece {
    Prose(String),
    Code(String),
    Included { path: String, text: String },
}

pub(crate) struct UsedWord {
    pub name: String,
    /// `None` for a word of the engine.
    pub file: Option<String>,
    pub link: Link,
    /// As `recipes.lock` records it.
    pub effect: String,
}

pub struct Recipe {
    pub origin: Origin,
    /// Its path; for a region of game code, followed by `@` and its title as a slug.
    pub id: String,
    pub title: String,
    pub place: Place,
    /// The project with this recipe as its entry. A region of game code cannot be played alone.
    pub playable: Option<Project>,
    pub result: Option<RecipeResult>,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) words: Vec<UsedWord>,
    /// Links and includes that lead nowhere.
    pub(crate) faults: Vec<Diagnostic>,
    pub(crate) is_accepted: bool,
    pub(crate) changes: Vec<lock::WordChange>,
}

impl Recipe {
    /// Whether a word that it uses has changed, gone or been deprecated since it was accepted.
    pub fn is_outdated(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Whether accepting it would record anything new.
    pub fn awaits_acceptance(&self) -> bool {
        self.origin == Origin::Project && (!self.is_accepted || self.is_outdated())
    }

    pub fn has_failed(&self) -> bool {
        self.result.as_ref().is_some_and(|result| result.failure.is_some())
    }

    /// Where the result of a built-in recipe is recorded, without the ending `.txt` or `.png`.
    pub fn recorded_result_path(&self) -> String {
        let name = paths::file_name(&self.id);
        format!("cookbook/results/{}", name.rsplit_once('.').map_or(name, |(stem, _)| stem))
    }

    pub(crate) fn read_recorded_result(&mut self, project: &Project) {
        let path = self.recorded_result_path();
        let output = read_text(project, &format!("{path}.txt")).unwrap_or_default();
        let picture = project.read(&format!("{path}.png")).ok().map(Arc::from);
        self.result =
            Some(RecipeResult { output: output.lines().map(str::to_owned).collect(), picture, failure: None });
    }

    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = self.faults.clone();
        all.extend(self.result.iter().filter_map(|result| result.failure.clone()));
        all.extend(self.changes.iter().map(|change| {
            let remedy = "Bring it up to date, then run `cartwright docs --accept`.";
            Diagnostic::error(self.place.clone(), format!("The recipe is outdated: {change}. {remedy}"))
        }));
        if !self.is_accepted && !self.words.is_empty() {
            let message = "The recipe has not been accepted, so changes to its words go unnoticed. Run `cartwright docs --accept`.";
            all.push(Diagnostic::warning(self.place.clone(), message));
        }
        all
    }
}

/// The project's folder, out of which no path or link can lead.
fn writable(project: &Project) -> Result<Dir, Error> {
    let root = project.root().ok_or(Error("The project is read-only. Make an editable copy first.".to_owned()))?;
    Dir::open_ambient_dir(root, cap_std::ambient_authority())
        .map_err(|error| Error(format!("Cannot open the project: {error}.")))
}

pub(crate) fn is_recipe(path: &str) -> bool {
    let is_markdown = path.ends_with(".md") && !path.eq_ignore_ascii_case("cookbook/readme.md");
    paths::parent(path) == "cookbook" && (paths::is_lua(path) || is_markdown)
}

/// Sorted by id. `markdown` has the paths of the project's own Markdown files.
pub(crate) fn find_all(origin: Origin, project: &Project, index: &Index, markdown: &[&String]) -> Vec<Recipe> {
    let finder = Finder { origin, project, index };
    let lua = index.files().iter().filter(|file| is_recipe(&file.path));
    let mut recipes: Vec<_> = lua.map(|file| finder.lua_file(&file.path, &decode(&file.bytes))).collect();
    recipes.extend(finder.markdown_files(markdown.iter().map(|path| path.as_str()).filter(|path| is_recipe(path))));
    let marker = memchr::memmem::Finder::new("@recipe");
    for file in index.files().iter().filter(|file| marker.find(&file.bytes).is_some()) {
        recipes.extend(finder.regions(&file.path, &decode(&file.bytes)));
    }
    recipes.sort_by(|a, b| a.id.cmp(&b.id));
    recipes
}

/// The index reads only `.lua` files, so it is shown a Markdown recipe's code under this name.
fn stand_in(path: &str) -> String {
    format!("{path}.lua")
}

struct Finder<'a> {
    origin: Origin,
    project: &'a Project,
    index: &'a Index,
}

impl Finder<'_> {
    fn lua_file(&self, path: &str, text: &str) -> Recipe {
        let runs = forms::runs_of_lua(&text.lines().collect::<Vec<_>>(), 1);
        let recipe = self.recipe(Place::new(path, 1), path, 1..=u32::MAX, runs);
        Recipe { playable: Some(self.project.with_entry(path)), ..recipe }
    }

    fn markdown_files<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Vec<Recipe> {
        let read = |path| {
            let text = read_text(self.project, path);
            (path, forms::tangle(text.as_deref().unwrap_or_default()), text)
        };
        let files: Vec<_> = paths.map(read).collect();
        if files.is_empty() {
            return Vec::new();
        }
        let changes: Vec<_> = files.iter().map(|(path, code, _)| Change::write(stand_in(path), code)).collect();
        let finder = Finder { index: &self.index.update(&changes), ..*self };
        files.into_iter().map(|(path, code, text)| finder.markdown_file(path, &code, text)).collect()
    }

    fn markdown_file(&self, path: &str, code: &str, text: Result<String, String>) -> Recipe {
        let (place, stand_in) = (Place::new(path, 1), stand_in(path));
        let fault = text.as_ref().err().map(|why| Diagnostic::error(place.clone(), why));
        let runs = vec![Run { is_prose: true, first_line: 1, text: text.unwrap_or_default() }];
        let mut recipe = self.recipe(place, &stand_in, 1..=u32::MAX, runs);
        let in_code = self.index.diagnostics().iter().filter(|found| found.place.path == stand_in);
        let in_code = in_code.map(|found| Diagnostic { place: Place::new(path, found.place.line), ..found.clone() });
        recipe.faults.extend(fault.into_iter().chain(in_code));
        recipe.playable = (!code.is_empty()).then(|| self.project.with_file(path, code.as_bytes()).with_entry(path));
        recipe
    }

    fn regions(&self, path: &str, text: &str) -> Vec<Recipe> {
        let lines: Vec<&str> = text.lines().collect();
        let mut ids = FxHashSet::default();
        let recipe = |region: forms::Region| {
            let (place, inside) = (Place::new(path, region.line), region.lines.unwrap_or_default());
            let range = region.line..=region.line + inside.len() as u32;
            let mut recipe = self.recipe(place.clone(), path, range, forms::runs_of_lua(inside, region.line + 1));
            if region.lines.is_none() {
                recipe.faults.push(Diagnostic::error(place, "This recipe has no end. Close it with `--- @end`."));
            }
            if !region.title.is_empty() {
                region.title.clone_into(&mut recipe.title);
            }
            let slug = markdown::slug(&recipe.title);
            recipe.id = format!("{path}@{}", &slug[..slug.floor_char_boundary(80)]);
            if !ids.insert(recipe.id.clone()) {
                recipe.id += &format!("@{}", region.line);
            }
            recipe
        };
        forms::regions(&lines).into_iter().map(recipe).collect()
    }

    /// The recipe at `place`, whose code is the given lines of the indexed file `code_path`.
    fn recipe(&self, place: Place, code_path: &str, lines: RangeInclusive<u32>, runs: Vec<Run>) -> Recipe {
        let (mut pieces, mut faults) = (Vec::new(), Vec::new());
        let mut targets = self.index.words_used(code_path, lines.clone());
        for run in runs {
            if !run.is_prose {
                let code = run.text.trim_start_matches('\n').trim_end();
                pieces.extend((!code.is_empty()).then(|| Piece::Code(code.to_owned())));
                continue;
            }
            let (mut counted_to, mut line) = (0, run.first_line);
            for (offset, name) in markdown::word_links(&run.text) {
                line += run.text[counted_to..offset].matches('\n').count() as u32;
                counted_to = offset;
                match self.index.find_word(&name, code_path) {
                    Some(target) => targets.push(target),
                    None => faults
                        .push(Diagnostic::error(Place::new(&place.path, line), self.index.broken_link_message(&name))),
                }
            }
            self.add_prose(&place.path, &run, &mut pieces, &mut faults);
        }
        let first_prose =
            pieces.iter().find_map(|piece| if let Piece::Prose(text) = piece { Some(text) } else { None });
        let blocks = first_prose.map(|text| markdown::parse(text, &NoLinks)).unwrap_or_default();
        Recipe {
            origin: self.origin,
            id: place.path.clone(),
            title: Page::titled_by(blocks, paths::stem(&place.path)).title,
            place,
            playable: None,
            result: None,
            pieces,
            words: self.used_words(targets, code_path, &lines),
            faults,
            is_accepted: false,
            changes: Vec::new(),
        }
    }

    /// Adds prose, with the file that each `@include` line names in that line's place.
    fn add_prose(&self, from: &str, run: &Run, pieces: &mut Vec<Piece>, faults: &mut Vec<Diagnostic>) {
        let mut text = String::new();
        for (line, number) in run.text.lines().zip(run.first_line..) {
            let Some(name) = forms::included(line) else {
                text.extend([line, "\n"]);
                continue;
            };
            pieces.push(Piece::Prose(std::mem::take(&mut text)));
            let path = paths::join(paths::parent(from), name);
            let path = paths::normalize(&path).unwrap_or(path);
            match read_text(self.project, &path) {
                Ok(text) => pieces.push(Piece::Included { path, text: text.trim_end().to_owned() }),
                Err(why) => faults.push(Diagnostic::error(Place::new(from, number), why)),
            }
        }
        pieces.push(Piece::Prose(text));
    }

    /// Each once, by name, without those that the recipe itself defines.
    fn used_words(&self, targets: Vec<Target>, code_path: &str, lines: &RangeInclusive<u32>) -> Vec<UsedWord> {
        let used = |target| {
            let word = self.index.target(target);
            let file = matches!(target, Target::Project(_)).then(|| word.place.path.clone());
            let is_own = file.as_deref() == Some(code_path) && lines.contains(&word.place.line);
            let link = word_link(self.index, target);
            (!is_own).then(|| UsedWord { name: word.name.clone(), file, link, effect: lock::effect_of(word) })
        };
        let mut words: Vec<_> = targets.into_iter().filter_map(used).collect();
        words.sort_by(|a, b| (&a.name, &a.file).cmp(&(&b.name, &b.file)));
        words.dedup_by(|a, b| (&a.name, &a.file) == (&b.name, &b.file));
        words
    }
}
