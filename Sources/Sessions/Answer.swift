import BackstackCore

/// A session as clients see it, with the events that brought it there.
package struct Answer: Sendable {
  package let id: Session.ID
  package let revision: Int
  let labels: Labels
  let navigation: Navigation
  var events: [Event] = []
  var animated = true
  /// Whether this repeats an earlier answer to the same idempotency key.
  package internal(set) var isReplayed = false

  /// The same session as a `GET` gives it.
  var withoutEvents: Answer { Answer(id: id, revision: revision, labels: labels, navigation: navigation) }
}

extension Answer: JSONWritable {
  package func write(to writer: inout JSONWriter) {
    writer.object {
      $0.member("id", id)
      $0.member("revision", revision)
      labels.writeMembers(to: &$0)
      navigation.writeSessionMembers(to: &$0)
      $0.member("events", events)
      if !animated { $0.member("animated", false) }
    }
  }
}

/// What clients see of a session beyond what events describe.
struct Labels: Equatable {
  var user: String?

  func writeMembers(to writer: inout JSONWriter) {
    writer.member("user", user)
  }
}

extension Labels {
  init(_ fields: Fields) throws(Problem) {
    user = try fields.optional("user")
  }
}

/// A refusal, with the session as it stands.
package struct Refused: Error {
  package let problem: Problem
  package let session: Answer
}
