import HTTPServer
import Testing

@Suite(.serialized) final class BodyTests {
  let server: Server

  init() throws {
    server = try serve()
  }

  private func post(_ body: String, chunked: Bool) -> String {
    guard chunked else {
      return request("/", method: "POST", headers: ["Content-Length: \(body.utf8.count)"], body: body)
    }
    let chunks = "\(String(body.utf8.count, radix: 16))\r\n\(body)\r\n0\r\n\r\n"
    return request("/", method: "POST", headers: ["Transfer-Encoding: chunked"], body: chunks)
  }

  @Test(arguments: [false, true])
  func aBodyAtTheLimitArrivesWholeAndKeepsTheConnection(chunked: Bool) throws {
    let body = String(repeating: "0123456789", count: TestResponder.limit / 10)
    let client = try Client(server)
    for text in [body, "next"] {
      try client.send(post(text, chunked: chunked))
      #expect(try client.answer().body == text)
    }
  }

  @Test func chunksAreJoined() throws {
    let client = try Client(server, sending: request("/", method: "POST", headers: ["Transfer-Encoding: Chunked"]))
    for piece in ["2\r\nab\r\n", "3\r\nc", "de\r\n", "0\r\n\r\n"] { try client.send(piece) }
    #expect(try client.answer().body == "abcde")
  }

  /// The larger size is more than the sockets' buffers hold, so the server must keep reading after it has refused.
  @Test(arguments: [false, true], [TestResponder.limit + 1, 20_000_000])
  func aClientThatSendsTooMuchBeforeReadingStillReadsItsRefusal(chunked: Bool, size: Int) throws {
    let client = try Client(server, sending: post(String(repeating: "a", count: size), chunked: chunked))
    let answer = try client.answer()
    #expect(answer.status == 413)
    #expect(answer.body == "over \(TestResponder.limit)")
    #expect(try client.isHungUp())
  }

  @Test(arguments: [[], ["Expect: 100-continue"]])
  func anOversizedBodyIsRefusedBeforeItIsSent(headers: [String]) throws {
    let head = request("/", method: "POST", headers: headers + ["Content-Length: 10000000000000000000"])
    #expect(try Client(server, sending: head).answer().status == 413)
  }

  @Test func aClientThatExpectsContinueIsToldToGoOn() throws {
    let head = request("/", method: "POST", headers: ["Expect: 100-continue", "Content-Length: 2"])
    let client = try Client(server, sending: head)
    #expect(try client.answer().status == 100)
    try client.send("hi")
    #expect(try client.answer().body == "hi")
  }

  /// libmicrohttpd words this refusal itself.
  @Test(arguments: ["+5", "-1", "5, 5", ""])
  func aLengthThatIsNotANumberIsRefused(length: String) throws {
    let client = try Client(server, sending: request("/", method: "POST", headers: ["Content-Length: \(length)"]))
    let answer = try client.answer()
    #expect(answer.status == 400)
    #expect(answer.headers["connection"] == "close")
  }

  @Test(arguments: [
    ["Content-Length: 5", "Content-Length: 0"], ["Content-Length: 5", "Transfer-Encoding: chunked"],
    ["Transfer-Encoding: chunked", "Transfer-Encoding: chunked"], ["Transfer-Encoding: gzip, chunked"],
    ["Content-Length : 5"],
  ])
  func anAmbiguousLengthIsRefusedAndEndsTheConnection(headers: [String]) throws {
    let text = request("/", method: "POST", headers: headers, body: "0\r\n\r\n") + request("/next")
    let client = try Client(server, sending: text)
    #expect(try client.answer().status == 400)
    #expect(try client.isHungUp())
  }
}
