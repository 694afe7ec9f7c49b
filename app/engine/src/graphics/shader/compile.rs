//! Takes a game's shader code through naga to WGSL, with errors at the game's own lines.

use std::cell::OnceCell;
use std::error::Error as _;
use std::sync::atomic::{AtomicU64, Ordering};

use naga::back::wgsl;
use naga::front::glsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::ShaderSource;
use super::reflect::{self, Uniform};
use super::syntax::{self, Fault, Output, RENAMED, Token, fault};
use super::translate::{Interface, Stage, translate, writes_canvases};
use crate::graphics::{Error, MAX_CANVASES, Result, gpu, refuse};

/// naga recurses as deep as statements nest, which the limit on tokens bounds to what fits in this.
const STACK_BYTES: usize = 512 << 20;

pub(in crate::graphics) struct Program {
    pub id: u64,
    /// The vertex stage, then the pixel stage.
    pub wgsl: [String; 2],
    /// How many blocks each stage's uniforms take.
    pub blocks: [usize; 2],
    /// By location.
    pub attributes: Vec<String>,
    pub images: Vec<String>,
    pub outputs: usize,
    /// Sorted by name.
    pub(super) uniforms: Vec<Uniform>,
    pub on_gpu: OnceCell<gpu::Pipelines>,
}

#[derive(Default)]
struct Compiled {
    interface: Interface,
    wgsl: [String; 2],
    blocks: [usize; 2],
    uniforms: Vec<Uniform>,
    writes_canvases: bool,
}

impl Program {
    pub(super) fn compile(sources: &[ShaderSource]) -> Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let compiled = std::thread::scope(|scope| {
            let worker =
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || compile_stages(sources));
            let finished = worker.ok().and_then(|worker| worker.join().ok());
            finished.unwrap_or_else(|| refuse("Cannot compile shader code: the compiler failed on it."))
        })?;
        let Compiled { interface: Interface { attributes, images, .. }, wgsl, blocks, mut uniforms, writes_canvases } =
            compiled;
        uniforms.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            wgsl,
            blocks,
            attributes,
            images: images.iter().map(|name| name.replace(RENAMED, "")).collect(),
            outputs: if writes_canvases { MAX_CANVASES } else { 1 },
            uniforms,
            on_gpu: OnceCell::new(),
        })
    }
}

fn compile_stages(sources: &[ShaderSource]) -> Result<Compiled> {
    let default = ShaderSource { path: None, code: include_str!("default.glsl").to_owned() };
    let (mut compiled, mut own_stages) = (Compiled::default(), 0);
    for (stage, define, entry) in [(Stage::Vertex, "VERTEX", "position"), (Stage::Pixel, "PIXEL", "effect")] {
        let mut chosen = None;
        for (index, source) in std::iter::once(&default).chain(sources).enumerate() {
            let tokens = syntax::tokenize(source.code.trim_start_matches('\u{feff}'), define);
            let tokens = tokens.map_err(|fault| describe(stage, source, fault))?;
            if tokens
                .windows(3)
                .any(|words| words == ["vec4", entry, "("] || entry == "effect" && words == ["void", entry, "("])
            {
                own_stages += index;
                chosen = Some((source, tokens));
            }
        }
        if let Some((source, tokens)) = chosen {
            compiled.add(stage, &tokens).map_err(|fault| describe(stage, source, fault))?;
        }
    }
    if own_stages == 0 {
        return refuse("Could not parse shader code (missing 'position' or 'effect' function?)");
    }
    Ok(compiled)
}

impl Compiled {
    fn add(&mut self, stage: Stage, tokens: &[Token]) -> Result<(), Fault> {
        let attempt = |computes_constants| {
            let mut interface = self.interface.clone();
            let glsl = translate(tokens, stage, &mut interface, computes_constants)?;
            to_wgsl(&glsl, stage).map(|(module, wgsl)| (interface, module, wgsl))
        };
        let module;
        (self.interface, module, self.wgsl[stage as usize]) = attempt(false).or_else(|first: Fault| {
            attempt(true).map_err(|second| if second.line > first.line { second } else { first })
        })?;
        self.blocks[stage as usize] = reflect::add_uniforms(&module, self.blocks[0], &mut self.uniforms)?;
        self.writes_canvases = writes_canvases(tokens);
        Ok(())
    }
}

fn to_wgsl(source: &Output, stage: Stage) -> Result<(naga::Module, String), Fault> {
    let line_of = |span: naga::Span| span.to_range().map_or(0, |range| source.line_at(range.start));
    let stage = if stage == Stage::Vertex { naga::ShaderStage::Vertex } else { naga::ShaderStage::Fragment };
    let module = glsl::Frontend::default().parse(&stage.into(), &source.text).or_else(|failure| {
        match failure.errors.first() {
            Some(glsl::Error { kind: glsl::ErrorKind::InvalidToken(..), meta }) => {
                let found = meta.to_range().and_then(|range| source.text.get(range)).unwrap_or("");
                fault(
                    line_of(*meta),
                    format!("unexpected '{found}' (is a ';' or a bracket missing before it, or a type misspelt?)"),
                )
            }
            Some(glsl::Error { kind: glsl::ErrorKind::SemanticError(why), meta })
                if why.starts_with("Unknown function") =>
            {
                fault(line_of(*meta), format!("{why}, or not one that takes these arguments"))
            }
            Some(error) => fault(line_of(error.meta), error.kind.to_string()),
            None => fault(0, "invalid code"),
        }
    })?;
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).or_else(|failure| {
            let line = failure.spans().map(|(span, _)| line_of(*span)).filter(|&line| line > 0).last().unwrap_or(0);
            let cause = std::iter::successors(failure.as_inner().source(), |&error| error.source()).last();
            fault(line, in_plain_words(&cause.unwrap_or(failure.as_inner()).to_string()))
        })?;
    let wgsl =
        wgsl::write_string(&module, &info, wgsl::WriterFlags::empty()).or_else(|why| fault(0, why.to_string()))?;
    Ok((module, wgsl))
}

/// The validator speaks of expressions by their numbers, which mean nothing to the game's author.
fn in_plain_words(complaint: &str) -> String {
    match complaint {
        _ if complaint.contains("return type") => "this is not of the type that the function returns".to_owned(),
        _ if complaint.contains("type stored") => "this value is not of the type of what it is assigned to".to_owned(),
        _ if complaint.starts_with("Operation") => "the types on the two sides of this operation do not fit".to_owned(),
        _ => format!("the types here do not fit ({complaint})"),
    }
}

fn describe(stage: Stage, source: &ShaderSource, Fault { line, message }: Fault) -> Error {
    let stage = if stage == Stage::Vertex { "vertex" } else { "pixel" };
    let message = message.replace(RENAMED, "").replace("_love_sampler", "").replace("love_texture", "Texel");
    let place = match (&source.path, line) {
        (Some(path), 0) => format!("{path}: "),
        (Some(path), _) => format!("{path}:{line}: "),
        (None, 0) => String::new(),
        (None, _) => format!("Line {line}: "),
    };
    let quoted = line.checked_sub(1).and_then(|index| source.code.lines().nth(index));
    let quoted =
        quoted.map_or(String::new(), |text| format!("\n    {}", text.trim().chars().take(160).collect::<String>()));
    Error(format!("{place}cannot compile {stage} shader code: {message}{quoted}"))
}
