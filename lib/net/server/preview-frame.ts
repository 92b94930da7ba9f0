import { FRAME_SANDBOX } from "@/lib/domain/previews";

/**
 * The document in which a preview runs a file's HTML. It holds no data and knows no token: the page
 * posts the HTML to it. That goes into a second frame, because a policy cannot keep its own
 * document from going to another address, but can keep a frame inside it from doing so.
 */
export function previewFrame(): Response {
  return new Response(FRAME, {
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": POLICY.join("; "),
      // WebRTC and `preconnect` are beyond a content security policy. This covers them.
      "connection-allowlist": "()",
      "x-dns-prefetch-control": "off",
      "referrer-policy": "no-referrer",
    },
  });
}

const POLICY = [
  `sandbox ${FRAME_SANDBOX}`,
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval' data: blob:",
  "style-src 'unsafe-inline' data:",
  "img-src data: blob:",
  "font-src data:",
  "media-src data: blob:",
  "worker-src blob:",
  "form-action 'none'",
  "base-uri 'none'",
  "frame-ancestors 'self'",
];

/**
 * Runs before the file's own scripts. It takes WebRTC away in browsers that have no allowlists, and
 * keeps a click on a link from ending the preview.
 */
const PRELUDE = `
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  addEventListener("click", (event) => {
    const href = event.target.closest?.("a[href]")?.getAttribute("href");
    if (href === undefined || href.startsWith("javascript:") || event.defaultPrevented) return;
    event.preventDefault();
    if (href.startsWith("#")) location.hash = href;
  });`;

const FRAME = `<!doctype html>
<html lang="en">
<title>Preview</title>
<style>
  body { margin: 0; background: #fff; font: 14px system-ui, sans-serif }
  iframe { position: fixed; width: 100%; height: 100%; border: 0 }
  p { margin: 16px }
</style>
<body>
<script>
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    const frame = document.createElement("iframe");
    frame.title = "The page";
    frame.sandbox = "${FRAME_SANDBOX}";
    frame.srcdoc = "<script>" + ${JSON.stringify(PRELUDE)} + "</" + "script>" + data;
    document.body.replaceChildren(frame);
  });
  addEventListener("securitypolicyviolation", () => {
    document.body.innerHTML = "<p>This page tried to go to another address, and was stopped.</p>";
  });
</script>`;
