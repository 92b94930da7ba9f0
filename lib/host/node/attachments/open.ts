import { AddressPolicy } from "@/lib/net/address-policy";
import { Attachments, type AttachmentsParts } from "../../attachments/attachments";
import { newId } from "../../ids";
import { nodeClock } from "../clock";
import { log } from "../log";
import type { Settings } from "../settings";
import { guardedClient } from "../web/send";
import { nodeIntake } from "./intake";

/** `root` is Skein's own folder. */
export function openAttachments(
  settings: Settings,
  root: string,
  parts: Pick<AttachmentsParts, "engine" | "database" | "files" | "workspaces">,
): Attachments {
  const client = guardedClient(new AddressPolicy(settings.allowedPrivate), nodeClock);
  return new Attachments({
    ...parts,
    intake: nodeIntake(root, client),
    clock: nodeClock,
    newId,
    log,
  });
}
