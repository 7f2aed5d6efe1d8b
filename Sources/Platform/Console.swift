import Glibc

/// Unbuffered lines. Each goes out in one write, so lines from different threads do not mix.
package enum Console {
  package static func output(_ line: String) { write(line + "\n", to: STDOUT_FILENO) }
  package static func error(_ line: String) { write(line + "\n", to: STDERR_FILENO) }
  /// With no line break.
  package static func prompt(_ text: String) { write(text, to: STDOUT_FILENO) }

  private static func write(_ text: String, to descriptor: Int32) {
    var remaining = Array(text.utf8)[...]
    while !remaining.isEmpty {
      let written = remaining.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
      guard written >= 0 || errno == EINTR else { return }
      remaining = remaining.dropFirst(max(written, 0))
    }
  }
}
