import CMicrohttpd
import Glibc
import Platform

/// A libmicrohttpd daemon with no thread or listener of its own, and its connections. It belongs to one event loop.
final class Daemon {
  /// For each connection. It takes 8 KiB of headers even if they are all cookies, which libmicrohttpd stores twice.
  private static let connectionMemory = 24 * 1024

  let responder: any Responder
  let executor: LoopExecutor
  let lingering: LingeringSockets
  private(set) var connections: [Int32: Connection] = [:]
  /// Answers close their connections, and idle ones are dropped.
  var isDraining = false
  /// For work that libmicrohttpd does not count as such: a ready socket, or a connection that was added or resumed.
  var needsRun = false
  /// Adopted, but in `connections` only after the next run.
  private var arrivals = 0
  private var handle: OpaquePointer?

  init(
    _ configuration: Server.Configuration, responder: any Responder, executor: LoopExecutor, lingering: LingeringSockets
  ) throws(SystemError) {
    self.responder = responder
    self.executor = executor
    self.lingering = lingering
    let context = Unmanaged.passUnretained(self).toOpaque()
    let idleSeconds = UInt32(min(max((configuration.idleTimeout / .seconds(1)).rounded(.up), 1), 1_000_000))
    let options: [[any CVarArg]] = [
      [MHD_OPTION.CONNECTION_LIMIT.rawValue, Int32.max],
      [MHD_OPTION.CONNECTION_MEMORY_LIMIT.rawValue, Self.connectionMemory],
      [MHD_OPTION.CONNECTION_TIMEOUT.rawValue, idleSeconds],
      [MHD_OPTION.SIGPIPE_HANDLED_BY_APP.rawValue, Int32(1)],
      [MHD_OPTION.NOTIFY_CONNECTION.rawValue, unsafeBitCast(Self.onConnection, to: Int.self), OpaquePointer(context)],
      [MHD_OPTION.URI_LOG_CALLBACK.rawValue, unsafeBitCast(Self.onRequestLine, to: Int.self), 0],
      [MHD_OPTION.NOTIFY_COMPLETED.rawValue, unsafeBitCast(Self.onRequestEnd, to: Int.self), 0],
      [MHD_OPTION.END.rawValue],
    ]
    let flags = MHD_USE_EPOLL.rawValue | MHD_USE_NO_LISTEN_SOCKET.rawValue | MHD_ALLOW_SUSPEND_RESUME.rawValue
    handle = withVaList(options.flatMap { $0 }) { MHD_start_daemon_va(flags, 0, nil, nil, Self.onRequest, nil, $0) }
    guard handle != nil else { throw SystemError("cannot start libmicrohttpd") }
  }

  deinit {
    stop()
  }

  var connectionCount: Int { connections.count + arrivals }

  /// Readable when a socket is ready.
  var descriptor: Int32 { mhd_epoll_descriptor(handle) }

  /// Whether `run` has more to do without waiting for a socket.
  var hasWork: Bool {
    var milliseconds: UInt64 = 0
    return needsRun || (MHD_get_timeout(handle, &milliseconds) == .YES && milliseconds == 0)
  }

  /// Takes over `socket`. libmicrohttpd closes it even if it fails.
  func adopt(_ socket: Int32, from peer: SocketAddress) {
    (needsRun, arrivals) = (true, arrivals + 1)
    _ = peer.withPointer { MHD_add_connection(handle, socket, $0, $1) }
  }

  /// Does what can be done without waiting.
  func run() {
    (needsRun, arrivals) = (false, 0)
    MHD_run(handle)
  }

  /// Drops every connection. libmicrohttpd aborts the process if it is stopped with one suspended.
  func stop() {
    guard handle != nil else { return }
    for connection in connections.values { connection.abandon() }
    run()
    MHD_stop_daemon(handle)
    handle = nil
  }

  private static let onConnection: MHD_NotifyConnectionCallback = { context, handle, socketContext, event in
    guard let context, let handle else { return }
    let daemon = Unmanaged<Daemon>.fromOpaque(context).takeUnretainedValue()
    if event == .CONNECTION_NOTIFY_STARTED {
      let connection = Connection(handle, daemon: daemon)
      daemon.connections[mhd_socket(handle)] = connection
      socketContext?.pointee = Unmanaged.passUnretained(connection).toOpaque()
    } else {
      daemon.connections.removeValue(forKey: mhd_socket(handle))?.didClose()
    }
  }

  /// The one place that sees the target as it was sent, before `%2F` is a slash and `%00` its end.
  /// What it returns is the context of the request's other callbacks.
  private static let onRequestLine:
    @convention(c) (UnsafeMutableRawPointer?, UnsafePointer<CChar>?, OpaquePointer?) -> UnsafeMutableRawPointer? = {
      _, target, handle in
      let context = mhd_socket_context(handle)
      Connection.from(context)?.didReadRequestLine(
        target: UnsafeRawBufferPointer(start: target, count: target.map(strlen) ?? 0))
      // libmicrohttpd would parse the query again, and falls silent if the parameters outgrow its memory. Empty it.
      if let target, let questionMark = strchr(target, Int32(UInt8(ascii: "?"))) { questionMark[1] = 0 }
      return context
    }

  private static let onRequest: MHD_AccessHandlerCallback = { _, _, _, method, _, piece, pieceSize, context in
    guard let connection = Connection.from(context?.pointee), let method, let pieceSize else { return .NO }
    let bytes = UnsafeRawBufferPointer(start: piece, count: pieceSize.pointee)
    pieceSize.pointee = 0
    return connection.advance(method: method, bodyPiece: bytes) ? .YES : .NO
  }

  private static let onRequestEnd: MHD_RequestCompletedCallback = { _, _, context, _ in
    Connection.from(context?.pointee)?.didEndRequest()
  }
}

extension Connection {
  fileprivate static func from(_ context: UnsafeMutableRawPointer?) -> Connection? {
    context.map { Unmanaged<Connection>.fromOpaque($0).takeUnretainedValue() }
  }
}
