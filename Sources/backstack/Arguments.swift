import BackstackCore
import Glibc

/// A subcommand's options and operands. A flag beats the environment, which beats the default.
struct Arguments {
  private(set) var operands: [String] = []
  private var given: [String: [String]] = [:]
  private let readsEnvironment: Bool

  init(_ words: ArraySlice<String>, for subcommand: any Subcommand.Type) throws(UsageError) {
    readsEnvironment = subcommand.readsEnvironment
    var words = words
    while let word = words.popFirst() {
      guard word.hasPrefix("-") else {
        guard subcommand.operands != nil else {
          throw UsageError("\(subcommand.name) takes no argument \(word.quoted).")
        }
        operands.append(word)
        continue
      }
      let parts = word.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(String.init)
      guard let option = subcommand.options.first(where: { $0.flag == parts[0] }) else {
        throw UsageError(unknown: parts[0], among: subcommand.options.map(\.flag), see: "backstack \(subcommand.name)")
      }
      let value = parts.dropFirst().first ?? (option.value == nil ? "true" : words.popFirst())
      guard let value, !value.isEmpty, !value.hasPrefix("--") else { throw UsageError("\(option.flag) needs a value.") }
      given[option.name, default: []].append(value)
    }
    if let needed = subcommand.operands, operands.isEmpty { throw UsageError("\(subcommand.name) needs \(needed)") }
  }

  subscript(option: Option) -> String? {
    given[option.name]?.last ?? (readsEnvironment ? environment(option.variable) : nil) ?? option.standard
  }

  func text(_ option: Option) throws(UsageError) -> String {
    guard let text = self[option] else { throw UsageError("\(option.flag) is required.") }
    return text
  }

  func number(_ option: Option, in range: ClosedRange<Int>) throws(UsageError) -> Int {
    let text = try text(option)
    guard let number = Int(text), range.contains(number) else {
      throw UsageError(
        "\(source(of: option)) must be a number from \(range.lowerBound) to \(range.upperBound), not \(text.quoted).")
    }
    return number
  }

  private func source(of option: Option) -> String {
    given[option.name] == nil ? option.variable : option.flag
  }
}

/// An empty variable counts as unset.
func environment(_ name: String) -> String? {
  getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
}
