import BackstackCore
import Dispatch
import Glibc
import Platform

/// Shows each revision once, whether an answer or the stream brings it, and asks questions in between.
final class Terminal: Sendable {
  private let state = Locked((session: SessionText(session: .null), prompt: String?.none))
  private let keyboard = DispatchQueue(label: "keyboard")

  var session: SessionText { state.withLock { $0.session } }

  func show(_ session: JSON) {
    let text = SessionText(session: session)
    state.withLock { state in
      guard text.revision > state.session.revision else { return }
      state.session = text
      Console.prompt(([""] + text.lines + [state.prompt ?? ""]).joined(separator: "\n"))
    }
  }

  /// Nil at the end of the input.
  func ask(_ prompt: String, hidingAnswer: Bool = false) async -> String? {
    if hidingAnswer { setEcho(false) }
    state.withLock {
      $0.prompt = prompt
      Console.prompt(prompt)
    }
    let line = await withCheckedContinuation { reader in keyboard.async { reader.resume(returning: readLine()) } }
    state.withLock { $0.prompt = nil }
    if hidingAnswer { setEcho(true) }
    // Nothing has echoed the line's end.
    if line == nil || hidingAnswer || isatty(STDIN_FILENO) == 0 { Console.output("") }
    return line
  }

  func setEcho(_ isOn: Bool) {
    var settings = termios()
    guard tcgetattr(STDIN_FILENO, &settings) == 0 else { return }
    settings.c_lflag = isOn ? settings.c_lflag | tcflag_t(ECHO) : settings.c_lflag & ~tcflag_t(ECHO)
    tcsetattr(STDIN_FILENO, TCSANOW, &settings)
  }
}
