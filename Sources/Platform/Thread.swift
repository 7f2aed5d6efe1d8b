import Dispatch
import Glibc

/// A thread of its own, for work that blocks and so must stay off Swift's cooperative pool.
package final class Thread: Sendable {
  private let name: String
  private let body: @Sendable () -> Void
  private let running = DispatchGroup()

  /// Starts `body` at once. `name` shows in `top` and in profiles, cut to 15 bytes.
  package init(name: String, body: @escaping @Sendable () -> Void) throws(SystemError) {
    self.name = name
    self.body = body
    running.enter()
    var handle = pthread_t()
    let reference = Unmanaged.passRetained(self)
    let status = pthread_create(
      &handle, nil,
      { pointer in
        pointer.map { Unmanaged<Thread>.fromOpaque($0).takeRetainedValue() }?.run()
        return nil
      }, reference.toOpaque())
    guard status == 0 else {
      running.leave()
      reference.release()
      throw SystemError("cannot start the \(name) thread", code: status)
    }
    pthread_detach(handle)
  }

  /// Blocks the calling thread.
  package static func sleep(for duration: Duration) {
    usleep(UInt32(duration / .microseconds(1)))
  }

  /// Blocks until `body` has returned.
  package func join() {
    running.wait()
  }

  private func run() {
    // Glibc's Swift module hides pthread_setname_np.
    let file = open("/proc/thread-self/comm", O_WRONLY | O_CLOEXEC)
    _ = write(file, name, name.utf8.count)
    close(file)
    body()
    running.leave()
  }
}
