import BackstackCore

extension Command {
  /// The body of its request.
  var members: JSONObject {
    switch self {
    case .push(let destination, let owner):
      destination.members.adding(["owner": owner?.json])
    case .present(let destination, let style, let owner):
      destination.members.adding(["style": .string(style.rawValue), "owner": owner?.json])
    case .back(.count(let count)): ["count": JSON(count)]
    case .back(.to(let screen)): ["to": screen.json]
    case .back(.toScreen(let name)): ["toScreen": .string(name)]
    case .back(.toRoot): ["toRoot": true]
    case .dismiss(.front): [:]
    case .dismiss(.router(let router)): ["router": router.json]
    case .dismiss(.all): ["all": true]
    case .finish(let coordinator, let outcome, let result):
      ["coordinator": coordinator?.json, "outcome": .string(outcome), "result": result.unlessEmpty]
    case .replace(let destination, let target): destination.members.adding(["target": target?.json])
    case .setRoot(let destination): destination.members
    case .reset(let base): base.members
    case .selectTab(let name): ["tab": .string(name)]
    case .update(let update, let target):
      [
        "target": target?.json, "params": update.params.unlessEmpty, "title": update.title.map(JSON.string),
        "hideBar": update.hideBar.map(JSON.bool), "locked": update.locked.map(JSON.bool),
      ]
    }
  }

  /// Whether it only leaves screens or changes the tab, so that the client can work out the result.
  var isGesture: Bool { [.back, .dismiss, .selectTab].contains(name) }
}

extension Base {
  var members: JSONObject {
    switch self {
    case .stack(let destination): destination.members
    case .tabs(let tabs):
      ["tabs": .array(tabs.map { .object($0.destination.members.adding(["tab": .string($0.name)])) })]
    }
  }
}

extension Destination {
  fileprivate var members: JSONObject {
    [
      "screen": .string(screen), "flow": flow.map(JSON.string), "params": params.unlessEmpty,
      "title": title.map(JSON.string), "hideBar": .bool(hideBar), "locked": .bool(locked),
      "transition": transition.map(JSON.string),
    ]
  }
}

extension Identifier {
  var json: JSON { .string(description) }
}

extension JSONObject {
  var unlessEmpty: JSON? { isEmpty ? nil : .object(self) }

  func adding(_ others: JSONObject) -> JSONObject {
    others.reduce(into: self) { $0[$1.key] = $1.value }
  }
}
