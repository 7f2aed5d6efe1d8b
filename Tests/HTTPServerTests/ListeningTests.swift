import Glibc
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

  // The limit belongs to the whole process, so this needs one of its own, which older toolchains cannot start.
  #if compiler(>=6.2)
    @Test func theDescriptorLimitIsRaisedAndReachingItIsSurvivedWithoutSpinning() async {
      await #expect(processExitsWith: .success) {
        let openFiles = __rlimit_resource_t(RLIMIT_NOFILE.rawValue)
        var limit = rlimit(rlim_cur: 64, rlim_max: 128)
        try #require(setrlimit(openFiles, &limit) == 0)
        let server = try serve()
        defer { server.shutDown(within: .zero) }
        getrlimit(openFiles, &limit)
        #expect(limit.rlim_cur == 128)

        let (accepted, waiting) = (try Client(server), Client())
        _ = try accepted.get("/")
        var ballast: [Int32] = []
        while case let descriptor = dup(STDERR_FILENO), descriptor >= 0 { ballast.append(descriptor) }
        try waiting.connect(to: server)
        try waiting.send(request("/"))

        let processorTimeBefore = clock()
        #expect(!waiting.isReadable(withinMilliseconds: 300))
        #expect(clock() - processorTimeBefore < 50_000)
        #expect(try accepted.get("/").status == 200)
        for descriptor in ballast { close(descriptor) }
        #expect(try waiting.answer().status == 200)
      }
    }
  #endif
}
