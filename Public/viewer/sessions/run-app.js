import { Problem } from "../../backstack.js";
import { fill, h, labelled, panel, textInput } from "../dom.js";
import { problemNotice } from "../states.js";
import { creationForm } from "./new-session.js";

/**
 * Starts a session of a published app.
 * @param {import("../../backstack.js").Backstack} client
 * @param {string} preferred The app to offer first.
 */
export function runAppPanel(client, preferred) {
  const body = h("div", {}, h("p", { class: "hint" }, "Loading apps…"));

  /** @param {{items: {app: string}[]}} apps */
  function offer({ items }) {
    if (items.length === 0) {
      const publish = h("a", { href: "#/apps" }, "Publish one");
      return fill(body, h("p", { class: "hint" }, "There is no app yet. ", publish, "."));
    }
    const options = items.map(({ app }) => new Option(app, app, false, app === preferred));
    const app = h("select", {}, ...options);
    const url = textInput({ placeholder: "/a/deep/link" });
    const fields = [labelled("App", app), labelled("Link to open (optional)", url)];
    const read = () => ({ app: app.value, url: url.value.trim() || null });
    fill(body, creationForm(client, "Run app", fields, read));
  }

  /** @param {unknown} error */
  function explain(error) {
    const isForbidden = error instanceof Problem && error.status === 403;
    const hint = h("p", { class: "hint" }, "Listing the apps needs the API key.");
    fill(body, isForbidden ? hint : problemNotice(error));
  }

  client.request("GET", "/v1/apps").then((response) => response.json()).then(offer, explain);
  return panel("Run an app", "panel", body);
}
