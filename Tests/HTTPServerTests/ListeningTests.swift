import HTTPServer
import Testing

@Suite(.serialized) struct ListeningTests {
  private func failure(host: String = "127.0.0.1", port: Int = 0) -> String? {
    do {
      _ = try serve(host: host, port: port)
      return nil
    } catch {
      return "\(error)"
    }
  }

  @Test func aSecondServerOnThePortIsRefused() throws {
    let server = try serve()
    defer { server.shutDown(within: .zero) }
    #expect(failure(port: server.port) == "cannot listen on 127.0.0.1:\(server.port): Address already in use")
    #expect(try Client(server).get("/").status == 200)
  }

  @Test(arguments: [-1, 65536])
  func aPortOutOfRangeIsNamed(port: Int) {
    #expect(failure(port: port) == "cannot listen on port \(port): a port is from 0 to 65535")
  }

  @Test func anEmptyHostIsNamed() {
    #expect(failure(host: "")?.hasPrefix(#"cannot resolve "": "#) == true)
  }

  @Test(arguments: [
    ("127.0.0.1", true), ("127.8.9.10", true), ("::1", true), ("::ffff:127.0.0.1", true), ("localhost", true),
    ("0.0.0.0", false), ("::", false), ("192.0.2.1", false), ("::ffff:192.0.2.1", false), ("::127.0.0.1", false),
  ])
  func loopbackIsToldFromTheRest(host: String, isLoopback: Bool) throws {
    #expect(try Server.isLoopback(host: host) == isLoopback)
  }
}
