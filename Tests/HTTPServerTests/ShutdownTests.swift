import Dispatch
import HTTPServer
import Platform
import Testing

@Suite(.serialized) struct ShutdownTests {
  @Test func requestsBegunAreFinishedAndIdleConnectionsClosed() throws {
    let gate = Gate()
    let large = String(repeating: "a", count: 8_000_000)
    let server = try serve { request in
      if request.path == ["wait"] { await gate.pass() }
      return ok(request.path == ["large"] ? large : "done")
    }
    let idle = try [Client(server), Client(server)]
    _ = try idle[0].get("/")
    let inRequestLine = try Client(server, sending: "GET / HT")
    let inBody = try Client(server, sending: request("/", method: "POST", headers: ["Content-Length: 2"], body: "a"))
    let unflushed = try Client(server, sending: request("/large"))
    let waiting = try Client(server, sending: request("/wait"))
    try gate.awaitArrivals(1)

    let hasEnded = DispatchSemaphore(value: 0)
    _ = try Thread(name: "shutdown") {
      server.shutDown(within: .seconds(60))
      hasEnded.signal()
    }
    #expect(try idle.allSatisfy { try $0.isHungUp() })
    #expect(throws: SystemError.self) { try Client(server) }
    #expect(hasEnded.wait(timeout: .now()) == .timedOut)

    try inRequestLine.send("TP/1.1\r\nHost: test\r\n\r\n")
    try inBody.send("b")
    gate.open()
    for client in [inRequestLine, inBody, waiting] {
      let answer = try client.answer()
      #expect(answer.body == "done")
      #expect(answer.headers["connection"] == "close")
    }
    #expect(try unflushed.answer().body.utf8.count == large.utf8.count)
    try hasEnded.awaitSignal()
  }

  @Test func aRequestThatOutlastsTheGraceIsDroppedAndItsTaskStillEnds() throws {
    let gate = Gate()
    let hasEnded = DispatchSemaphore(value: 0)
    let server = try serve { _ in
      await gate.pass()
      hasEnded.signal()
      return ok("late")
    }
    let client = try Client(server, sending: request("/"))
    try gate.awaitArrivals(1)
    server.shutDown(within: .milliseconds(20))
    #expect(try client.isHungUp())
    gate.open()
    try hasEnded.awaitSignal()
  }

  @Test func thePortCanBeTakenAgainAtOnce() throws {
    let first = try serve()
    let client = try Client(first)
    _ = try client.get("/")
    first.shutDown(within: .seconds(60))
    let second = try serve(port: first.port)
    defer { second.shutDown(within: .zero) }
    #expect(try Client(second).get("/").status == 200)
    #expect(try client.isHungUp())
  }
}
