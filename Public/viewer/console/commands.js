// What the console knows of each command. Fields have the API's names; the server validates them.

/**
 * @typedef {import("../session-model.js").SessionModel} SessionModel
 * @typedef {[value: string, label: string]} Choice
 * @typedef {{type: "text" | "json", example: string}
 *   | {type: "flag"}
 *   | {type: "choice", unset: string, choices: (model: SessionModel) => Choice[]}
 *   | {type: "boolean", unset: string}} Field
 * @typedef {{summary: string, main: Record<string, Field>, more: Record<string, Field>}} Command
 */

/** @type {(example: string) => Field} */
const text = (example) => ({ type: "text", example });
/** @type {(example: string) => Field} */
const json = (example) => ({ type: "json", example });
/** @type {(unset: string) => Field} */
const boolean = (unset) => ({ type: "boolean", unset });
/** @type {(unset: string, choices: (model: SessionModel) => Choice[]) => Field} */
const choice = (unset, choices) => ({ type: "choice", unset, choices });
/** @type {Field} */
const flag = { type: "flag" };

/** @type {(model: SessionModel) => Choice[]} */
const screens = ({ session }) =>
  session.routers.flatMap(({ screens }) => screens).map(({ id, name }) => [id, `${id} ${name}`]);
/** @type {(model: SessionModel) => Choice[]} */
const flows = ({ coordinators }) =>
  [...coordinators.values()].map(({ id, flow }) => [id, `${id} ${flow}`]);
/** @type {(model: SessionModel) => Choice[]} */
const modals = ({ session }) =>
  session.routers.flatMap(({ id, style }) => style ? [[id, `${id} ${style}`]] : []);
/** @type {(model: SessionModel) => Choice[]} */
const tabs = ({ session }) => session.routers.flatMap(({ tab }) => tab ? [[tab, tab]] : []);
/** @type {(model: SessionModel) => Choice[]} */
const actions = ({ front }) => front?.screens.at(-1)?.actions?.map(({ name }) => [name, name]) ?? [];
/** @type {() => Choice[]} */
const styles = () => ["fullScreen", "popover", "alert"].map((style) => [style, style]);

const params = json('{"key": "value"}');
const owner = choice("top screen's", flows);
const target = choice("top screen", screens);
const destination = { screen: text("a name"), flow: text("optional"), params };
const looks = { title: text(""), transition: text(""), hideBar: flag, locked: flag };

/** The fields that any command may carry. */
export const commonFields = { from: choice("any", screens), animated: boolean("yes"), force: flag };

/** @type {Record<string, Command>} */
export const commands = {
  push: {
    summary: "Add a screen to the front router. Name a flow to start one there.",
    main: destination,
    more: { ...looks, owner },
  },
  back: {
    summary: "Pop the top screen, or go further back.",
    main: { count: json("1"), to: choice("—", screens) },
    more: { toScreen: text(""), toRoot: flag },
  },
  present: {
    summary: "Open a modal with its own router. Name a flow to start one there.",
    main: { ...destination, style: choice("sheet", styles) },
    more: { ...looks, owner },
  },
  dismiss: {
    summary: "Close a modal, and those above it.",
    main: { router: choice("front modal", modals), all: flag },
    more: {},
  },
  finish: {
    summary: "End a flow with an outcome. All that it owns goes.",
    main: { coordinator: owner, outcome: text("done"), result: json('{"key": "value"}') },
    more: {},
  },
  replace: {
    summary: "Put a new screen in the place of another.",
    main: { ...destination, target },
    more: looks,
  },
  update: {
    summary: "Change a screen in place. Params are merged, and null removes one.",
    main: { target, title: text("unchanged"), params },
    more: { hideBar: boolean("unchanged"), locked: boolean("unchanged") },
  },
  "select-tab": {
    summary: "Dismiss the modals and switch to a tab.",
    main: { tab: choice("—", tabs) },
    more: {},
  },
  "set-root": {
    summary: "Make a screen the front router's only one.",
    main: destination,
    more: looks,
  },
  reset: {
    summary: "Start again from one screen, or from tabs.",
    main: { ...destination, tabs: json('[{"tab": "feed", "screen": "feed"}]') },
    more: looks,
  },
  batch: {
    summary: "Run several commands as one revision: all of them, or none.",
    main: { commands: json('[{"command": "push", "screen": "cart"}]') },
    more: {},
  },
};

/** @type {Record<string, Command>} What a session that runs an app takes. */
export const appCommands = {
  send: {
    summary: "Report one of the top screen's actions, as a tap on the phone does.",
    main: { action: choice("—", actions), data: json('{"field": "value"}') },
    more: {},
  },
  open: { summary: "Follow a deep link.", main: { url: text("/a/deep/link") }, more: {} },
  set: {
    summary: "Play the backend: merge values into the context, for the flows to see.",
    main: { context: json('{"payment": "settled"}') },
    more: { client: params, user: text("unchanged") },
  },
  back: commands.back,
  dismiss: commands.dismiss,
  "select-tab": commands["select-tab"],
  push: { summary: "Start a flow in the front router.", main: { flow: text("a name"), params }, more: {} },
  present: { summary: "Start a flow in a modal.", main: { flow: text("a name"), params }, more: {} },
  finish: commands.finish,
  migrate: { summary: "Move the session to the app's newest version.", main: {}, more: {} },
  batch: { ...commands.batch, main: { commands: json('[{"command": "back"}]') } },
};
