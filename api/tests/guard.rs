//! Releases a small crate, edits it, and asks the guard about the result.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const RELEASED: &str = r"
    pub mod config {
        #[derive(Clone)]
        pub struct Config { pub radius: f64 }
    }
    pub use config::Config;
    pub trait Game { type Data; fn name<T: Copy>(_: T) {} }
    pub struct Standard;
    impl Game for Standard { type Data = (); }
    pub struct Hero<G: Game = Standard>(G::Data);
    pub struct Scene(Hero);
    impl Scene { pub fn hero(&self) -> &Hero { &self.0 } }
    impl Drop for Scene { fn drop(&mut self) {} }
    pub struct Link(std::rc::Rc<()>);
    pub struct Boxed<T: ?Sized>(Box<T>);
    impl<T: ?Sized + Send> AsRef<T> for Boxed<T> { fn as_ref(&self) -> &T { &self.0 } }
    pub enum Side { Left, Right }
    pub fn save<W>(_: W, _: &Config) where W: std::io::Write + Send {}
";

const GENERIC_SCENE: [(&str, &str); 3] = [
    ("Scene(Hero)", "Scene<G: Game = Standard>(Hero<G>)"),
    (
        "impl Scene { pub fn hero(&self) -> &Hero",
        "impl Scene {} impl<G: Game> Scene<G> { pub fn hero(&self) -> &Hero<G>",
    ),
    ("impl Drop for Scene", "impl Scene { pub fn new() {} } impl<G: Game> Drop for Scene<G>"),
];

fn guard(folder: &Path, source: &str, flags: &[&str]) -> Output {
    fs::write(folder.join("own.rs"), source).unwrap();
    let mut rustdoc = Command::new("rustdoc");
    rustdoc.current_dir(folder).env("RUSTC_BOOTSTRAP", "1");
    rustdoc.args("own.rs --edition 2024 -Z unstable-options --output-format json".split(' '));
    assert!(rustdoc.status().unwrap().success(), "{source}");
    Command::new(env!("CARGO_BIN_EXE_surefoot-api"))
        .current_dir(folder)
        .args(["doc", "released"])
        .args(flags)
        .output()
        .unwrap()
}

/// What the guard prints if it refuses the edits. It must then refuse to release them too.
fn refusal(test: &str, edits: &[(&str, &str)]) -> Option<String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    let listing = folder.join("released/own.txt");
    fs::create_dir_all(folder.join("released")).unwrap();
    fs::write(&listing, "").unwrap();
    assert!(guard(&folder, RELEASED, &["--release"]).status.success());
    let before = fs::read(&listing).unwrap();
    let edited = edits.iter().fold(RELEASED.to_owned(), |source, (old, new)| {
        assert!(source.contains(old), "{old}");
        source.replace(old, new)
    });
    let output = guard(&folder, &edited, &["--release"]);
    (!output.status.success()).then(|| {
        assert_eq!(fs::read(&listing).unwrap(), before);
        String::from_utf8(output.stdout).unwrap()
    })
}

#[test]
fn what_breaks_no_user_passes() {
    let others = [
        ("pub enum Side", "pub fn added() {} pub enum Side"),
        ("pub use config::Config;", "pub use config::Config; pub mod all { pub use crate::{Config, Side}; }"),
        (
            "save<W>(_: W, _: &Config) where W: std::io::Write + Send",
            "save<T: Send + std::io::Write>(_: T, _: &Config)",
        ),
        ("pub struct Standard;", "pub struct Standard; impl<G: Game> Unpin for Hero<G> {}"),
        ("?Sized + Send", "?Sized"),
        ("std::rc::Rc<()>", "u8, u8"),
    ];
    assert_eq!(refusal("kept", &others), None);
    assert_eq!(refusal("kept", &GENERIC_SCENE), None);
}

#[test]
fn a_removal_or_a_change_fails_and_is_named() {
    for (old, new, named) in [
        ("pub fn hero", "fn hero", "pub fn own::Scene::hero"),
        ("pub fn save", "fn save", "pub fn own::save"),
        ("pub use config::Config", "use config::Config", "pub struct own::Config"),
        ("pub mod config", "mod config", "pub struct own::config::Config"),
        ("#[derive(Clone)]", "", "impl core::Clone for own::"),
        ("radius: f64", "radius: f32", "Config::radius: f64"),
        ("radius: f64", "radius: f64, pub height: f64", "closed struct Config"),
        ("Left, Right", "Left, Right, Up", "closed enum Side"),
        ("Write + Send", "Write + Send + Sync", "pub fn own::save"),
        ("name<T: Copy>", "name<T>", "pub fn own::Game::name"),
        ("?Sized + Send", "?Sized + Send + Sync", "core::AsRef<T> for own::Boxed<T>"),
        ("?Sized + Send", "Send", "core::AsRef<T> for own::Boxed<T>"),
        ("(G::Data)", "(G::Data, G)", "core::Send for own::Hero<G>"),
        (
            "pub struct Hero<G: Game = Standard>",
            "impl Game for Side { type Data = (); } pub struct Hero<G: Game = Side>",
            "default own::Hero",
        ),
    ] {
        let refusal = refusal("broken", &[(old, new)]).unwrap_or_else(|| panic!("`{old}` became `{new}` unnoticed"));
        assert!(refusal.contains(named), "`{old}` became `{new}`: {refusal}");
    }
}

#[test]
fn a_new_parameter_hides_no_break() {
    for (edit, named) in [
        (("pub fn hero", "fn hero"), "pub fn own::Scene::hero"),
        (
            ("Scene<G: Game = Standard>(Hero<G>)", "Scene<G: Game = Standard>(Hero<G>, Link)"),
            "core::Send for own::Scene",
        ),
        (("Scene<G: Game = Standard>", "Scene<G: Game>"), "pub struct own::Scene"),
    ] {
        let without_plain_impls = [("impl Scene {}", ""), ("impl Scene { pub fn new() {} }", "")];
        let edits = [&GENERIC_SCENE[..], &without_plain_impls, &[edit]].concat();
        assert!(refusal("generic", &edits).is_some_and(|refusal| refusal.contains(named)), "{edit:?}");
    }
}
