import BackstackCore
import Testing

struct RefusalTests {
  private static let refusals: [(CommandName, JSON, Problem.Code, String)] = [
    (.back, [:], .atRoot, "first screen"),
    (.finish, [:], .atRoot, "c2"),
    (.finish, ["coordinator": "c1"], .atRoot, "c1"),
    (.dismiss, [:], .noModal, "No modal"),
    (.back, ["from": "s1", "to": "s9"], .stale, "s1"),
    (.push, ["screen": "x", "owner": "c3"], .notInFront, "c3"),
    (.present, ["screen": "x", "owner": "c9"], .unknownTarget, "c9"),
    (.back, ["toScreen": "me"], .unknownTarget, "me"),
    (.dismiss, ["router": "r2"], .unknownTarget, "r2"),
    (.replace, ["screen": "x", "target": "s1"], .unknownTarget, "s1"),
    (.update, ["target": "s1"], .unknownTarget, "s1"),
    (.selectTab, ["tab": "Me"], .unknownTarget, "Me"),
    (.push, [], .invalidCommand, "JSON object"),
    (.setRoot, ["from": "s1"], .invalidCommand, #""screen" is required"#),
    (.push, ["sreen": "x"], .invalidCommand, #"Did you mean "screen"?"#),
    (.push, to(String(repeating: "é", count: 101)), .invalidCommand, "1 to 200 bytes"),
    (.present, ["screen": "x", "style": "drawer"], .invalidCommand, "one of sheet"),
    (.back, ["count": 0], .invalidCommand, "at least 1"),
    (.back, ["count": 1, "toRoot": true], .invalidCommand, "only one"),
    (.reset, tabs([]), .invalidCommand, "at least one"),
    (.reset, tabs(["a", "a"]), .invalidCommand, "twice"),
    (.reset, ["tabs": [["tab": "a", "screen": 1]]], .invalidCommand, "tabs[0].screen"),
    (.batch, ["commands": [["command": "batch"]]], .invalidCommand, "cannot hold a batch"),
    (.reset, tabs((1...17).map(String.init)), .limit, "16 tabs"),
    (.batch, ["commands": .array(Array(repeating: ["command": "update"], count: 101))], .limit, "100 commands"),
  ]

  @Test(arguments: refusals)
  func aRefusalHasItsCodeAndNamesTheCause(name: CommandName, body: JSON, code: Problem.Code, cause: String) throws {
    let problem = try #require(try Journey((.reset, tabs(["feed", "me"]))).refusal(name, body))
    #expect(problem.code == code)
    #expect(problem.detail.contains(cause))
  }

  @Test func aBatchSaysWhichCommandFailed() throws {
    let problem = try Journey().refusal(.batch, ["commands": [["command": "update"], ["command": "dismiss"]]])
    #expect(problem?.code == .noModal)
    #expect(problem?.members == ["index": 1])
  }

  @Test(arguments: [(CommandName.present, to("x"), 16), (.push, to("x", flow: "X"), 99), (.push, to("x"), 999)])
  func aLimitCanBeReachedButNotPassed(name: CommandName, body: JSON, room: Int) throws {
    var journey = try Journey()
    for _ in 1...room { try journey.run(name, body) }
    #expect(journey.refusal(name, body)?.code == .limit)
  }
}
