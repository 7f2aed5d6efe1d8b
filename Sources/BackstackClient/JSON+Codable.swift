import BackstackCore
import Foundation

extension JSON: ExpressibleByFloatLiteral {
  public init(floatLiteral value: Double) {
    self = DecimalLiteral(value).map(JSON.decimal) ?? .null
  }

  /// Reads the value, such as a screen's `content`, as a type of your own.
  public func decode<Value: Decodable>(
    _ type: Value.Type = Value.self, using decoder: JSONDecoder = JSONDecoder()
  ) throws -> Value {
    try decoder.decode(type, from: Data(bytes))
  }
}

extension JSONObject {
  /// Makes `params`, `data` or a `result` from a type of your own, which must encode as an object.
  public init(encoding value: some Encodable, using encoder: JSONEncoder = JSONEncoder()) throws {
    guard let object = try JSON(parsing: Array(encoder.encode(value))).object else {
      throw EncodingError.invalidValue(value, .init(codingPath: [], debugDescription: "It must encode as an object."))
    }
    self = object
  }

  /// Reads the object, such as a screen's `params`, as a type of your own.
  public func decode<Value: Decodable>(
    _ type: Value.Type = Value.self, using decoder: JSONDecoder = JSONDecoder()
  ) throws -> Value {
    try JSON.object(self).decode(type, using: decoder)
  }
}
