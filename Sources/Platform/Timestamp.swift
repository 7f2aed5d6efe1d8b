import Glibc

/// A moment on the wall clock.
package struct Timestamp: Comparable, Hashable, Sendable, CustomStringConvertible {
  /// Since 1970.
  package let milliseconds: Int

  package init(milliseconds: Int) {
    self.milliseconds = milliseconds
  }

  package static var now: Timestamp {
    var time = timespec()
    clock_gettime(CLOCK_REALTIME, &time)
    return Timestamp(milliseconds: time.tv_sec * 1000 + time.tv_nsec / 1_000_000)
  }

  package var seconds: Int { milliseconds / 1000 }

  package func adding(seconds: Int) -> Timestamp {
    Timestamp(milliseconds: milliseconds + seconds * 1000)
  }

  package static func < (left: Timestamp, right: Timestamp) -> Bool {
    left.milliseconds < right.milliseconds
  }

  /// RFC 3339, in UTC.
  package var description: String {
    var time = seconds
    var parts = tm()
    gmtime_r(&time, &parts)
    let whole = String(unsafeUninitializedCapacity: 32) { buffer in
      buffer.withMemoryRebound(to: CChar.self) { text in
        text.baseAddress.map { strftime($0, text.count, "%FT%T", &parts) } ?? 0
      }
    }
    return "\(whole).\(String(1000 + milliseconds % 1000).dropFirst())Z"
  }
}
