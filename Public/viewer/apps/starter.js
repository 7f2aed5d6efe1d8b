/**
 * The file that a new app begins as.
 * @param {string} app
 */
export function starterFile(app) {
  return `app: ${JSON.stringify(app)}
root: main

flows:
  main:
    start: home
    screens:
      home:
        title: "Hello, \${context.name ? context.name : 'stranger'}"
        actions:
          introduce:
            label: Introduce yourself
            do:
              # A presented flow opens in a sheet, and answers with an outcome.
              - present: {flow: introduction}
                on:
                  done:
                    - set: {context.name: "\${result.name}"}

  introduction:
    outcomes: [done]
    start: name
    screens:
      name:
        title: What is your name?
        actions:
          save:
            label: Save
            data:
              name: {type: string, label: Name, minLength: 1}
            do:
              - finish: {outcome: done, result: {name: "\${data.name}"}}
`;
}
