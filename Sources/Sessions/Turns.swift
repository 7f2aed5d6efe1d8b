import Platform

/// One task at a time for each key, first come first served. A key that nobody holds costs nothing.
final class Turns<Key: Hashable & Sendable>: Sendable {
  private struct Waiter {
    let ticket: Int
    let continuation: CheckedContinuation<Bool, Never>
  }

  private struct State {
    /// A key is here exactly while it is held.
    var queues: [Key: [Waiter]] = [:]
    var tickets = 0
  }

  private let state = Locked(State())

  /// Takes the turn only if it is free.
  func takeIfFree(_ key: Key) -> Bool {
    state.withLock { state in
      guard state.queues[key] == nil else { return false }
      state.queues[key] = []
      return true
    }
  }

  /// False if the turn did not come in time.
  func take(_ key: Key, within patience: Duration) async -> Bool {
    if takeIfFree(key) { return true }
    let ticket = state.withLock { state in
      state.tickets += 1
      return state.tickets
    }
    var timer: Task<Void, any Error>?
    defer { timer?.cancel() }
    return await withCheckedContinuation { continuation in
      guard join(key, Waiter(ticket: ticket, continuation: continuation)) else {
        return continuation.resume(returning: true)
      }
      timer = Task {
        try await Task.sleep(for: patience)
        leave(key, ticket: ticket)?.continuation.resume(returning: false)
      }
    }
  }

  func release(_ key: Key) {
    let next: Waiter? = state.withLock { state in
      guard state.queues[key]?.isEmpty == false else {
        state.queues[key] = nil
        return nil
      }
      return state.queues[key]?.removeFirst()
    }
    next?.continuation.resume(returning: true)
  }

  func waiting(for key: Key) -> Int {
    state.withLock { $0.queues[key]?.count ?? 0 }
  }

  /// False if the turn has come free meanwhile, in which case it is now the caller's.
  private func join(_ key: Key, _ waiter: Waiter) -> Bool {
    state.withLock { state in
      if state.queues[key]?.append(waiter) != nil { return true }
      state.queues[key] = []
      return false
    }
  }

  private func leave(_ key: Key, ticket: Int) -> Waiter? {
    state.withLock { state in
      state.queues[key]?.firstIndex { $0.ticket == ticket }.flatMap { state.queues[key]?.remove(at: $0) }
    }
  }
}
