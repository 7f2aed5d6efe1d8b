import BackstackCore

/// What clients see of a screen. An expression that fails here shows as nothing.
extension Interpreter {
  mutating func refreshScreens() throws(Problem) {
    // Parents come first, so each coordinator finds its parent's offers ready.
    var owners: [Coordinator.ID: (flow: Flow?, offers: [Offer])] = [:]
    for coordinator in navigation.coordinators {
      let inherited = coordinator.parent.flatMap { owners[$0]?.offers } ?? []
      let own = offers(of: coordinator)
      let names = Set(own.map(\.action.name))
      owners[coordinator.id] = (flow(of: coordinator), own + inherited.filter { !names.contains($0.action.name) })
    }
    var routers = navigation.routers
    for router in routers.indices {
      for (index, screen) in routers[router].screens.enumerated() {
        guard let owner = owners[screen.coordinator], let definition = owner.flow?.screens[screen.name] else {
          continue
        }
        let offers = offers(on: screen, of: owner.flow, inheriting: owner.offers)
        routers[router].screens[index] = try appearance(of: screen, definition, offers: offers)
      }
    }
    edit { $0.routers = routers }
  }

  mutating func isLocked(_ screen: Screen) -> Bool {
    isLocked(definition(of: screen), in: scope(frame(for: screen)))
  }

  mutating func displayed(_ template: Template?, in scope: Scope) -> JSON {
    template?.displayed(in: scope, meter: &budget.meter) ?? .null
  }

  private mutating func appearance(
    of screen: Screen, _ definition: ScreenDefinition, offers: [Offer]
  ) throws(Problem) -> Screen {
    let scope = scope(state.flows[screen.coordinator], locals: [.params: .object(screen.params)])
    var screen = screen
    screen.title = text(definition.title, in: scope)
    screen.url = text(definition.url, in: scope) { $0.percentEncoded }
    let content = displayed(definition.content, in: scope)
    screen.content = content.isBlank ? nil : content
    screen.hideBar = definition.hideBar
    screen.locked = isLocked(definition, in: scope)
    screen.offers = offers.map { appearance(of: $0) }
    try budget.show(screen.offers.count, at: definition.line)
    return screen
  }

  private mutating func appearance(of offer: Offer) -> JSON {
    let action = offer.action
    guard action.label != nil || !action.fields.isEmpty else { return ["name": .string(action.name)] }
    let scope = scope(state.flows[offer.coordinator], locals: offer.locals)
    let fields = action.fields.map { appearance(of: $0, in: scope) }
    return .object([
      "name": .string(action.name), "label": text(action.label, in: scope).map(JSON.string),
      "data": fields.isEmpty ? nil : .array(fields),
    ])
  }

  private mutating func appearance(of field: DataField, in scope: Scope) -> JSON {
    let value = displayed(field.value, in: scope)
    return .object([
      "name": .string(field.name), "type": .string(field.kind.rawValue), "optional": field.isOptional ? true : nil,
      "label": text(field.label, in: scope).map(JSON.string), "value": value.isNull ? nil : value,
      "enum": field.choices.map { .array(displayed($0, in: scope).array ?? []) },
      "minimum": field.minimum, "maximum": field.maximum, "minLength": field.minLength.map(JSON.init),
      "maxLength": field.maxLength.map(JSON.init), "format": field.format.map { .string($0.rawValue) },
    ])
  }

  private mutating func text(
    _ template: Template?, in scope: Scope, escaping escape: (String) -> String = { $0 }
  ) -> String? {
    guard let template else { return nil }
    let text = template.displayText(in: scope, meter: &budget.meter, escaping: escape)
    return text.isEmpty ? nil : text
  }

  /// A lock that fails holds.
  private mutating func isLocked(_ definition: ScreenDefinition?, in scope: Scope) -> Bool {
    guard let lock = definition?.locked else { return false }
    return (try? lock.evaluate(in: scope, meter: &budget.meter))?.isTruthy ?? true
  }
}

extension JSON {
  /// Unset, false or empty, which a session leaves out.
  fileprivate var isBlank: Bool {
    !isTruthy || (string?.isEmpty ?? array?.isEmpty ?? object?.isEmpty ?? false)
  }
}
