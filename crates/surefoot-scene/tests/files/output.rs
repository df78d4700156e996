use std::fs;
use std::io::Write;

use surefoot_scene::OutputFile;

use crate::assert_refused;

#[test]
fn an_existing_file_is_replaced_only_on_finishing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("기록.jsonl");
    fs::write(&path, "old").unwrap();
    let mut abandoned = OutputFile::create(&path).unwrap();
    abandoned.write_all(b"half").unwrap();
    drop(abandoned);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    OutputFile::save(&path, "new").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_missing_folder_is_named() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(OutputFile::create(folder.path().join("gone/a.svg")), &["a.svg", "folder does not exist"]);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let [target, link] = ["target", "link"].map(|name| folder.path().join(name));
    fs::write(&target, "old").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    OutputFile::save(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), "new");
}
