/// A body of unknown length. The server asks for more only when the client has taken what came before.
package struct BodyStream: Sendable {
  /// Waits for the next piece, and returns nil at the end. It is cancelled when the client leaves.
  package let next: @Sendable () async -> [UInt8]?
  /// Sent at this interval while there is nothing else to send, so that proxies keep the connection.
  package let heartbeat: (bytes: [UInt8], interval: Duration)

  package init(heartbeat: (bytes: [UInt8], interval: Duration), next: @escaping @Sendable () async -> [UInt8]?) {
    self.heartbeat = heartbeat
    self.next = next
  }
}
