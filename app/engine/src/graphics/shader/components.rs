//! Passes a vector's component to an `out` parameter through a variable, as WGSL has no pointer to a component.

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    Arena, Block, Expression, Handle, LocalVariable, Module, Range, Span, Statement, Type, TypeInner, UniqueArena,
};

struct Spiller<'a> {
    info: &'a FunctionInfo,
    types: &'a mut UniqueArena<Type>,
    expressions: &'a mut Arena<Expression>,
    locals: &'a mut Arena<LocalVariable>,
}

/// Returns whether the module has changed, and so must be validated again.
pub(super) fn spill(module: &mut Module, info: &ModuleInfo) -> bool {
    let mut has_changed = false;
    for (handle, function) in module.functions.iter_mut() {
        let (expressions, locals) = (&mut function.expressions, &mut function.local_variables);
        let before = locals.len();
        Spiller { info: &info[handle], types: &mut module.types, expressions, locals }.visit(&mut function.body);
        has_changed |= function.local_variables.len() > before;
    }
    has_changed
}

impl Spiller<'_> {
    fn visit(&mut self, block: &mut Block) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            let mut spilled = Vec::new();
            match &mut statement {
                Statement::Block(inner) => self.visit(inner),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    [first, second].into_iter().for_each(|inner| self.visit(inner));
                }
                Statement::Switch { cases, .. } => cases.iter_mut().for_each(|case| self.visit(&mut case.body)),
                Statement::Call { arguments, .. } => {
                    for argument in arguments {
                        let Some(variable) = self.variable_for(*argument, span) else { continue };
                        self.copy(block, *argument, variable, span);
                        spilled.push((variable, std::mem::replace(argument, variable)));
                    }
                }
                _ => {}
            }
            block.push(statement, span);
            spilled.into_iter().for_each(|(variable, component)| self.copy(block, variable, component, span));
        }
    }

    /// A pointer to a new variable, if the argument points to a component.
    fn variable_for(&mut self, argument: Handle<Expression>, span: Span) -> Option<Handle<Expression>> {
        let &TypeInner::ValuePointer { size: None, scalar, .. } = self.info[argument].ty.inner_with(self.types) else {
            return None;
        };
        let ty = self.types.insert(Type { name: None, inner: TypeInner::Scalar(scalar) }, span);
        let local = self.locals.append(LocalVariable { name: None, ty, init: None }, span);
        Some(self.expressions.append(Expression::LocalVariable(local), span))
    }

    fn copy(&mut self, block: &mut Block, from: Handle<Expression>, to: Handle<Expression>, span: Span) {
        let value = self.expressions.append(Expression::Load { pointer: from }, span);
        block.push(Statement::Emit(Range::new_from_bounds(value, value)), span);
        block.push(Statement::Store { pointer: to, value }, span);
    }
}
