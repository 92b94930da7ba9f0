import { useRef } from "react";
import { TYPING_MS } from "@/lib/domain/chats";
import { request } from "./http";

// These change no state in the browser: the event stream reports what the server made of them.

export function stopSession(id: string, scope: "turn" | "tree"): Promise<unknown> {
  return request("POST /sessions/{id}/stop", { params: { id }, body: { scope } });
}

/** Resume, Retry and Continue are one request. */
export function resumeSession(id: string): Promise<unknown> {
  return request("POST /sessions/{id}/resume", { params: { id } });
}

export function wakeSession(id: string): Promise<unknown> {
  return request("POST /sessions/{id}/wake", { params: { id } });
}

export function withdrawMessage(id: string, messageId: string): Promise<void> {
  return request("DELETE /sessions/{id}/messages/{messageId}", { params: { id, messageId } });
}

/** Call it with the text at each keystroke. It throttles the typing signal. */
export function useTypingSignal(sessionId: string): (text: string) => void {
  const sentAt = useRef(-Infinity);
  return (text) => {
    if (text === "") sentAt.current = -Infinity;
    if (text === "" || performance.now() - sentAt.current < TYPING_MS * 0.6) return;
    sentAt.current = performance.now();
    // A lost typing signal is harmless, and sending the message reports its own errors.
    request("POST /sessions/{id}/typing", { params: { id: sessionId } }).catch(() => {});
  };
}
