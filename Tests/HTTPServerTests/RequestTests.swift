import HTTPServer
import Testing

@Suite(.serialized) struct RequestTests {
  @Test(arguments: [
    ("/", []), ("/a/b", ["a", "b"]), ("/a/", ["a", ""]), ("//", ["", ""]), ("/a%2Fb/c", ["a/b", "c"]),
    ("/a%00b", ["a\0b"]), ("/%252F", ["%2F"]), ("/a+b", ["a+b"]), ("/caf%c3%A9/é", ["café", "é"]), ("/?a/b", []),
    ("http://test/a/b", ["a", "b"]), ("http://test", []),
  ])
  func aPathIsSplitAndThenDecodedOnce(target: String, path: [String]) throws {
    let server = try serve { ok("\($0.path)") }
    defer { server.shutDown(within: .zero) }
    #expect(try Client(server).get(target).body == "\(path)")
  }

  @Test func aQueryIsDecodedInOrder() throws {
    let server = try serve { ok("\($0.query.map { [$0.name, $0.value] })") }
    defer { server.shutDown(within: .zero) }
    let expected = [["b", "x y+"], ["flag", ""], ["a&", "1=2?"], ["b", ""]]
    #expect(try Client(server).get("/?b=x+y%2B&&flag&a%26=1=2?&b=").body == "\(expected)")
  }

  @Test(arguments: [
    ("/a%", "the path has a % without two hex digits after it"),
    ("/a%2/b", "the path has a % without two hex digits after it"),
    ("/?a=%zz", "the query has a % without two hex digits after it"),
    ("/%ff", "the path is not UTF-8"), ("/?%c3=1", "the query is not UTF-8"), ("a", "the path does not start with /"),
  ])
  func aBrokenTargetIsRefusedWithItsCause(target: String, cause: String) throws {
    let server = try serve()
    defer { server.shutDown(within: .zero) }
    let answer = try Client(server).get(target)
    #expect(answer.status == 400)
    #expect(answer.body == cause)
  }

  @Test func aQueryOfManyParametersArrivesWhole() throws {
    let server = try serve { ok("\($0.query.count)") }
    defer { server.shutDown(within: .zero) }
    #expect(try Client(server).get("/?" + String(repeating: "a&", count: 2000)).body == "2000")
  }

  @Test func methodHeadersAndPeerArrive() throws {
    let server = try serve { ok("\($0.method) \($0.peer) \($0.headers.map { [$0.name, $0.value] })") }
    defer { server.shutDown(within: .zero) }
    let client = try Client(server, sending: request("/", method: "PUT", headers: ["X-Tag:  One \t", "x-TAG:"]))
    #expect(try client.answer().body == #"PUT 127.0.0.1 [["host", "test"], ["x-tag", "One"], ["x-tag", ""]]"#)
  }

  @Test(arguments: 0..<3)
  func eightKibibytesOfHeadersFit(shape: Int) throws {
    let server = try serve()
    defer { server.shutDown(within: .zero) }
    let long = String(repeating: "a", count: 8192)
    let shapes = [["Authorization: \(long)"], ["Cookie: a=\(long)"], (0..<100).map { "X-\($0): \(long.prefix(80))" }]
    let client = try Client(server)
    for _ in 0..<2 {
      try client.send(request("/", method: "POST", headers: shapes[shape] + ["Content-Length: 8192"], body: long))
      #expect(try client.answer().body == long)
    }
  }

  @Test(
    arguments: [("X: ", String(repeating: "a", count: 30)), ("X: 1", "\r\nX: 1"), ("Cookie: ", "a=1; ")],
    [1_000, 100_000])
  func headersThatDoNotFitAreRefused(header: (start: String, piece: String), pieces: Int) throws {
    let server = try serve()
    defer { server.shutDown(within: .zero) }
    let line = header.start + String(repeating: header.piece, count: pieces)
    let client = try Client(server, sending: request("/", headers: [line]))
    #expect(try client.answer().status == 431)
  }

  @Test func headGetsTheLengthAndNoBody() throws {
    let server = try serve { ok($0.method) }
    defer { server.shutDown(within: .zero) }
    let client = try Client(server, sending: request("/", method: "HEAD"))
    #expect(try client.answer(hasBody: false).headers["content-length"] == "4")
    #expect(try client.get("/").body == "GET")
  }

  @Test func aHeaderValueCannotStartAnotherHeader() throws {
    let server = try serve { Response(status: 200, headers: [("Location", $0.path[0])]) }
    defer { server.shutDown(within: .zero) }
    let answer = try Client(server).get("/a%0D%0ASet-Cookie:%00b")
    #expect(answer.headers["location"] == "a  Set-Cookie: b")
    #expect(answer.headers["set-cookie"] == nil)
  }

  @Test func pipelinedRequestsAreAnsweredInOrder() throws {
    let server = try serve { request in
      if request.path == ["slow"] { await pause() }
      return ok(request.path[0])
    }
    defer { server.shutDown(within: .zero) }
    let names = ["slow", "a", "slow", "slow", "b"]
    let client = try Client(server, sending: names.map { request("/\($0)") }.joined())
    #expect(try names.map { _ in try client.answer().body } == names)
  }
}
