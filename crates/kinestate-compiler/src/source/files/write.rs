//! Replacing files atomically, and resolving the paths that they are written to.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::Disk;

/// How many symbolic links a path may pass through, as on Linux.
const MAX_LINKS: u32 = 40;

impl Disk {
    /// Writes a temporary file and renames it to `path`, so that nobody ever sees half a file.
    /// A symbolic link stays, and its target is written.
    pub fn write(path: &Path, contents: &[u8], replace: bool) -> io::Result<()> {
        let path = Self::destination(path)?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(contents)?;
        if let Ok(existing) = path.metadata() {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.as_file().sync_all()?;
        let mut temporary = file.into_temp_path();
        if !replace {
            return Ok(temporary.persist_noclobber(&path)?);
        }
        // On Windows, `fs::rename` can replace a file that is open for reading, and `persist` cannot.
        retry(is_in_use, || fs::rename(&temporary, &path))?;
        temporary.disable_cleanup(true);
        Ok(())
    }

    /// The file that [`write`](Self::write) would write for `path`, or why it would refuse.
    pub fn destination(path: &Path) -> io::Result<PathBuf> {
        let resolved = Self::resolve(path)?;
        let existing = match path.metadata().or_else(|_| resolved.metadata()) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(resolved),
            existing => existing?,
        };
        if !existing.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        // A rename ignores the file's own permissions, so they are checked here.
        let opened = File::options().write(true).open(&resolved);
        if existing.permissions().readonly()
            || opened.is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
        {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        Ok(resolved)
    }

    /// Like [`fs::canonicalize`], but no part of `path` has to exist.
    pub fn resolve(path: &Path) -> io::Result<PathBuf> {
        follow(PathBuf::new(), &std::path::absolute(path)?, &mut 0)
    }

    /// The path that leads from `folder` to `file`. Both are absolute, and so is the result if
    /// they are on different drives.
    pub(crate) fn relative(file: &Path, folder: &Path) -> io::Result<PathBuf> {
        if let Ok(inside) = file.strip_prefix(folder) {
            return Ok(inside.to_owned());
        }
        // `..` leaves the real folder, not a link to it. The file itself may stay a link.
        let name = file.file_name().unwrap_or_default();
        let file = Self::resolve(file.parent().unwrap_or(file))?.join(name);
        let mut up = PathBuf::new();
        for ancestor in Self::resolve(folder)?.ancestors() {
            if let Ok(down) = file.strip_prefix(ancestor) {
                return Ok(up.join(down));
            }
            up.push("..");
        }
        Ok(file)
    }
}

/// Appends `path` to `resolved`, following symbolic links and counting them in `links`.
fn follow(mut resolved: PathBuf, path: &Path, links: &mut u32) -> io::Result<PathBuf> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            Component::Prefix(_) | Component::RootDir => resolved.push(component),
            Component::Normal(name) => match resolved.join(name).read_link() {
                Ok(_) if *links == MAX_LINKS => {
                    return Err(io::Error::other("its symbolic links form a loop"));
                }
                Ok(target) => {
                    *links += 1;
                    resolved = follow(resolved, &target, links)?;
                }
                Err(_) => resolved.push(name),
            },
        }
    }
    Ok(resolved)
}

/// True for the errors that Windows gives while another program, such as a virus scanner or a
/// game that is reloading the file, has it open.
fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Repeats `attempt` for about a second while it fails with a temporary error.
fn retry(
    is_temporary: fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for doubling in 0..10 {
        match attempt() {
            Err(error) if is_temporary(&error) => {
                std::thread::sleep(Duration::from_millis(1 << doubling));
            }
            result => return result,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_temporary_errors_are_retried() {
        let outcome = |errors: &[ErrorKind]| {
            let mut errors = errors.iter();
            let attempt = || errors.next().map_or(Ok(()), |&kind| Err(kind.into()));
            let result = retry(|error| error.kind() == ErrorKind::ResourceBusy, attempt);
            result.map_err(|error| error.kind())
        };
        assert_eq!(outcome(&[ErrorKind::ResourceBusy; 3]), Ok(()));
        assert_eq!(outcome(&[ErrorKind::NotFound]), Err(ErrorKind::NotFound));
    }

    #[test]
    fn a_file_is_replaced_while_it_is_open() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        Disk::write(&path, b"old", false).unwrap();
        let _reader = File::open(&path).unwrap();
        Disk::write(&path, b"new", true).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
