import BackstackCore
import HTTPServer
import Sessions
import Telemetry

/// The one place where errors become problems (RFC 9457).
extension Response {
  init(_ error: any Error, to request: Request) {
    switch error {
    case let refused as Refused:
      self.init(refused.problem, session: refused.session)
    case let problem as Problem:
      self.init(problem, session: nil)
    case is StoreError:
      Log.fault("the store is unavailable", error)
      let detail = "The store cannot serve this now; the server's log says why. Retry with the same Idempotency-Key."
      self.init(Problem(.unavailable, detail), session: nil)
    default:
      Log.fault("a request failed", error, ["path": .string("/" + request.path.joined(separator: "/"))])
      self.init(Problem(.internal, "The server failed. Its log names the cause."), session: nil)
    }
  }

  private init(_ problem: Problem, session: Answer?) {
    let (status, title) = problem.code.summary
    var writer = JSONWriter()
    writer.object {
      $0.member("type", "urn:backstack:problem:\(problem.code.rawValue)")
      $0.member("status", status)
      $0.member("title", title)
      $0.member("code", problem.code)
      $0.member("detail", problem.detail)
      problem.members.writeMembers(to: &$0)
      if status == 409 || status == 412 { $0.member("session", session) }
    }
    self.init(
      status: status, headers: [("Content-Type", "application/problem+json"), Self.noStore], body: writer.bytes)
    if let allowed = problem.members["allow"]?.string { headers.append(("Allow", allowed)) }
    if status == 503 { headers.append(("Retry-After", "1")) }
  }
}

extension Problem.Code {
  var summary: (status: Int, title: String) {
    switch self {
    case .invalidJSON: (400, "The body is not valid JSON")
    case .invalidRequest: (400, "The request is malformed")
    case .forbidden: (403, "Not allowed")
    case .sessionNotFound: (404, "No such session")
    case .notFound: (404, "Not found")
    case .methodNotAllowed: (405, "Method not allowed")
    case .atRoot: (409, "Already at the root")
    case .noModal: (409, "No modal is open")
    case .stale: (409, "The top screen has changed")
    case .locked: (409, "A screen is locked")
    case .notInFront: (409, "The coordinator is not in front")
    case .unknownTarget: (409, "No such target")
    case .revisionMismatch: (412, "The session is at another revision")
    case .tooLarge: (413, "The body is too large")
    case .invalidCommand: (422, "The command is not valid")
    case .limit: (422, "A limit would be passed")
    case .idempotencyMismatch: (422, "The key belongs to another request")
    case .unknownAction: (409, "The action is not on offer")
    case .unknownLink: (422, "No such link")
    case .invalidData: (422, "The data is not valid")
    case .invalidApp: (422, "The app file has mistakes")
    case .flowError: (422, "A step of the app failed")
    case .internal: (500, "The server failed")
    case .unavailable: (503, "Try again shortly")
    }
  }
}
