// The page for a browser that has no valid token.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { signInProblem, signInWith } from "../link/signIn";
import { Mark } from "./Mark";

export function SignIn(): JSX.Element {
  const [pasted, setPasted] = useState("");
  const submit = (event: Event): void => {
    event.preventDefault();
    void signInWith(pasted);
  };
  return (
    <main class="sign-in">
      <form class="panel" onSubmit={submit}>
        <Mark size={56} />
        <h1>Sign in to Comity</h1>
        <p class="muted">
          This browser has no token for the robot that is running. Paste the link that <code>comity run</code> printed,
          or its token. On a tablet, scan a code from <em>Pair a tablet</em> in the console.
        </p>
        <input
          autofocus
          aria-label="Link or token"
          placeholder="Link or token"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={pasted}
          onInput={(event) => setPasted(event.currentTarget.value)}
        />
        {signInProblem.value && (
          <p class="error" role="alert">
            {signInProblem.value}
          </p>
        )}
        <button class="primary" disabled={pasted.trim() === ""}>
          Sign in
        </button>
      </form>
    </main>
  );
}
