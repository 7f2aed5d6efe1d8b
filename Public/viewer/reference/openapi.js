// As much of OpenAPI as the server's own document uses.

/**
 * @typedef {{$ref?: string, description?: string}} Part
 * @typedef {Part & {type?: string, format?: string, const?: string, enum?: string[], items?: Schema,
 *   properties?: Record<string, Schema>, required?: string[], allOf?: Schema[], anyOf?: Schema[],
 *   oneOf?: Schema[], examples?: unknown[]}} Schema
 * @typedef {Part & {name: string, in: string, required?: boolean, schema: Schema}} Parameter
 * @typedef {Record<string, {schema: Schema, "x-itemSchema"?: Schema}>} Content
 * @typedef {Part & {headers?: Record<string, Part>, content?: Content}} Answer
 * @typedef {{operationId: string, tags: string[], summary: string, description?: string,
 *   parameters?: Parameter[], requestBody?: {content: Content},
 *   responses: Record<string, Answer>}} Operation
 * @typedef {Operation & {method: string, path: string, parameters: Parameter[]}} Route
 * @typedef {{info: {description: string}, tags: {name: string, description: string}[],
 *   paths: Record<string, {parameters?: Parameter[]} & Record<string, Operation>>,
 *   components: {schemas: Record<string, Schema>, securitySchemes: Record<string, Part>}}} Source
 * @typedef {{name: string, schema: Schema, note?: string, description?: string}} Field
 */

export class OpenAPI {
  /** @param {Source} source */
  constructor(source) {
    this.source = source;
  }

  /** @returns {Route[]} */
  get routes() {
    return Object.entries(this.source.paths).flatMap(([path, { parameters: shared = [], ...operations }]) =>
      Object.entries(operations).map(([method, operation]) => {
        const parameters = [...shared, ...operation.parameters ?? []].map((part) => this.resolve(part));
        return { ...operation, method: method.toUpperCase(), path, parameters };
      })
    );
  }

  /** @type {<Kind extends Part>(part: Kind) => Kind} */
  resolve(part) {
    /** @type {(parent: object, key: string) => object} */
    const child = (parent, key) => Reflect.get(parent, key);
    return { ...part.$ref?.split("/").slice(1).reduce(child, this.source), ...part };
  }

  /**
   * A schema's fields, with those of the schemas that it is made of.
   * @param {Schema} schema
   * @returns {Field[]}
   */
  fieldsOf(schema) {
    const parts = this.#partsOf(schema);
    const required = parts.flatMap(({ required }) => required ?? []);
    return parts.flatMap(({ properties }) => Object.entries(properties ?? {})).map(([name, schema]) => {
      const note = required.includes(name) ? "required" : undefined;
      return { name, schema, note, description: schema.description };
    });
  }

  /** @type {(schema: Schema) => Schema[]} */
  #partsOf(schema) {
    const resolved = this.resolve(schema);
    return resolved.allOf?.flatMap((part) => this.#partsOf(part)) ?? [resolved];
  }
}
