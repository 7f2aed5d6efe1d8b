import BackstackCore
import Crypto

/// The right to one session. It is signed and never stored; the session keeps only the epoch that its tokens must have.
package struct Token: Hashable, Sendable {
  package static let revoked = Problem(
    .unauthorized, "The token has been revoked, or its session has ended. Get a new one.")
  private static let prefix = "bst_"
  private static let signatureBytes = 18

  package let session: Session.ID
  package let hasApp: Bool
  let epoch: Int
  /// Tells a session's tokens apart, so that each has limits of its own.
  let serial: Int

  func text(signedWith key: Secret) -> String {
    var packer = Packer()
    for word in [epoch, serial, hasApp ? 1 : 0] { packer.append(word) }
    let signature = key.digest(packer.bytes + session.description.utf8).prefix(Self.signatureBytes)
    return "\(Self.prefix)\(session)_\((packer.bytes + signature).base64(.url))"
  }
}

extension Token {
  /// Nil unless `key` signed it.
  init?(_ text: String, signedWith key: Secret) {
    let parts = text.split(separator: "_", maxSplits: 2, omittingEmptySubsequences: false)
    guard parts.count == 3, var unpacker = [UInt8](base64: String(parts[2]), .url).map(Unpacker.init),
      let epoch = try? unpacker.next(), let serial = try? unpacker.next(), let kind = try? unpacker.next()
    else { return nil }
    self.init(session: Session.ID(String(parts[1])), hasApp: kind == 1, epoch: epoch, serial: serial)
    guard Crypto.areEqual(Array(self.text(signedWith: key).utf8), Array(text.utf8)) else { return nil }
  }

  init(of session: Session, serial: Int) {
    self.init(session: session.id, hasApp: session.app != nil, epoch: session.tokenEpoch, serial: serial)
  }
}
