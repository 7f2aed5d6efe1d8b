import BackstackCore

/// Reads the past of one session, as of the revision that `session` is at.
struct History {
  let session: Session
  let store: any Store

  /// The kept entries from `revision` on, oldest first.
  func entries(from revision: Int, limit: Int) async throws -> [HistoryEntry] {
    var entries: [HistoryEntry] = []
    for chapter in session.history.chapters where chapter.last >= revision && session.history.keepsPart(of: chapter) {
      guard let stored = try await store.chapter(chapter.first, of: session.id) else { continue }
      for entry in numbered(stored, as: chapter) where entry.isKept && entry.revision >= revision {
        entries.append(try HistoryEntry(stored: entry.bytes))
        if entries.count == limit { return entries }
      }
    }
    return entries
  }

  /// The answer that made `revision`. An idempotency key may ask for one that no longer counts as kept.
  func answer(at revision: Int, evenIfTrimmed: Bool = false) async throws -> Answer? {
    guard let chapter = session.history.chapter(holding: revision),
      let stored = try await store.chapter(chapter.first, of: session.id)
    else { return nil }
    var navigation = try readStored(stored.snapshot, Navigation.init)
    for (number, bytes, isKept) in numbered(stored, as: chapter) {
      let entry = try HistoryEntry(stored: bytes)
      if number > chapter.first { navigation.apply(entry.events) }
      guard number == revision else { continue }
      guard isKept || evenIfTrimmed else { break }
      return Answer(
        id: session.id, revision: revision, labels: entry.labels, navigation: navigation, events: entry.events,
        animated: entry.animated)
    }
    return nil
  }

  func replay(_ receipt: Receipts.Receipt) async throws -> Answer {
    guard let original = try await answer(at: receipt.revision, evenIfTrimmed: true) else { throw StoreError.conflict }
    var answer = receipt.madeRevision ? original : original.withoutEvents
    answer.animated = receipt.animated
    answer.isReplayed = true
    return answer
  }

  private func numbered(
    _ stored: Chapter, as chapter: HistoryIndex.Chapter
  ) -> [(revision: Int, bytes: [UInt8], isKept: Bool)] {
    var offset = chapter.offset
    return zip(stride(from: chapter.first, through: chapter.last, by: 1), stored.entries).map { revision, bytes in
      defer { offset += bytes.count }
      return (revision, bytes, session.history.keeps(revision: revision, offset: offset))
    }
  }
}
