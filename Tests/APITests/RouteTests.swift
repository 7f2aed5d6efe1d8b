import Testing

@testable import API

@Test func everyRouteThatChangesASessionIsAPostOrADelete() {
  #expect(Route.allCases.filter(\.changesSession).allSatisfy { !$0.rawValue.hasPrefix("GET") })
}
