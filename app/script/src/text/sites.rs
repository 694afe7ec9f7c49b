//! The sites of a file: each function in its text, with a name and hashes that ignore comments and layout.

use std::ops::Range;

use emmylua_parser::LuaTokenKind as Kind;

use super::{Tokens, hash_of, pairing};

/// Names a site through all versions of its file. Zero is for code that no file holds.
pub type SiteId = u32;

/// What the common libraries call the function that sets an object up.
const CONSTRUCTORS: [&str; 6] = ["new", "init", "initialize", "create", "constructor", "enter"];

pub struct Site {
    pub id: SiteId,
    pub parent: usize,
    pub children: Vec<usize>,
    /// Empty if nothing in the text names it.
    pub name: String,
    pub hash: u64,
    /// Leaves out the functions inside it.
    pub own_hash: u64,
    pub(super) tokens: Range<usize>,
}

/// The first site is the file's top level, and the rest follow in the order in which they begin.
pub struct Outline {
    pub sites: Vec<Site>,
    /// A hash of each token.
    pub(super) words: Vec<u64>,
}

impl Site {
    fn new(parent: usize, name: String, tokens: Range<usize>) -> Self {
        Self { id: 0, parent, children: Vec::new(), name, hash: 0, own_hash: 0, tokens }
    }

    /// The last part of its name; nothing for a callback, which is only named after the call around it.
    pub fn word(&self) -> &str {
        self.name.rsplit(['.', ':']).next().filter(|_| !self.name.ends_with(')')).unwrap_or_default()
    }

    /// What comes before that: the class of a method.
    pub fn owner(&self) -> &str {
        self.name.rsplit_once(['.', ':']).map_or("", |(owner, _)| owner)
    }

    pub fn is_constructor(&self) -> bool {
        CONSTRUCTORS.contains(&self.word())
    }

    pub fn title(&self) -> &str {
        if self.name.is_empty() { "a function" } else { &self.name }
    }
}

impl Outline {
    pub fn new(tokens: &Tokens<'_>) -> Self {
        let words: Vec<u64> = (0..tokens.len()).map(|index| hash_of(tokens.bytes(index))).collect();
        let mut sites = vec![Site::new(0, "the top level".into(), 0..tokens.len())];
        let mut current = 0;
        for index in (0..tokens.len()).filter(|&index| tokens.kind(index) == Kind::TkFunction) {
            while index >= sites[current].tokens.end {
                current = sites[current].parent;
            }
            let parameters =
                tokens.level(index + 1).find(|&next| tokens.kind(next) == Kind::TkLeftParen).unwrap_or(index + 1);
            let name =
                if parameters > index + 1 { tokens.spell(index + 1..parameters) } else { name_by_use(tokens, index) };
            let site = sites.len();
            sites.push(Site::new(current, name, parameters..tokens.partner(index)));
            sites[current].children.push(site);
            current = site;
        }
        for index in 0..sites.len() {
            let Range { mut start, end } = sites[index].tokens;
            let (hash, mut own_hash) = (hash_of(&words[start..end]), 0);
            for &child in &sites[index].children {
                own_hash = hash_of((own_hash, &words[start..sites[child].tokens.start.max(start)]));
                start = sites[child].tokens.end;
            }
            (sites[index].hash, sites[index].own_hash) = (hash, hash_of((own_hash, &words[start..end])));
        }
        Self { sites, words }
    }

    /// For text that is compiled as it is.
    pub fn top_level_only() -> Self {
        Self { sites: vec![Site::new(0, "the top level".into(), 0..0)], words: Vec::new() }
    }

    /// The percentage of tokens that two files share.
    pub fn likeness(&self, other: &Self) -> usize {
        pairing::likeness(&self.words, &other.words)
    }
}

/// Names a function expression by what it is assigned to, or by the call that it is passed to.
fn name_by_use(tokens: &Tokens<'_>, index: usize) -> String {
    let assigned = tokens.assigned_name(index);
    let Some(call) = tokens.enclosing(index).filter(|&opener| tokens.kind(opener) == Kind::TkLeftParen) else {
        return assigned;
    };
    let label = if tokens.kind(call + 1) == Kind::TkString { tokens.spell(call + 1..call + 2) } else { "…".into() };
    format!("{}({label})", tokens.spell(tokens.chain_start(call)..call))
}
