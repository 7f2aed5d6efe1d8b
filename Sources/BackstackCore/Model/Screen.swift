/// One place the user can be.
public struct Screen: Identifiable, Sendable {
  public let id: Identifier<Screen>
  public let name: String
  /// Its owner.
  public let coordinator: Coordinator.ID
  public package(set) var params: JSONObject { didSet { json = nil } }
  public package(set) var title: String? { didSet { json = nil } }
  public package(set) var hideBar: Bool { didSet { json = nil } }
  public package(set) var locked: Bool { didSet { json = nil } }
  /// The client's name for the animation that brought it, kept so that leaving can reverse it.
  public let transition: String?
  /// From an app file: the link that leads here.
  public package(set) var url: String? { didSet { json = nil } }
  /// From an app file: what the client should draw.
  public package(set) var content: JSON? { didSet { json = nil } }
  /// From an app file: the actions on offer, as clients get them.
  package var offers: [JSON] = [] { didSet { json = nil } }
  /// Itself as JSON. Every command writes every screen twice, and changes few of them.
  var json: [UInt8]?
}

extension Screen: Equatable {
  public static func == (left: Screen, right: Screen) -> Bool {
    if let json = left.json, json == right.json { return true }
    return left.id == right.id && left.name == right.name && left.coordinator == right.coordinator
      && left.params == right.params && left.title.map(ExactText.init) == right.title.map(ExactText.init)
      && left.hideBar == right.hideBar && left.locked == right.locked && left.transition == right.transition
      && left.url == right.url && left.content == right.content && left.offers == right.offers
  }
}

extension Screen: JSONWritable {
  package init(_ fields: Fields) throws(Problem) {
    try self.init(
      id: fields.required("id"), name: fields.required("name"), coordinator: fields.required("coordinator"),
      params: fields.optional("params") ?? [:], title: fields.optional("title"), hideBar: fields.flag("hideBar"),
      locked: fields.flag("locked"), transition: fields.optional("transition"), url: fields.optional("url"),
      content: fields["content"], offers: fields.optional("actions") ?? [])
  }

  package func write(to writer: inout JSONWriter) {
    if let json { return writer.value(written: json) }
    writer.object {
      $0.member("id", id)
      $0.member("name", name)
      $0.member("coordinator", coordinator)
      $0.member("params", unlessEmpty: params)
      $0.member("title", title)
      $0.flag("hideBar", hideBar)
      $0.flag("locked", locked)
      $0.member("transition", transition)
      $0.member("url", url)
      $0.member("content", content)
      $0.member("actions", unlessEmpty: offers)
    }
  }
}
