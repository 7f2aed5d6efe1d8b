import Glibc
import Platform

/// Keeps a second server off a store, by whatever path it comes. `flock` is apart from the locks that SQLite takes.
final class FileLock: Sendable {
  private let descriptor: Int32

  /// Creates the file, for its owner's eyes only, if it is not there.
  init(path: String) throws {
    descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw DatabaseError(String(cString: strerror(errno))) }
    guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 else {
      throw errno == EWOULDBLOCK ? DatabaseError("it is in use by another server") : SystemError("cannot lock it")
    }
  }

  deinit {
    close(descriptor)
  }

  func release() {
    flock(descriptor, LOCK_UN)
  }
}
