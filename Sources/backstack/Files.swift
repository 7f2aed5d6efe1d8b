import FoundationEssentials
import Platform

func readFile(_ path: String) throws(SystemError) -> [UInt8] {
  guard let data = FileManager.default.contents(atPath: path) else { throw SystemError("cannot read \(path)") }
  return [UInt8](data)
}

func readText(_ path: String) throws(SystemError) -> String {
  String(decoding: try readFile(path), as: UTF8.self)
}
