/// The coordinators nested under their parents, as clients see them.
struct CoordinatorTree: JSONWritable {
  private let coordinators: [Coordinator]
  /// By position in `coordinators`.
  private var links: [(firstChild: Int?, nextSibling: Int?)]

  /// `coordinators` is in the order of starting, and not empty.
  init(_ coordinators: [Coordinator]) {
    self.coordinators = coordinators
    links = Array(repeating: (nil, nil), count: coordinators.count)
    let parents = coordinators.parentIndices
    for child in coordinators.indices.reversed() {
      guard let parent = parents[child] else { continue }
      links[child].nextSibling = links[parent].firstChild
      links[parent].firstChild = child
    }
  }

  func write(to writer: inout JSONWriter) {
    write(0, to: &writer)
  }

  private func write(_ index: Int, to writer: inout JSONWriter) {
    writer.object {
      $0.member("id", coordinators[index].id)
      $0.member("flow", coordinators[index].flow)
      $0.member("kind", coordinators[index].kind)
      $0.key("children")
      $0.array { writer in
        var next = links[index].firstChild
        while let child = next {
          write(child, to: &writer)
          next = links[child].nextSibling
        }
      }
    }
  }
}
