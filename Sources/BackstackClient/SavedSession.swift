/// What it takes to resume a session. The token is a credential, so keep this in the keychain.
public struct SavedSession: Codable, Hashable, Sendable {
  public let id: String
  /// Nil when the server asks for no credential.
  public let token: String?

  public init(id: String, token: String?) {
    self.id = id
    self.token = token
  }
}

extension SavedSession: CustomStringConvertible {
  /// Leaves the token out, since descriptions end up in logs.
  public var description: String { "SavedSession(\(id))" }
}
