import BackstackCore

/// Seeded random commands, which mostly name what is live and sometimes what is dead or never was.
struct Dice {
  var seed: UInt64

  /// SplitMix64.
  private mutating func next() -> UInt64 {
    seed &+= 0x9E37_79B9_7F4A_7C15
    var bits = (seed ^ seed >> 30) &* 0xBF58_476D_1CE4_E5B9
    bits = (bits ^ bits >> 27) &* 0x94D0_49BB_1331_11EB
    return bits ^ bits >> 31
  }

  mutating func command(for navigation: Navigation) -> (name: CommandName, body: JSONObject) {
    let name = pick(Self.names)
    var body = body(of: name, for: navigation)
    if oneIn(10) { body["from"] = id("s", among: navigation.top.map { [$0.id] } ?? []) }
    if oneIn(6) { body["force"] = true }
    return (name, body)
  }

  /// Pushes are frequent, so that stacks grow deep enough to be interesting.
  private static let names = CommandName.allCases + [.push, .push, .push, .present, .back, .finish]
  private static let words: [JSON] = ["a", "b", "c"]

  private mutating func body(of name: CommandName, for navigation: Navigation) -> JSONObject {
    var body: JSONObject = [:]
    switch name {
    case .push, .present:
      body = destination()
      if oneIn(3) { body["owner"] = id("c", among: navigation.coordinators.map(\.id)) }
    case .back:
      let screen = id("s", among: navigation.screens.map(\.id))
      body = pick([[:], ["count": JSON(roll(4))], ["to": screen], ["toScreen": pick(Self.words)], ["toRoot": true]])
    case .dismiss:
      body = pick([[:], ["all": true], ["router": id("r", among: navigation.routers.map(\.id))]])
    case .finish:
      if oneIn(2) { body["coordinator"] = id("c", among: navigation.coordinators.map(\.id)) }
      if oneIn(2) { body["result"] = ["n": JSON(roll(9))] }
    case .replace, .update:
      body =
        name == .replace ? destination() : pick([["locked": .bool(oneIn(2))], ["title": ""], ["params": params()]])
      if oneIn(2) { body["target"] = id("s", among: navigation.screens.map(\.id)) }
    case .setRoot:
      body = destination()
    case .reset:
      body = oneIn(2) ? destination() : tabs(oneIn(30) ? (0...16).map(String.init) : ["a", "b"]).object ?? [:]
    case .selectTab:
      body["tab"] = pick(Self.words)
    case .send, .open, .set, .migrate:
      break
    case .batch:
      body["commands"] = .array(
        (0..<roll(5)).map { _ in
          var (name, body) = command(for: navigation)
          body["command"] = .string(name.rawValue)
          return .object(body)
        })
    }
    return body
  }

  private mutating func destination() -> JSONObject {
    var body: JSONObject = ["screen": pick(Self.words)]
    if oneIn(2) { body["flow"] = pick(Self.words) }
    if oneIn(12) { body["locked"] = true }
    if oneIn(8) { body["params"] = params() }
    if oneIn(8) { body[pick(["title", "transition"])] = "t" }
    return body
  }

  private mutating func params() -> JSON { [pick(["x", "y"]): pick([.null, 1, ["z": .null]])] }

  private mutating func id<Subject>(_ prefix: String, among live: [Identifier<Subject>]) -> JSON {
    .string(oneIn(5) ? "\(prefix)\(roll(30))" : pick(live).description)
  }

  private mutating func roll(_ sides: Int) -> Int { Int(next() % UInt64(sides)) }
  private mutating func oneIn(_ odds: Int) -> Bool { roll(odds) == 0 }
  private mutating func pick<Element>(_ choices: [Element]) -> Element { choices[roll(choices.count)] }
}
