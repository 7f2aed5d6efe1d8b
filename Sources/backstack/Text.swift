import BackstackCore

/// The lines that say something: trimmed, and without blank ones, `#` comments or a byte order mark.
func meaningfulLines(of text: String) -> [(number: Int, text: String)] {
  text.drop { $0 == "\u{FEFF}" }.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).enumerated()
    .map { ($0 + 1, $1.trimmed) }.filter { !$0.1.isEmpty && !$0.1.hasPrefix("#") }
}

extension StringProtocol {
  var listItems: [String] { split { $0 == "," || $0.isWhitespace }.map { String($0) } }
  /// Looks like a URL, however mistyped, and so must not be quoted in a message.
  var mayHoldPassword: Bool { contains(":/") || drop { $0 != ":" }.contains("@") }
  /// Printable, with no spaces.
  var isASCIIWord: Bool { !isEmpty && utf8.allSatisfy { $0 > 0x20 && $0 < 0x7F } }
}
