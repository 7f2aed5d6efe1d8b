import Observation
import Testing

@testable import BackstackClient

extension ClientTests {
  private var threeScreens: [Destination] { ["a", "b", "c"].map { Destination($0) } }

  @Test func backAndAPreviewedActionShowBeforeAnyAnswerOnASlowNetwork() async throws {
    let rig = try await Rig()
    let (session, other) = try await rig.notes()
    try await rig.network(["delay": 0.15, "holdAnswers": true, "holdStreams": true])
    let sending = Task { try await session.send("about") }
    try await until { session.hasPendingCommands }
    #expect(session.stack == ["home", "about"])
    let removals = try session.watchTop()
    session.back()
    #expect(session.stack == ["home"])
    #expect(session.revision == 1 && removals().isEmpty)

    try await rig.network(["holdAnswers": false, "holdStreams": false])
    #expect(try await sending.value.addedScreens.map(\.name) == ["about"])
    #expect(session.stack == ["home"])
    try await until { !session.hasPendingCommands && other.revision == 3 }
    #expect(session.shown == other.shown && session.refusal == nil)
    #expect(removals() == [.popped("back")])
  }

  @Test func aBackThatTheStreamBringsBeforeItsAnswerPopsOnce() async throws {
    let rig = try await Rig()
    let (session, _) = try await rig.freeForm(threeScreens)
    try await rig.network(["holdAnswers": true, "loseAnswers": 1])
    session.back()
    try await confirmation("the stack changed again", expectedCount: 0) { changed in
      withObservationTracking {
        _ = session.top
      } onChange: {
        changed()
      }
      try await until { session.revision == 3 }
      #expect(session.hasPendingCommands)
      try await rig.network(["holdAnswers": false])
      try await until { !session.hasPendingCommands }
    }
    #expect(session.stack == ["home", "a", "b"] && session.revision == 3)
    let keys = try await rig.commands().map { $0["key"] }
    #expect(keys.count == 2 && keys.first == keys.last)
  }

  @Test func aRefusalRestoresTheScreenAndDropsWhatWasBuiltOnIt() async throws {
    let rig = try await Rig()
    let (session, other) = try await rig.freeForm(threeScreens)
    let removals = try session.watchTop()
    try await rig.network(["holdStreams": true])
    try await other.perform(.update(.init(locked: true)))
    session.back()
    session.back()
    #expect(session.stack == ["home", "a"])
    try await until { !session.hasPendingCommands }
    #expect(session.shown == other.shown && session.top?.locked == true)
    #expect(session.refusal?.code == .locked && removals().isEmpty)
    #expect(try await rig.commands().count == 1)
  }

  @Test func offlineGesturesWaitInOrderAndOtherCommandsFail() async throws {
    let rig = try await Rig()
    let tabs = Base.tabs([.init("feed", Destination("feed")), .init("me", Destination("me"))])
    let (session, other) = try await rig.freeForm([Destination("a")], base: tabs)
    try await session.perform(.present(Destination("sheet")))
    try await rig.goOffline(session)
    session.dismiss()
    session.back()
    session.tab = "me"
    #expect(session.stack == ["me"] && session.modals.isEmpty)
    #expect(await failure { try await session.perform(.push(Destination("b"))) } == .offline)
    #expect(await failure { try await session.send("anything") } == .offline)

    try await rig.goOnline(session)
    try await until { !session.hasPendingCommands && other.revision == 6 }
    #expect(session.shown == other.shown && !session.isOffline)
    let sent = try await rig.commands().dropFirst()
    #expect(sent.map { $0["name"] } == ["dismiss", "back", "select-tab"])
    #expect(sent.map { $0["body"]?["from"] } == ["s4", "s3", "s1"])
  }

  @Test func onlyAShorterStartOfThePathGoesBack() async throws {
    let rig = try await Rig()
    let (session, _) = try await rig.freeForm(threeScreens)
    let router = try #require(session.baseRouters.first).id
    let path = session[path: router]
    for ignored in [path, path + ["s9"], [path[1]], path.reversed()] { session[path: router] = ignored }
    session[path: "r9"] = []
    session.dismiss()
    #expect(session[path: router] == path && !session.hasPendingCommands)
    session[path: router] = [path[0]]
    #expect(session.stack == ["home", "a"])
    session[path: router] = []
    try await until { !session.hasPendingCommands }
    #expect(session.stack == ["home"] && session.revision == 4)
  }

  @Test func aLockedScreenStaysAndItsQuestionAppears() async throws {
    let rig = try await Rig()
    let (session, _) = try await rig.notes()
    try await session.send("write")
    session.dismiss()
    #expect(session.stack == ["draft"])
    try await until { !session.hasPendingCommands }
    #expect(session.modals.map(\.style) == [.sheet, .alert])
  }

  @Test func aTapOnAWronglyPreviewedScreenNeverReachesTheOneThatTookItsID() async throws {
    let rig = try await Rig()
    let (session, other) = try await rig.notes()
    try await rig.network(["holdStreams": true, "holdRequests": true])
    try await other.set(context: ["detour": true])
    let first = Task { try await session.send("about") }
    try await until { session.stack == ["home", "about"] }
    let (previewed, removals) = try (session.top?.id, session.watchTop())
    let second = Task { try await session.send("more") }
    try await until { session.replica.queue.count == 2 }
    try await rig.network(["holdStreams": false, "holdRequests": false])
    _ = try await first.value
    #expect(await failure { try await second.value } == .stale)
    #expect(session.stack == ["home", "warning"] && session.top?.id == previewed)
    try await until { removals() == [.unknown] }
  }

  @Test func previewsAreFetchedAfterSomeoneElsesChange() async throws {
    let rig = try await Rig()
    let (session, other) = try await rig.notes()
    try await other.send("about")
    try await until { session.revision == 2 && session.replica.preview(of: "more") != nil }
    try await rig.network(["holdRequests": true])
    let screen = session.top?.id
    let tap = Task { try await session.send("more", from: screen) }
    try await until { session.stack == ["home", "about", "about"] }
    #expect(await failure { try await session.send("more", from: screen) } == .stale)
    try await rig.network(["holdRequests": false])
    #expect(try await tap.value.revision == 3)
  }
}
