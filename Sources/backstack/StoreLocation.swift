import Sessions
import Storage

/// What `--store` names.
enum StoreLocation {
  case memory
  case file(String)

  init(_ text: String) {
    self = text == "memory" ? .memory : .file(text)
  }

  func open() throws -> any Store {
    switch self {
    case .memory: try SQLiteStore(.memory)
    case .file(let path): try SQLiteStore(.file(path))
    }
  }
}

extension Option {
  static let store = Option("store", "STORE", default: "backstack.db", "A SQLite file, or memory.")
}
