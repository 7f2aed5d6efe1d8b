/// An opaque id, typed by what it names so that a screen's cannot be passed for a router's.
public struct Identifier<Subject>: Hashable, Sendable, CustomStringConvertible, ExpressibleByStringLiteral {
  public let description: String

  public init(_ text: String) {
    description = text
  }

  public init(stringLiteral text: String) {
    description = text
  }

  // Spelled out and inlinable, so that other modules compare and hash ids with no generic metadata.
  @inlinable public static func == (left: Identifier, right: Identifier) -> Bool {
    left.description == right.description
  }
  @inlinable public func hash(into hasher: inout Hasher) { hasher.combine(description) }

  package var quoted: String { description.quoted }
}

extension Identifier: FieldValue, JSONWritable {
  package static var expectation: String { "an id, as a string" }

  package init?(field: JSON) {
    guard let text = field.string else { return nil }
    self.init(text)
  }

  package func write(to writer: inout JSONWriter) { description.write(to: &writer) }
}
