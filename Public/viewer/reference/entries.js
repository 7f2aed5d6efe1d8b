// A route or a schema, folded to one line until it is opened.

import { h } from "../dom.js";

/**
 * @typedef {import("../dom.js").Child} Child
 * @typedef {import("./openapi.js").OpenAPI} OpenAPI
 * @typedef {import("./openapi.js").Schema} Schema
 */

/** @type {(api: OpenAPI, route: import("./openapi.js").Route) => HTMLElement} */
export function routeEntry(api, route) {
  const parameters = route.parameters.map((parameter) => ({ ...parameter, note: parameter.in }));
  const body = Object.values(route.requestBody?.content ?? {})[0]?.schema;
  const answers = Object.entries(route.responses).map(([status, answer]) => {
    const { description, content = {}, headers = {} } = api.resolve(answer);
    const [media] = Object.values(content);
    const names = Object.keys(headers).map((name) => `\`${name}\``).join(", ");
    return {
      name: status,
      schema: media?.["x-itemSchema"] ?? media?.schema ?? { type: "no body" },
      description: names ? `${description} Headers: ${names}.` : description,
    };
  });
  return entry(
    route.operationId,
    [h("code", {}, h("b", {}, route.method), " ", route.path), " ", h("span", {}, route.summary)],
    ...prose(route.description),
    ...fieldList(parameters, "Parameters"),
    ...body ? [...fieldList(api.fieldsOf(body), "Body"), ...examples(api.resolve(body))] : [],
    ...fieldList(answers, "Answers"),
  );
}

/** @type {(api: OpenAPI, name: string, schema: Schema) => HTMLElement} */
export function schemaEntry(api, name, schema) {
  const fields = api.fieldsOf(schema);
  return entry(
    name,
    [h("code", {}, h("b", {}, name))],
    ...prose(schema.description),
    ...fields.length > 0 ? fieldList(fields, "Fields") : [h("p", { class: "type" }, ...typeOf(schema))],
    ...examples(schema),
  );
}

/** @param {string} text Paragraphs, with `code` in backticks. */
export function prose(text = "") {
  /** @type {(piece: string, index: number) => Child} */
  const span = (piece, index) => index % 2 ? h("code", {}, piece) : piece;
  return text.split("\n\n").filter(Boolean).map((line) => h("p", {}, ...line.split("`").map(span)));
}

/** @type {(name: string, summary: Child[], ...body: Child[]) => HTMLElement} */
function entry(name, summary, ...body) {
  return h("details", { "data-name": name }, h("summary", {}, ...summary), h("div", {}, ...body));
}

/** @type {(fields: import("./openapi.js").Field[], title: string) => Child[]} */
function fieldList(fields, title) {
  const rows = fields.flatMap(({ name, note, schema, description }) => [
    h("dt", {}, h("code", {}, name), " ", note && h("span", { class: "meta" }, note)),
    h("dd", {}, h("p", { class: "type" }, ...typeOf(schema)), ...prose(description)),
  ]);
  return rows.length > 0 ? [h("h3", {}, title), h("dl", {}, ...rows)] : [];
}

/** @type {(schema: Schema) => Child[]} */
function typeOf({ $ref, type, format, items, anyOf, oneOf, const: only, enum: values }) {
  const name = $ref?.split("/").at(-1);
  if (name) return [h("a", { href: `#/reference?at=${name}` }, name)];
  if (items) return ["list of ", ...typeOf(items)];
  const choices = (anyOf ?? oneOf)?.map(typeOf) ?? (only ? [only] : values)?.map((value) => [`"${value}"`]);
  return choices?.flatMap((choice, index) => [index > 0 && " | ", ...choice]) ?? [format ?? type ?? "any JSON"];
}

/** @param {Schema} schema */
function examples({ examples = [] }) {
  const blocks = examples.map((value) => h("pre", { class: "json" }, JSON.stringify(value, null, 2)));
  return blocks.length > 0 ? [h("h3", {}, "Example"), ...blocks] : [];
}
