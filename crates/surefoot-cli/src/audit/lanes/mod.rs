//! Seeded scenery that is slightly wrong, made to one character's size, with the drills that it allows.

mod builder;
mod footing;
mod traversal;

use self::builder::Builder;
pub use self::builder::Hall;

pub type Recipe = fn(&mut Builder<'_>);

pub const RECIPES: [(&str, Recipe); 8] = [
    ("rooms", footing::room),
    ("stairs", footing::stairs),
    ("logs", footing::logs),
    ("rocks", footing::rocks),
    ("panels", traversal::panels),
    ("slabs", traversal::slabs),
    ("ladders", traversal::ladder),
    ("tiled water", traversal::water),
];
