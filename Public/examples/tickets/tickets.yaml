# yaml-language-server: $schema=../../app.schema.json
#
# Sells concert tickets to anyone with a phone. The service `box-office` decides who is signed in, what a seat costs
# and whether it was paid for. `make demo` runs both.
app: tickets
root: main
public: true
context: {name: null, paidOrder: null}

flows:
  main:
    start: concert
    screens:
      concert:
        title: Harbour Lights
        content:
          text: Strings and brass on the old pier, Saturday at eight.
          account: "${context.name != null ? context.name : 'Not signed in'}"
        actions:
          buy:
            label: Buy tickets
            data:
              seats: {type: integer, label: Seats, value: 2, minimum: 1, maximum: 6}
            do:
              - present: {flow: checkout, params: {seats: "${data.seats}"}}
                on:
                  paid:
                    - push: {screen: receipt, params: {order: "${result.order}"}}
      receipt:
        title: See you there
        content:
          text: Show this order number at the gate.
          order: "${params.order.id}"
          seats: "${params.order.seats}"
          paid: "€${params.order.euros}"

  signIn:
    outcomes: [done]
    start: login
    screens:
      login:
        title: Sign in
        actions:
          submit:
            label: Sign in
            data:
              email: {type: string, label: Email, format: email}
              password: {type: string, label: Password, format: password, maxLength: 200}
            do:
              - call:
                  service: box-office
                  path: /logins
                  body: {email: "${data.email}", password: "${data.password}"}
                on:
                  ok:
                    - set:
                        # Encrypted in the store. The phone never gets it.
                        context.secret.token: "${result.token}"
                        context.name: "${result.name}"
                        session.user: "${result.user}"
                    - finish: done
                  rejected:
                    - reject: {field: password, message: "${result.message}"}
                  failed:
                    - reject: {field: password, message: We cannot sign you in just now. Please try again.}

  checkout:
    guards:
      - {if: context.name != null, else: signIn}
    outcomes: [paid]
    start:
      - call:
          service: box-office
          path: /orders
          headers: &signedIn {Authorization: "Bearer ${context.secret.token}"}
          body: {seats: "${input.seats}"}
        on:
          ok:
            - set: {state.order: "${result}"}
            - push: card
          rejected: [push: closed]
          failed: [push: closed]
    # The box office sets `paidOrder` when the bank answers. This is the flow's watch, and not the waiting screen's,
    # so that it also catches a payment whose call timed out.
    watch:
      - if: state.order != null && context.paidOrder == state.order.id
        then:
          - finish: &paid {outcome: paid, result: {order: "${state.order}"}}
    screens:
      card:
        title: Payment
        content: {seats: "${state.order.seats}", total: "€${state.order.euros}"}
        actions:
          pay:
            label: Pay
            data:
              # As a password, the number can go to the call but to no screen, history or webhook.
              card: {type: string, label: Card number, format: password, maxLength: 30}
            do:
              - call:
                  service: box-office
                  path: "/orders/${state.order.id}/payment"
                  headers: *signedIn
                  body: {card: "${data.card}"}
                  # However often this is sent, the order is charged once.
                  key: "${state.order.id}"
                on:
                  ok:
                    - if: result.status == "paid"
                      then: [finish: *paid]
                      else: [replace: waiting]
                  rejected:
                    - reject: {field: card, message: "${result.message}"}
                  failed:
                    - reject: {field: card, message: We got no answer. Try again; you will not be charged twice.}
      waiting:
        title: Waiting for your bank
        content: {text: This takes a few seconds. The screen moves on by itself.}
        locked: true
      closed:
        title: The box office is closed
        content: {text: Nothing was charged. Please try again later.}
