import BackstackCore

/// Something the user can do on a screen.
package struct Action: Sendable {
  package var name: String
  package var line: Int
  var label: Template?
  var condition: Expression?
  var fields: [DataField] = []
  var steps: [Step] = []
  /// What clients see of it, if that never changes.
  var fixedAppearance: (json: JSON, bytes: Int)?

  var displayed: [Template] { ([label] + fields.flatMap { [$0.label, $0.value, $0.choices] }).compactMap { $0 } }
  var displayReads: [Read] { displayed.flatMap(\.reads) + (condition?.reads ?? []) }
}

/// One value that comes with an action.
struct DataField {
  enum Kind: String, Keyword {
    case string, number, integer, boolean, object, array
  }

  enum Format: String, Keyword {
    case email, date, password
  }

  var name: String
  var kind: Kind
  var isOptional = false
  var label: Template?
  var value: Template?
  /// The file's `enum`.
  var choices: Template?
  /// Numbers, as written.
  var minimum: JSON?
  var maximum: JSON?
  /// In Unicode scalars for a string, and elements for an array.
  var minLength: Int?
  var maxLength: Int?
  var format: Format?
}
