import Platform

/// One task at a time for each key, first come first served. A key that nobody holds costs nothing.
final class Turns<Key: Hashable & Sendable>: Sendable {
  private struct Waiter {
    let ticket: Int
    let errand: String?
    let continuation: CheckedContinuation<Bool, Never>
  }

  private struct Turn {
    /// The holder's.
    var errand: String?
    var waiters: [Waiter] = []
  }

  private struct State {
    /// A key is here exactly while it is held.
    var turns: [Key: Turn] = [:]
    var tickets = 0
  }

  private let state = Locked(State())

  /// Takes the turn only if it is free.
  func takeIfFree(_ key: Key, for errand: String? = nil) -> Bool {
    state.withLock { state in
      guard state.turns[key] == nil else { return false }
      state.turns[key] = Turn(errand: errand)
      return true
    }
  }

  /// False if the turn did not come in time. Patience does not run out on a holder with the same `errand`.
  func take(_ key: Key, for errand: String? = nil, within patience: Duration) async -> Bool {
    if takeIfFree(key, for: errand) { return true }
    let ticket = state.withLock { state in
      state.tickets += 1
      return state.tickets
    }
    var timer: Task<Void, any Error>?
    defer { timer?.cancel() }
    return await withCheckedContinuation { continuation in
      guard join(key, Waiter(ticket: ticket, errand: errand, continuation: continuation)) else {
        return continuation.resume(returning: true)
      }
      timer = Task {
        repeat {
          try await Task.sleep(for: patience)
        } while errand != nil && state.withLock({ $0.turns[key]?.errand }) == errand
        leave(key, ticket: ticket)?.continuation.resume(returning: false)
      }
    }
  }

  func release(_ key: Key) {
    let next: Waiter? = state.withLock { state in
      guard var turn = state.turns.removeValue(forKey: key), !turn.waiters.isEmpty else { return nil }
      let next = turn.waiters.removeFirst()
      state.turns[key] = Turn(errand: next.errand, waiters: turn.waiters)
      return next
    }
    next?.continuation.resume(returning: true)
  }

  func waiting(for key: Key) -> Int {
    state.withLock { $0.turns[key]?.waiters.count ?? 0 }
  }

  /// False if the turn has come free meanwhile, in which case it is now the caller's.
  private func join(_ key: Key, _ waiter: Waiter) -> Bool {
    state.withLock { state in
      if state.turns[key]?.waiters.append(waiter) != nil { return true }
      state.turns[key] = Turn(errand: waiter.errand)
      return false
    }
  }

  private func leave(_ key: Key, ticket: Int) -> Waiter? {
    state.withLock { state in
      state.turns[key]?.waiters.firstIndex { $0.ticket == ticket }.flatMap { state.turns[key]?.waiters.remove(at: $0) }
    }
  }
}
