import BackstackCore
import Platform

/// The store, the cache in front of it, and the turns that keep the two in step.
///
/// Only the holder of a session's turn puts it in the cache, so an old copy can never overwrite a newer one.
final class Repository: Sendable {
  private static let patience = Duration.seconds(5)

  let store: any Store
  let audience = Audience()
  private let cache: Cache<Session.ID, Session>
  private let turns = Turns<Session.ID>()

  init(store: any Store, cacheBytes: Int) {
    self.store = store
    cache = Cache(budget: cacheBytes)
  }

  /// The session as last committed. It does not wait for a command that is under way.
  func read(_ id: Session.ID) async throws -> Session? {
    if let session = cache[id] { return session }
    guard turns.takeIfFree(id) else { return try await fetch(id).map(Session.init) }
    defer { turns.release(id) }
    return try await load(id)
  }

  /// Runs `body` alone on the session, and again on a fresh copy if its commit finds that another came first.
  func withTurn<Result>(_ id: Session.ID, for idempotencyKey: String? = nil, _ body: (Session?) async throws -> Result)
    async throws -> Result
  {
    guard await turns.take(id, for: idempotencyKey, within: Self.patience) else { throw Problem.busy }
    defer { turns.release(id) }
    let deadline = ContinuousClock.now + Self.patience
    while true {
      do {
        return try await body(load(id))
      } catch StoreError.conflict {
        cache.remove(id)
        guard ContinuousClock.now < deadline else { throw Problem.busy }
      }
    }
  }

  /// Even a new session needs its turn: a listing shows it as soon as it is stored.
  func insert(_ session: Session, with write: Write) async throws {
    guard turns.takeIfFree(session.id) else { throw Problem.busy }
    defer { turns.release(session.id) }
    try await commit(write, leaving: session)
  }

  /// Stores `write`, after which the session is `session`, or gone. The caller has the turn.
  func commit(_ write: Write, leaving session: Session?) async throws {
    do {
      try await store.commit(write)
    } catch {
      // Only the store knows now whether it happened.
      cache.remove(write.row.id)
      audience.tell(write.row.id, .lookAgain)
      throw error
    }
    if let session { remember(session, storedAs: write.row) } else { cache.remove(write.row.id) }
  }

  private func load(_ id: Session.ID) async throws -> Session? {
    if let session = cache[id] { return session }
    guard let row = try await fetch(id) else { return nil }
    let session = try Session(row)
    remember(session, storedAs: row)
    return session
  }

  private func fetch(_ id: Session.ID) async throws -> SessionRow? {
    id.isWellFormed ? try await store.session(id) : nil
  }

  private func remember(_ session: Session, storedAs row: SessionRow) {
    // An estimate: parsed state takes a few times the room of its JSON.
    cache.insert(session, for: session.id, cost: 512 + 4 * row.state.count + 2 * row.ledger.count)
  }
}

extension Problem {
  static let busy = Problem(.unavailable, "The session is busy with other commands. Retry with the same key.")
}
