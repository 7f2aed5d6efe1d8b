import Glibc

/// Unbuffered lines. Each goes out in one write, so lines from different threads do not mix.
package enum Console {
  package static func output(_ line: String) { write(line, to: STDOUT_FILENO) }
  package static func error(_ line: String) { write(line, to: STDERR_FILENO) }

  private static func write(_ line: String, to descriptor: Int32) {
    var remaining = Array((line + "\n").utf8)[...]
    while !remaining.isEmpty {
      let written = remaining.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
      guard written >= 0 || errno == EINTR else { return }
      remaining = remaining.dropFirst(max(written, 0))
    }
  }
}
