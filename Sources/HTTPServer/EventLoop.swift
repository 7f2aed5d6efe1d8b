import Glibc
import Platform

/// A thread that drives one daemon and runs its requests' tasks.
///
/// libmicrohttpd's own epoll thread stalls when a multiple of 128 connections is ready at once: it takes a full batch
/// to mean that more is coming, and blocks for it. Here it is only ever asked to run without waiting.
struct EventLoop: Sendable {
  private let driver: Driver
  private let thread: Thread

  init(_ configuration: Server.Configuration, responder: any Responder) throws {
    let driver = try Driver(configuration, responder: responder)
    self.driver = driver
    thread = try Thread(name: "http") { driver.run() }
  }

  /// Takes over `socket`.
  func adopt(_ socket: Int32, from peer: SocketAddress) {
    Task(executorPreference: driver.executor) { [driver] in driver.daemon.adopt(socket, from: peer) }
  }

  /// Drains the loops side by side, and returns when all have ended.
  static func shutDown(_ loops: [EventLoop], isTimeUp: @escaping @Sendable () -> Bool) {
    for driver in loops.map(\.driver) {
      Task(executorPreference: driver.executor) { driver.drain(until: isTimeUp) }
    }
    for loop in loops { loop.thread.join() }
  }
}

/// Unchecked because everything but `executor` is touched only on the loop's thread.
private final class Driver: @unchecked Sendable {
  let executor: LoopExecutor
  let daemon: Daemon
  private let requestDeadline: Duration
  private var sweepInterval: Duration
  private var nextSweep = ContinuousClock.now
  /// Set once it drains.
  private var isTimeUp: (() -> Bool)?
  private var watched: [pollfd] = []

  init(_ configuration: Server.Configuration, responder: any Responder) throws {
    executor = try LoopExecutor()
    daemon = try Daemon(configuration, responder: responder, executor: executor)
    requestDeadline = configuration.requestDeadline
    sweepInterval = min(max(requestDeadline / 20, .milliseconds(10)), .seconds(1))
  }

  func run() {
    while true {
      executor.runJobs()
      daemon.run()
      let now = ContinuousClock.now
      daemon.lingering.discardInput(now: now)
      if let isTimeUp, daemon.connections.isEmpty || isTimeUp() { break }
      if now >= nextSweep {
        for connection in daemon.connections.values {
          connection.sweep(now: now, requestDeadline: requestDeadline, interval: sweepInterval)
        }
        nextSweep = now + sweepInterval
      }
      if !daemon.hasWork { sleep(for: nextSweep - now) }
    }
    daemon.stop()
    executor.end()
  }

  func drain(until isTimeUp: @escaping () -> Bool) {
    self.isTimeUp = self.isTimeUp ?? isTimeUp
    daemon.isDraining = true
    sweepInterval = .milliseconds(10)
    nextSweep = .now
  }

  /// Never longer than a sweep, which is often enough for the daemon's idle timeout too.
  private func sleep(for duration: Duration) {
    watched.removeAll(keepingCapacity: true)
    watched.append(pollfd(reading: daemon.descriptor))
    watched.append(contentsOf: daemon.lingering.descriptors.map(pollfd.init(reading:)))
    executor.sleep(watching: &watched, milliseconds: Int32((duration / .milliseconds(1)).rounded(.up)))
  }
}
