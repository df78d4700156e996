//! Finding, reading and replacing files.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::{limits, text};

/// The whole of a file that holds at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_unnamed(path, limit).map_err(|error| error.in_file(path))
}

/// The text of a scenario or config file.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    text::decode(&read(path, limits::TEXT_BYTES)?).map_err(|error| error.in_file(path))
}

fn read_unnamed(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let unreadable = |fault: io::Error| match fault.kind() {
        ErrorKind::NotFound => Error::new("there is no such file"),
        _ => Error::new(format!("the file cannot be read: {fault}")),
    };
    let too_large = || Error::new(format!("the file is too large: the limit is {} MiB", limit >> 20));
    let about = fs::metadata(path).map_err(unreadable)?;
    if about.is_dir() {
        return Err(Error::new("this is a folder, not a file"));
    }
    if about.len() > limit {
        return Err(too_large());
    }
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::with_capacity(about.len() as usize);
    File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    refuse_lfs_pointer(&bytes)?;
    Ok(bytes)
}

pub(crate) fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::new("this is a Git LFS pointer, not the file itself").with_help("run `git lfs pull`"));
    }
    Ok(())
}

/// Finds the ordinary file that another file names, as it would be found on the Windows or macOS machine where the
/// name may have been written: with `\` between folders, in any letter case, and with Hangul or accents composed or not.
pub(crate) fn locate(folder: &Path, name: &Path) -> Result<PathBuf> {
    let portable = name.to_string_lossy().replace('\\', "/");
    if portable.starts_with("//") || portable.contains("://") {
        return Err(Error::new(format!("`{portable}` is a network address, and nothing is ever fetched"))
            .with_help("copy the file next to this one and give its name"));
    }
    let exact = folder.join(name);
    let found = if exact.exists() {
        exact
    } else {
        Path::new(&portable)
            .iter()
            .try_fold(folder.to_owned(), |path, part| loose_match(&path, part))
            .ok_or_else(|| Error::new(format!("the file `{}` is missing", exact.display())))?
    };
    // Opening a device or a pipe could wait for ever.
    if found.is_file() { Ok(found) } else { Err(Error::new(format!("`{}` is not an ordinary file", found.display()))) }
}

fn loose_match(folder: &Path, name: &OsStr) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let folded = |name: &OsStr| text::composed(&name.to_string_lossy().to_lowercase());
    let wanted = folded(name);
    let entries = fs::read_dir(Path::new(".").join(folder)).ok()?;
    let mut alike = entries.flatten().map(|entry| entry.file_name()).filter(|entry| folded(entry) == wanted);
    let only = alike.next()?;
    alike.next().is_none().then(|| folder.join(only))
}

/// A file being written, which replaces an existing one only when [`finish`](Self::finish) is called.
///
/// Dropping it leaves the existing file as it was. A device or a pipe is written to directly.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    Draft { file: NamedTempFile, target: PathBuf },
    Direct(File),
}

impl OutputFile {
    /// Starts writing, so that a path which cannot be written is known before any work is done.
    pub fn create(path: impl AsRef<Path>) -> std::result::Result<Self, Error> {
        let path = path.as_ref().to_owned();
        let sink = open_sink(&path).map_err(|fault| unwritable(&path, &fault))?;
        Ok(Self { path, sink })
    }

    /// Replaces the file at `path` with `content`, all at once or not at all.
    pub fn save(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> std::result::Result<(), Error> {
        let mut file = Self::create(path)?;
        file.write_all(content.as_ref()).map_err(|fault| unwritable(&file.path, &fault))?;
        file.finish()
    }

    /// Puts what was written in place.
    pub fn finish(self) -> std::result::Result<(), Error> {
        match self.sink {
            Sink::Draft { file, target } => {
                file.persist(target).map(drop).map_err(|fault| unwritable(&self.path, &fault.error))
            }
            Sink::Direct(_) => Ok(()),
        }
    }

    fn file(&mut self) -> &mut File {
        match &mut self.sink {
            Sink::Draft { file, .. } => file.as_file_mut(),
            Sink::Direct(file) => file,
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}

fn open_sink(path: &Path) -> io::Result<Sink> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|about| !about.is_file()) {
        return File::options().write(true).open(path).map(Sink::Direct);
    }
    if existing.as_ref().is_some_and(|about| about.permissions().readonly()) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    // Through a link, the file that it points to is the one to replace.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    let file = tempfile::Builder::new().prefix(".surefoot-").make_in(folder, |draft| File::create_new(draft))?;
    if let Some(about) = existing {
        file.as_file().set_permissions(about.permissions())?;
    }
    Ok(Sink::Draft { file, target })
}

fn unwritable(path: &Path, fault: &io::Error) -> Error {
    let cause = match fault.kind() {
        ErrorKind::NotFound => "its folder does not exist".to_owned(),
        _ => fault.to_string(),
    };
    Error::new(format!("the file cannot be written: {cause}")).in_file(path)
}
