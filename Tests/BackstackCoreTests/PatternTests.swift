import BackstackCore
import Testing

/// The coordinator patterns that Backstack exists for.
struct PatternTests {
  @Test func aPushedFlowSharesItsParentsRouterAndAPresentedOneHasItsOwn() throws {
    var journey = try Journey()
    #expect(try journey.run(.push, to("list")) == ["+list at r1:1"])
    #expect(try journey.run(.push, to("cart", flow: "shop")) == ["start shop pushed", "+cart at r1:2"])
    #expect(try journey.run(.present, to("help")) == ["+r2", "+help at r2:0"])
    #expect(try journey.run(.present, to("login", flow: "auth")) == ["start auth presented", "+r3", "+login at r3:0"])
    #expect(journey.state == "root@app[home list cart@shop] sheet@shop[help] sheet@auth[login] | app(shop(auth))")
  }

  @Test(arguments: [(CommandName.push, CommandName.back), (.present, .dismiss), (.present, .back)])
  func leavingAFlowCancelsItAndEnteringAgainNeverLeavesTwo(enter: CommandName, leave: CommandName) throws {
    var journey = try Journey()
    for _ in 1...3 {
      try journey.run(enter, to("cart", flow: "shop"))
      #expect(journey.navigation.coordinators.map(\.flow) == ["app", "shop"])
      try journey.run(leave)
      #expect(journey.endings == ["end shop cancelled by \(leave.rawValue), tell c1"])
      #expect(journey.state == "root@app[home] | app")
    }
  }

  @Test func flowsStackOnOneRouterAndEachParentHearsOfItsOwnChildOnly() throws {
    var journey = try Journey((.push, to("a", flow: "A")), (.push, to("b", flow: "B")), (.push, to("c", flow: "C")))
    #expect(journey.state == "root@app[home a@A b@B c@C] | app(A(B(C)))")
    #expect(try journey.run(.back) == ["-c by back", "end C cancelled by back, tell c3"])
    #expect(try journey.run(.finish) == ["-b by finish", "end B done by finish, tell c2"])
    #expect(journey.state == "root@app[home a@A] | app(A)")
  }

  @Test(arguments: [
    (CommandName.back, ["toRoot": true] as JSON, "root@app[home] sheet@app[menu] | app"),
    (.setRoot, to("new"), "root@app[home] sheet@app[new] | app"),
    (.dismiss, [:] as JSON, "root@app[home] | app"),
  ])
  func unwindingEndsEveryFlowOnTheWayDeepestFirstAndOnce(name: CommandName, body: JSON, state: String) throws {
    var journey = try Journey(
      (.present, to("menu")), (.push, to("a", flow: "A")), (.push, to("a2")), (.push, to("b", flow: "B")))
    try journey.run(name, body)
    let reason = name.rawValue
    #expect(journey.endings == ["end B cancelled by \(reason), tell c2", "end A cancelled by \(reason), tell c1"])
    #expect(journey.state == state)
  }

  @Test func thePopIsStillHeardAfterAFlowOrItsParentChangesTheStack() throws {
    var journey = try Journey((.push, to("list")), (.push, to("loading", flow: "shop")))
    #expect(try journey.run(.replace, to("cart")) == ["-loading by replace", "+cart at r1:2"])
    #expect(try journey.run(.replace, ["screen": "grid", "target": "s2"]) == ["-list by replace", "+grid at r1:1"])
    #expect(journey.state == "root@app[home grid cart@shop] | app(shop)")
    #expect(try journey.run(.back) == ["-cart by back", "end shop cancelled by back, tell c1"])
  }

  @Test func transitionsHideBarAndAnimatedReachTheClient() throws {
    let body: JSON = ["screen": "photo", "transition": "zoom", "hideBar": true, "animated": false]
    let screen = #"{"id":"s2","name":"photo","coordinator":"c1","hideBar":true,"transition":"zoom"}"#
    #expect(
      try Journey((.push, body)).events.text
        == #"[{"type":"screenAdded","id":"s2","router":"r1","index":1,"screen":\#(screen)}]"#)
    #expect(try !CommandRequest<Command>(.push, body: body).animated)
  }
}
