app: wizard
root: main
context: {n: 0}
flows:
  main:
    start:
      - push: {flow: ask, params: {n: 1}}
        on:
          done: {keep: true, do: [{push: end}]}
          cancelled: [restart]
    watch:
      - if: context.n > 3
        then: [{set: {context.n: 0}}, clear, {push: end}]
    screens:
      end:
        locked: context.n % 2 == 0
        whenLocked: [{present: sure}]
        onShow: &count [{set: {context.n: "${context.n + 1}"}}]
        onPop: *count
        actions: {swap: [{replace: sure}]}
      sure:
        actions: {yes: [dismiss, back], no: [restart]}
  ask:
    outcomes: [done]
    start: form
    screens:
      form:
        title: "Step ${input.n}"
        actions:
          next:
            data: {n: {type: integer, enum: [1, 2], minimum: 0}, day: {type: string, format: date}}
            do: [{finish: {outcome: done, result: {n: "${data.n}"}}}]
