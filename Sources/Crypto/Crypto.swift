import CSodium

/// libsodium's randomness and hashing.
package enum Crypto {
  /// Picks the fastest code for this processor. Everything here works without it, only slower.
  private static let setUp = sodium_init()

  package static func randomBytes(_ count: Int) -> [UInt8] {
    _ = setUp
    var bytes = [UInt8](repeating: 0, count: count)
    randombytes_buf(&bytes, count)
    return bytes
  }

  /// 32 bytes of BLAKE2b.
  package static func digest(_ message: [UInt8]) -> [UInt8] {
    _ = setUp
    var digest = [UInt8](repeating: 0, count: 32)
    crypto_generichash(&digest, 32, message, UInt64(message.count), nil, 0)
    return digest
  }

  package static func hex(_ bytes: [UInt8]) -> String {
    var text = [CChar](repeating: 0, count: bytes.count * 2 + 1)
    sodium_bin2hex(&text, text.count, bytes, bytes.count)
    return String(decoding: text.dropLast().map(UInt8.init), as: UTF8.self)
  }
}
