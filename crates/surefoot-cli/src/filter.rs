//! The options that leave nodes out of a level.

use surefoot_scene::NodeFilter;

#[derive(clap::Args)]
pub struct FilterOptions {
    /// Leave out the nodes of a level that have this name, in which * and ? are wildcards; may be repeated
    #[arg(long, value_name = "PATTERN")]
    skip: Vec<String>,
    /// Follow the names by which Godot and Unreal mark collision, such as -noimp, -colonly and UCX_
    #[arg(long)]
    conventions: bool,
    /// Collide with the render meshes of a glTF level, even if it declares colliders
    #[arg(long)]
    render_meshes: bool,
    /// Collide with the colliders that a glTF level declares, even if it marks them as optional
    #[arg(long, conflicts_with = "render_meshes")]
    colliders: bool,
}

impl FilterOptions {
    pub fn filter(&self) -> NodeFilter {
        let mut filter = NodeFilter::default().with_conventions(self.conventions);
        if self.render_meshes || self.colliders {
            filter = filter.with_render_meshes(self.render_meshes);
        }
        self.skip.iter().fold(filter, NodeFilter::skipping)
    }
}
