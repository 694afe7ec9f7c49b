//! Walks statements: scopes, assignments and returns.

use emmylua_parser::{LuaSyntaxKind as Kind, LuaTokenKind as Token};

use super::bindings::{Label, Role};
use super::walker::Walker;
use super::{Access, NIL, Return, Returned, Term, UNKNOWN, When};
use crate::syntax::{Node, Span};

impl Walker<'_> {
    /// Walks the children of `node`, and tells whether control can never run past them.
    pub(super) fn statements(&mut self, node: Node<'_>) -> bool {
        node.nodes().fold(false, |ends, child| self.deeper(|walker| walker.statement(child)) | ends)
    }

    fn statement(&mut self, node: Node<'_>) -> bool {
        match node.kind() {
            Kind::Block | Kind::Chunk | Kind::UnknownStat => return self.statements(node),
            Kind::DoStat | Kind::ElseClauseStat | Kind::ElseIfClauseStat | Kind::RepeatStat => {
                return self.scoped(node, |walker| walker.statements(node));
            }
            Kind::IfStat => return self.if_statement(node),
            Kind::WhileStat => {
                self.branch(|walker| walker.scoped(node, |walker| walker.statements(node)));
                return node.first().is_some_and(|condition| condition.is_literal(Token::TkTrue));
            }
            Kind::ReturnStat => {
                self.return_statement(node);
                return true;
            }
            Kind::CallExprStat => {
                self.statements(node);
                return self.bytes[node.span().range()]
                    .strip_prefix(b"error")
                    .is_some_and(|rest| rest.starts_with(b"(") || rest.starts_with(b" "));
            }
            Kind::ForStat | Kind::ForRangeStat => self.for_statement(node),
            Kind::LocalStat | Kind::LocalFuncStat => self.local_statement(node),
            Kind::AssignStat | Kind::FuncStat => self.assignment(node),
            _ => _ = self.expression(node),
        }
        false
    }

    fn if_statement(&mut self, node: Node<'_>) -> bool {
        let (mut all_end, mut has_else) = (node.child(Kind::Block).is_some(), false);
        for child in node.nodes() {
            has_else |= child.kind() == Kind::ElseClauseStat;
            match child.kind() {
                Kind::Block | Kind::ElseIfClauseStat | Kind::ElseClauseStat => {
                    all_end &= self.branch(|walker| walker.scoped(child, |walker| walker.statements(child)));
                }
                _ => _ = self.expression(child),
            }
        }
        all_end && has_else
    }

    fn for_statement(&mut self, node: Node<'_>) {
        let mut item = UNKNOWN;
        for source in node.nodes().filter(|child| child.kind() != Kind::Block) {
            item = self.expression(source);
        }
        // Only `ipairs` and `pairs` give such a term, and theirs is the second variable.
        let item = if matches!(self.facts.term(item), Term::ItemOf(_)) { item } else { UNKNOWN };
        self.scoped(node, |walker| {
            for (position, (_, span)) in node.tokens().filter(|(token, _)| *token == Token::TkName).enumerate() {
                let name = walker.name_at(span);
                walker.declare(name, span, if position == 1 { item } else { UNKNOWN });
            }
            node.child(Kind::Block).map(|body| walker.branch(|walker| walker.statements(body)))
        });
    }

    fn local_statement(&mut self, node: Node<'_>) {
        let is_function = node.kind() == Kind::LocalFuncStat;
        let mut values = node.nodes().filter(|child| child.kind() != Kind::LocalName);
        let first = self.facts.locals.len() as u32;
        for span in
            node.nodes().filter(|child| child.kind() == Kind::LocalName).filter_map(|name| name.token(Token::TkName))
        {
            let name = self.name_at(span);
            self.new_local(name, span);
        }
        let locals = first..self.facts.locals.len() as u32;
        if is_function {
            locals.clone().for_each(|local| self.reveal(local));
        }
        let mut spare = NIL;
        for local in locals.clone() {
            let (span, term) = (self.facts.locals[local as usize].span, self.facts.locals[local as usize].term);
            let Some(value) = values.next() else {
                self.facts.locals[local as usize].value = std::mem::replace(&mut spare, UNKNOWN);
                continue;
            };
            self.bind(&Label::new(self.source(span), span, node.span(), term, Role::Local), value);
            spare = self.second_value(value);
        }
        for value in values {
            self.expression(value);
        }
        if !is_function {
            locals.for_each(|local| self.reveal(local));
        }
    }

    /// What `local ok, library = pcall(require, "library")` gives its second name.
    fn second_value(&mut self, call: Node<'_>) -> u32 {
        match self.facts.loads.last() {
            Some(load) if load.call == call.span() && load.is_protected => {
                self.push(Term::Load(self.facts.loads.len() as u32 - 1))
            }
            _ => UNKNOWN,
        }
    }

    fn assignment(&mut self, node: Node<'_>) {
        let equals = node.token(Token::TkAssign).map_or(u32::MAX, |span| span.start);
        let is_target = |child: &Node<'_>| child.span().start < equals && child.kind() != Kind::ClosureExpr;
        let mut values = node.nodes().filter(|child| !is_target(child));
        for target in node.nodes().filter(is_target) {
            let access =
                if equals == u32::MAX && node.kind() == Kind::AssignStat { Access::Read } else { Access::Write };
            let term = self.place(target, access);
            let label = target.key(self.bytes).filter(|_| term != UNKNOWN && access == Access::Write).map(|key| {
                let role = match self.facts.term(term) {
                    Term::Local(_) => Role::Local,
                    _ if target.token(Token::TkColon).is_some() => Role::Method,
                    _ => Role::Field,
                };
                Label::new(self.target_name(target, key), key, node.span(), term, role)
            });
            match (label, values.next()) {
                (Some(label), Some(value)) => _ = self.bind(&label, value),
                (Some(label), None) => self.store(&label, UNKNOWN, None),
                (None, value) => _ = value.map(|value| self.expression(value)),
            }
        }
        for value in values {
            self.expression(value);
        }
    }

    fn return_statement(&mut self, node: Node<'_>) {
        let is_file = self.outer_frames.is_empty();
        let mut result = Return::default();
        for (position, value) in node.nodes().enumerate() {
            let term = match self.return_label(node, value).filter(|_| position == 0) {
                Some(label) => self.bind(&label, value),
                None => self.expression(value),
            };
            if position == 0 && is_file && (self.frame.branches == 0 || self.facts.returned.is_none()) {
                self.facts.returned = Some(term);
            }
            if position == 0 && term > NIL && (self.frame.branches == 0 || self.frame.function.result == UNKNOWN) {
                self.frame.function.result = term;
            }
            result.values.push(self.describe(value));
            result.is_open = value.is_open();
        }
        self.frame.function.returns.push(result);
    }

    /// A table that is returned is named after its file, or after the function that makes it.
    fn return_label(&self, statement: Node<'_>, value: Node<'_>) -> Option<Label<'static>> {
        let is_file = self.outer_frames.is_empty();
        let name = match value.kind() {
            Kind::ClosureExpr if is_file => self.file_name(),
            Kind::TableObjectExpr | Kind::CallExpr if is_file || self.frame.when == When::Factory => self.file_name(),
            Kind::TableObjectExpr => self.drafts[self.frame.draft? as usize].name.replace(':', "."),
            _ => return None,
        };
        let keyword = value.token(Token::TkFunction).unwrap_or(Span { end: value.span().start, ..value.span() });
        Some(Label::new(name.into(), keyword, statement.span(), UNKNOWN, Role::Returned))
    }

    fn describe(&self, value: Node<'_>) -> Returned {
        let operand =
            |position| value.nodes().nth(position).map_or(Returned::Described("value"), |node| self.describe(node));
        let described = match (value.kind(), value.first_token()) {
            (Kind::NameExpr | Kind::IndexExpr, _) => {
                return value.token(Token::TkName).map_or(Returned::Described("item"), Returned::Named);
            }
            (Kind::ParenExpr, _) => return operand(0),
            (Kind::BinaryExpr, Some(Token::TkAnd | Token::TkOr)) => {
                // The right side is never a long chain, so this cannot recurse far.
                let left = value
                    .first()
                    .and_then(|left| left.token(Token::TkName))
                    .filter(|_| value.first_token() == Some(Token::TkOr));
                return left
                    .map(Returned::Named)
                    .or(Some(operand(1)).filter(|right| *right != Returned::Nil))
                    .unwrap_or(Returned::Described("value"));
            }
            (_, Some(Token::TkNil)) => return Returned::Nil,
            (Kind::CallExpr, _) => {
                match value.first().and_then(|callee| callee.key(self.bytes)).map(|name| &self.bytes[name.range()]) {
                    Some(b"setmetatable" | b"new") => "object",
                    Some(b"format" | b"concat" | b"tostring" | b"sub" | b"lower" | b"upper" | b"rep") => "text",
                    Some(
                        b"floor" | b"ceil" | b"min" | b"max" | b"abs" | b"sqrt" | b"tonumber" | b"atan2" | b"random",
                    ) => "number",
                    _ => "result",
                }
            }
            (Kind::TableObjectExpr, _) => "table",
            (Kind::ClosureExpr, _) => "function",
            (_, Some(Token::TkDots)) => "...",
            (_, Some(Token::TkString | Token::TkLongString | Token::TkConcat)) => "text",
            (_, Some(Token::TkTrue | Token::TkFalse | Token::TkNot | Token::TkEq | Token::TkNe)) => "flag",
            (_, Some(Token::TkLt | Token::TkLe | Token::TkGt | Token::TkGe)) => "flag",
            (_, Some(Token::TkLen)) => "count",
            (_, Some(Token::TkInt | Token::TkFloat)) => "number",
            _ => "value",
        };
        Returned::Described(described)
    }
}
