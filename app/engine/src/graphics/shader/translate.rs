//! Rewrites one stage of a shader from LÖVE's dialect into the Vulkan GLSL that naga reads.
//!
//! Loose uniforms move into one buffer, each image becomes a texture and a sampler, inputs and outputs get
//! locations, and globals are given their values when `main` starts.

use std::collections::BTreeMap;

use super::STANDARD_ATTRIBUTES;
use super::syntax::{self, Fault, Output, SAMPLING_FUNCTIONS, Token, Variable, enclosed, fault, split};
use crate::graphics::list::MAX_ATTRIBUTES;

const MAX_IMAGES: usize = 15;
const MAX_VARYINGS: usize = 12;

/// In front of the name of a uniform, or a field of one, that holds booleans as integers.
pub(super) const STORED_BOOL: &str = "love_bool_";
/// In front of the name of the constant that holds a uniform's initial value.
pub(super) const INITIAL: &str = "love_initial_";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Vertex,
    Pixel,
}

/// What the two stages must agree on.
#[derive(Clone)]
pub(super) struct Interface {
    pub attributes: Vec<String>,
    pub images: Vec<String>,
    varyings: Vec<(String, String)>,
}

impl Default for Interface {
    fn default() -> Self {
        Self { attributes: STANDARD_ATTRIBUTES.map(str::to_owned).into(), images: Vec::new(), varyings: Vec::new() }
    }
}

struct Translator<'a> {
    stage: Stage,
    interface: &'a mut Interface,
    computes_constants: bool,
    /// For each function, which of its parameters are images.
    takes_images: BTreeMap<String, Vec<usize>>,
    structs_with_bools: Vec<String>,
    /// Structs and constants, which the uniforms may need and so come first.
    types: Output,
    uniforms: Output,
    body: Output,
    start_of_main: Output,
}

/// With `computes_constants`, constants other than integers are worked out at run time, as naga cannot fold all that
/// drivers can.
pub(super) fn translate(
    tokens: &[Token],
    stage: Stage,
    interface: &mut Interface,
    computes_constants: bool,
) -> Result<Output, Fault> {
    let takes_images = SAMPLING_FUNCTIONS.iter().map(|name| (format!("love_{name}"), vec![0])).collect();
    let (structs_with_bools, types, uniforms, body, start_of_main) = Default::default();
    let mut translator = Translator {
        stage,
        interface,
        computes_constants,
        takes_images,
        structs_with_bools,
        types,
        uniforms,
        body,
        start_of_main,
    };
    syntax::items(tokens)?.into_iter().try_for_each(|item| translator.item(item))?;

    let mut output = Output::default();
    output.push(if stage == Stage::Vertex { "#define VERTEX" } else { "#define PIXEL" }, 0);
    if writes_canvases(tokens) {
        output.push("\n#define LOVE_CANVASES", 0);
    }
    if tokens.windows(3).any(|words| words == ["void", "effect", "("]) {
        output.push("\n#define LOVE_VOID_EFFECT", 0);
    }
    output.push(concat!("\n", include_str!("prelude.glsl")), 0);
    output.append(&translator.types);
    if !translator.uniforms.text.is_empty() {
        output.push(&format!("layout(std430, set = 2, binding = {}) readonly buffer LoveUniforms {{", stage as u32), 0);
        output.append(&translator.uniforms);
        output.push("};", 0);
    }
    output.append(&translator.body);
    output.push("void love_start() {", 0);
    output.append(&translator.start_of_main);
    output.push(concat!("}\n", include_str!("main.glsl")), 0);
    Ok(output)
}

pub(super) fn writes_canvases(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| *token == "love_Canvases")
}

impl Translator<'_> {
    fn item(&mut self, item: &[Token]) -> Result<(), Fault> {
        let is_qualifier = |token: &&Token| {
            ["uniform", "varying", "attribute", "in", "out", "const", "flat", "smooth", "noperspective", "centroid"]
                .contains(&token.text.as_str())
        };
        let (qualifiers, rest) = item.split_at(item.iter().take_while(is_qualifier).count());
        let (kind, names) = match rest {
            [first, ..] if *first == "precision" => return Ok(()),
            [first, ..] if *first == "layout" => return fault(first.line, "layout qualifiers are not supported"),
            [first, name, open, ..] if *first == "struct" && *open == "{" => (name, self.structure(name, &rest[2..])?),
            [kind, name, open, ..] if *open == "(" => return self.function(kind, name, &rest[2..]),
            [kind, names @ ..] => (kind, names),
            [] => return fault(item[0].line, "expected a type and a name"),
        };
        let has = |qualifier| qualifiers.iter().any(|token| *token == qualifier);
        for variable in syntax::variables(kind, names)? {
            if has("uniform") {
                self.uniform(&variable)?;
            } else if has("attribute") || has("in") && self.stage == Stage::Vertex {
                self.attribute(&variable)?;
            } else if has("varying") || has("in") || has("out") {
                self.varying(&variable, has("flat"))?;
            } else {
                self.global(&variable, has("const"));
            }
        }
        Ok(())
    }

    /// Returns what follows the closing brace.
    fn structure<'t>(&mut self, name: &Token, braces: &'t [Token]) -> Result<&'t [Token], Fault> {
        let (inside, rest) = enclosed(braces)?;
        let fields = split(inside, ";").into_iter().map(|field| syntax::variables(&field[0], &field[1..]));
        let fields = fields.collect::<Result<Vec<_>, _>>()?.concat();
        self.types.push(&format!("struct {} {{", name.text), name.line);
        fields.iter().for_each(|field| self.types.push(&(field.declared_as(&field.kind, "") + ";"), field.line));
        self.types.push("};", name.line);
        if fields.iter().any(|field| self.stored_kind(&field.kind).is_some()) {
            let stored: String = fields.iter().map(|field| self.stored_declaration(field)).collect();
            let copies: String = fields.iter().map(|field| self.copy(field, "loaded.", "stored.")).collect();
            let (line, name) = (name.line, &name.text);
            self.types.push(&format!("struct {STORED_BOOL}{name} {{ {stored} }};"), line);
            self.types.push(
                &format!("{name} love_load({STORED_BOOL}{name} stored) {{ {name} loaded; {copies} return loaded; }}"),
                line,
            );
            self.structs_with_bools.push(name.clone());
        }
        Ok(rest)
    }

    /// A buffer cannot hold booleans, so a type with any has a twin with integers in their place.
    fn stored_kind(&self, kind: &str) -> Option<String> {
        match kind {
            "bool" => Some("uint".to_owned()),
            "bvec2" | "bvec3" | "bvec4" => Some(kind.replace('b', "u")),
            _ => self.structs_with_bools.iter().any(|name| name == kind).then(|| format!("{STORED_BOOL}{kind}")),
        }
    }

    fn stored_declaration(&self, variable: &Variable) -> String {
        match self.stored_kind(&variable.kind) {
            Some(stored) => variable.declared_as(&stored, STORED_BOOL) + ";",
            None => variable.declared_as(&variable.kind, "") + ";",
        }
    }

    /// A statement that loads a variable from its stored twin.
    fn copy(&self, Variable { kind, name, length, .. }: &Variable, to: &str, from: &str) -> String {
        let load = if self.structs_with_bools.contains(kind) { "love_load" } else { kind };
        match (self.stored_kind(kind), length) {
            (None, _) => format!("{to}{name} = {from}{name};"),
            (Some(_), None) => format!("{to}{name} = {load}({from}{STORED_BOOL}{name});"),
            (Some(_), Some(length)) => format!(
                "for (int love_i = 0; love_i < ({length}); love_i++) {to}{name}[love_i] = {load}({from}{STORED_BOOL}{name}[love_i]);"
            ),
        }
    }

    fn uniform(&mut self, variable: &Variable) -> Result<(), Fault> {
        if variable.kind == "sampler2D" {
            return self.image(variable);
        }
        let (stored, line) = (self.stored_declaration(variable), variable.line);
        if variable.length.as_deref() == Some("") {
            return fault(line, "an array uniform needs a length");
        }
        self.uniforms.push(&stored, line);
        if self.stored_kind(&variable.kind).is_some() {
            self.body.push(&(variable.declared_as(&variable.kind, "") + ";"), line);
            self.start_of_main.push(&self.copy(variable, "", ""), line);
        }
        if let Some(value) = variable.value {
            self.types.push(
                &format!("const {} = {};", variable.declared_as(&variable.kind, INITIAL), syntax::text_of(value)),
                line,
            );
        }
        Ok(())
    }

    fn image(&mut self, Variable { name, length, line, .. }: &Variable) -> Result<(), Fault> {
        if length.is_some() {
            return fault(*line, "arrays of images are not supported: give each image a name");
        }
        if name == "MainTex" {
            return Ok(());
        }
        let images = &mut self.interface.images;
        let slot = images.iter().position(|image| image == name).unwrap_or_else(|| {
            images.push(name.clone());
            images.len() - 1
        });
        if slot == MAX_IMAGES {
            return fault(*line, format!("a shader can have at most {MAX_IMAGES} extra images"));
        }
        let binding = 2 + 2 * slot;
        self.body.push(&format!("layout(set = 2, binding = {binding}) uniform texture2D {name};"), *line);
        self.body
            .push(&format!("layout(set = 2, binding = {}) uniform sampler {name}_love_sampler;", binding + 1), *line);
        Ok(())
    }

    fn attribute(&mut self, Variable { kind, name, line, .. }: &Variable) -> Result<(), Fault> {
        let attributes = &mut self.interface.attributes;
        if self.stage == Stage::Pixel || attributes.contains(name) {
            return Ok(());
        }
        let location = attributes.len();
        if location == MAX_ATTRIBUTES {
            return fault(*line, format!("a shader can have at most {} attributes of its own", MAX_ATTRIBUTES - 3));
        }
        attributes.push(name.clone());
        self.body.push(&format!("layout(location = {location}) in vec4 love_attribute_{name}; {kind} {name};"), *line);
        self.start_of_main.push(&format!("{name} = {kind}(love_attribute_{name});"), *line);
        Ok(())
    }

    fn varying(&mut self, variable: &Variable, flat: bool) -> Result<(), Fault> {
        let (varyings, Variable { kind, name, line, .. }) = (&mut self.interface.varyings, variable);
        if variable.length.is_some() || kind.starts_with("mat") {
            return fault(*line, "a varying must be a number or a vector");
        }
        let declaration = format!("{} {kind}", if flat { "flat" } else { "" });
        if self.stage == Stage::Vertex {
            varyings.push((name.clone(), declaration.clone()));
        }
        let Some(slot) = varyings.iter().position(|(known, _)| known == name) else {
            self.global(variable, false);
            return Ok(());
        };
        if slot == MAX_VARYINGS {
            return fault(*line, format!("a shader can have at most {MAX_VARYINGS} varyings"));
        }
        if varyings[slot].1 != declaration {
            return fault(*line, format!("the varying '{name}' is declared differently in the vertex code"));
        }
        let direction = if self.stage == Stage::Vertex { "out" } else { "in" };
        self.body.push(&format!("layout(location = {}) {direction} {declaration} {name};", slot + 2), *line);
        Ok(())
    }

    fn global(&mut self, variable: &Variable, constant: bool) {
        let (declaration, line) = (variable.declared_as(&variable.kind, ""), variable.line);
        let Some(value) = variable.value else { return self.body.push(&(declaration + ";"), line) };
        let folded = constant && (!self.computes_constants || matches!(variable.kind.as_str(), "int" | "uint"));
        let output = if folded || variable.length.as_deref() == Some("") {
            self.types.push(&format!("{} {declaration} =", if constant { "const" } else { "" }), line);
            &mut self.types
        } else {
            self.body.push(&(declaration + ";"), line);
            self.start_of_main.push(&format!("{} =", variable.name), line);
            &mut self.start_of_main
        };
        write_code(output, value, &self.takes_images);
        output.push(";", line);
    }

    fn function(&mut self, kind: &Token, name: &Token, parentheses: &[Token]) -> Result<(), Fault> {
        let (parameters, body) = enclosed(parentheses)?;
        let mut images = Vec::new();
        let parameters = split(parameters, ",").into_iter().enumerate().map(|(index, parameter)| {
            let Some(at) = parameter.iter().position(|token| *token == "sampler2D") else {
                return syntax::text_of(parameter);
            };
            images.push(index);
            let name = parameter.get(at + 1).map_or(format!("love_image_{index}"), |name| name.text.clone());
            format!("texture2D {name}, sampler {name}_love_sampler")
        });
        self.body
            .push(&format!("{} {}({})", kind.text, name.text, parameters.collect::<Vec<_>>().join(", ")), name.line);
        if !images.is_empty() {
            self.takes_images.insert(name.text.clone(), images);
        }
        match body {
            [code @ .., close] if *close == "}" && *kind != "void" => {
                write_code(&mut self.body, code, &self.takes_images);
                // Drivers let a function run off its end, and naga does not.
                self.body.push(&format!("{{ {} love_unset; return love_unset; }} }}", kind.text), close.line);
            }
            [] => self.body.push(";", name.line),
            _ => write_code(&mut self.body, body, &self.takes_images),
        }
        Ok(())
    }
}

fn is_numeric_type(word: &str) -> bool {
    ["float", "int", "bool", "vec", "ivec", "mat"].contains(&word.trim_end_matches(['2', '3', '4']))
}

/// Copies code, and gives each image that it passes to a function its sampler too.
fn write_code(output: &mut Output, code: &[Token], takes_images: &BTreeMap<String, Vec<usize>>) {
    // For each open bracket: the parameters that are images, if it is a call, and the argument that we are in.
    let mut calls: Vec<(Option<&Vec<usize>>, usize)> = Vec::new();
    // naga does not know a local constant where it gives the length of an array, so its value is written there.
    let mut lengths: BTreeMap<&str, String> = BTreeMap::new();
    for (index, token) in code.iter().enumerate() {
        let previous = index.checked_sub(1).map_or("", |previous| code[previous].text.as_str());
        let ends_image = matches!(token.text.as_str(), "," | ")")
            && calls.last().is_some_and(|(images, argument)| images.is_some_and(|images| images.contains(argument)));
        if ends_image && previous.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            output.push(&format!(", {previous}_love_sampler"), token.line);
        }
        match token.text.as_str() {
            "(" => calls.push((takes_images.get(previous), 0)),
            ")" => drop(calls.pop()),
            "," => calls.last_mut().into_iter().for_each(|(_, argument)| *argument += 1),
            _ => {}
        }
        if let [constant, int, name, equals, rest @ ..] = &code[index..]
            && [constant, int, equals].map(|token| token.text.as_str()) == ["const", "int", "="]
        {
            let value =
                syntax::with_depth(rest).take_while(|&(_, token, depth)| *token != ";" && (depth > 0 || *token != ","));
            let value: Vec<_> = value.map(|(_, token, _)| token.text.as_str()).collect();
            lengths.insert(&name.text, value.join(" "));
        }
        let declares_array =
            previous == "[" && code[..index].iter().rev().take(3).any(|token| is_numeric_type(&token.text));
        match lengths.get(token.text.as_str()).filter(|_| declares_array) {
            Some(value) => output.push(&format!("({value})"), token.line),
            None => output.push(&token.text, token.line),
        }
    }
}
