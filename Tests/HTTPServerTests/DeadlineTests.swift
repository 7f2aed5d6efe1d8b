import HTTPServer
import Testing

@Suite(.serialized) struct DeadlineTests {
  @Test(
    arguments: [
      "GET /", "GET / HTTP/1.1\r\nX: ", request("/", method: "POST", headers: ["Content-Length: 9999"]),
      request("/", method: "POST", headers: ["Transfer-Encoding: chunked"], body: "ffff\r\n"),
    ], [false, true])
  func aClientThatTricklesItsRequestIsDropped(start: String, isReused: Bool) throws {
    let server = try serve(requestDeadline: .milliseconds(50))
    defer { server.shutDown(within: .zero) }
    let client = try Client(server)
    if isReused { _ = try client.get("/") }
    try client.send(start)
    for _ in 0..<2000 where !client.isReadable(withinMilliseconds: 5) { try? client.send("a") }
    try #require(client.isReadable(withinMilliseconds: 0))
    #expect(try client.isHungUp())
  }

  @Test func theDeadlineSparesIdleConnectionsAndSlowResponders() throws {
    let gate = Gate()
    let server = try serve(requestDeadline: .milliseconds(100)) { request in
      if request.path == ["slow"] { await gate.pass() }
      return ok("done")
    }
    defer { server.shutDown(within: .zero) }
    let (unused, used) = (try Client(server), try Client(server))
    _ = try used.get("/")
    let waiting = try Client(server, sending: request("/slow"))
    try gate.awaitArrivals(1)

    #expect(!waiting.isReadable(withinMilliseconds: 300))
    gate.open()
    #expect(try [waiting.answer(), unused.get("/"), used.get("/")].map(\.body) == ["done", "done", "done"])
  }

  @Test func theIdleTimeoutClosesASilentConnectionButNotOneThatWaits() throws {
    let gate = Gate()
    let server = try serve(requestDeadline: .seconds(1), idleTimeout: .seconds(1)) { _ in
      await gate.pass()
      return ok("done")
    }
    defer { server.shutDown(within: .zero) }
    let waiting = try Client(server, sending: request("/"))
    try gate.awaitArrivals(1)
    #expect(try Client(server).isHungUp())
    gate.open()
    #expect(try waiting.answer().body == "done")
  }

  @Test(arguments: ["GET", "POST"], [false, true])
  func aClientThatHalfClosesGetsItsAnswerAndThenTheEnd(method: String, waits: Bool) throws {
    let gate = Gate()
    let server = try serve(threads: 1, requestDeadline: .milliseconds(500)) { request in
      if request.path == ["wait"] { await gate.pass() }
      return ok("done")
    }
    defer { server.shutDown(within: .zero) }
    let client = try Client(server, sending: request(waits ? "/wait" : "/", method: method))
    client.finishSending()
    if waits {
      try gate.awaitArrivals(1)
      // The only loop has gone round by the time that it answers this.
      _ = try Client(server).get("/")
      gate.open()
    }
    #expect(try client.answer().status == 200)
    #expect(try client.isHungUp())
  }
}
