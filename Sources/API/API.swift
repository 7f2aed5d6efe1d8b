import BackstackCore
import HTTPServer
import Sessions

/// Turns HTTP requests into calls on the sessions, and their results and errors into responses.
package struct API: Responder {
  let sessions: SessionService
  private let access: LocalAccess
  private let files = StaticFiles(publicFiles)

  /// `host` is the name that the server listens on.
  package init(sessions: SessionService, host: String) {
    self.sessions = sessions
    access = LocalAccess(host: host)
  }

  package func bodyLimit(for head: Request) -> Int {
    head.path.starts(with: ["v1", "apps"]) ? Limits.appFileBytes : Limits.bodyBytes
  }

  package func respond(to request: Request) async -> Response {
    do {
      try access.check(request)
      if let file = try files.response(to: request) { return file }
      return try await respond(to: request, at: Route(request))
    } catch {
      return Response(error, to: request)
    }
  }

  package func refuse(_ head: Request, because refusal: Refusal) -> Response {
    switch refusal {
    case .bodyTooLarge(let limit):
      Response(Problem(.tooLarge, "The body is larger than \(limit >> 10) KiB. Send less."), to: head)
    case .malformed(let cause):
      Response(Problem(.invalidRequest, cause), to: head)
    }
  }

  private func respond(to request: Request, at route: Route) async throws -> Response {
    switch route {
    case .command: return try await command(request)
    case .readSession: return try await readSession(request)
    case .deleteSession: return try await deleteSession(request)
    case .history: return try await history(request)
    case .events: return try await events(request)
    case .createSession: return try await createSession(request)
    case .listSessions: return try await listSessions(request)
    case .listApps: return Response(json: try await sessions.apps.list())
    case .readApp: return try await readApp(request)
    case .publishApp: return try await publishApp(request)
    case .appGraph: return try await appGraph(request)
    case .appFunnel: return try await appFunnel(request)
    case .liveness: return Response(json: ["status": "ok"] as JSON)
    case .readiness:
      try await sessions.checkStore()
      return Response(json: ["status": "ok"] as JSON)
    }
  }
}
