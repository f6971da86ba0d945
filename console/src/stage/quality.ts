// Whether to draw plainly: with no graphics card, shadows and smooth edges would slow the whole console.

const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

/** `?graphics=plain` or `?graphics=full` in the address overrules the guess. */
const asked = globalThis.location && new URLSearchParams(location.search).get("graphics");
let isSlow: boolean | undefined;

export function isPlain(): boolean {
  return (isSlow ??= asked ? asked === "plain" : drawsInSoftware());
}

/** It takes a context of its own to ask, since smooth edges are chosen when a context is made. */
function drawsInSoftware(): boolean {
  const probe = globalThis.document?.createElement("canvas").getContext("webgl2", { antialias: false });
  if (!probe) return false;
  const details = probe.getExtension("WEBGL_debug_renderer_info");
  const name = String(probe.getParameter(details?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER));
  probe.getExtension("WEBGL_lose_context")?.loseContext();
  return SOFTWARE.test(name);
}
