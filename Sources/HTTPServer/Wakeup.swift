import CMicrohttpd
import Glibc
import Platform

/// An eventfd, by which one thread ends another's `poll`.
final class Wakeup: Sendable {
  let descriptor: Int32

  init() throws(SystemError) {
    let descriptor = eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK))
    guard descriptor >= 0 else { throw SystemError("cannot create an eventfd") }
    self.descriptor = descriptor
  }

  deinit {
    close(descriptor)
  }

  func signal() {
    eventfd_write(descriptor, 1)
  }

  func reset() {
    var count: eventfd_t = 0
    eventfd_read(descriptor, &count)
  }
}

extension pollfd {
  init(reading descriptor: Int32) {
    self.init(fd: descriptor, events: Int16(POLLIN), revents: 0)
  }
}
