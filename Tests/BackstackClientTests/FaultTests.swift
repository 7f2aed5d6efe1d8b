import Testing

@testable import BackstackClient

/// SplitMix64.
private struct Dice: RandomNumberGenerator {
  var state: UInt64

  mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    let first = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    let second = (first ^ first >> 27) &* 0x94D0_49BB_1331_11EB
    return second ^ second >> 31
  }
}

/// What the completions on each confirmed screen and flow of a session have heard.
@MainActor
private final class Ledger {
  private(set) var removals: [Screen.ID: [Removal]] = [:]
  private(set) var outcomes: [Coordinator.ID: Task<Outcome, any Error>] = [:]
  private(set) var goneCount = 0

  func watchWhatIsNew(in session: NavigationSession) {
    let confirmed = session.replica.confirmed.navigation
    goneCount = removals.keys.count { confirmed.screen($0) == nil }
    for screen in confirmed.screens where removals[screen.id] == nil {
      removals[screen.id] = []
      session.onPop(of: screen.id) { [self, unowned session] in
        #expect($0 == .sessionEnded || session.replica.confirmed.navigation.screen(screen.id) == nil)
        removals[screen.id]?.append($0)
      }
    }
    for flow in confirmed.coordinators where outcomes[flow.id] == nil {
      outcomes[flow.id] = Task { try await session.outcome(of: flow.id) }
    }
  }
}

extension ClientTests {
  /// The seed fixes the dice, but not which request meets which throw.
  @Test(arguments: [(1, false), (2, false), (3, true), (4, true)])
  func underFaultsTheMirrorConvergesAndEachCompletionRunsOnce(seed: Int, hasApp: Bool) async throws {
    let rig = try await Rig()
    let tabs = Base.tabs([.init("feed", Destination("feed")), .init("me", Destination("me"))])
    let (session, other) = try await hasApp ? rig.notes() : rig.freeForm(base: tabs)
    try await rig.network(["seed": JSON(seed), "faults": 0.15])
    var (dice, steps, ledger) = (Dice(state: UInt64(seed)), 0, Ledger())
    while try await rig.network()["faultsSeen"]?.object?.count != 6 || steps < 120 || ledger.goneCount <= 5 {
      steps += 1
      let actor = Int.random(in: 0..<4, using: &dice) == 0 ? other : session
      await act(on: actor, hasApp: hasApp, dice: &dice)
      ledger.watchWhatIsNew(in: session)
    }
    try await until { !session.hasPendingCommands && !other.hasPendingCommands }
    try await rig.network(["faults": 0])
    session.reconnect()
    let truth = try await rig.backend.resume(other.saved)
    try await until { [session, other].allSatisfy { $0.replica.streamed == truth.revision } }
    #expect(session.shown == truth.shown && session.endedBy == nil)

    let gone = ledger.removals.filter { truth[screen: $0.key] == nil }
    #expect(gone.count > 5 && gone.values.allSatisfy { $0.count == 1 })
    // A free-form session's stream replays what was missed, so the device hears all that the backend does.
    if !hasApp { #expect(!gone.values.contains([.unknown])) }
    for (flow, outcome) in ledger.outcomes where truth.shown[flow] == nil {
      let (heard, told) = try await (outcome.value, other.outcome(of: flow))
      #expect(heard == told || hasApp && (heard == .unknown))
    }
    session.close()
    #expect(ledger.removals.values.allSatisfy { $0.count == 1 })
  }

  private func act(on session: NavigationSession, hasApp: Bool, dice: inout Dice) async {
    let throwOfDice = Int.random(in: 0..<10, using: &dice)
    if throwOfDice < 2 { return session.back() }
    if throwOfDice == 2 {
      return hasApp ? session.back(.toRoot) : session.selectTab(Bool.random(using: &dice) ? "feed" : "me")
    }
    if throwOfDice == 3 { return session.dismiss() }
    let action = session.top?.actions.filter(\.fields.isEmpty).randomElement(using: &dice)
    let commands: [Command] = [
      .push(Destination("a")), .push(Destination("b", flow: "tour")), .present(Destination("c", flow: "auth")),
      .finish(outcome: "done", result: ["n": JSON(throwOfDice)]), .replace(Destination("d")), .push(Destination("e")),
    ]
    let code = await failure {
      if let action { try await session.send(action.name) }
      if !hasApp { try await session.perform(commands[throwOfDice - 4]) }
    }
    #expect([nil, .stale, .atRoot, .offline, .unreachable].contains(code))
  }
}
