//! The least movement, weighted by mass, that parts the characters of an island.
//!
//! The unknowns are the forces in the links between them. They give each character a shift, which its walls then clip,
//! so a wall is rigid at every step. The forces follow their gradient with momentum (Nesterov's method, restarted
//! whenever it overshoots), which takes a push down a queue of n in a number of steps that grows with n, not with n².

use arrayvec::ArrayVec;
use glam::DVec3;

use crate::geometry::{HalfSpace, math, nearest_allowed};
use crate::tolerances::{COMPLIANCE, SOLVED};

/// How many walls hold one character.
pub(super) const MOST_WALLS: usize = 4;
/// The steps that any island may take, those that it gets for each character, and the most.
const STEPS: [usize; 3] = [256, 8, 1024];
/// An island with more links than this for each character takes fewer steps in proportion.
const USUAL_LINKS: usize = 4;

/// One character.
#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    /// One over its mass, or 0 if it does not move.
    pub mobility: f64,
    /// The axis that it cannot move along, or zero.
    pub held: DVec3,
    pub walls: ArrayVec<HalfSpace, MOST_WALLS>,
    /// The answer.
    pub shift: DVec3,
    links: u32,
}

impl Node {
    pub fn new(mobility: f64, held: DVec3, walls: ArrayVec<HalfSpace, MOST_WALLS>) -> Self {
        Self { mobility, held, walls, ..Self::default() }
    }
}

/// Two nodes that touch, or nearly.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub nodes: [usize; 2],
    /// The way out for the first.
    pub normal: DVec3,
    pub gap: f64,
    pub force: f64,
    /// The force with its momentum.
    ahead: f64,
    /// The change of force that opens the gap by at most a metre.
    step: f64,
    /// The overlap that a unit of force leaves, which keeps the forces finite when there is no room.
    give: f64,
}

impl Link {
    pub fn new(nodes: [usize; 2], normal: DVec3, gap: f64) -> Self {
        Self { nodes, normal, gap, ..Self::default() }
    }

    /// The gap once the nodes have shifted.
    #[inline]
    pub fn gap_after(&self, nodes: &[Node]) -> f64 {
        self.gap + self.normal.dot(nodes[self.nodes[0]].shift - nodes[self.nodes[1]].shift)
    }
}

/// Sets each node's shift and each link's force.
pub(super) fn solve(nodes: &mut [Node], links: &mut [Link]) {
    nodes.iter_mut().for_each(|node| node.links = 0);
    links.iter().flat_map(|link| link.nodes).for_each(|node| nodes[node].links += 1);
    for link in links.iter_mut() {
        let ends = link.nodes.map(|node| &nodes[node]);
        let response: f64 = ends.iter().map(|node| node.mobility * f64::from(node.links)).sum();
        let least = ends.iter().map(|node| node.mobility).filter(|&mobility| mobility > 0.0).reduce(f64::min);
        link.give = COMPLIANCE * least.unwrap_or(0.0);
        link.step = if response > 0.0 { 1.0 / (response + link.give) } else { 0.0 };
        (link.force, link.ahead) = (0.0, 0.0);
    }
    let steps = (STEPS[0] + STEPS[1] * nodes.len()).min(STEPS[2]);
    let (mut run, tolerance) = (0.0, (SOLVED.0 * nodes.len() as f64).min(SOLVED.1));
    for _ in 0..steps.min(steps * USUAL_LINKS * nodes.len() / links.len().max(1)) {
        let (mut error, mut overshoot) = (0.0_f64, 0.0);
        shift(nodes, links);
        for link in links.iter_mut().filter(|link| link.step > 0.0) {
            // The overlap that is left, or the gap as far as there is a force to let go of.
            let excess = (-link.gap_after(nodes) - link.give * link.ahead).max(-link.ahead / link.step);
            link.ahead += link.step * excess;
            (error, overshoot) = (error.max(excess.abs()), overshoot - excess * (link.ahead - link.force));
        }
        run = if overshoot > 0.0 { 0.0 } else { run };
        let momentum = run / (run + 3.0);
        for link in links.iter_mut() {
            (link.force, link.ahead) = (link.ahead, link.ahead + (link.ahead - link.force) * momentum);
        }
        if error < tolerance {
            return;
        }
        run += 1.0;
    }
}

/// Where the forces take each node.
#[inline]
fn shift(nodes: &mut [Node], links: &[Link]) {
    nodes.iter_mut().for_each(|node| node.shift = DVec3::ZERO);
    for link in links.iter().filter(|link| link.ahead != 0.0) {
        nodes[link.nodes[0]].shift += link.normal * link.ahead;
        nodes[link.nodes[1]].shift -= link.normal * link.ahead;
    }
    for node in nodes {
        let free = math::across(node.shift * node.mobility, node.held);
        node.shift = nearest_allowed(free, &node.walls).unwrap_or_default();
    }
}
