import Glibc
import Platform

extension SQLiteStore {
  /// Copies one moment of a store, which a server may be using, to a new file. The file appears whole or not at all.
  package static func backUp(_ store: String, to file: String) throws {
    guard access(file, F_OK) != 0 else { throw DatabaseError("\(file) exists. Name a new file.") }
    do {
      let database = try SQLiteConnection(path: plainPath(store))
      guard try SQLiteSchema.version(of: database) > 0 else { throw DatabaseError("it is empty") }
      try createPrivateFile(file) { draft in try database.run("VACUUM INTO ?", plainPath(draft)) }
    } catch {
      throw DatabaseError("cannot back up the store \(store): \(error)")
    }
  }
}
