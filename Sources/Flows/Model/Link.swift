package struct Link: Sendable {
  enum Segment: Equatable {
    case literal(String)
    case parameter(String)
  }

  struct Send {
    var action: String
    var data: Template?
    var line: Int
  }

  /// As written, such as `/products/{sku}`.
  package var pattern: String
  /// Literals are decoded. `/` has none.
  var segments: [Segment]
  var tab: String?
  var inPlace = false
  var sends: [Send] = []
  var line: Int
}
