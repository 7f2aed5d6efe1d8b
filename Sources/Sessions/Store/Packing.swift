import BackstackCore

/// Writes little-endian 64-bit integers, for bookkeeping that is stored with every command.
struct Packer {
  private var words: [Int] = []

  init() {
    // Enough for a full history's index.
    words.reserveCapacity(96)
  }

  var bytes: [UInt8] { words.withUnsafeBytes(Array.init) }

  mutating func append(_ value: Int) {
    words.append(value.littleEndian)
  }
}

struct Unpacker {
  private var bytes: ArraySlice<UInt8>

  init(_ bytes: [UInt8]) {
    self.bytes = bytes[...]
  }

  mutating func next() throws -> Int {
    guard bytes.count >= 8 else { throw DamagedRecord(cause: "its ledger is cut short") }
    defer { bytes = bytes.dropFirst(8) }
    return Int(littleEndian: bytes.withUnsafeBytes { $0.loadUnaligned(as: Int.self) })
  }

  /// Reads a count, then that many elements.
  mutating func list<Element>(_ element: (inout Unpacker) throws -> Element) throws -> [Element] {
    var elements: [Element] = []
    for _ in stride(from: 0, to: try next(), by: 1) { elements.append(try element(&self)) }
    return elements
  }
}

struct DamagedRecord: Error, CustomStringConvertible {
  let cause: String

  var description: String { "a stored record is damaged: \(cause)" }
}

/// Reads stored JSON. What is wrong with it is the server's fault, and must not pass for the client's.
func readStored<Value>(_ bytes: [UInt8], _ read: (Fields) throws -> Value) throws -> Value {
  do {
    return try read(Fields(JSON(parsing: bytes)))
  } catch let problem as Problem {
    throw DamagedRecord(cause: problem.detail)
  } catch let error as JSONSyntaxError {
    throw DamagedRecord(cause: error.description)
  }
}
