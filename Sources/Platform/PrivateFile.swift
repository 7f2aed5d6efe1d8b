import Glibc

/// Makes a file that only its owner can read. `fill` gets an empty draft, which takes the name once it is on disk.
package func createPrivateFile(_ path: String, fill: (_ draft: String) throws -> Void) throws {
  let draft = "\(path).\(getpid()).partial"
  let descriptor = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0o600)
  guard descriptor >= 0 else { throw SystemError("cannot create \(path)") }
  defer {
    close(descriptor)
    unlink(draft)
  }
  try fill(draft)
  guard fsync(descriptor) == 0, rename(draft, path) == 0 else { throw SystemError("cannot write \(path)") }
  let folder = open(path.lastIndex(of: "/").map { String(path[...$0]) } ?? ".", O_RDONLY | O_CLOEXEC)
  fsync(folder)
  close(folder)
}
