import Foundation
import Sessions
import Testing

@testable import Storage

struct SQLiteTests {
  @Test func whatIsDeletedLeavesNoTraceInTheFile() async throws {
    try await withScratchFile { path in
      let store = try SQLiteStore(.file(path))
      for name in ["kept-secret", "gone-secret"] {
        var first = Write.insert(.init(name), user: name)
        first.entry?.body = Array(name.utf8)
        var second = first.next(chapter: 2)
        second.entry?.snapshot = Array(name.utf8)
        for write in [first, second] { try await store.commit(write) }
        if name == "gone-secret" { try await store.commit(second.next(.delete(now: time(0)))) }
      }
      store.close()
      let file = try Data(contentsOf: URL(fileURLWithPath: path))
      #expect(file.range(of: Data("kept-secret".utf8)) != nil)
      #expect(file.range(of: Data("gone-secret".utf8)) == nil)
    }
  }

  @Test(arguments: [
    ("PRAGMA user_version = 999", "a newer Backstack"), ("PRAGMA application_id = 1", "another program"),
  ])
  func aFileThatIsNotOursToChangeIsRefused(change: String, cause: String) async throws {
    try await withScratchFile { path in
      try SQLiteStore(.file(path)).close()
      try SQLiteConnection(path: path).script(change)
      #expect { try SQLiteStore(.file(path)) } throws: { "\($0)".contains(cause) }
    }
  }
}
