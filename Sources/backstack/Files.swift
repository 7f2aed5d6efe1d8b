import FoundationEssentials
import Glibc
import Platform

func readFile(_ path: String) throws -> [UInt8] {
  var status = stat()
  // FileManager refuses these too, but leaves no cause in errno.
  if stat(path, &status) == 0, case let type = status.st_mode & S_IFMT, type != S_IFREG {
    throw UsageError("cannot read \(path): it is \(type == S_IFDIR ? "a folder" : "a pipe or a device"), not a file")
  }
  guard let data = FileManager.default.contents(atPath: path) else { throw SystemError("cannot read \(path)") }
  return [UInt8](data)
}

func readText(_ path: String) throws -> String {
  String(decoding: try readFile(path), as: UTF8.self)
}
