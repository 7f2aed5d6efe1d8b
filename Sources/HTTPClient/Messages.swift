extension HTTPClient {
  package struct Request: Sendable {
    let method: String
    let url: String
    /// The caller keeps line breaks out of them.
    let headers: [(name: String, value: String)]
    let body: [UInt8]?
    let timeout: Duration
    /// A longer reply is a failure. With nil, the reply's body is thrown away.
    let replyLimit: Int?

    package init(
      _ method: String, _ url: String, headers: [(name: String, value: String)], body: [UInt8]?, timeout: Duration,
      replyLimit: Int?
    ) {
      self.method = method
      self.url = url
      self.headers = headers
      self.body = body
      self.timeout = timeout
      self.replyLimit = replyLimit
    }
  }

  package struct Reply: Sendable {
    package let status: Int
    package let contentType: String
    package let body: [UInt8]
  }

  /// Why no whole reply came. It quotes nothing of the request.
  package struct Failure: Error, CustomStringConvertible {
    package let description: String

    package init(_ description: String) {
      self.description = description
    }
  }
}
