import { fill, h, panel } from "../dom.js";
import { problemNotice } from "../states.js";
import { appURL } from "./api.js";
import { Checker } from "./checker.js";
import { CodeEditor } from "./code-editor.js";
import { keepDraft, readDraft } from "./draft.js";
import { AppFrame } from "./frame.js";
import { reviewDialog } from "./review.js";
import { starterFile } from "./starter.js";

/**
 * Edits an app's file, or a starter file if there is no such app. `line` in the address is where
 * the caret starts.
 * @param {string} app
 * @param {import("../main.js").Visit} visit
 */
export function editorPage(app, visit) {
  const frame = new AppFrame(app, "edit", visit);
  frame.loader.once(async () => {
    if (!await frame.find()) return;
    const version = frame.version ?? frame.newest;
    edit(frame, frame.newest ? await frame.apps.source(app, version) : starterFile(app), visit);
  });
  return frame.element;
}

/** @type {(frame: AppFrame, source: string, visit: import("../main.js").Visit) => void} */
function edit(frame, source, { query, signal }) {
  const { app, apps } = frame;
  const editor = new CodeEditor(edited);
  const checker = new Checker(editor, (text) => apps.check(app, text), signal);
  const standing = h("p", { class: "draft-standing", "aria-live": "polite" });
  const answer = h("div", { class: "app-answer" });
  const discard = h("button", { onclick: discardChanges }, "Discard changes");
  const review = h("button", { class: "primary", onclick: showDryRun }, "Review and publish");
  const draftKey = () => appURL(app, "edit", { version: frame.version });
  const draft = readDraft(draftKey());
  let base = draft?.base ?? frame.newest;
  // A textarea turns CRLF into LF, and that is no edit.
  let saved = source.replace(/\r\n?/g, "\n");

  function showStanding() {
    const isChanged = editor.text !== saved;
    keepDraft(draftKey(), isChanged ? { text: editor.text, base } : undefined);
    discard.hidden = !isChanged;
    const version = frame.version ?? frame.newest;
    const unchanged = frame.newest ? `Version ${version} is published.` : "Not published yet.";
    const text = isChanged ? "Unpublished changes, kept in this tab." : unchanged;
    if (standing.textContent !== text) standing.textContent = text;
  }

  function offerTools() {
    const isPublished = frame.newest > 0;
    frame.offer(
      isPublished && frame.versionPicker(),
      isPublished && frame.startButton(false),
      review,
    );
  }

  function edited() {
    showStanding();
    checker.soon();
  }

  function discardChanges() {
    if (!confirm("Discard your unpublished changes?")) return;
    editor.text = saved;
    base = frame.newest;
    editor.input.focus({ preventScroll: true });
    edited();
  }

  async function showDryRun() {
    if (review.ariaBusy) return;
    review.ariaBusy = "true";
    fill(answer);
    try {
      const newest = (await apps.list()).find((listing) => listing.app === app)?.version ?? 0;
      const { text } = editor;
      const verdict = await checker.now();
      if (!verdict) return;
      const { errors, warnings, dryRun } = verdict;
      if (!dryRun) return editor.goTo(errors[0].line, errors[0].column);
      const facts = { dryRun, warnings: warnings.length, base, newest };
      frame.element.appendChild(reviewDialog(facts, () => publish(text))).showModal();
    } catch (error) {
      if (!signal.aborted) fill(answer, problemNotice(error));
    } finally {
      review.ariaBusy = null;
    }
  }

  /** @param {string} text The text that was reviewed. */
  async function publish(text) {
    base = frame.newest = await apps.publish(app, text);
    saved = text;
    keepDraft(draftKey(), undefined);
    if (frame.version && !signal.aborted) return location.replace(appURL(app, "edit"));
    showStanding();
    offerTools();
  }

  editor.text = draft?.text ?? saved;
  const file = panel("File", "panel", standing, discard, answer);
  const side = h("div", { class: "editor-side" }, panel("Checker", "panel", checker.element), file);
  frame.show(h("div", { class: "app-columns" }, editor.element, side));
  offerTools();
  showStanding();
  checker.now();
  const line = Number(query.get("line"));
  if (line) editor.goTo(line);
}
