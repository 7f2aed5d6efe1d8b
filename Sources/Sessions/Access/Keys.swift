import BackstackCore
import Crypto

/// What the server signs and encrypts with: a key for each purpose, made from the one secret.
package struct Keys: Sendable {
  let tokens: Secret
  let fingerprints: Secret
  /// For calls and webhooks. Their receivers hold it too.
  let signing: Secret
  /// Tells one secret from another, and nothing of it.
  let check: [UInt8]
  private let secrets: Secret

  package init(_ secret: Secret, signing: Secret? = nil) {
    tokens = Secret(for: "tokens", from: secret)
    fingerprints = Secret(for: "fingerprints", from: secret)
    secrets = Secret(for: "secrets", from: secret)
    check = Secret(for: "check", from: secret).digest([])
    self.signing = signing ?? secret
  }

  func seal(_ values: JSONObject, for id: Session.ID) -> String? {
    values.isEmpty ? nil : secrets.seal(values.bytes, for: id.description).base64()
  }

  func secrets(of session: Session) throws -> JSONObject {
    guard let sealed = session.sealedSecrets else { return [:] }
    guard let bytes = [UInt8](base64: sealed).flatMap({ secrets.open($0, for: session.id.description) }),
      let values = try? JSON(parsing: bytes).object
    else { throw DamagedRecord(cause: "its secrets do not open with this BACKSTACK_SECRET") }
    return values
  }
}
