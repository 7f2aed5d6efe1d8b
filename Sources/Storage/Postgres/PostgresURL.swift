import CPostgres

/// A connection URL. It may hold a password, so no message quotes it.
package struct PostgresURL: Sendable {
  let text: String

  package init(_ text: String) throws {
    // libpq would take the rest of such a password for the host or the port, and then quote it.
    let rest = text.drop { $0 != "/" }.dropFirst(2)
    guard !rest.drop(while: { $0 != "@" && $0 != "/" }).dropFirst().contains("@") else {
      throw DatabaseError("the PostgreSQL URL has a stray @ or /. In a name or password, write them as %40 and %2F.")
    }
    guard let options = PQconninfoParse(text, nil) else {
      throw DatabaseError("the PostgreSQL URL is not valid. Check its parameters, and write a % in it as %25.")
    }
    PQconninfoFree(options)
    self.text = text
  }
}
