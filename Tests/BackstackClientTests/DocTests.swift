import Foundation
import Testing

@testable import BackstackClient

extension ClientTests {
  @Test func theExamplesInTheDocsAreTheOnesCompiledHere() throws {
    let folder = URL(filePath: #filePath).deletingLastPathComponent()
    let page = try String(contentsOf: folder.appending(path: "../../docs/swift.md"), encoding: .utf8)
    let blocks = page.components(separatedBy: "```swift\n").dropFirst().map { $0.components(separatedBy: "```")[0] }
    let compiled = try String(contentsOf: folder.appending(path: "DocExamples.swift"), encoding: .utf8)
    #expect(blocks.joined(separator: "\n") == compiled)
  }

  @Test func theExamplesInTheDocsWork() async throws {
    let rig = try await Rig()
    let notes = try await startSession(on: rig.device, saved: SavedSession(id: "gone", token: "revoked"))
    #expect(try await search(for: "x", on: #require(notes.top), in: notes).count == 1)

    let (session, _) = try await rig.freeForm()
    let user = Task { try await signIn(in: session) }
    try await until { session.stack == ["login"] }
    let download = Task {}
    stop(download, whenLeaving: try #require(session.top), in: session)
    try await finishSignIn(as: 7, in: session)
    #expect(try await user.value == 7 && download.isCancelled)
  }
}
