import CMicrohttpd
import Glibc

/// An IPv4 or IPv6 address and a port.
struct SocketAddress: Sendable, CustomStringConvertible {
  private var storage = sockaddr_storage()

  init(_ address: UnsafePointer<sockaddr>) {
    memcpy(&storage, address, Int(Self.length(family: Int32(address.pointee.sa_family))))
  }

  /// The address that a call such as `accept` writes.
  init(filledBy call: (UnsafeMutablePointer<sockaddr>, UnsafeMutablePointer<socklen_t>) -> Void) {
    var length = socklen_t(MemoryLayout<sockaddr_storage>.size)
    withUnsafeMutablePointer(to: &storage) { storage in
      storage.withMemoryRebound(to: sockaddr.self, capacity: 1) { call($0, &length) }
    }
  }

  static func resolve(host: String, port: UInt16) throws(StartError) -> [SocketAddress] {
    var hints = addrinfo()
    hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
    var list: UnsafeMutablePointer<addrinfo>?
    let status = getaddrinfo(host, String(port), &hints, &list)
    guard status == 0, let list else {
      throw StartError(description: "cannot resolve \(host.debugDescription): \(String(cString: gai_strerror(status)))")
    }
    defer { freeaddrinfo(list) }
    return sequence(first: list, next: \.pointee.ai_next).map { SocketAddress($0.pointee.ai_addr) }
  }

  /// The address to listen on. IPv4 wins, since `localhost` names `::1` even where IPv6 is turned off.
  static func preferred(host: String, port: Int) throws(StartError) -> SocketAddress {
    guard let number = UInt16(exactly: port) else {
      throw StartError(description: "cannot listen on port \(port): a port is from 0 to 65535")
    }
    let addresses = try resolve(host: host, port: number)
    return addresses.first { $0.family == AF_INET } ?? addresses[0]
  }

  var family: Int32 { Int32(storage.ss_family) }

  /// Both families keep it in the same place.
  var port: Int { withUnsafeBytes(of: storage) { Int(UInt16(bigEndian: $0.load(as: sockaddr_in.self).sin_port)) } }

  /// In numbers. An IPv4 peer of an IPv6 socket reads as plain IPv4.
  var host: String {
    let text = withUnsafeTemporaryAllocation(of: CChar.self, capacity: Int(NI_MAXHOST)) { buffer in
      let status = withPointer {
        getnameinfo($0, $1, buffer.baseAddress, socklen_t(buffer.count), nil, 0, NI_NUMERICHOST)
      }
      guard status == 0, let start = buffer.baseAddress else { return "" }
      return String(cString: start)
    }
    let mapped = "::ffff:"
    return text.hasPrefix(mapped) && text.contains(".") ? String(text.dropFirst(mapped.count)) : text
  }

  var isLoopback: Bool { host == "::1" || host.hasPrefix("127.") }

  var description: String { host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)" }

  func withPointer<Result>(_ body: (UnsafePointer<sockaddr>, socklen_t) -> Result) -> Result {
    withUnsafePointer(to: storage) { storage in
      storage.withMemoryRebound(to: sockaddr.self, capacity: 1) { body($0, Self.length(family: family)) }
    }
  }

  private static func length(family: Int32) -> socklen_t {
    socklen_t(family == AF_INET6 ? MemoryLayout<sockaddr_in6>.size : MemoryLayout<sockaddr_in>.size)
  }
}
