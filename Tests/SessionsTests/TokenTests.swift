import BackstackCore
import Testing

@testable import Sessions

struct TokenTests {
  private let fixture: Fixture
  private let token: Token

  init() async throws {
    let fixture = try Fixture()
    let text = try #require(try await fixture.create().token)
    (self.fixture, token) = (fixture, try #require(fixture.service.token(text)))
  }

  @Test func aTokenRevokedAfterItWasLetInDoesNothing() async throws {
    try await fixture.service.revokeTokens(of: token.session)
    let submission = Submission(body: [], token: token)
    #expect(
      try await refusal { try await fixture.service.perform(.update, on: token.session, submission) } == .unauthorized)
    #expect(try await refusal { try await fixture.service.delete(token.session, submission) } == .unauthorized)
  }

  @Test func aTokenCannotUseUpABackendsIdempotencyKey() async throws {
    _ = try await fixture.service.perform(
      .update, on: token.session, Submission(body: [], idempotencyKey: "k", token: token))
    #expect(try await fixture.run(.push, token.session, ["screen": "a"], key: "k").revision == 2)
  }
}
