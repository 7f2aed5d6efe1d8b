/// A request, read whole. Nothing in it points into libmicrohttpd.
package struct Request: Sendable {
  package var method: String
  /// The path, split at `/` and then decoded once: `/a%2Fb/c` is `["a/b", "c"]`, and `/` is empty.
  package var path: [String]
  /// Decoded, in the order sent.
  package var query: [(name: String, value: String)]
  /// Names are in lower case.
  package var headers: [(name: String, value: String)]
  package var body: [UInt8]
  /// The peer's IP address.
  package var peer: String

  package init(
    method: String, path: [String], query: [(name: String, value: String)] = [],
    headers: [(name: String, value: String)] = [], body: [UInt8] = [], peer: String = "127.0.0.1"
  ) {
    self.method = method
    self.path = path
    self.query = query
    self.headers = headers
    self.body = body
    self.peer = peer
  }

  /// The header of this lower-case name. Repeats are joined with commas, as RFC 9110 reads them.
  package func header(_ name: String) -> String? {
    var joined: String?
    for header in headers where header.name == name {
      joined = joined.map { "\($0), \(header.value)" } ?? header.value
    }
    return joined
  }
}
