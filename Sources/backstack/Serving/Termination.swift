import Dispatch
import Glibc

/// Catches SIGTERM and SIGINT from the moment it is made.
struct Termination {
  private let sources: [any DispatchSourceSignal]
  private let signals: AsyncStream<Void>

  init() {
    // A file that has reached its size limit must be a failed write, like a full disk, and not the end.
    signal(SIGXFSZ, SIG_IGN)
    let (signals, continuation) = AsyncStream<Void>.makeStream()
    self.signals = signals
    sources = [SIGTERM, SIGINT].map { number in
      signal(number, SIG_IGN)
      let source = DispatchSource.makeSignalSource(signal: number)
      source.setEventHandler { continuation.finish() }
      source.resume()
      return source
    }
  }

  func wait() async {
    for await _ in signals {}
    withExtendedLifetime(sources) {}
  }
}
