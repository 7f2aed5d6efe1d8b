import Dispatch
import Glibc
import HTTPServer
import Testing

@Suite(.serialized) struct LoadTests {
  @Test(arguments: [128, 256, 127, 129])
  func connectionsThatAreReadyAtOnceAreAllAnswered(count: Int) throws {
    let (isBlocked, release) = (DispatchSemaphore(value: 0), DispatchSemaphore(value: 0))
    let server = try serve(threads: 1) { request in
      if request.path == ["block"] {
        isBlocked.signal()
        release.block()
      }
      return ok(request.path[0])
    }
    defer { server.shutDown(within: .zero) }
    let clients = try (0..<count).map { _ in try Client(server) }
    for client in clients { _ = try client.get("/accepted") }

    // While the only loop is held up, every request arrives, so that its next look finds exactly `count`.
    let blocker = try Client(server, sending: request("/block"))
    try isBlocked.awaitSignal()
    for (index, client) in clients.enumerated() { try client.send(request("/\(index)")) }
    release.signal()

    #expect(try clients.map { try $0.answer().body } == (0..<count).map(String.init))
    #expect(try blocker.answer().body == "block")
  }

  @Test func oneLoopHoldsMoreConnectionsThanLibmicrohttpdAllowsByDefault() throws {
    let server = try serve(threads: 1)
    defer { server.shutDown(within: .zero) }
    let clients = try (0..<1100).map { _ in try Client(server, sending: request("/")) }
    #expect(try clients.allSatisfy { try $0.answer().status == 200 })
  }

  @Test func waitingRequestsHoldUpNoOtherAndAreAnsweredAfterABurst() throws {
    let gate = Gate()
    let server = try serve { request in
      if request.path != ["quick"] { await gate.pass() }
      return ok(request.path[0])
    }
    defer { server.shutDown(within: .zero) }
    let clients = try (0..<64).map { _ in try Client(server) }
    for _ in 0..<5 {
      for (index, client) in clients.enumerated() { try client.send(request("/\(index)")) }
      try gate.awaitArrivals(clients.count)
      #expect(try Client(server).get("/quick").body == "quick")
      gate.open()
      #expect(try clients.map { try $0.answer().body } == clients.indices.map(String.init))
    }
  }

  @Test func aResponderStaysOnItsLoopsThread() throws {
    let server = try serve { _ in
      let thread = pthread_self()
      await pause()
      await Task.yield()
      return ok("\(thread) \(pthread_self())")
    }
    defer { server.shutDown(within: .zero) }
    let threads = try (0..<4).map { _ in try Client(server).get("/").body.split(separator: " ") }
    #expect(threads.allSatisfy { $0[0] == $0[1] })
    #expect(Set(threads).count == 2)
  }

  @Test func aClientThatLeavesWhileItsRequestWaitsDoesNoHarm() throws {
    let gate = Gate()
    let server = try serve(threads: 1) { request in
      guard request.path == ["wait"] else { return ok("alive") }
      await gate.pass()
      return ok(String(repeating: "a", count: 10_000_000))
    }
    defer { server.shutDown(within: .zero) }
    _ = try Client(server, sending: request("/wait"))
    try gate.awaitArrivals(1)
    gate.open()
    #expect(try Client(server).get("/").body == "alive")
  }
}
