# The wizard's panel of an app that has none of its own.
- name: Say
  buttons:
    - {label: Hello, key: h, gamepad: a, say: "Hello! It is good to see you.", gesture: wave_hello, peak_on: Hello, expression: joy}
    - {label: "Yes", key: y, gamepad: x, say: "Yes, that is right.", gesture: nod, peak_on: "Yes"}
    - {label: "No", key: n, gamepad: b, say: "No, I am afraid not.", gesture: shake}
    - {label: Let me think, key: t, gamepad: y, say: "Let me think about that.", gesture: show_thinking}
    - {label: Say again, key: r, say: "Sorry, could you say that again?", gesture: show_uncertainty}
    - {label: Goodbye, key: g, say: "Goodbye, and thank you!", gesture: wave_hello, peak_on: Goodbye, tone: warm}
- name: Show
  buttons:
    - {label: Wave, key: w, gesture: wave_hello}
    - {label: Acknowledge, key: a, gesture: acknowledge}
    - {label: Be happy, gesture: show_happiness}
    - {label: Ask attention, gesture: ask_attention}
    - {label: Apologize, gesture: apologize}
    - {label: Invite, gesture: invite_follow}
    - {label: Warn, gesture: warn_gently}
- name: Feel
  buttons:
    - {label: Joy, key: 1, expression: joy}
    - {label: Sadness, key: 2, expression: sadness}
    - {label: Anger, key: 3, expression: anger}
    - {label: Fear, key: 4, expression: fear}
    - {label: Surprise, key: 5, expression: surprise}
    - {label: Disgust, key: 6, expression: disgust}
