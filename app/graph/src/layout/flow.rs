//! Chooses which arcs close cycles, and which are implied by others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::{Arc, Role, arcs_by};

/// For each box, the number of its knot: the boxes with which it is in a cycle. Arcs between knots ascend.
pub(super) fn knots(count: usize, arcs: &[Arc]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::with_capacity(count, arcs.len());
    for _ in 0..count {
        graph.add_node(());
    }
    graph.extend_with_edges(arcs.iter().map(|arc| (arc.from as u32, arc.to as u32)));
    let mut knot_of = vec![0; count];
    for (knot, members) in kosaraju_scc(&graph).iter().rev().enumerate() {
        members.iter().for_each(|member| knot_of[member.index()] = knot);
    }
    knot_of
}

/// Orders the boxes so that only arcs within a cycle point backwards, and little weight does.
pub(super) fn sequence(count: usize, arcs: &[Arc]) -> Vec<usize> {
    let knot_of = knots(count, arcs);
    let knotted: Vec<Arc> = arcs.iter().filter(|arc| knot_of[arc.from] == knot_of[arc.to]).copied().collect();
    let mut sequence = greedy_sequence(count, &knotted);
    sequence.sort_by_key(|&node| knot_of[node]);
    sequence
}

/// Eades, Lin and Smyth's heuristic, with weights: sinks go last, and sources or else the most source-like box first.
fn greedy_sequence(count: usize, arcs: &[Arc]) -> Vec<usize> {
    let (leaving, entering) = (arcs_by(count, arcs, |arc| arc.from), arcs_by(count, arcs, |arc| arc.to));
    let total = |list: &Vec<usize>| list.iter().map(|&arc| i64::from(arcs[arc].weight)).sum();
    let mut outflow: Vec<i64> = leaving.iter().map(total).collect();
    let mut inflow: Vec<i64> = entering.iter().map(total).collect();
    let urgency = |outflow: i64, inflow: i64| if outflow == 0 || inflow == 0 { i64::MAX } else { outflow - inflow };
    let mut queue: BinaryHeap<_> =
        (0..count).map(|node| (urgency(outflow[node], inflow[node]), Reverse(node))).collect();
    let (mut front, mut back, mut taken) = (Vec::new(), Vec::new(), vec![false; count]);
    while let Some((queued_as, Reverse(node))) = queue.pop() {
        if taken[node] || queued_as != urgency(outflow[node], inflow[node]) {
            continue;
        }
        taken[node] = true;
        if outflow[node] == 0 { &mut back } else { &mut front }.push(node);
        for arc in leaving[node].iter().chain(&entering[node]).map(|&arc| arcs[arc]) {
            outflow[arc.from] -= i64::from(arc.weight);
            inflow[arc.to] -= i64::from(arc.weight);
            let other = if arc.from == node { arc.to } else { arc.from };
            queue.push((urgency(outflow[other], inflow[other]), Reverse(other)));
        }
    }
    front.extend(back.into_iter().rev());
    front
}

/// Marks backward arcs, and unless `keep_all`, those that a transitive reduction would drop.
pub(super) fn roles(sequence: &[usize], arcs: &[Arc], keep_all: bool) -> Vec<Role> {
    let mut position = vec![0; sequence.len()];
    sequence.iter().enumerate().for_each(|(at, &node)| position[node] = at);
    let mut roles: Vec<Role> = arcs
        .iter()
        .map(|arc| if position[arc.from] < position[arc.to] { Role::Outline } else { Role::Return })
        .collect();
    if keep_all {
        return roles;
    }
    // One row of bits for each position: the positions that it reaches.
    let words = sequence.len().div_ceil(64);
    let mut reaches = vec![0u64; words * sequence.len()];
    let mut leaving = arcs_by(sequence.len(), arcs, |arc| arc.from);
    for (at, &node) in sequence.iter().enumerate().rev() {
        let (row, later_rows) = reaches[at * words..].split_at_mut(words);
        leaving[node].sort_by_key(|&arc| position[arcs[arc].to]);
        for &arc in &leaving[node] {
            let to = position[arcs[arc].to];
            if to <= at {
                continue;
            }
            if row[to / 64] >> (to % 64) & 1 == 1 {
                roles[arc] = Role::Shortcut;
            } else {
                row[to / 64] |= 1 << (to % 64);
                row.iter_mut().zip(&later_rows[(to - at - 1) * words..]).for_each(|(word, theirs)| *word |= theirs);
            }
        }
    }
    roles
}

/// For each box that a good share of the others use, how many do; for the rest, 0.
pub(crate) fn hub_users(count: usize, arcs: &[Arc]) -> Vec<usize> {
    const FEWEST_USERS: usize = 8;
    let mut users = vec![0; count];
    arcs.iter().for_each(|arc| users[arc.to] += 1);
    users.into_iter().map(|users| if users >= FEWEST_USERS.max(count / 8) { users } else { 0 }).collect()
}

/// Long arcs into a box that very many use say little and cross much, so they become shortcuts.
pub(super) fn quieten_hubs(sequence: &[usize], arcs: &[Arc], users: &[usize], roles: &mut [Role]) {
    let count = sequence.len();
    let leaving = arcs_by(count, arcs, |arc| arc.from);
    let (mut depth, mut degree) = (vec![0usize; count], vec![0; count]);
    let outline: Vec<usize> =
        sequence.iter().flat_map(|&node| &leaving[node]).copied().filter(|&arc| roles[arc] == Role::Outline).collect();
    for Arc { from, to, .. } in outline.iter().map(|&arc| arcs[arc]) {
        depth[to] = depth[to].max(depth[from] + 1);
        degree[from] += 1;
        degree[to] += 1;
    }
    for arc in outline {
        let Arc { from, to, .. } = arcs[arc];
        if users[to] > 0 && depth[to] > depth[from] + 1 && degree[from] > 1 {
            roles[arc] = Role::Shortcut;
            degree[from] -= 1;
        }
    }
}
