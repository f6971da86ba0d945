// Takes a token or a pairing code from the address, or from what the user pastes, and opens the link with it.

import { signal } from "@preact/signals";
import { call, keepToken, Refused, token } from "../api/http";
import { connect, signOut } from "./connection";

/** Why the last try failed. */
export const signInProblem = signal<string | null>(null);

export async function signInFromAddress(): Promise<void> {
  const secrets = new URLSearchParams(location.hash.slice(1));
  if (secrets.has("token") || secrets.has("pair")) {
    history.replaceState(null, "", location.pathname + location.search);
    if (await accept(secrets)) return connect();
  }
  if (!token()) return signOut();
  // Pinned to this tab, so that another tab's link cannot change its right.
  keepToken(token());
  connect();
}

export async function signInWith(pasted: string): Promise<void> {
  const [text, fragment] = pasted.trim().split("#");
  if (await accept(new URLSearchParams(fragment ?? { token: text ?? "" }))) connect();
}

async function accept(secrets: URLSearchParams): Promise<boolean> {
  const code = secrets.get("pair");
  try {
    const given =
      code === null ? secrets.get("token") : (await call<{ token: string }>("POST", "pair", { code })).token;
    if (!given || !(await isValid(given))) throw new Refused(401, "unauthorized", "not a token");
    keepToken(given);
    signInProblem.value = null;
    return true;
  } catch (error) {
    if (!(error instanceof Refused)) signInProblem.value = "The robot did not answer. Is it running?";
    else if (code !== null) signInProblem.value = "That pairing code has been used, or has expired. Ask for a new one.";
    else signInProblem.value = "That is not a token of this robot. It may be from an earlier run.";
    return false;
  }
}

/** Tried before it is kept, so that an old link does not replace a good token. */
async function isValid(given: string): Promise<boolean> {
  if (!/^[\x21-\x7e]+$/.test(given)) return false;
  return (await fetch("/api/state", { headers: { Authorization: `Bearer ${given}` } })).status !== 401;
}
