//! Paths inside a project: relative strings with `/`, where the root is the empty string.

/// Resolves `.`, `..` and repeated or leading separators. `None` if the path leaves the project.
pub fn normalize(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The folder that holds `path`.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The file's name without `.lua`.
pub fn stem(path: &str) -> &str {
    without_lua(file_name(path))
}

pub fn without_lua(path: &str) -> &str {
    path.strip_suffix(".lua").unwrap_or(path)
}

pub fn is_lua(path: &str) -> bool {
    path.ends_with(".lua")
}

/// Whether `path` is `folder` or lies under it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// How to reach `path` from inside `folder`.
pub fn relative(folder: &str, path: &str) -> String {
    let (mut base, mut ups) = (folder, 0);
    while !is_within(path, base) {
        (base, ups) = (parent(base), ups + 1);
    }
    "../".repeat(ups) + path[base.len()..].trim_start_matches('/')
}

/// Whether `path` is hidden or an editor's temporary file, and so neither indexed nor watched.
pub fn is_ignored(path: &str) -> bool {
    const ENDINGS: [&str; 9] = ["~", "#", ".swp", ".swo", ".swx", ".tmp", ".kate-swp", "___jb_tmp___", "___jb_old___"];
    // Vim probes a folder by creating a file named 4913.
    path.split('/').any(|part| part.starts_with('.') || part == "__MACOSX")
        || ENDINGS.iter().any(|ending| path.ends_with(ending))
        || file_name(path) == "4913"
}

/// Why there is no file or folder at `path` among `files`, with the remedy.
pub fn explain_missing(path: &str, files: &[String]) -> String {
    let Some(path) = normalize(path) else {
        return format!("`{path}` leaves the project. Move the file into it.");
    };
    let depth = path.matches('/').count();
    // Each file, or the folder above it that is as deep as the path.
    let mut peers: Vec<&str> = files
        .iter()
        .map(|file| file.match_indices('/').nth(depth).map_or(file.as_str(), |(end, _)| &file[..end]))
        .collect();
    peers.dedup();
    if peers.contains(&path.as_str()) {
        return format!(
            "`{path}` is {}.",
            if files.contains(&path) { "not what this call takes" } else { "a folder. Name a file in it" }
        );
    }
    if let Some(found) =
        peers.iter().find(|peer| peer.len() == path.len() && peer.to_lowercase() == path.to_lowercase())
    {
        return format!("there is no `{path}`, but there is `{found}`. Match its letter case.");
    }
    let bare = |path| file_name(path).split('.').next().unwrap_or_default();
    let beside = || peers.iter().copied().filter(|peer| parent(peer) == parent(&path));
    let near = crate::nearest(bare(&path), beside().map(bare));
    let found = beside().find(|peer| bare(peer) == bare(&path));
    let found = found.or_else(|| files.iter().map(String::as_str).find(|file| file_name(file) == file_name(&path)));
    match found.or_else(|| beside().find(|peer| Some(bare(peer)) == near.as_deref())) {
        Some(found) => format!("there is no `{path}`. Did you mean `{found}`?"),
        None => format!("there is no `{path}`. Add it, or correct the name."),
    }
}
