import API
import HTTPServer
import Platform
import Sessions
import Storage
import Telemetry

struct Serve: Subcommand {
  static let name = "serve"
  static let summary = "Run the server."
  static let readsEnvironment = true
  static let options: [Option] = [.host, .port, .store, .apps, .cacheMegabytes]

  private let host: String
  private let port: Int
  private let location: String
  private let appFolder: String?
  private let cacheBytes: Int

  init(_ arguments: Arguments) throws {
    host = try arguments.text(.host)
    port = try arguments.number(.port, in: 0...65535)
    location = try arguments.text(.store)
    appFolder = arguments[.apps]
    cacheBytes = try arguments.number(.cacheMegabytes, in: 1...1_000_000) << 20
  }

  func run() async throws {
    let termination = Termination()
    guard try Server.isLoopback(host: host) else {
      throw UsageError("refusing to listen on \(host): the server asks for no key, so it stays on loopback.")
    }
    let store = try SQLiteStore(location == "memory" ? .memory : .file(location))
    defer { store.close() }
    let sessions = SessionService(store: store, cacheBytes: cacheBytes)
    let folder = appFolder.map { AppFolder(path: $0, library: sessions.apps) }
    try await folder?.load()
    let server = try Server(.init(host: host, port: port), responder: API(sessions: sessions, host: host))
    var chores = [repeating(every: .seconds(1), "cannot sweep expired sessions", sessions.sweep)]
    if let folder { chores.append(repeating(every: .milliseconds(200), "cannot reload the apps", folder.reload)) }
    Console.output("Backstack is ready at http://\(host.contains(":") ? "[\(host)]" : host):\(server.port)")

    await termination.wait()
    for chore in chores { chore.cancel() }
    server.shutDown(within: .seconds(8))
    for chore in chores { await chore.value }
  }
}

/// Runs a chore until cancelled. A failure is logged once, however many rounds it lasts.
private func repeating(
  every interval: Duration, _ failure: String, _ chore: @escaping @Sendable () async throws -> Void
) -> Task<Void, Never> {
  Task {
    var wasFailing = false
    while !Task.isCancelled {
      do {
        try await chore()
        wasFailing = false
      } catch {
        if !wasFailing { Log.fault(failure, error) }
        wasFailing = true
      }
      try? await Task.sleep(for: interval)
    }
  }
}

extension Option {
  static let host = Option("host", "HOST", default: "127.0.0.1", "The address to listen on.")
  static let port = Option("port", "PORT", default: "8080", "The port; 0 takes a free one.")
  static let store = Option("store", "STORE", default: "backstack.db", "A SQLite file, or memory.")
  static let apps = Option("apps", "DIR", "Publish the app files in this folder, and again when one is saved.")
  static let cacheMegabytes = Option("cache-mb", "N", default: "64", "Memory for recently used sessions.")
}
