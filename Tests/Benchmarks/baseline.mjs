// The baseline: the server a team would write for itself. Push and back, in memory, with Backstack's answers.

import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import { Session } from "./baseline_session.mjs";

/** @type {Map<string, Session>} */
const sessions = new Map();

/**
 * @param {string} path
 * @param {any} body
 * @returns {[status: number, answer: {revision?: number, code?: string}]}
 */
function handle(path, body) {
  if (path === "/v1/sessions") {
    const session = new Session(randomBytes(13).toString("hex"));
    sessions.set(session.id, session);
    return [201, session.commit([])];
  }
  const [, , , id, command] = path.split("/");
  const session = sessions.get(id);
  if (!session) return [404, { code: "not_found" }];
  if (command === "back") {
    return session.screens.length > 1 ? [200, session.commit(session.back())] : [409, { code: "at_root" }];
  }
  // A batch is only for setting up, where it holds nothing but pushes.
  const pushes = command === "push" ? [body] : command === "batch" ? body.commands : undefined;
  if (!pushes?.every((push) => typeof push.screen === "string")) return [422, { code: "invalid_command" }];
  return [200, session.commit(pushes.flatMap((push) => session.push(push)))];
}

const server = createServer((request, response) => {
  const pieces = [];
  request.on("data", (piece) => pieces.push(piece));
  request.on("end", () => {
    let status, answer;
    try {
      [status, answer] = handle(request.url, JSON.parse(Buffer.concat(pieces).toString()));
    } catch {
      [status, answer] = [400, { code: "invalid_json" }];
    }
    const text = JSON.stringify(answer);
    response.writeHead(status, {
      "Content-Type": "application/json",
      "Content-Length": Buffer.byteLength(text),
      "Cache-Control": "no-store",
      ETag: `"${answer.revision ?? 0}"`,
    });
    response.end(text);
  });
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
