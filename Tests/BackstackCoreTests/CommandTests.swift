import BackstackCore
import Testing

struct CommandTests {
  /// Screens s1 to s5, routers r1 and r2, coordinators c1 to c3.
  private var journey: Journey
  private static let start = "root@app[home cart@shop pay@shop] sheet@auth[login code] | app(shop(auth))"

  init() throws {
    journey = try Journey(
      (.push, to("cart", flow: "shop")), (.push, to("pay")), (.present, to("login", flow: "auth")), (.push, to("code")))
  }

  private static let outcomes: [(CommandName, JSON, String)] = [
    (
      .push, ["screen": "x", "owner": "c1"],
      "root@app[home cart@shop pay@shop] sheet@auth[login code x@app] | app(shop(auth))"
    ),
    (
      .present, ["screen": "x", "style": "alert", "owner": "c2"],
      "root@app[home cart@shop pay@shop] sheet@auth[login code] alert@shop[x] | app(shop(auth))"
    ),
    (.back, ["count": .integer(.max)], "root@app[home cart@shop pay@shop] sheet@auth[login] | app(shop(auth))"),
    (.back, ["to": "s2"], "root@app[home cart@shop] | app(shop)"),
    (.back, ["toScreen": "home"], "root@app[home] | app"),
    (.back, ["toScreen": "code", "from": "s5"], start),
    (.dismiss, ["router": "r2"], "root@app[home cart@shop pay@shop] | app(shop)"),
    (.dismiss, ["all": true], "root@app[home cart@shop pay@shop] | app(shop)"),
    (.finish, ["coordinator": "c2"], "root@app[home] | app"),
    (
      .replace, ["screen": "x", "flow": "X", "target": "s2"],
      "root@app[home x@X pay@shop] sheet@auth[login code] | app(shop(auth X))"
    ),
    (.setRoot, to("x", flow: "X"), "root@app[home cart@shop pay@shop] sheet@auth[x@X] | app(shop(auth(X)))"),
    (.reset, to("x", flow: "X"), "root@app[x@X] | app(X)"),
    (.reset, tabs(["feed", "me"]), "*feed@feed[feed] me@me[me] | app(feed me)"),
    (.batch, ["commands": []], start),
  ]

  @Test(arguments: outcomes)
  mutating func aCommandLeavesTheStateThatTheContractSays(name: CommandName, body: JSON, state: String) throws {
    try journey.run(name, body)
    #expect(journey.state == state)
  }

  @Test mutating func finishGivesItsOutcomeAndResultToTheNamedCoordinatorAlone() throws {
    try journey.run(.finish, ["coordinator": "c2", "outcome": "paid", "result": ["order": 7]])
    #expect(
      journey.events.suffix(2) == [
        .coordinatorEnded("c3", flow: "auth", parent: "c2", Ending(reason: "finish")),
        .coordinatorEnded(
          "c2", flow: "shop", parent: "c1", Ending(outcome: "paid", reason: "finish", result: ["order": 7])),
      ])
  }

  @Test func finishRemovesScreensFromUnderOthers() throws {
    var journey = try Journey((.push, to("cart", flow: "shop")), (.push, ["screen": "news", "owner": "c1"]))
    try journey.run(.finish, ["coordinator": "c2"])
    #expect(journey.state == "root@app[home news] | app")
  }

  @Test func aTabKeepsItsStackUntilItIsSelectedTwice() throws {
    var journey = try Journey((.reset, tabs(["feed", "me"])), (.push, to("post")), (.present, to("share")))
    #expect(try journey.run(.selectTab, ["tab": "me"]) == ["-share by select-tab", "-r4 by select-tab", "select me"])
    #expect(try journey.run(.selectTab, ["tab": "feed"]) == ["select feed"])
    #expect(journey.state == "*feed@feed[feed post] me@me[me] | app(feed me)")
    #expect(try journey.run(.selectTab, ["tab": "feed"]) == ["-post by select-tab"])
  }

  @Test func aTabThatIsOnlySpelledDifferentlyIsStillAnnounced() throws {
    var journey = try Journey((.reset, tabs(["caf\u{E9}"])))
    try journey.run(.reset, tabs(["cafe\u{301}"]))
    #expect(journey.events.last?.bytes == Event.tabSelected("cafe\u{301}").bytes)
  }

  @Test func updateChangesAScreenInPlace() throws {
    var journey = try Journey((.push, ["screen": "a", "title": "A", "params": ["x": 1, "y": 2]]))
    let change: JSON = ["title": "", "locked": true, "params": ["x": .null, "z": 3]]
    #expect(try journey.run(.update, change) == ["~a"])
    #expect(
      journey.navigation.top?.text == #"{"id":"s2","name":"a","coordinator":"c1","params":{"y":2,"z":3},"locked":true}"#
    )
    #expect(try journey.run(.update, change) == [])
  }

  @Test mutating func whatComesAndGoesWithinABatchIsInNoEvent() throws {
    let commands: JSON = [["command": "push", "screen": "x", "flow": "X"], ["command": "back", "count": 2]]
    #expect(try journey.run(.batch, ["commands": commands]) == ["-code by back"])
  }

  @Test mutating func aLockedScreenYieldsOnlyToForceAndFinish() throws {
    try journey.run(.update, ["locked": true])
    for name in [CommandName.back, .dismiss] { #expect(journey.refusal(name)?.code == .locked) }
    for name in [CommandName.replace, .setRoot, .reset] { #expect(journey.refusal(name, to("x"))?.code == .locked) }
    #expect(journey.refusal(.back, ["force": true]) == nil)
    #expect(journey.refusal(.batch, ["commands": [["command": "back"]], "force": true]) == nil)
    #expect(journey.refusal(.finish) == nil)
  }
}
