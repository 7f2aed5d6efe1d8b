import HTTPServer
import Platform

/// Whose `X-Forwarded-For` is believed.
package enum TrustedProxies: Sendable {
  case none
  /// Whoever connects, for one hop.
  case peer
  case networks([IPNetwork])

  /// Each proxy adds the address that it heard from, so only the end of the header is more than a claim.
  func client(of request: Request) -> IPAddress {
    var client = IPAddress(request.peer) ?? .unknown
    let hops = request.header("x-forwarded-for")?.filter { $0 != " " && $0 != "\t" }.split(separator: ",") ?? []
    for (depth, hop) in hops.reversed().enumerated() {
      guard trusts(client, depth: depth), let address = IPAddress(forwarded: hop) else { break }
      client = address
    }
    return client
  }

  private func trusts(_ address: IPAddress, depth: Int) -> Bool {
    switch self {
    case .none: false
    case .peer: depth == 0
    case .networks(let networks): networks.contains { $0.contains(address) }
    }
  }
}

extension IPAddress {
  /// Some load balancers add the port: `192.0.2.1:443`, `[2001:db8::1]:443`.
  fileprivate init?(forwarded text: Substring) {
    let host = text.hasPrefix("[") ? text.dropFirst().prefix { $0 != "]" } : text.prefix { $0 != ":" }
    guard let address = IPAddress(String(text)) ?? IPAddress(String(host)) else { return nil }
    self = address
  }
}
