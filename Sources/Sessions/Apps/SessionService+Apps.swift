import BackstackCore
import Flows

extension SessionService {
  func startApp(_ fields: Fields, on draft: inout Draft) async throws {
    let name = try fields.name("app")
    let context: JSONObject = try fields.optional("context") ?? [:]
    let client: JSONObject = try fields.optional("client") ?? [:]
    let url: String? = try fields.optional("url")
    let version = try await apps.app(name)
    let user = draft.session.user
    try await interpret(on: &draft) { occasion in
      try Interpreter(starting: version, context: context, client: client, url: url, user: user, occasion: occasion)
    }
  }

  func run(_ request: CommandRequest<AppCommand>, of app: App, on draft: inout Draft) async throws {
    let session = draft.original
    guard let state = session.app else { return }
    let newest = request.migrates ? try await apps.app(state.name) : nil
    draft.animated = request.animated
    if case .single(.send(let action, _)) = request.body { draft.action = action }
    try await interpret(on: &draft) { occasion in
      var occasion = occasion
      occasion.newest = newest
      var interpreter = Interpreter(
        app, navigation: session.navigation, state: state, user: session.user, occasion: occasion)
      try request.run(on: &interpreter)
      return interpreter
    }
  }

  /// Runs the command from the top after each call that it needs, so that the interpreter itself never waits.
  private func interpret(on draft: inout Draft, _ attempt: (Occasion) throws -> Interpreter) async throws {
    let now = draft.session.touchedAt
    let idle = max(now.milliseconds - draft.original.touchedAt.milliseconds, 0) / 1000
    var occasion = Occasion(sessionID: draft.session.id.description, now: now.seconds, idle: idle)
    while true {
      do {
        var interpreter = try attempt(occasion)
        return try draft.adopt(&interpreter)
      } catch is CallNeeded {
        // The server knows no services, so every call fails.
        occasion.replies.append(CallReply(status: nil))
        draft.madeCall = true
      }
    }
  }
}

extension CommandRequest<AppCommand> {
  fileprivate var migrates: Bool {
    switch body {
    case .single(.migrate): true
    case .single: false
    case .batch(let requests): requests.contains(where: \.migrates)
    }
  }
}
