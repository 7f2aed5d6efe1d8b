import BackstackCore

/// Which calls the running action may make, strictest first.
enum CallPolicy: Comparable {
  /// It was sent in a batch.
  case none
  /// It was sent by a link, which anyone can get a user to follow.
  case onlyGET
  case any
}

extension Interpreter {
  mutating func make(_ call: Call, at line: Int, in frame: Frame) throws -> Continuation {
    if callPolicy == .none { throw EvaluationError("an action sent in a batch cannot make a call; send it alone") }
    if callPolicy == .onlyGET, call.method != "GET" {
      throw EvaluationError("an action sent by a link can only GET, and this call is a \(call.method)")
    }
    let site = "\(line):\(call.column)"
    let (index, repeats) = (budget.callsMade.count, budget.callsMade.filter { $0 == site }.count)
    try budget.takeCall(from: site, at: line)
    // Worked out on every run, so that each run spends the same and takes the same path.
    let request = try request(for: call, place: "\(site)#\(repeats)", in: scope(frame, withSecrets: true))
    guard index < occasion.replies.count else { throw request }

    let reply = occasion.replies[index]
    guard let steps = call.handlers[reply.verdict] else {
      let how = reply.status.map { "answered \($0)" } ?? "gave no usable answer"
      throw EvaluationError("the service \(call.service.quoted) \(how), and \"on\" has no \"\(reply.verdict)\"")
    }
    var frame = frame
    frame.locals[.result] = reply.body
    frame.locals[.status] = reply.status.map(JSON.init) ?? .null
    return try run(steps, in: frame)
  }

  private mutating func request(for call: Call, place: String, in scope: Scope) throws -> CallNeeded {
    let path = try call.path.text(in: scope, meter: &budget.meter) { $0.percentEncoded }
      // The file's own text may have spaces and accents too.
      .percentEncoded(keeping: { ("!"..."~").contains($0) && $0 != "#" })
    if path.prefix(while: { $0 != "?" }).split(separator: "/").contains(where: { $0 == "." || $0 == ".." }) {
      throw EvaluationError("a call's path cannot have \".\" or \"..\" as a segment")
    }
    return try CallNeeded(
      service: call.service, method: call.method, path: path,
      headers: call.headers.compactMap { name, value in try headerValue(value, name, in: scope).map { (name, $0) } },
      body: call.body.map { try evaluate($0, in: scope) },
      key: call.key.flatMap { try headerValue($0, "key", in: scope) }, timeoutSeconds: call.timeoutSeconds, place: place
    )
  }

  /// Nil for a value that is null or empty.
  private mutating func headerValue(_ template: Template, _ name: String, in scope: Scope) throws -> String? {
    let value = try template.text(in: scope, meter: &budget.meter)
    guard value.utf8.count <= 8192, value.utf8.allSatisfy({ $0 >= 0x20 && $0 != 0x7F }) else {
      throw EvaluationError("the value of \(name.quoted) has a control character or is too long for a header")
    }
    return value.isEmpty ? nil : value
  }
}
