import BackstackCore
import Telemetry

extension SessionService {
  private static let sweepLimit = 256

  package func delete(_ id: Session.ID, _ submission: Submission = Submission(body: [])) async throws {
    try await repository.withTurn(id) { found in
      let session = try live(found, id: id, at: clock())
      try submission.checkToken(against: session)
      do throws(Problem) {
        try submission.checkRevision(of: session)
      } catch {
        throw Refused(problem: error, session: session.answer)
      }
      try await end(session, because: "deleted")
    }
  }

  /// Ends the sessions whose time is up, until there is none or the task is cancelled.
  package func sweep() async throws {
    while !Task.isCancelled {
      let due = try await store.sweep(at: clock(), limit: Self.sweepLimit)
      // Together, so that they share commits.
      let ended = await withTaskGroup(of: Bool.self) { group in
        for id in due { group.addTask { await self.expire(id) } }
        return await group.reduce(0) { $0 + ($1 ? 1 : 0) }
      }
      if ended == 0 { return }
    }
  }

  private func expire(_ id: Session.ID) async -> Bool {
    do {
      return try await repository.withTurn(id) { session in
        guard let session, session.expiresAt <= clock() else { return false }
        try await end(session, because: "expired")
        return true
      }
    } catch {
      Log.fault("cannot end an expired session", error, ["session": .string(id.description)])
      return false
    }
  }

  private func end(_ session: Session, because reason: Reason) async throws {
    let now = clock()
    var draft = Draft(session, at: now, webhookReceivers: webhookReceivers)
    draft.endEverything(because: reason)
    var remains = session
    (remains.version, remains.endedBecause, remains.sealedSecrets) = (draft.session.version, reason, nil)
    let write = Write(
      operation: .delete(now: now), row: remains.row, counters: draft.funnelCounters, webhooks: draft.webhooks)
    try await repository.commit(write, leaving: nil)
    repository.audience.tell(session.id, .message(StreamMessage(ending: draft), tokenEpoch: session.tokenEpoch))
  }
}
