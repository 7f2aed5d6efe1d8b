import BackstackCore

struct Step: Sendable {
  indirect enum Kind {
    /// `push`, `present` or `replace`.
    case launch(Launch)
    /// `back`, `dismiss` or `select-tab`. The template gives the command's body, short forms spelled out.
    case navigate(CommandName, body: Template)
    case open(url: Template)
    case clear
    case restart
    case tabs([(tab: String, flow: String)])
    case finish(outcome: String, result: Template?)
    case set([Assignment])
    case branch(Expression, then: [Step], else: [Step])
    case reject(field: Template?, message: Template)
    case call(Call)
  }

  var kind: Kind
  var line: Int

  /// The lists directly inside it.
  var nestedLists: [[Step]] {
    switch kind {
    case .launch(let launch): launch.handlers.map(\.steps)
    case .branch(_, let then, let otherwise): [then, otherwise]
    case .call(let call): Call.Verdict.allCases.compactMap { call.handlers[$0] }
    default: []
    }
  }
}

extension [Step] {
  /// These steps and all those inside them.
  var withNested: [Step] {
    flatMap { [$0] + $0.nestedLists.flatMap(\.withNested) }
  }

  /// Whether some path through them does.
  var movesScreens: Bool {
    contains { step in
      switch step.kind {
      case .set, .reject: false
      case .branch, .call: step.nestedLists.contains(where: \.movesScreens)
      case .launch, .navigate, .open, .clear, .restart, .tabs, .finish: true
      }
    }
  }
}

/// A step that shows a screen or starts a flow.
struct Launch: Sendable {
  enum Verb: String, Keyword {
    case push, present, replace
  }

  enum Subject: Equatable {
    case screen(String)
    case flow(String)
  }

  struct Handler {
    var outcome: String
    var keepsChild = false
    var steps: [Step]
  }

  var verb: Verb
  var subject: Subject
  var params: Template?
  var transition: String?
  var style: Router.Style?
  /// The screen that `replace` takes the place of.
  var target: String?
  /// The file's `on`.
  var handlers: [Handler] = []
  /// Set where a step of the file starts a flow.
  var site: Site?
  var line: Int?
}

/// Names a step that starts a flow, in a way that outlasts edits to the file.
struct Site: Hashable {
  /// The flow that holds the step.
  var flow: String
  /// The keys from that flow down to the outermost list that holds it: `["screens", "product", "actions", "buy"]`.
  var list: [String]
  var child: String
  /// Counts from 0 among that list's steps, at any depth, that start `child`.
  var ordinal: Int
}

struct Assignment {
  enum Target: Equatable {
    /// The keys below `state` or `context`; never empty.
    case state([String])
    case context([String])
    case user
  }

  var target: Target
  var value: Template
}

package struct Call: Sendable {
  package enum Verdict: String, CaseIterable, Sendable {
    case ok, rejected, failed
  }

  static let methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]
  /// The most that one command may spend on calls, and so the longest `timeout`.
  package static let longestSeconds = 30.0

  var service: String
  /// Starts with a slash.
  var path: Template
  var method = "POST"
  var headers: [(name: String, value: Template)] = []
  var body: Template?
  var key: Template?
  var timeoutSeconds = 8.0
  var handlers: [Verdict: [Step]] = [:]
  /// With the step's line, its place in the file.
  var column: Int
}
