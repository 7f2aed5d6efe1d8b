import Platform
import Testing

@testable import Sessions

struct TurnsTests {
  private let turns = Turns<String>()

  @Test func aHeldKeyHoldsUpNoOther() {
    #expect(["a", "a", "b"].map { turns.takeIfFree($0) } == [true, false, true])
  }

  @Test func turnsComeInTheOrderOfAsking() async {
    #expect(turns.takeIfFree("a"))
    let order = Locked<[Int]>([])
    await withTaskGroup(of: Void.self) { group in
      for number in 1...10 {
        group.addTask {
          guard await turns.take("a", within: .seconds(600)) else { return }
          order.withLock { $0.append(number) }
          turns.release("a")
        }
        while turns.waiting(for: "a") < number { await Task.yield() }
      }
      turns.release("a")
    }
    #expect(order.withLock { $0 } == Array(1...10))
    #expect(turns.takeIfFree("a"))
  }

  @Test func aWaiterThatGivesUpLeavesTheQueue() async {
    #expect(turns.takeIfFree("a"))
    #expect(await !turns.take("a", within: .milliseconds(1)))
    #expect(!turns.takeIfFree("a"))
    turns.release("a")
    #expect(turns.takeIfFree("a"))
  }
}
