import BackstackCore
import Crypto

/// A request to create or change a session. The body is still bytes, because a missing session is reported first.
package struct Submission: Sendable {
  package var body: [UInt8]
  package var idempotencyKey: String?
  /// From `If-Match`: the session must be at one of these.
  package var expectedRevisions: [Int]?

  /// The sender's, unless it has a key.
  let token: Token?

  package init(body: [UInt8], idempotencyKey: String? = nil, expectedRevisions: [Int]? = nil, token: Token? = nil) {
    self.body = body
    self.token = token
    // Otherwise a phone could use up a key that its backend is about to send. No header holds a line break.
    self.idempotencyKey = idempotencyKey.map { token == nil ? $0 : "token\n" + $0 }
    self.expectedRevisions = expectedRevisions
  }

  package func parseBody() throws(Problem) -> JSON {
    do {
      let isBlank = body.allSatisfy(" \t\r\n".utf8.contains)
      return isBlank ? [:] : try JSON(parsing: body, depthLimit: Limits.jsonDepth)
    } catch {
      throw Problem(.invalidJSON, "The body is not JSON: \(error).")
    }
  }

  /// It may have been revoked while the request waited for its turn.
  func checkToken(against session: Session) throws(Problem) {
    if let token, token.epoch != session.tokenEpoch { throw Token.revoked }
  }

  func checkRevision(of session: Session) throws(Problem) {
    guard let expectedRevisions, !expectedRevisions.contains(session.revision) else { return }
    throw Problem(
      .revisionMismatch, "The session is at revision \(session.revision), which If-Match does not name. Catch up first."
    )
  }
}

/// Digests of an idempotency key and of the request that it came with.
struct Attempt {
  let key: [UInt8]
  let fingerprint: [UInt8]

  /// The fields named in `passwords` take no part, so that nothing stored depends on a password. With a `secret`,
  /// the store cannot be used to test guesses at the other fields either.
  init(key: String, command: String, body: JSON, passwords: Set<String> = [], secret: Secret?) {
    let present = body.object.map { JSON.object(JSONObject($0.filter { !$0.value.isNull })) } ?? body
    self.key = Self.digest(ofKey: key)
    let request = JSON.array([.string(command), present.sorted(without: passwords)]).bytes
    fingerprint = secret?.digest(request) ?? Crypto.digest(request)
  }

  static func digest(ofKey key: String) -> [UInt8] { Crypto.digest(Array(key.utf8)) }

  static let mismatch = Problem(
    .idempotencyMismatch, "This Idempotency-Key was used for a different request. Give each request a key of its own.")
}

extension JSON {
  /// A client that encodes its retry afresh may put the members in another order.
  fileprivate func sorted(without passwords: Set<String>, isData: Bool = false) -> JSON {
    switch self {
    case .array(let elements): .array(elements.map { $0.sorted(without: passwords) })
    case .object(let members):
      .object(
        JSONObject(
          members.filter { !isData || !passwords.contains($0.key) }.sorted { $0.key < $1.key }.map {
            ($0.key, $0.value.sorted(without: passwords, isData: $0.key == "data"))
          }))
    default: self
    }
  }
}
