//! Applies the rules of wiring to every mounted folder, without running anything.

use super::values::{Grants, Presence, Value, escapes};
use super::{CONFIG, Fill, Grant, Layout, LeftOut, Member, Module, Origin, Port, Slot, SlotKind, Supply, Wiring};
use super::{left_out_message, resolve, spread_left_out, wanted_name};
use crate::facts::{HandWire, Term};
use crate::index::{LoadTarget, Sources, Targets};
use crate::{Diagnostic, FileRole, Place, Severity, loads, paths};

pub(super) struct Tracer<'a> {
    pub sources: &'a Sources,
    pub targets: &'a Targets,
    pub without: Vec<&'a str>,
    pub wiring: Wiring,
}

pub fn trace<S: AsRef<str>>(sources: &Sources, targets: &Targets, without: &[S]) -> Wiring {
    let without = without.iter().map(S::as_ref).collect();
    let mut tracer = Tracer { sources, targets, without, wiring: Wiring::default() };
    let mut files: Vec<_> = sources.numbered().filter(|(_, file)| !file.facts.mounts.is_empty()).collect();
    files.sort_by_key(|(_, file)| file.role);
    for (number, file) in files {
        for mount in &file.facts.mounts {
            let Some(LoadTarget::Folder(folder)) = targets.only(number, mount.load) else { continue };
            // A test or recipe may mount the game's own folder with less than the game grants, on purpose.
            let is_aside = matches!(file.role, FileRole::Test | FileRole::Recipe);
            if !is_aside || !tracer.wiring.modules.iter().any(|module| module.folder == *folder) {
                let place = file.place(file.facts.loads[mount.load as usize].call);
                tracer.module(folder, &tracer.grants(number, mount.grants), None, &place);
            }
        }
    }
    let mut wiring = tracer.wiring;
    wiring.left_out.sort_by(|a, b| (&a.path, &a.reason).cmp(&(&b.path, &b.reason)));
    wiring.left_out.dedup_by(|a, b| a.path == b.path);
    // A recipe may leave something out to show what happens; running it is what checks it.
    let in_recipe = |left_out: &&mut LeftOut| paths::is_within(&left_out.path, "cookbook");
    wiring.left_out.iter_mut().filter(in_recipe).for_each(|left_out| left_out.reason.severity = Severity::Warning);
    wiring
}

/// One folder while it is being wired.
struct Folder<'a> {
    layout: Layout,
    grants: &'a Grants,
    /// The config's file, and its calls of slots.
    config: Option<(u32, &'a [HandWire])>,
    /// Whether the config does things to its module that cannot be followed.
    is_opaque: bool,
}

/// A port, with what the rules of leaving out need to know of it.
struct Filled {
    port: Port,
    presence: Presence,
    sibling: Option<usize>,
}

impl Tracer<'_> {
    fn module(&mut self, path: &str, grants: &Grants, parent: Option<usize>, mounted_at: &Place) {
        let sources = self.sources;
        let layout = Layout::new(path, sources.entries(path));
        let config = layout.config.as_ref().and_then(|config| sources.number(config));
        let is_opaque = config.map(|config| sources.file(config)).is_some_and(|file| {
            let own = file.facts.factory().map(|(_, factory)| file.facts.parameters(factory).next());
            file.error.is_some() || own.is_none_or(|own| own.is_some_and(|(_, local)| escapes(file, local.term, 0)))
        });
        let folder = Folder {
            layout,
            grants,
            config: config.map(|config| (config, &sources.file(config).facts.hand_wires[..])),
            is_opaque,
        };

        let mut filled: Vec<Vec<Filled>> =
            folder.layout.members.iter().map(|member| self.fill_member(&folder, member)).collect();
        let presence = self.leave_out(&folder, &filled, parent);
        for port in filled.iter_mut().flatten() {
            port.presence = port.sibling.map_or(port.presence, |sibling| presence[sibling]);
        }

        let slot = |(member, filled): (&Member, &Vec<Filled>)| {
            let is_factory =
                || sources.number(&member.path).is_some_and(|file| sources.file(file).facts.factory().is_some());
            let kind = if member.is_module {
                SlotKind::Module
            } else if is_factory() {
                SlotKind::Factory
            } else {
                SlotKind::Data
            };
            Slot {
                name: member.name.clone(),
                path: member.path.clone(),
                kind,
                ports: filled.iter().map(|filled| filled.port.clone()).collect(),
            }
        };
        let granted = grants.named.iter().filter(|(_, value)| value.presence == Presence::There);
        let grant = |(name, value): &(String, Value)| Grant {
            name: name.clone(),
            origin: value.origin.clone().unwrap_or(Origin::Value(mounted_at.clone())),
        };
        let position = self.wiring.modules.len();
        self.wiring.modules.push(Module {
            folder: path.to_owned(),
            mounted_at: mounted_at.clone(),
            parent,
            grants: granted.map(grant).collect(),
            is_known: !grants.is_open
                && !is_opaque
                && folder.config.is_none_or(|(_, wires)| wires.iter().all(|wire| wire.is_certain)),
            config: folder.layout.config.as_ref().map(|config| self.config_slot(config, grants)),
            slots: folder.layout.members.iter().zip(&filled).map(slot).collect(),
        });

        for (member, ports) in folder.layout.members.iter().zip(filled).filter(|(member, _)| member.is_module) {
            let grant = |Filled { port, presence, .. }| {
                (wanted_name(&port.parameter).0.to_owned(), Value { origin: port.origin, presence })
            };
            let config = sources.number(&paths::join(&member.path, CONFIG)).map(|config| sources.file(config));
            let is_open = config.is_some_and(|file| file.error.is_some() || file.facts.factory().is_none());
            self.module(
                &member.path,
                &Grants { named: ports.into_iter().map(grant).collect(), is_open },
                Some(position),
                mounted_at,
            );
        }
    }

    /// The ports of the factory in a file, not yet filled. A config's first parameter is its module.
    fn ports(&self, path: &str) -> Vec<Port> {
        let Some(file) = self.sources.number(path).map(|number| self.sources.file(number)) else { return Vec::new() };
        let parameters = file.facts.factory().into_iter().flat_map(|(_, factory)| file.facts.parameters(factory));
        let port = |(parameter, local): (&str, &crate::facts::Local)| Port {
            parameter: parameter.to_owned(),
            optional: wanted_name(parameter).1,
            line: file.line_at(local.span.start as usize),
            fill: Fill::Unknown,
            origin: None,
        };
        parameters.skip(usize::from(paths::file_name(path) == CONFIG)).map(port).collect()
    }

    fn config_slot(&self, path: &str, grants: &Grants) -> Slot {
        let fill = |port: Port| {
            let need = resolve("", &port.parameter, |_| false, |name| grants.has(name));
            let lacking = if grants.is_open { Fill::Unknown } else { Fill::Missing };
            let (fill, origin) = (
                if need.supply == Supply::Grant { Fill::Grant } else { lacking },
                grants.get(need.name).and_then(|value| value.origin.clone()),
            );
            Port { fill, origin, ..port }
        };
        Slot {
            name: "config".to_owned(),
            path: path.to_owned(),
            kind: SlotKind::Factory,
            ports: self.ports(path).into_iter().map(fill).collect(),
        }
    }

    fn fill_member(&self, folder: &Folder<'_>, member: &Member) -> Vec<Filled> {
        let ports = self.ports(&if member.is_module { paths::join(&member.path, CONFIG) } else { member.path.clone() });
        let by_hand = folder.config.and_then(|(config, wires)| {
            let wire = wires.iter().find(|wire| self.sources.file(config).facts.name(wire.slot) == member.name)?;
            Some((config, wire))
        });
        let is_uncertain = folder.is_opaque || by_hand.is_some_and(|(_, wire)| !wire.is_certain);
        let fill = |(position, port): (usize, Port)| {
            let need = resolve(
                &member.name,
                &port.parameter,
                |name| folder.layout.find(name).is_some(),
                |name| folder.grants.has(name),
            );
            let argument = by_hand.filter(|_| !is_uncertain).filter(|(_, wire)| position < wire.arguments.len());
            let (fill, value, sibling) = match (argument, need.supply) {
                (Some((config, wire)), _) => {
                    let (value, sibling) = self.argument(folder, config, wire, position);
                    (Fill::ByHand, value, sibling)
                }
                (None, Supply::Sibling) => {
                    let sibling = folder.layout.find(need.name);
                    (
                        Fill::Sibling,
                        sibling.map_or(Value::UNKNOWN, |sibling| value_of(&folder.layout.members[sibling])),
                        sibling.filter(|_| !is_uncertain),
                    )
                }
                (None, Supply::Missing) if is_uncertain || folder.grants.is_open => {
                    (Fill::Unknown, Value::UNKNOWN, None)
                }
                (None, supply) => {
                    let fill = if supply == Supply::Grant { Fill::Grant } else { Fill::Missing };
                    (fill, folder.grants.get(need.name).cloned().unwrap_or(Value::MISSING), None)
                }
            };
            Filled { port: Port { fill, origin: value.origin, ..port }, presence: value.presence, sibling }
        };
        ports.into_iter().enumerate().map(fill).collect()
    }

    /// What a config passes by hand, and the sibling that it is, if it is one.
    fn argument(&self, folder: &Folder<'_>, config: u32, wire: &HandWire, position: usize) -> (Value, Option<usize>) {
        let facts = &self.sources.file(config).facts;
        let term = facts.unalias(wire.arguments[position]);
        let called = if let Term::Call(callee) = facts.term(term) { callee } else { term };
        match (facts.term(term), facts.term(called), facts.factory()) {
            (Term::Parameter(_, number @ 1..), _, Some((_, factory))) => {
                let name = facts.parameters(factory).nth(number as usize).map_or("", |(name, _)| wanted_name(name).0);
                let lacking = if folder.grants.is_open { Value::UNKNOWN } else { Value::MISSING };
                (folder.grants.get(name).cloned().unwrap_or(lacking), None)
            }
            (_, Term::Field(owner, name), _) if matches!(facts.term(facts.unalias(owner)), Term::Parameter(_, 0)) => {
                let sibling = folder.layout.find(facts.name(name));
                (sibling.map_or(Value::MISSING, |sibling| value_of(&folder.layout.members[sibling])), sibling)
            }
            _ => (self.value(config, term, wire.span), None),
        }
    }

    /// Notes the files that are left out, and returns whether each member is there.
    fn leave_out(&mut self, folder: &Folder<'_>, filled: &[Vec<Filled>], parent: Option<usize>) -> Vec<Presence> {
        let members = &folder.layout.members;
        let mut presence = vec![Presence::There; members.len()];
        // A sub-module is never left out: it only lacks a grant.
        let needed =
            |slot: usize| filled[slot].iter().filter(move |filled| !filled.port.optional && !members[slot].is_module);
        let mut causes: Vec<(usize, Option<&Filled>)> = Vec::new();
        for (slot, member) in members.iter().enumerate() {
            let lacking = needed(slot)
                .filter(|filled| filled.port.fill == Fill::Missing)
                .min_by_key(|filled| filled.presence != Presence::Missing);
            if loads::is_slot_withheld(&member.path, &self.without) {
                presence[slot] = Presence::Withheld;
                causes.push((slot, None));
            } else if let Some(filled) = lacking {
                presence[slot] = filled.presence;
                causes.push((slot, Some(filled)));
            }
        }
        let wired = |slot: usize| needed(slot).filter(|filled| filled.port.fill == Fill::Sibling);
        let needs: Vec<(usize, usize)> = (0..members.len())
            .flat_map(|slot| wired(slot).filter_map(move |filled| Some((slot, filled.sibling?))))
            .collect();
        for (slot, cause) in spread_left_out(&causes.iter().map(|(slot, _)| *slot).collect::<Vec<_>>(), &needs) {
            presence[slot] = presence[cause];
            causes.push((slot, wired(slot).find(|filled| filled.sibling == Some(cause))));
        }
        // A withheld sub-module is listed by its files.
        for (slot, cause) in causes.into_iter().filter(|(slot, _)| !members[*slot].is_module) {
            let left_out = self.explain(folder, &members[slot], cause, presence[slot], parent);
            self.wiring.left_out.push(left_out);
        }
        presence
    }

    fn explain(
        &self,
        folder: &Folder<'_>,
        member: &Member,
        cause: Option<&Filled>,
        presence: Presence,
        parent: Option<usize>,
    ) -> LeftOut {
        let (slot, port) = (&member.name, cause.map(|filled| &filled.port));
        let need = resolve(
            slot,
            port.map_or(slot, |port| &port.parameter),
            |name| folder.layout.find(name).is_some(),
            |_| false,
        );
        let above = parent.map(|parent| &self.wiring.modules[parent]);
        let names_above = || {
            above.into_iter().flat_map(|module| {
                module.slots.iter().map(|slot| &slot.name).chain(module.grants.iter().map(|grant| &grant.name))
            })
        };
        let message = match (port, presence, need.supply) {
            (None, ..) => format!("`{slot}` is left out: it is withheld."),
            (_, Presence::Withheld, Supply::Missing) => {
                format!("`{slot}` is left out: it needs `{}`, which is withheld or absent.", need.name)
            }
            (.., Supply::Missing)
                if folder.grants.get(need.name).is_none() && names_above().any(|name| name == need.name) =>
            {
                let config = paths::join(paths::parent(&member.path), CONFIG);
                format!(
                    "`{slot}` is left out: this folder is not granted `{}`. Add it to the parameters in `{config}`.",
                    need.name
                )
            }
            _ => {
                let here = folder
                    .layout
                    .members
                    .iter()
                    .map(|member| &member.name)
                    .chain(folder.grants.named.iter().map(|(name, _)| name));
                left_out_message(slot, need, here.chain(names_above()))
            }
        };
        let severity = if presence == Presence::Withheld { Severity::Warning } else { Severity::Error };
        let place = Place::new(&member.path, port.map_or(1, |port| port.line));
        LeftOut {
            path: member.path.clone(),
            lacks: need.name.to_owned(),
            reason: Diagnostic { place, severity, message },
        }
    }
}

fn value_of(member: &Member) -> Value {
    Value::new(
        if member.is_module { Origin::Module(member.path.clone()) } else { Origin::File(member.path.clone()) },
        false,
    )
}
