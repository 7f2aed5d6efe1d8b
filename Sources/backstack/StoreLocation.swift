import Sessions
import Storage

/// What `--store` names.
enum StoreLocation {
  case memory
  case file(String)
  case postgres(PostgresURL)

  init(_ text: String) throws {
    if text.hasPrefix("postgres://") || text.hasPrefix("postgresql://") {
      self = .postgres(try PostgresURL(text))
    } else if text.mayHoldPassword {
      throw UsageError("a store's URL must begin with postgres:// or postgresql://.")
    } else {
      self = text == "memory" ? .memory : .file(text)
    }
  }

  func open() throws -> any Store {
    switch self {
    case .memory: try SQLiteStore(.memory)
    case .file(let path): try SQLiteStore(.file(path))
    case .postgres(let url): try PostgresStore(url)
    }
  }
}

extension Option {
  static let store = Option("store", "STORE", default: "backstack.db", "A SQLite file, memory, or postgres://...")
}
