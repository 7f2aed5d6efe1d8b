import Platform

/// The open streams of each session.
final class Audience: Sendable {
  private let mailboxes = Locked<[Session.ID: [ObjectIdentifier: Mailbox]]>([:])

  func add(_ mailbox: Mailbox, to id: Session.ID) {
    mailboxes.withLock { $0[id, default: [:]][ObjectIdentifier(mailbox)] = mailbox }
  }

  func remove(_ mailbox: Mailbox, from id: Session.ID) {
    mailboxes.withLock { mailboxes in
      mailboxes[id]?[ObjectIdentifier(mailbox)] = nil
      if mailboxes[id]?.isEmpty == true { mailboxes[id] = nil }
    }
  }

  /// Has each reader look again whose session is no longer at the version that it last saw.
  func wakeThoseBehind(_ versionsOf: ([Session.ID]) async throws -> [Session.ID: Int]) async rethrows {
    let readers = mailboxes.withLock { $0 }.filter(\.key.isWellFormed)
    guard !readers.isEmpty else { return }
    let versions = try await versionsOf(Array(readers.keys))
    for (id, mailboxes) in readers {
      for mailbox in mailboxes.values where mailbox.versionSeen.withLock({ $0 }) != versions[id] {
        mailbox.post(.lookAgain)
      }
    }
  }

  /// The news is made once for all readers, and not at all for none.
  func tell(_ id: Session.ID, _ news: @autoclosure () -> News) {
    guard let readers = mailboxes.withLock({ $0[id] }) else { return }
    let news = news()
    for mailbox in readers.values { mailbox.post(news) }
  }
}
