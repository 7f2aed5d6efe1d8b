import Testing

@testable import BackstackClient

extension ClientTests {
  @Test func aFlowThatEndsBeforeItsStartIsAnsweredStillGivesItsOutcome() async throws {
    let rig = try await Rig()
    let (session, other) = try await rig.freeForm()
    try await rig.network(["holdAnswers": true])
    let flow = Task { try await session.present(flow: "auth", startingAt: Destination("login")) }
    try await until { other.stack == ["login"] }
    try await other.perform(.finish(outcome: "signedIn", result: ["user": 7]))
    try await until { session.revision == 3 }
    try await rig.network(["holdAnswers": false])
    #expect(try await flow.value == .ended(Ending(outcome: "signedIn", reason: "finish", result: ["user": 7])))
  }

  @Test func anAnswerThatSkipsAnEndingWaitsForTheStreamToTellIt() async throws {
    let rig = try await Rig()
    let (session, other) = try await rig.notes()
    try await session.send("write")
    let removals = try session.watchTop()
    try await until { session.replica.streamed == 2 && other.revision == 2 }
    try await rig.network(["holdStreams": true])
    try await other.send("save")
    try await session.set(client: ["dark": true])
    #expect(session.stack == ["home"] && removals().isEmpty)
    try await rig.network(["holdStreams": false])
    try await until { removals() == [.popped("finish")] }
  }

  @Test func whatEndsDuringAnAbsenceIsReplayedOrElseUnknown() async throws {
    let rig = try await Rig()
    let (freeForm, freeFormElsewhere) = try await rig.freeForm([Destination("a", flow: "tour")])
    let (app, appElsewhere) = try await rig.notes()
    try await appElsewhere.send("write")
    try await until { app.revision == 2 }
    let flows = try [freeForm, app].map { session in
      let flow = try #require(session.top).coordinator
      return Task { try await session.outcome(of: flow) }
    }
    let removals = try [freeForm, freeForm, app].map { try $0.watchTop() }
    for session in [freeForm, app] { try await rig.goOffline(session) }
    try await freeFormElsewhere.perform(.back())
    try await appElsewhere.send("save")
    for session in [freeForm, app] { try await rig.goOnline(session) }
    #expect(try await flows[0].value == .ended(Ending(reason: "back")))
    #expect(try await flows[1].value == .unknown)
    #expect(removals.map { $0() } == [[.popped("back")], [.popped("back")], [.unknown]])
  }

  @Test(arguments: [BackstackError.Code.sessionNotFound, .unauthorized, .closed])
  func theEndOfTheSessionReleasesAllWhoWait(cause: BackstackError.Code) async throws {
    let rig = try await Rig()
    let (session, other) = try await rig.freeForm([Destination("a", flow: "tour")])
    let (removals, flow) = try (session.watchTop(), #require(session.top).coordinator)
    try await rig.network(["holdRequests": true])
    let waiting = Task { try await session.outcome(of: flow) }
    let command = Task { try await session.perform(.back()) }
    try await until { session.hasPendingCommands }
    switch cause {
    case .sessionNotFound: try await other.delete()
    case .unauthorized: try await rig.revokeTokens(of: session)
    default: session.close()
    }
    #expect(await failure { try await waiting.value } == cause)
    #expect(await failure { try await command.value } == cause)
    #expect(await failure { try await session.perform(.back()) } == cause)
    #expect(session.endedBy?.code == cause && removals() == [.sessionEnded])
    #expect(session.stack == ["home", "a"])
  }

  @Test func cancellingEndsAWaitAndWithdrawsOnlyWhatWasNotSent() async throws {
    let rig = try await Rig()
    let (session, _) = try await rig.freeForm([Destination("a"), Destination("b", flow: "tour")])
    let top = try #require(session.top)
    session.onPop(of: top.id) { _ in Issue.record("A cancelled completion ran.") }.cancel()
    try await rig.network(["holdRequests": true])
    let waiting = Task { try await session.outcome(of: top.coordinator) }
    let sent = Task { try await session.perform(.back()) }
    try await until { try await rig.commands().count == 1 }
    let unsent = Task { try await session.perform(.back()) }
    try await until { session.stack == ["home"] }
    waiting.cancel()
    await #expect(throws: CancellationError.self) { try await waiting.value }
    for task in [unsent, sent] {
      task.cancel()
      await #expect(throws: CancellationError.self) { try await task.value }
    }
    try await rig.network(["holdRequests": false])
    try await until { !session.hasPendingCommands }
    #expect(session.stack == ["home", "a"] && session.watchers.isEmpty)
  }

  @Test func aSessionThatIsLetGoHangsUpEvenWithCommandsWaiting() async throws {
    let rig = try await Rig()
    var (session, other): (NavigationSession?, NavigationSession) = try await rig.freeForm([Destination("a")])
    try await rig.network(["holdRequests": true])
    session?.back()
    try await until { try await rig.commands().count == 1 }
    let isFreed = { [weak session, weak transport = session?.endpoint.transport] in session == nil && transport == nil }
    (session, rig.device) = (nil, rig.backend)
    try await until { isFreed() }
    // The proxy learns that its peer has left when it next writes.
    try await until {
      try await other.perform(.update(.init(title: String(other.revision))))
      return try await rig.network()["streamsOpen"] == 0
    }
  }
}
