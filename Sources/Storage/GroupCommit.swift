import Dispatch
import Platform
import Sessions
import Telemetry

/// Gathers the writes that arrive during one transaction into the next, so that many share a flush to disk.
final class GroupCommit: Sendable {
  /// Commits the writes together, and says of each whether it was applied or met a conflict.
  typealias Flush = @Sendable ([Write]) throws -> [Bool]

  private struct Backlog {
    var writes: [Write] = []
    var waiters: [CheckedContinuation<StoreError?, Never>] = []
    var bytes = 0
  }

  private static let mostWrites = 8192
  private static let mostBytes = 64 << 20

  private let backlog = Locked(Backlog())
  private let queue: DispatchQueue
  private let flush: Flush

  init(on queue: DispatchQueue, flush: @escaping Flush) {
    self.queue = queue
    self.flush = flush
  }

  func commit(_ write: Write) async throws(StoreError) {
    let failure = await withCheckedContinuation { waiter in
      let position: Int? = backlog.withLock { backlog in
        guard backlog.writes.count < Self.mostWrites, backlog.bytes < Self.mostBytes else { return nil }
        backlog.writes.append(write)
        backlog.waiters.append(waiter)
        backlog.bytes += write.byteCount
        return backlog.writes.count
      }
      if position == nil { waiter.resume(returning: .unavailable("the store is behind with its writes")) }
      if position == 1 { queue.async { self.flushBacklog() } }
    }
    if let failure { throw failure }
  }

  private func flushBacklog() {
    let (batch, start) = (backlog.exchange(for: Backlog()), ContinuousClock.now)
    defer {
      Metrics.batchSize.record(Double(batch.writes.count))
      Metrics.commitTime.record(start.duration(to: .now))
    }
    do {
      for (waiter, wasApplied) in zip(batch.waiters, try flush(batch.writes)) {
        waiter.resume(returning: wasApplied ? nil : .conflict)
      }
    } catch {
      for waiter in batch.waiters { waiter.resume(returning: .unavailable("\(error)")) }
    }
  }
}

extension [Write] {
  /// What the applied writes add to each counter, so that a batch touches a counter once.
  func counts(where applied: [Bool]) -> [FunnelCounter: Int] {
    var counts: [FunnelCounter: Int] = [:]
    for (write, wasApplied) in zip(self, applied) where wasApplied {
      for counter in write.counters { counts[counter, default: 0] += 1 }
    }
    return counts
  }
}
