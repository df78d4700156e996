use rig::{options::*, peers::*, report::*, scene::*, timing::*, wander::*};
fn main() -> anyhow::Result<()> {
    let o = Options::from_command_line();
    let gait = Gait { radius: 0.35, height: 1.8, step_height: 0.4, max_slope: 0.8, gravity: 9.81, speed: 4.0, acceleration: 30.0 };
    let mut level = generated_level();
    if let Some(p) = &o.level { level = Mesh::default();
      for l in std::fs::read_to_string(p)?.lines() { let w: Vec<_> = l.split_whitespace().collect();
        if w.first()==Some(&"v") { level.vertices.push(glam::vec3(w[1].parse()?,w[2].parse()?,w[3].parse()?)); }
        if w.first()==Some(&"f") { let i: Vec<u32> = w[1..].iter().map(|s| s.split('/').next().unwrap().parse::<u32>().unwrap()-1).collect(); for k in 2..i.len() { level.triangles.push([i[0],i[k-1],i[k]]); } }
    } }
    let mut rows = vec![];
    for &name in o.scenes() {
        let scene = Scene::named(name, o.scene_characters(), &level, &gait)?;
        let e: Vec<_> = o.peers().iter().map(|p| (p.builder(PeerName::Jolt.builder(|_,_| panic!())), &scene)).collect();
        for (figures, &peer) in race(&e, &gait, &o.plan())?.into_iter().zip(o.peers()) { rows.push(Row { scene: name, peer, figures }); }
    }
    if let Some(c) = &o.chart { rig::chart::draw(&rows, c)?; }
    Ok(print_tables(&rows, &[])?)
}
