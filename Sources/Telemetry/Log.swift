import BackstackCore
import Platform

/// One JSON object a line on standard error, so that no user's text can forge a line.
package enum Log {
  package static func fault(_ message: String, _ cause: Any, _ fields: JSONObject = [:]) {
    var fields = fields
    fields["cause"] = .string(String(describing: cause))
    write("error", message, fields)
  }

  package static func note(_ message: String, _ fields: JSONObject) {
    write("info", message, fields)
  }

  private static func write(_ level: JSON, _ message: String, _ fields: JSONObject) {
    var line: JSONObject = ["time": .string(Timestamp.now.description), "level": level, "message": .string(message)]
    for (key, value) in fields { line[key] = value }
    Console.error(JSON.object(line).description)
  }
}
