/// A value that writes itself as JSON.
package protocol JSONWritable {
  func write(to writer: inout JSONWriter)
}

extension JSONWritable {
  package var bytes: [UInt8] {
    var writer = JSONWriter()
    write(to: &writer)
    return writer.bytes
  }
}

/// Writes compact JSON straight into bytes: an answer costs a third of what it does through `JSONEncoder`.
package struct JSONWriter {
  package private(set) var bytes: [UInt8] = []
  private var needsComma = false

  package init(capacity: Int = 1024) {
    bytes.reserveCapacity(capacity)
  }

  package mutating func object(_ members: (inout JSONWriter) -> Void) {
    container("{", "}", members)
  }

  package mutating func array(_ elements: (inout JSONWriter) -> Void) {
    container("[", "]", elements)
  }

  /// Begins a member whose name needs no escaping.
  package mutating func key(_ name: StaticString) {
    separate()
    put("\"")
    name.withUTF8Buffer { bytes.append(contentsOf: $0) }
    put("\"")
    put(":")
    needsComma = false
  }

  /// Writes nothing for nil.
  package mutating func member(_ name: StaticString, _ value: (some JSONWritable)?) {
    guard let value else { return }
    key(name)
    value.write(to: &self)
  }

  /// Writes nothing for false.
  package mutating func flag(_ name: StaticString, _ isSet: Bool) {
    if isSet { member(name, true) }
  }

  /// Writes nothing for an empty collection.
  package mutating func member(_ name: StaticString, unlessEmpty value: some JSONWritable & Collection) {
    if !value.isEmpty { member(name, value) }
  }

  fileprivate mutating func key(escaping name: String) {
    string(name)
    put(":")
    needsComma = false
  }

  fileprivate mutating func token(_ text: String) {
    separate()
    bytes.append(contentsOf: text.utf8)
  }

  fileprivate mutating func string(_ text: String) {
    separate()
    put("\"")
    var text = text
    let wasPlain = text.withUTF8 { utf8 in
      guard !utf8.contains(where: Self.mayNeedEscape) else { return false }
      bytes.append(contentsOf: utf8)
      return true
    }
    if !wasPlain {
      for scalar in text.unicodeScalars { put(escaping: scalar) }
    }
    put("\"")
  }

  /// C2 and E2 begin the Unicode line breaks, at which some event stream readers split lines.
  private static func mayNeedEscape(_ byte: UInt8) -> Bool {
    byte < 0x20 || byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "\\") || byte == 0xC2 || byte == 0xE2
  }

  private mutating func put(escaping scalar: Unicode.Scalar) {
    switch scalar {
    case "\"", "\\":
      put("\\")
      put(scalar)
    case "\n": bytes.append(contentsOf: "\\n".utf8)
    case "\0"..."\u{1F}", "\u{85}", "\u{2028}", "\u{2029}":
      let digits = String(scalar.value, radix: 16)
      bytes.append(contentsOf: "\\u\(String(repeating: "0", count: 4 - digits.count))\(digits)".utf8)
    default: UTF8.encode(scalar) { bytes.append($0) }
    }
  }

  private mutating func container(_ open: Unicode.Scalar, _ close: Unicode.Scalar, _ body: (inout JSONWriter) -> Void) {
    separate()
    put(open)
    needsComma = false
    body(&self)
    put(close)
    needsComma = true
  }

  private mutating func separate() {
    if needsComma { put(",") }
    needsComma = true
  }

  private mutating func put(_ ascii: Unicode.Scalar) {
    bytes.append(UInt8(ascii: ascii))
  }
}

extension String: JSONWritable {
  package func write(to writer: inout JSONWriter) { writer.string(self) }
}

extension Int: JSONWritable {
  package func write(to writer: inout JSONWriter) { writer.token(description) }
}

extension Bool: JSONWritable {
  package func write(to writer: inout JSONWriter) { writer.token(description) }
}

extension Array: JSONWritable where Element: JSONWritable {
  package func write(to writer: inout JSONWriter) {
    writer.array { writer in forEach { $0.write(to: &writer) } }
  }
}

extension JSONObject: JSONWritable {
  package func write(to writer: inout JSONWriter) {
    writer.object { writeMembers(to: &$0) }
  }

  package func writeMembers(to writer: inout JSONWriter) {
    for (key, value) in self {
      writer.key(escaping: key)
      value.write(to: &writer)
    }
  }
}

extension JSON: JSONWritable {
  package func write(to writer: inout JSONWriter) {
    switch self {
    case .null: writer.token("null")
    case .bool(let value): value.write(to: &writer)
    case .integer(let value): writer.token(value.description)
    case .decimal(let literal): writer.token(literal.text)
    case .string(let value): value.write(to: &writer)
    case .array(let elements): elements.write(to: &writer)
    case .object(let members): members.write(to: &writer)
    }
  }
}
