//! A world whose movers rest at the end of the tick, for a character that moves twice in one.

use surefoot::{Aabb, BodyId, BodyView, BuiltinWorld, Error, Revision, Tick, World};

pub struct Still<'a>(pub &'a BuiltinWorld);

fn at_rest(view: BodyView<'_>) -> BodyView<'_> {
    BodyView::new(view.id, view.body, view.end, view.end)
}

impl World for Still<'_> {
    fn now(&self) -> Tick {
        self.0.now()
    }

    fn check(&self, tick: Tick) -> Result<(), Error> {
        self.0.check(tick)
    }

    fn fixed_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.0.fixed_near(bounds, tick, visit);
    }

    fn moving_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.0.moving_near(bounds, tick, &mut |view| visit(at_rest(view)));
    }

    fn body(&self, id: BodyId, tick: Tick) -> Option<BodyView<'_>> {
        self.0.body(id, tick).map(at_rest)
    }

    fn revision(&self, tick: Tick) -> Revision {
        self.0.revision(tick)
    }
}
