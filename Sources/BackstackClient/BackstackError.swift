import BackstackCore

/// Why something did not happen: a problem that the server answered with, or one that the client met.
public struct BackstackError: Error, Equatable, Sendable {
  /// What went wrong. A newer server may send codes that are not named here.
  public let code: Identifier<BackstackError>
  /// Names the cause and the way out, for a developer.
  public let detail: String
}
