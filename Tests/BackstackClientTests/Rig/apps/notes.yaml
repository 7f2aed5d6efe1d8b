app: notes
root: main
public: true
context: {detour: false}
links:
  /about: {send: [{about: {}}]}
flows:
  main:
    start: home
    screens:
      home:
        actions:
          about:
            label: About
            do:
              - if: context.detour
                then: [{push: warning}]
                else: [{push: about}]
          write:
            - present: {flow: compose}
          search:
            data:
              text: {type: string, label: Text, minLength: 2}
              order: {type: string, enum: [new, old], value: new, optional: true}
            do:
              - push: {screen: about, params: {text: "${data.text}"}}
      about:
        actions:
          more: [{push: about}]
      warning:
        actions:
          more: [{push: about}]
  compose:
    outcomes: [saved]
    start: draft
    screens:
      draft:
        locked: true
        whenLocked:
          - present: {screen: discard, style: alert}
        actions:
          save: [{finish: saved}]
      discard: {}
