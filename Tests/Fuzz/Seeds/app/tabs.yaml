app: tabs
root: main
links:
  /pay/{id}: {tab: a, send: [{pay: {id: "${link.id}"}}]}
flows:
  main:
    start: [{tabs: {a: list, b: list}}]
    actions: {out: [{set: {session.user: null}}], b: [{select-tab: b}]}
  list:
    start: rows
    screens:
      rows:
        actions:
          go: [{open: /pay/1}]
          pay:
            data: {id: string}
            do: [{present: {flow: pay, params: {id: "${data.id}"}}}]
  pay:
    guards: [{if: session.user, else: login}]
    start: sum
    screens:
      sum: {url: "/pay/${input.id}", content: [1.5, "${input}"], actions: {stop: [{finish: cancelled}]}}
  login:
    outcomes: [done]
    start: form
    screens:
      form:
        actions:
          enter:
            data: {pin: {type: string, format: password}}
            do:
              - call: {service: auth, path: /in, body: {pin: "${data.pin}"}}
                on:
                  ok: [{set: {session.user: "u${result.id}"}}, {finish: done}]
                  rejected: [{reject: {field: pin, message: Wrong.}}]
                  failed: []
