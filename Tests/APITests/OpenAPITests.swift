import BackstackCore
import Testing

@testable import API

/// Holds the document that the binary serves against the code.
struct OpenAPITests {
  private let document: JSON

  init() throws {
    document = try JSON(parsing: Array(try #require(publicFiles["openapi.json"]).utf8))
  }

  @Test func itHasEveryRouteAndCommandAndNothingElse() throws {
    let documented = try #require(document["paths"]?.object).flatMap { path, item in
      (item.object?.keys ?? []).filter { $0 != "parameters" }.map { "\($0.uppercased()) \(path)" }
    }
    let commands = CommandName.allCases.map { Route.command.rawValue.replacing("{command}", with: $0.rawValue) }
    let served = Route.allCases.filter { $0 != .command }.map(\.rawValue) + commands + ["GET /openapi.json"]
    #expect(Set(documented).symmetricDifference(served) == [])
  }

  @Test func itHasEveryProblemAndNothingElse() throws {
    let codes = try #require(document["components"]?["schemas"]?["Problem"]?["properties"]?["code"]?["enum"]?.array)
    #expect(Set(codes.compactMap(\.string)).symmetricDifference(Problem.Code.allCases.map(\.rawValue)) == [])
  }
}
