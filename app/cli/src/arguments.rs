//! The command line, from which the help, the manual page and the shell completions are all made.

use std::path::PathBuf;

use clap::{
    ArgAction, Args, Parser, Subcommand, ValueEnum, ValueHint,
    builder::{BoolishValueParser, PathBufValueParser, PossibleValuesParser, TypedValueParser},
};

/// An editor and documentation studio for Lua game scripts. It runs its own carts and LÖVE 11 games.
#[derive(Parser)]
#[command(name = "cartwright", version, args_conflicts_with_subcommands = true, mut_args = switch, mut_subcommands = switches)]
pub struct Arguments {
    /// The project to open in the studio: a folder, a .love file, or the name of a cart or sample
    #[arg(value_hint = ValueHint::AnyPath)]
    pub path: Option<PathBuf>,
    /// Give this project LuaJIT's ffi, and so the run of your computer, from now on
    #[arg(long)]
    pub trust: bool,
    #[command(subcommand)]
    pub command: Option<Command>,
}

/// A game made with Cartwright.
#[derive(Parser)]
#[command(name = "game", mut_args = |argument| pinned(switch(argument)))]
pub struct PublishedArguments {
    #[command(flatten)]
    pub run: Run,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a game without the studio
    Run(Run),
    /// Check syntax, wiring, stack comments, links and recipes, without running the game
    Check {
        /// A folder, a .love file, or the name of a cart or sample
        #[arg(default_value = ".")]
        path: PathBuf,
        /// Also run the project's recipes
        #[arg(long)]
        recipes: bool,
        /// Check the wiring as it is with this capability or optional file withheld
        #[arg(long, value_name = "NAME", value_delimiter = ',')]
        without: Vec<String>,
    },
    /// Print the dependency graph
    Graph {
        /// A folder, a .love file, or the name of a cart or sample
        #[arg(default_value = ".")]
        path: PathBuf,
        /// The form to print it in
        #[arg(long, default_value = "text", value_parser = graph_formats())]
        format: graph::Format,
        /// Show what is left out without this capability, library or file
        #[arg(long, value_name = "NAME", value_delimiter = ',')]
        without: Vec<String>,
    },
    /// Export the handbook, or print the glossary
    Docs(Docs),
    /// Start a cart
    New {
        /// A bare name makes carts/NAME; a path makes that folder
        name: String,
    },
    /// Build one executable that holds a game and starts straight into it
    Publish {
        /// The name of a cart, or a path
        cart: Option<String>,
        /// The folder to build it in
        #[arg(long, value_name = "DIR", default_value = "dist", value_hint = ValueHint::DirPath)]
        out: PathBuf,
    },
    /// Write the manual pages and shell completions, for packaging
    #[command(hide = true)]
    Manual { folder: PathBuf },
}

#[derive(Args)]
pub struct Run {
    /// The name of a cart or sample, or a path. Without one: $CART, else the first cart by name
    #[arg(value_name = "CART", value_hint = ValueHint::AnyPath)]
    pub argument: Option<String>,
    /// The same as the argument
    #[arg(long, conflicts_with = "argument")]
    pub cart: Option<String>,
    /// List the carts and their titles
    #[arg(long)]
    pub list: bool,
    /// Run the built-in suites and the cart's tests/*.lua
    #[arg(long)]
    pub test: bool,
    /// Apply saves while it runs, and pause at an error
    #[arg(long)]
    pub watch: bool,
    /// Withhold a capability or an optional file
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub without: Vec<String>,
    /// Give this project LuaJIT's ffi, and so the run of your computer, from now on
    #[arg(long)]
    pub trust: bool,
    /// Open no window or sound device, and run on a simulated clock unless watching
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many frames
    #[arg(long, value_name = "N", value_parser = frame_count)]
    pub frames: Option<u64>,
    /// Play the input in this file, which has lines like `30 press return` and `40 click 100 200`
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Save the last frame
    #[arg(long, value_name = "PNG", value_parser = PathBufValueParser::new().try_map(png_path))]
    pub screenshot: Option<PathBuf>,
    /// Arguments for the game itself, which it finds in `arg`
    #[arg(last = true, value_name = "ARGUMENT")]
    pub for_game: Vec<String>,
}

#[derive(Args)]
pub struct Docs {
    /// A folder, a .love file, or the name of a cart or sample
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// The folder for an html or markdown export
    #[arg(long, value_name = "DIR", default_value = "handbook", value_hint = ValueHint::DirPath)]
    pub out: PathBuf,
    /// text and json print the glossary; the others write the whole handbook
    #[arg(long, default_value = "html")]
    pub format: DocsFormat,
    /// Record the effects of the words that recipes use in cookbook/recipes.lock
    #[arg(long)]
    pub accept: bool,
    /// Leave out the source listings
    #[arg(long)]
    pub no_source: bool,
    /// Do not run the project's recipes
    #[arg(long)]
    pub no_recipes: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum DocsFormat {
    Html,
    Markdown,
    Text,
    Json,
}

fn graph_formats() -> impl TypedValueParser<Value = graph::Format> {
    PossibleValuesParser::new(graph::Format::ALL.map(graph::Format::name)).try_map(|name| name.parse::<graph::Format>())
}

fn frame_count(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("give a whole number from 1 up")
}

fn png_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    let ends_in = |ending| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending));
    let is_other_picture = ["bmp", "gif", "jpeg", "jpg", "tga", "tif", "tiff", "webp"].into_iter().any(ends_in);
    if is_other_picture { Err("a screenshot is a PNG, so end its name with .png") } else { Ok(path) }
}

/// A published game takes all of `run`'s switches, but these do nothing for it.
fn pinned(argument: clap::Arg) -> clap::Arg {
    let is_idle = ["argument", "cart", "watch"].contains(&argument.get_id().as_str());
    argument.hide(is_idle)
}

/// Lets every switch also be given as `--name=false`.
fn switch(argument: clap::Arg) -> clap::Arg {
    if !matches!(argument.get_action(), ArgAction::SetTrue) {
        return argument;
    }
    let with_value = argument.num_args(0..=1).require_equals(true).value_name("BOOL");
    with_value.value_parser(BoolishValueParser::new()).hide_possible_values(true).hide_default_value(true)
}

fn switches(command: clap::Command) -> clap::Command {
    command.mut_args(switch)
}
