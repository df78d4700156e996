//! What a tick came to: events, contacts, impulses, and where to draw

use surefoot as sf;

use crate::any_character::{inspect, mode_text};
use crate::character::Character;
use crate::edge::{Flag, Grows, Handle, Out, SizedOut, Text, object};
use crate::errors::{Status, ask, call};
use crate::values::{NO_ID, Pose, Quat, Vec3, finite, id_or_none};
use crate::world::checked_fraction;

/// The most events in one tick.
pub const MAX_EVENTS: usize = 32;
/// The most contacts in one tick.
pub const MAX_CONTACTS: usize = 8;
/// The most impulses in one tick.
pub const MAX_IMPULSES: usize = 4;

/// What happened.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct EventKind(u32);

impl EventKind {
    /// Something that this header has no constant for. `name` says what.
    pub const OTHER: Self = Self(0);
    /// It jumped, from the ground, the air, a wall or a ladder.
    pub const JUMPED: Self = Self(1);
    /// It reached the ground, closing at `value` metres a second.
    pub const LANDED: Self = Self(2);
    /// It lost the ground.
    pub const LEFT_GROUND: Self = Self(3);
    /// It took a step of `value` metres. Negative is down.
    pub const STEPPED: Self = Self(4);
    /// It became lower than when standing.
    pub const CROUCHED: Self = Self(5);
    /// It stood up.
    pub const STOOD: Self = Self(6);
    /// `mode` took over from `previous_mode`.
    pub const MODE_CHANGED: Self = Self(7);
    /// `body` carries it in place of `previous_body`. Either may be SF_NO_ID.
    pub const BASE_CHANGED: Self = Self(8);
    /// `body` overlaps it by `value` metres, with no way out. This is reported on every tick that it lasts.
    pub const CRUSHED: Self = Self(9);
    /// It entered the volume `body`.
    pub const ENTERED: Self = Self(10);
    /// It left the volume `body`.
    pub const EXITED: Self = Self(11);
    /// The layered move whose tag is `code` ran to its end.
    pub const MOVE_FINISHED: Self = Self(12);
    /// The tick reached a limit, and did less than was asked.
    pub const CUT_SHORT: Self = Self(13);
    /// A game's own mode emitted `code`.
    pub const CUSTOM: Self = Self(14);
    /// On a client: the server's news moved the character by `value` metres.
    pub const CORRECTED: Self = Self(100);
    /// On a client: `body` was inserted, or has come into interest.
    pub const BODY_APPEARED: Self = Self(101);
    /// On a client: `body` was removed, or has gone out of interest.
    pub const BODY_VANISHED: Self = Self(102);
    /// On a client: the server has changed `body`.
    pub const BODY_CHANGED: Self = Self(103);
}

/// Something that happened, for sound, animation and the game's rules. Its kind says which fields count.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Event {
    size: u32,
    /// What happened.
    pub kind: EventKind,
    /// The kind's name in traces, such as "landed".
    pub name: Text,
    /// The mode that began, or "".
    pub mode: Text,
    /// The mode that ended, or "".
    pub previous_mode: Text,
    /// A speed, a height or a distance.
    pub value: f64,
    /// On a client, the number of its tick.
    pub tick: u64,
    /// On a client, the character that it happened to.
    pub character: u32,
    /// A body, or SF_NO_ID.
    pub body: u32,
    /// The base before, or SF_NO_ID.
    pub previous_body: u32,
    /// A tag, or the game's own code.
    pub code: u32,
    /// On a client, whether this was given earlier and has turned out not to happen.
    pub is_withdrawn: Flag,
}

impl Grows for Event {}

/// Which side of a character a contact is on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct ContactKind(u32);

impl ContactKind {
    /// It supports the character.
    pub const FLOOR: Self = Self(0);
    /// It is too steep to stand on.
    pub const WALL: Self = Self(1);
    /// It faces down by more than 45 degrees.
    pub const CEILING: Self = Self(2);
}

/// A surface that a character touches.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Contact {
    size: u32,
    /// Floor, wall or ceiling.
    pub kind: ContactKind,
    /// Where it is touched.
    pub point: Vec3,
    /// The unit direction that it pushes in.
    pub normal: Vec3,
    /// The unit normal of the face itself. On the edge of a step it is the tread's.
    pub surface_normal: Vec3,
    /// The body, or the other character.
    pub body: u32,
    /// The triangle's number within the body's shape.
    pub triangle: u32,
    /// Whether it is another character.
    pub is_character: Flag,
}

impl Grows for Contact {}

/// A push that a character gave a body with a mass. Apply it in the physics engine once, and not again in a replay.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Impulse {
    size: u32,
    /// The body.
    pub body: u32,
    /// Where it acts, in the world.
    pub point: Vec3,
    /// In newton seconds.
    pub momentum: Vec3,
    /// Whether it answers the body's running into the character. Leave these out if the engine has a collider for that.
    pub is_reaction: Flag,
}

impl Grows for Impulse {}

/// Where to draw a character.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Placement {
    size: u32,
    /// Its feet.
    pub position: Vec3,
    /// The rotation that takes -Z to `forward` and Y to `up`.
    pub rotation: Quat,
    /// The unit direction that it faces.
    pub forward: Vec3,
    /// Its unit up axis.
    pub up: Vec3,
    /// Its height.
    pub height: f64,
}

impl Grows for Placement {}

/// Takes the jolt out of steps, crouching and turns of the up axis, for a camera.
pub type Smoother = Handle<sf::ViewSmoother>;
object!(sf::ViewSmoother, "sf_smoother", 7);

/// Lists the events of its last tick, in order. On a client, poll the client's events instead.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_get_events(
    character: Character,
    events: SizedOut<Event>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| inspect(character, |character| events.list("events", capacity, count, character.outcome().events())))
}

/// Lists the floor that its last tick ended on, and the walls and ceilings that stopped or pushed it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_get_contacts(
    character: Character,
    contacts: SizedOut<Contact>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| inspect(character, |character| contacts.list("contacts", capacity, count, character.outcome().contacts())))
}

/// Lists what its pushing, its weight and its being hit gave to bodies with a mass in its last tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_get_impulses(
    character: Character,
    impulses: SizedOut<Impulse>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| inspect(character, |character| impulses.list("impulses", capacity, count, character.outcome().impulses())))
}

/// Gets its base's poses at the start and the end of its last tick, to carry a planted foot or a camera with. SF_NONE
/// if nothing carried it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_get_base_motion(character: Character, start: Out<Pose>, end: Out<Pose>) -> Status {
    ask(|| {
        let (start, end) = (start.place("start")?, end.place("end")?);
        let motion = inspect(character, |character| Ok(character.outcome().base_motion().copied()))?;
        Ok(motion.map(|motion| (start.set(motion.start.into()), end.set(motion.end.into()))).is_some())
    })
}

/// Gets where to draw it a `fraction` of the way through its last tick, from 0 to 1. A rider keeps its place on a body
/// that is drawn at the same fraction.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_get_placement(
    character: Character,
    fraction: f64,
    placement: SizedOut<Placement>,
) -> Status {
    call(|| {
        let fraction = checked_fraction(fraction)?;
        placement.fill("placement", || inspect(character, |one| Ok(one.outcome().interpolate(fraction).into())))
    })
}

/// Creates a smoother in which a jolt halves every `half_life` seconds. 0.05 suits most games.
#[unsafe(no_mangle)]
pub extern "C" fn sf_smoother_create(half_life: f64, smoother: Out<Smoother>) -> Status {
    call(|| smoother.fill("smoother", || Smoother::new(sf::ViewSmoother::new(finite("half_life", half_life)?))))
}

/// Destroys the handle.
#[unsafe(no_mangle)]
pub extern "C" fn sf_smoother_destroy(smoother: Smoother) -> Status {
    call(|| smoother.destroy())
}

/// Takes in the tick of `dt` seconds that a character has just played. Call it after every tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_smoother_follow(smoother: Smoother, character: Character, dt: f64) -> Status {
    call(|| {
        inspect(character, |character| {
            smoother.write()?.follow(character.outcome(), finite("dt", dt)?);
            Ok(())
        })
    })
}

/// Gets where to put the view a `fraction` of the way through that tick. Its `height` is the smoothed one.
#[unsafe(no_mangle)]
pub extern "C" fn sf_smoother_get_view(
    smoother: Smoother,
    character: Character,
    fraction: f64,
    view: SizedOut<Placement>,
) -> Status {
    call(|| {
        let (smoother, fraction) = (*smoother.read()?, checked_fraction(fraction)?);
        let placement = inspect(character, |character| Ok(smoother.placement(character.outcome(), fraction)))?;
        view.fill("view", || Ok(Placement { height: smoother.eye_height(fraction), ..placement.into() }))
    })
}

impl Event {
    pub(crate) fn new(kind: EventKind, name: &str) -> Self {
        Self { kind, name: Text::lasting(name), character: NO_ID, body: NO_ID, previous_body: NO_ID, ..Self::default() }
    }

    pub(crate) fn on_client(mut self, tick: u64, character: Option<sf::BodyId>) -> Self {
        (self.tick, self.character) = (tick, id_or_none(character));
        self
    }
}

impl From<sf::Event> for Event {
    fn from(event: sf::Event) -> Self {
        let of = |kind| Self::new(kind, event.name());
        match event {
            sf::Event::Jumped => of(EventKind::JUMPED),
            sf::Event::Landed { speed, .. } => Self { value: speed, ..of(EventKind::LANDED) },
            sf::Event::LeftGround => of(EventKind::LEFT_GROUND),
            sf::Event::Stepped { height, .. } => Self { value: height, ..of(EventKind::STEPPED) },
            sf::Event::Crouched => of(EventKind::CROUCHED),
            sf::Event::Stood => of(EventKind::STOOD),
            sf::Event::ModeChanged { from, to, .. } => {
                Self { mode: mode_text(to), previous_mode: mode_text(from), ..of(EventKind::MODE_CHANGED) }
            }
            sf::Event::BaseChanged { from, to, .. } => {
                Self { body: id_or_none(to), previous_body: id_or_none(from), ..of(EventKind::BASE_CHANGED) }
            }
            sf::Event::Crushed { body, depth, .. } => Self { body: body.0, value: depth, ..of(EventKind::CRUSHED) },
            sf::Event::Entered { body, .. } => Self { body: body.0, ..of(EventKind::ENTERED) },
            sf::Event::Exited { body, .. } => Self { body: body.0, ..of(EventKind::EXITED) },
            sf::Event::MoveFinished { tag, .. } => Self { code: tag.into(), ..of(EventKind::MOVE_FINISHED) },
            sf::Event::CutShort => of(EventKind::CUT_SHORT),
            sf::Event::Custom(code) => Self { code, ..of(EventKind::CUSTOM) },
            _ => of(EventKind::OTHER),
        }
    }
}

impl From<sf::Contact> for Contact {
    fn from(contact: sf::Contact) -> Self {
        Self {
            size: 0,
            kind: match contact.kind {
                sf::ContactKind::Floor => ContactKind::FLOOR,
                sf::ContactKind::Ceiling => ContactKind::CEILING,
                _ => ContactKind::WALL,
            },
            point: contact.point.into(),
            normal: contact.normal.into(),
            surface_normal: contact.surface_normal.into(),
            body: contact.body.0,
            triangle: contact.triangle,
            is_character: contact.is_character.into(),
        }
    }
}

impl From<sf::Impulse> for Impulse {
    fn from(sf::Impulse { body, point, impulse, is_reaction, .. }: sf::Impulse) -> Self {
        Self { size: 0, body: body.0, point: point.into(), momentum: impulse.into(), is_reaction: is_reaction.into() }
    }
}

impl From<sf::Placement> for Placement {
    fn from(placement: sf::Placement) -> Self {
        let [position, forward, up] = [placement.position, placement.forward, placement.up].map(Into::into);
        Self { size: 0, position, rotation: placement.rotation().into(), forward, up, height: placement.height }
    }
}
