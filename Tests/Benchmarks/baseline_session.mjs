// The baseline's navigation: one router, and a coordinator for each pushed flow.

export class Session {
  revision = 0;
  screensMade = 1;
  coordinatorsMade = 1;
  screens = [{ id: "s1", name: "home", coordinator: "c1" }];
  /** The path from the root of the tree to the top screen's coordinator. */
  coordinators = [{ id: "c1", flow: "app", kind: "root", children: [] }];

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  /**
   * @param {{screen: string, flow?: string, params?: object}} destination
   * @returns {object[]} the events
   */
  push({ screen: name, flow, params }) {
    const events = [];
    if (flow !== undefined) {
      const parent = this.coordinators.at(-1);
      const child = { id: `c${++this.coordinatorsMade}`, flow, kind: "pushed", children: [] };
      parent.children.push(child);
      this.coordinators.push(child);
      events.push({ type: "coordinatorStarted", id: child.id, flow, kind: child.kind, parent: parent.id });
    }
    const screen = { id: `s${++this.screensMade}`, name, coordinator: this.coordinators.at(-1).id, params };
    events.push({ type: "screenAdded", id: screen.id, router: "r1", index: this.screens.length, screen });
    this.screens.push(screen);
    return events;
  }

  /** @returns {object[]} the events */
  back() {
    const screen = this.screens.pop();
    const events = [{ type: "screenRemoved", id: screen.id, name: screen.name, router: "r1", reason: "back" }];
    if (this.screens.at(-1).coordinator !== screen.coordinator) {
      const { id, flow } = this.coordinators.pop();
      const parent = this.coordinators.at(-1);
      parent.children.pop();
      events.push({ type: "coordinatorEnded", id, flow, parent: parent.id, outcome: "cancelled", reason: "back" });
    }
    return events;
  }

  /**
   * @param {object[]} events
   * @returns {{revision: number}} the answer
   */
  commit(events) {
    return {
      id: this.id,
      revision: ++this.revision,
      stack: this.screens.map((screen) => screen.name),
      top: this.screens.at(-1).id,
      routers: [{ id: "r1", kind: "root", coordinator: "c1", screens: this.screens }],
      coordinatorTree: this.coordinators[0],
      events,
    };
  }
}
