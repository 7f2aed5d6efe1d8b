import BackstackCore

/// One of an app's counters: of the starts of a flow, or of one way in which it ends.
package struct FunnelCounter: Hashable, Sendable {
  package var app: String
  /// The version that the flow started on.
  package var version: Int
  package var flow: String
  /// These three are empty in the counter of starts.
  package var outcome = ""
  package var reason = ""
  package var screen = ""

  package init(app: String, version: Int, flow: String, outcome: String = "", reason: String = "", screen: String = "")
  {
    self.app = app
    self.version = version
    self.flow = flow
    self.outcome = outcome
    self.reason = reason
    self.screen = screen
  }
}

extension Draft {
  /// The counters that this draft adds one to.
  var funnelCounters: [FunnelCounter] {
    guard let app = session.app else { return [] }
    lazy var lastScreens = original.navigation.lastScreenNames
    return events.compactMap { event in
      switch event {
      case .coordinatorStarted(let started):
        FunnelCounter(app: app.name, version: app.startingVersion(of: started.id), flow: started.flow)
      case .coordinatorEnded(let id, let flow, _, let ending):
        FunnelCounter(
          app: app.name, version: (original.app ?? app).startingVersion(of: id), flow: flow, outcome: ending.outcome,
          reason: ending.reason.description, screen: lastScreens[id] ?? "")
      default: nil
      }
    }
  }
}

extension Navigation {
  /// Each coordinator's topmost screen, or a child's if it has none of its own: the one in front, if any is.
  fileprivate var lastScreenNames: [Coordinator.ID: String] {
    var names = Dictionary(screens.map { ($0.coordinator, $0.name) }) { _, later in later }
    for coordinator in (top.map { lineage(of: $0.coordinator) } ?? []) + coordinators.reversed() {
      if let parent = coordinator.parent, names[parent] == nil { names[parent] = names[coordinator.id] }
    }
    return names
  }
}

extension AppLibrary {
  /// For each version and flow, newest version first: how many started, and how they ended, most common first.
  package func funnel(of name: String, version: Int?) async throws -> JSON {
    let newest = try await number(of: name, version: nil)
    if let version, version > newest { throw Problem.noVersion(version, of: name) }
    let counts = try await store.funnel(of: name).filter { version == nil || $0.key.version == version }
    let byFlow = Dictionary(grouping: counts) { FunnelCounter(app: name, version: $0.key.version, flow: $0.key.flow) }
    let items = byFlow.sorted { ($1.key.version, $0.key.flow) < ($0.key.version, $1.key.flow) }.map {
      starts, counts -> JSON in
      let endings = counts.filter { $0.key != starts }.sorted {
        ($1.value, $0.key.outcome, $0.key.reason, $0.key.screen) < (
          $0.value, $1.key.outcome, $1.key.reason, $1.key.screen
        )
      }
      return [
        "version": JSON(starts.version), "flow": .string(starts.flow),
        "started": JSON(counts.first { $0.key == starts }?.value ?? 0),
        "ended": JSON(endings.reduce(0) { $0 + $1.value }),
        "endings": .array(endings.map { $0.key.json(count: $0.value) }),
      ]
    }
    return ["app": .string(name), "items": .array(items)]
  }
}

extension FunnelCounter {
  fileprivate func json(count: Int) -> JSON {
    ["outcome": .string(outcome), "reason": .string(reason), "screen": .string(screen), "count": JSON(count)]
  }
}
