import BackstackCore

/// The names that an expression can start from.
enum Name: String, CaseIterable {
  case context, client, session, now, input, state, params, data, result, status, link, query
}

/// Values for those names.
struct Scope {
  var context: JSON = .null
  var client: JSON = .null
  /// Has `id`, `user` and `idle`.
  var session: JSON = .null
  var now: JSON = .null
  var input: JSON = .null
  var state: JSON = .null
  var locals = Locals()

  subscript(name: Name) -> JSON {
    switch name {
    case .context: context
    case .client: client
    case .session: session
    case .now: now
    case .input: input
    case .state: state
    case .params, .data, .result, .status, .link, .query: locals[name] ?? .null
    }
  }
}

/// The values that belong to one list of steps, and not to the session or the coordinator.
typealias Locals = [Name: JSON]
