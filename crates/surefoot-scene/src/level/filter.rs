//! Leaving nodes out of a level by their names.

use std::collections::HashSet;

use wildmatch::WildMatch;

use crate::error::Result;
use crate::{limits, text};

/// Unreal's prefixes for a convex hull, a box, a sphere and a capsule that stand in for a render mesh.
const UNREAL_PREFIXES: [&str; 4] = ["UCX_", "UBX_", "USP_", "UCP_"];

/// Which nodes of a glTF file, or objects and groups of an OBJ file, to leave out of a [`Level`](crate::Level). The
/// default keeps them all.
///
/// ```
/// let filter = surefoot_scene::NodeFilter::default().skipping("bush*").with_conventions(true);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeFilter {
    pub(crate) skip: Vec<String>,
    pub(crate) conventions: bool,
    pub(crate) render_meshes: Option<bool>,
}

/// What becomes of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Mesh,
    /// It collides as the convex hull of its mesh.
    Hull,
    /// Its own mesh is left out, and its children stay.
    Scenery,
    /// It is left out with all that is under it.
    Skipped,
}

impl Role {
    pub fn collides(self) -> bool {
        matches!(self, Self::Mesh | Self::Hull)
    }
}

impl NodeFilter {
    /// Also leaves out each node whose whole name matches `pattern`, with all that is under it. `*` stands for any run
    /// of characters and `?` for one. Letter case matters.
    #[must_use]
    pub fn skipping(mut self, pattern: impl Into<String>) -> Self {
        self.skip.push(pattern.into());
        self
    }

    /// Whether to follow Godot's name suffixes, such as `-noimp` and `-colonly`, and Unreal's prefixes, such as `UCX_`.
    #[must_use]
    pub fn with_conventions(self, conventions: bool) -> Self {
        Self { conventions, ..self }
    }

    /// Whether to collide with a glTF file's render meshes even if it declares colliders, which are then ignored.
    /// The default is to do so if the file marks its physics extensions as optional.
    #[must_use]
    pub fn with_render_meshes(self, render_meshes: bool) -> Self {
        Self { render_meshes: Some(render_meshes), ..self }
    }

    /// The role of each of a file's `names`. A pattern that matches none is added to `notes`.
    pub(super) fn roles(&self, names: &[&str], notes: &mut Vec<String>) -> Result<Vec<Role>> {
        limits::check(self.skip.len() as u64, limits::PATTERNS, "`skip` patterns")?;
        let mut roles = if self.conventions { conventional_roles(names) } else { vec![Role::Mesh; names.len()] };
        let names: Vec<String> =
            names.iter().filter(|_| !self.skip.is_empty()).map(|name| text::composed(name)).collect();
        for pattern in &self.skip {
            limits::check(pattern.len() as u64, limits::PATTERNS, "bytes in a `skip` pattern")?;
            let (matcher, mut is_used) = (WildMatch::new(&text::composed(pattern)), false);
            for (role, _) in roles.iter_mut().zip(&names).filter(|(_, name)| matcher.matches(name)) {
                (*role, is_used) = (Role::Skipped, true);
            }
            if !is_used {
                notes.push(format!("no node's name matches `{pattern}`, so it leaves nothing out"));
            }
        }
        Ok(roles)
    }
}

fn conventional_roles(names: &[&str]) -> Vec<Role> {
    let all: HashSet<&str> = names.iter().copied().collect();
    let replaced: HashSet<&str> = names.iter().filter_map(|name| render_mesh_of(name, &all)).collect();
    let role = |name: &&str| match godot_suffix(name).as_ref().map(|(_, suffix)| suffix.as_str()) {
        Some("noimp") => Role::Skipped,
        Some("navmesh" | "occonly") => Role::Scenery,
        Some("convcol" | "convcolonly") => Role::Hull,
        Some("col" | "colonly") => Role::Mesh,
        _ if replaced.contains(name) => Role::Scenery,
        _ => Role::Mesh,
    };
    names.iter().map(role).collect()
}

/// The name of the node that this one collides in place of.
fn render_mesh_of<'a>(name: &'a str, all: &HashSet<&str>) -> Option<&'a str> {
    let Some(rest) = UNREAL_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)) else {
        let (stem, suffix) = godot_suffix(name)?;
        return (matches!(suffix.as_str(), "colonly" | "convcolonly") && !stem.is_empty()).then_some(stem);
    };
    // The hulls of one mesh are numbered, but so may its own name be.
    let unnumbered = rest.trim_end_matches(|letter: char| letter.is_ascii_digit()).strip_suffix(['_', '.']);
    [Some(rest), unnumbered].into_iter().flatten().find(|name| !name.is_empty() && all.contains(name))
}

/// A name's stem and its suffix in lower case. The number that an editor adds to a copy does not hide the suffix.
fn godot_suffix(name: &str) -> Option<(&str, String)> {
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || " ._".contains(letter));
    name.rsplit_once(['-', '_', '$']).map(|(stem, suffix)| (stem, suffix.to_ascii_lowercase()))
}
